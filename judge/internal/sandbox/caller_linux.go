package sandbox

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

// The supervisor carries out a call on its own copy of the arguments, and decides on
// the file that it has opened, never on a name. So a program gains nothing by
// changing its memory or its links meanwhile.

// A place is a path, with the open folder at which it starts.
type place struct {
	folder int
	path   string
}

func (p place) pointer() unsafe.Pointer { return unsafe.Pointer(&append([]byte(p.path), 0)[0]) }

func (n notification) intArgument(at int) int { return int(int32(n.arguments[at])) }

// procPath names a file of the caller's in /proc.
func (n notification) procPath(name string) string { return fmt.Sprintf("/proc/%d/%s", n.thread, name) }

// memory copies what an argument points to, as far as the caller has it mapped.
func (n notification) memory(argument, size int) []byte {
	fd, err := unix.Open(n.procPath("mem"), unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	defer closeFD(fd)
	data := make([]byte, size)
	read, _ := unix.Pread(fd, data, int64(n.arguments[argument]))
	return data[:max(read, 0)]
}

// store writes to where an argument points.
func (r *run) store(n notification, argument int, data []byte) error {
	fd, err := unix.Open(n.procPath("mem"), unix.O_WRONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer closeFD(fd)
	// If the call still waits, the thread's id has not passed to another process.
	if _, err := r.key.call(unix.SYS_IOCTL, uintptr(r.listener), unix.SECCOMP_IOCTL_NOTIF_ID_VALID, uintptr(unsafe.Pointer(&n.id)), 0, 0); err != nil {
		return err
	}
	if written, _ := unix.Pwrite(fd, data, int64(n.arguments[argument])); written != len(data) {
		return unix.EFAULT
	}
	return nil
}

func bytesOf[T any](value *T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(value)), unsafe.Sizeof(*value))
}

func cString(data []byte) string {
	text, _, _ := bytes.Cut(data, []byte{0})
	return string(text)
}

// open opens one of the caller's descriptors, or its working folder, without reading it.
func (n notification) open(descriptor int) (int, error) {
	name := "cwd"
	if descriptor != unix.AT_FDCWD {
		name = "fd/" + strconv.Itoa(descriptor)
	}
	fd, err := unix.Open(n.procPath(name), unix.O_PATH|unix.O_CLOEXEC, 0)
	if errors.Is(err, unix.ENOENT) {
		err = unix.EBADF
	}
	return fd, err
}

// ownLinks are the names that mean another file to each process.
var (
	ownLinks = regexp.MustCompile(`^(?:/proc/(?:thread-)?self|/dev)/(fd/\d+)$|^/proc/self/(exe|cwd)$`)
	ownFiles = map[string]string{"/dev/stdin": "fd/0", "/dev/stdout": "fd/1", "/dev/stderr": "fd/2"}
)

// lookUp opens a place as the caller would, without reading it. The flags are those of fstatat.
func (n notification) lookUp(p place, flags int) (int, error) {
	if p.path == "" && flags&unix.AT_EMPTY_PATH != 0 {
		return n.open(p.folder)
	}
	how := unix.OpenHow{Flags: unix.O_PATH | unix.O_CLOEXEC, Resolve: unix.RESOLVE_NO_MAGICLINKS}
	if flags&unix.AT_SYMLINK_NOFOLLOW != 0 {
		how.Flags |= unix.O_NOFOLLOW
	} else if own, ok := ownFiles[p.path]; ok {
		p.path, how.Resolve = n.procPath(own), 0
	}
	if own := ownLinks.FindStringSubmatch(p.path); own != nil {
		p.path, how.Resolve = n.procPath(own[1]+own[2]), 0
	}
	if strings.HasPrefix(p.path, "/") {
		return unix.Openat2(unix.AT_FDCWD, p.path, &how)
	}
	folder, err := n.open(p.folder)
	if err != nil {
		return -1, err
	}
	defer closeFD(folder)
	return unix.Openat2(folder, p.path, &how)
}

// linkTo names an open file of the supervisor's.
func linkTo(fd int) string { return "/proc/self/fd/" + strconv.Itoa(fd) }

// pathOf says where an open file lies, or is empty.
func pathOf(fd int) string {
	path, _ := os.Readlink(linkTo(fd))
	return path
}

// accessTo says what the run may do with a path that has no links, at the level Landlock.
func (r *run) accessTo(path string) access {
	if path == r.scratch || inside(path, r.scratch) {
		return writable
	}
	granted := hidden
	for _, g := range r.view.Grants {
		if path == g.Path || inside(path, g.Path) {
			granted = g.Access
		}
	}
	return granted
}

// asProgramUser calls f with the programs' user for the access to files, which
// opens their part of /proc to a root that may not trace, as in Docker.
func (w *supervisor) asProgramUser(f func()) {
	if w.User == 0 {
		f()
		return
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	held, err := capabilities()
	if err != nil {
		f()
		return
	}
	// The capability to change users was checked before this one was chosen.
	_, _ = unix.Setfsgid(w.User), unix.Setfsuid(w.User)
	if w.view.Override { // the change of user has put root's power over files aside
		_ = held.apply()
	}
	f()
	_, _, _ = unix.Setfsuid(0), unix.Setfsgid(unix.Getegid()), held.apply()
}
