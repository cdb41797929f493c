package sandbox

import (
	"crypto/rand"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

// The first version of Landlock, as in Ubuntu 22.04, refuses to move anything to another
// folder, which compilers do. There the supervisor makes a copy and removes the
// original, or keeps it for a hard link. It does so on the thread that started the
// program, under the same rules.

// movesBetweenFolders reports false where the judge itself runs under such rules.
func movesBetweenFolders(temp string) bool {
	folder, err := os.MkdirTemp(temp, "podium-probe-")
	if err != nil {
		return true // the first run reports that
	}
	defer func() { _ = os.RemoveAll(folder) }()
	from, to := filepath.Join(folder, "from"), filepath.Join(folder, "to")
	err = errors.Join(os.Mkdir(from, 0o700), os.Mkdir(to, 0o700), os.Rename(from, filepath.Join(to, "moved")))
	return !errors.Is(err, unix.EXDEV)
}

// errPlainMove says that a rename needs no copy or cannot be done by one, and so is left to the kernel.
var errPlainMove = errors.New("no copy is needed")

func (r *run) move(n notification, from, to place, flags uintptr) {
	r.answerByCopy(n, from, to, func(from, to place) error {
		if flags&^unix.RENAME_NOREPLACE != 0 {
			return errPlainMove
		}
		if err := r.copyAcross(from, to, flags); err != nil {
			return err
		}
		return r.key.removeAll(from, 0)
	})
}

func (r *run) linkByCopy(n notification, from, to place) {
	r.answerByCopy(n, from, to, func(from, to place) error {
		if stat, err := r.key.stat(from); err != nil || stat.Mode&unix.S_IFMT != unix.S_IFREG {
			return errPlainMove
		}
		return r.copyAcross(from, to, unix.RENAME_NOREPLACE)
	})
}

func (r *run) answerByCopy(n notification, from, to place, work func(from, to place) error) {
	r.asProgramUser(func() {
		// After a failure its -1 fails all calls but those for an absolute path.
		from.folder, _ = n.open(from.folder)
		to.folder, _ = n.open(to.folder)
	})
	r.answerLater(n, func() error { return work(from, to) }, func(err error) response {
		closeFD(from.folder)
		closeFD(to.folder)
		if errors.Is(err, errPlainMove) {
			return proceed
		}
		return result(err)
	})
}

func (k filterKey) stat(file place) (stat unix.Stat_t, err error) {
	_, err = k.call(statAtCall, uintptr(file.folder), uintptr(file.pointer()), uintptr(unsafe.Pointer(&stat)), unix.AT_SYMLINK_NOFOLLOW, 0)
	return stat, err
}

// parent returns the path of the folder that holds a place, with a final slash or empty.
func (k filterKey) parent(p place) (path string, stat unix.Stat_t) {
	path, _ = filepath.Split(strings.TrimRight(p.path, "/"))
	stat, _ = k.stat(place{p.folder, path + "."}) // the kernel reports that to the caller
	return path, stat
}

// copyAcross puts a whole copy in another folder, or nothing. The flags are those of renameat2.
func (r *run) copyAcross(from, to place, flags uintptr) error {
	k := r.key
	_, source := k.parent(from)
	folder, target := k.parent(to)
	if _, err := k.stat(from); err != nil || source.Dev == target.Dev && source.Ino == target.Ino {
		return errPlainMove
	}
	// A rename to its own name changes nothing, and fails where the original could not be removed.
	if err := k.rename(from, from, 0); err != nil {
		return err
	}
	temporary := place{to.folder, folder + ".podium-" + rand.Text()}
	err := r.copyAll(from, temporary, temporary, 0)
	if err == nil {
		err = k.rename(temporary, to, flags)
	}
	if err != nil {
		_ = k.removeAll(temporary, 0) // it may not have been made
	}
	return err
}

func (k filterKey) rename(from, to place, flags uintptr) error {
	_, err := k.call(unix.SYS_RENAMEAT2, uintptr(from.folder), uintptr(from.pointer()), uintptr(to.folder), uintptr(to.pointer()), flags)
	return err
}

// copyAll copies files with their times, links and folders. Top is the whole copy.
func (r *run) copyAll(from, to, top place, depth int) error {
	stat, err := r.key.stat(from)
	if err != nil {
		return err
	}
	switch kind := stat.Mode & unix.S_IFMT; {
	case r.over.Load(): // sparse files cost a program nothing, and their copies could fill the disk
		return unix.ESRCH
	case filepath.Base(from.path) == filepath.Base(top.path): // a folder is being moved into itself
		return unix.EINVAL
	case kind == unix.S_IFREG:
		err = r.key.copyFile(from, to, stat)
	case kind == unix.S_IFLNK:
		err = copyLink(from, to)
	case kind == unix.S_IFDIR && depth < maxDepth:
		if err = unix.Mkdirat(to.folder, to.path, stat.Mode&0o777|0o700); err == nil {
			err = eachChild(from, func(child place) error {
				return r.copyAll(child, place{to.folder, to.path + "/" + child.path}, top, depth+1)
			})
		}
	default:
		return errPlainMove
	}
	return err
}

func (k filterKey) copyFile(from, to place, stat unix.Stat_t) error {
	fd, err := unix.Openat(from.folder, from.path, unix.O_RDONLY|unix.O_NOFOLLOW|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return err
	}
	source := os.NewFile(uintptr(fd), from.path)
	defer func() { _ = source.Close() }()
	if fd, err = unix.Openat(to.folder, to.path, unix.O_WRONLY|unix.O_CREAT|unix.O_EXCL|unix.O_CLOEXEC, stat.Mode&0o777); err != nil {
		return err
	}
	target := os.NewFile(uintptr(fd), to.path)
	// A named pipe that has taken the file's place cannot be read at an offset, and so blocks nothing.
	_, err = io.Copy(target, io.NewSectionReader(source, 0, stat.Size))
	// The times are set by descriptor, since the path may lead elsewhere by now.
	times := [2]unix.Timespec{stat.Atim, stat.Mtim}
	_, timesErr := k.call(unix.SYS_UTIMENSAT, uintptr(fd), 0, uintptr(unsafe.Pointer(&times)), 0, 0)
	return errors.Join(err, timesErr, target.Close())
}

func copyLink(from, to place) error {
	target := make([]byte, unix.PathMax)
	size, err := unix.Readlinkat(from.folder, from.path, target)
	if err != nil {
		return err
	}
	return unix.Symlinkat(string(target[:size]), to.folder, to.path)
}

// eachChild visits what a folder holds, up to the first error.
func eachChild(folder place, visit func(place) error) error {
	fd, err := unix.Openat(folder.folder, folder.path, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	if err != nil {
		return err
	}
	listing := os.NewFile(uintptr(fd), folder.path)
	defer func() { _ = listing.Close() }()
	names, err := listing.Readdirnames(0)
	for i := 0; err == nil && i < len(names); i++ {
		err = visit(place{fd, names[i]})
	}
	return err
}

func (k filterKey) removeAll(file place, depth int) error {
	err := k.unlink(file, 0)
	if !errors.Is(err, unix.EISDIR) || depth == maxDepth {
		return err
	}
	if err := eachChild(file, func(child place) error { return k.removeAll(child, depth+1) }); err != nil {
		return err
	}
	return k.unlink(file, unix.AT_REMOVEDIR)
}

func (k filterKey) unlink(file place, flags uintptr) error {
	_, err := k.call(unix.SYS_UNLINKAT, uintptr(file.folder), uintptr(file.pointer()), flags, 0, 0)
	return err
}
