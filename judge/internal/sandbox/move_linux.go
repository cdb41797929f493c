package sandbox

import (
	"crypto/rand"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"unsafe"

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

// A place is a path, with the open folder at which it starts.
type place struct {
	folder int
	path   string
}

// startMove answers a rename later, so that a large file does not keep the supervisor from its samples.
func (r *run) startMove(n notification) {
	var from, to place
	var flags uintptr
	r.asProgramUser(func() {
		if kindOfCall(n.call) == renameCall {
			from, to = n.place(unix.AT_FDCWD, 0), n.place(unix.AT_FDCWD, 1)
		} else {
			from, to = n.place(n.intArgument(0), 1), n.place(n.intArgument(2), 3)
		}
	})
	if kindOfCall(n.call) == renameAt2Call {
		flags = uintptr(n.intArgument(4))
	}
	r.moves.Go(func() {
		answer := proceed
		r.backend.onConfinedThread(func() {
			if flags&^unix.RENAME_NOREPLACE == 0 && !r.over.Load() {
				answer = r.move(from, to, flags)
			}
		})
		closeFD(from.folder)
		closeFD(to.folder)
		r.respond(n, answer)
	})
}

// place has the folder -1 if that cannot be opened, which fails all later calls but those for an absolute path.
func (n notification) place(folder, pathArgument int) place {
	name := "cwd"
	if folder != unix.AT_FDCWD {
		name = "fd/" + strconv.Itoa(folder)
	}
	fd, _ := unix.Open(n.procPath(name), unix.O_PATH|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	return place{fd, cString(n.memory(pathArgument, unix.PathMax))}
}

// parent returns the path of the folder that holds the place, with a final slash or empty.
func (p place) parent() (path string, stat unix.Stat_t) {
	path, _ = filepath.Split(p.path)
	_ = unix.Fstatat(p.folder, path+".", &stat, 0) // the kernel reports that to the caller
	return path, stat
}

// move leaves all to the kernel but a regular file that goes to another folder.
func (r *run) move(from, to place, flags uintptr) response {
	_, source := from.parent()
	folder, target := to.parent()
	var stat unix.Stat_t
	if source.Dev == target.Dev && source.Ino == target.Ino ||
		unix.Fstatat(from.folder, from.path, &stat, unix.AT_SYMLINK_NOFOLLOW) != nil || stat.Mode&unix.S_IFMT != unix.S_IFREG {
		return proceed
	}
	temporary := place{to.folder, folder + ".podium-" + rand.Text()}
	err := copyFile(from, temporary, stat)
	if err == nil {
		err = r.key.rename(temporary, to, flags)
	}
	if err != nil {
		_ = unix.Unlinkat(temporary.folder, temporary.path, 0) // it may not have been made
		return result(err)
	}
	return result(unix.Unlinkat(from.folder, from.path, 0))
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

func (k filterKey) rename(from, to place, flags uintptr) error {
	source, target := append([]byte(from.path), 0), append([]byte(to.path), 0)
	if _, _, errno := unix.Syscall6(unix.SYS_RENAMEAT2, uintptr(from.folder), uintptr(unsafe.Pointer(&source[0])),
		uintptr(to.folder), uintptr(unsafe.Pointer(&target[0])), flags, uintptr(k)); errno != 0 {
		return errno
	}
	return nil
}
