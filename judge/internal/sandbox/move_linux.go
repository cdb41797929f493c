package sandbox

import (
	"crypto/rand"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strconv"

	"golang.org/x/sys/unix"
)

// The first version of Landlock, as in Ubuntu 22.04, refuses to move a file to another
// folder, which compilers do. There the supervisor copies the file and removes the
// old one. It does so on the thread that started the program, under the same rules.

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

// errPlainMove says that a rename is none of a regular file to another folder, and so is left to the kernel.
var errPlainMove = errors.New("no copy is needed")

func (r *run) move(n notification, from, to place, flags uintptr) {
	r.asProgramUser(func() { from.folder, to.folder = n.openFolder(from.folder), n.openFolder(to.folder) })
	r.answerLater(n, func() error { return r.key.moveByCopy(from, to, flags) }, func(err error) response {
		closeFD(from.folder)
		closeFD(to.folder)
		if errors.Is(err, errPlainMove) {
			return proceed
		}
		return result(err)
	})
}

// openFolder opens one of the caller's. After a failure its -1 fails all calls but those for an absolute path.
func (n notification) openFolder(descriptor int) int {
	name := "cwd"
	if descriptor != unix.AT_FDCWD {
		name = "fd/" + strconv.Itoa(descriptor)
	}
	fd, _ := unix.Open(n.procPath(name), unix.O_PATH|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	return fd
}

// parent returns the path of the folder that holds the place, with a final slash or empty.
func (p place) parent() (path string, stat unix.Stat_t) {
	path, _ = filepath.Split(p.path)
	_ = unix.Fstatat(p.folder, path+".", &stat, 0) // the kernel reports that to the caller
	return path, stat
}

func (k filterKey) moveByCopy(from, to place, flags uintptr) error {
	_, source := from.parent()
	folder, target := to.parent()
	var stat unix.Stat_t
	if source.Dev == target.Dev && source.Ino == target.Ino || flags&^unix.RENAME_NOREPLACE != 0 ||
		unix.Fstatat(from.folder, from.path, &stat, unix.AT_SYMLINK_NOFOLLOW) != nil || stat.Mode&unix.S_IFMT != unix.S_IFREG {
		return errPlainMove
	}
	temporary := place{to.folder, folder + ".podium-" + rand.Text()}
	err := copyFile(from, temporary, stat)
	if err == nil {
		_, err = k.call(unix.SYS_RENAMEAT2, uintptr(temporary.folder), uintptr(temporary.pointer()), uintptr(to.folder), uintptr(to.pointer()), flags)
	}
	if err != nil {
		_ = k.unlink(temporary) // it may not have been made
		return err
	}
	return k.unlink(from)
}

func copyFile(from, to place, stat unix.Stat_t) error {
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
	return errors.Join(err, target.Close(), unix.UtimesNanoAt(to.folder, to.path, []unix.Timespec{stat.Atim, stat.Mtim}, unix.AT_SYMLINK_NOFOLLOW))
}

func (k filterKey) unlink(file place) error {
	_, err := k.call(unix.SYS_UNLINKAT, uintptr(file.folder), uintptr(file.pointer()), 0, 0, 0)
	return err
}
