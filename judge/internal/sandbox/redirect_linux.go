package sandbox

import (
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"
)

// At the level Landlock a program has no /dev/shm or /proc of its own. The supervisor
// stands in for the two uses that honest programs cannot do without. Every other
// path is left to the kernel, where Landlock decides on it.

// inScratch maps a name in /dev/shm, where the C library keeps semaphores, to the scratch folder.
func (r *run) inScratch(p place) (place, bool) {
	name, ok := strings.CutPrefix(p.path, "/dev/shm/")
	return place{unix.AT_FDCWD, filepath.Join(r.scratch, name)}, ok && filepath.IsLocal(name) && !strings.Contains(name, "/")
}

func (r *run) redirectOpen(n notification, file place, flags, mode int) {
	if file.path == "/proc/self/environ" { // a sanitizer reads its options there
		var fd int
		var err error
		r.asProgramUser(func() { fd, err = unix.Open(n.procPath("environ"), unix.O_RDONLY|unix.O_CLOEXEC, 0) })
		r.respond(n, r.handDescriptor(n, fd, flags, err))
		return
	}
	file, ok := r.inScratch(file)
	if !ok || flags&unix.O_ACCMODE != unix.O_RDWR {
		r.respond(n, proceed)
		return
	}
	var fd uintptr
	r.answerLater(n, func() (err error) {
		fd, err = r.key.call(unix.SYS_OPENAT, uintptr(file.folder), uintptr(file.pointer()), uintptr(flags|unix.O_NOFOLLOW|unix.O_CLOEXEC), uintptr(mode), 0)
		return err
	}, func(err error) response { return r.handDescriptor(n, int(fd), flags, err) })
}

func (r *run) redirectLink(n notification, from, to place) {
	source, fromOK := r.inScratch(from)
	target, toOK := r.inScratch(to)
	switch {
	case fromOK && toOK:
		r.answerLater(n, func() error {
			_, err := r.key.call(unix.SYS_LINKAT, uintptr(source.folder), uintptr(source.pointer()), uintptr(target.folder), uintptr(target.pointer()), 0)
			return err
		}, result)
	case r.MoveByCopy:
		r.linkByCopy(n, from, to)
	default:
		r.respond(n, proceed)
	}
}

func (r *run) redirectUnlink(n notification, file place) {
	if file, ok := r.inScratch(file); ok {
		r.answerLater(n, func() error { return r.key.unlink(file, 0) }, result)
	} else {
		r.respond(n, proceed)
	}
}

// handDescriptor ends a call of open with a copy of the supervisor's descriptor, which it closes, or with the error.
func (r *run) handDescriptor(n notification, fd, flags int, err error) response {
	if err != nil {
		return result(err)
	}
	defer closeFD(fd)
	added, err := r.addDescriptor(n, fd, -1, flags)
	if err != nil {
		return result(err)
	}
	return response{value: int64(added)}
}
