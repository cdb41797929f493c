package sandbox

import (
	"bytes"
	"os"
	"path/filepath"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Landlock guards what a file holds, but not its size, mode or times. The size of a
// hidden answer can tell yes from no. So at that level the supervisor reads and
// changes these for the program.

// onFile answers a call that reads or changes the attributes of one file.
func (r *run) onFile(n notification, call askedCall, places []place) (err error) {
	file, flags := place{folder: n.intArgument(0)}, call.impliedFlags
	if call.flags != 0 {
		flags = n.intArgument(call.flags)
	}
	if len(places) > 0 {
		file = places[0]
	}
	if call.kind == timesCall && n.arguments[call.paths[0]] == 0 {
		flags |= unix.AT_EMPTY_PATH
	}
	r.asProgramUser(func() {
		var fd int
		if fd, err = n.lookUp(file, flags); err != nil {
			return
		}
		defer closeFD(fd)
		if call.kind == statCall || call.kind == statxCall {
			err = r.describe(n, call, fd)
		} else {
			err = r.change(n, call, fd)
		}
	})
	return err
}

// describe denies that there is a regular file outside the view. Folders and links
// are shown, since the way to a toolchain leads through them.
func (r *run) describe(n notification, call askedCall, fd int) error {
	var stat unix.Stat_t
	if err := unix.Fstat(fd, &stat); err != nil {
		return err
	}
	if stat.Mode&unix.S_IFMT == unix.S_IFREG && (stat.Dev != r.input.Dev || stat.Ino != r.input.Ino) {
		if path := pathOf(fd); r.accessTo(path) == hidden && !inside(path, "/proc") {
			return unix.ENOENT
		}
	}
	if call.kind == statCall {
		return r.store(n, call.data, bytesOf(&stat))
	}
	var extended unix.Statx_t
	if err := unix.Statx(fd, "", unix.AT_EMPTY_PATH, n.intArgument(call.data-1), &extended); err != nil {
		return err
	}
	return r.store(n, call.data, bytesOf(&extended))
}

// change sets the mode or the times of a file that the program may write.
func (r *run) change(n notification, call askedCall, fd int) error {
	if r.accessTo(pathOf(fd)) != writable {
		return unix.EPERM
	}
	// This name leads to the open file and no further, even where that is a link.
	if call.kind == modeCall {
		return unix.Chmod(linkTo(fd), uint32(n.intArgument(call.data))&^(unix.S_ISUID|unix.S_ISGID))
	}
	if n.arguments[call.data] == 0 {
		return unix.UtimesNanoAt(unix.AT_FDCWD, linkTo(fd), nil, 0)
	}
	var times [2]unix.Timespec
	if size := int(unsafe.Sizeof(times)); copy(bytesOf(&times), n.memory(call.data, size)) != size {
		return unix.EFAULT
	}
	return unix.UtimesNanoAt(unix.AT_FDCWD, linkTo(fd), times[:], 0)
}

// ignoresModes reports whether a build's chmod must do nothing, since it could reach the judge's files.
func (c config) ignoresModes() bool { return c.Isolation == Landlock && c.NoListener && c.User == 0 }

// markPrograms makes up for that once the build has ended.
func markPrograms(folder string) {
	_ = filepath.WalkDir(folder, func(path string, entry os.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return nil //nolint:nilerr // whoever needs the file meets the error
		}
		if head := fileHead(path, 4); bytes.HasPrefix(head, []byte("#!")) || string(head) == "\x7fELF" {
			_ = os.Chmod(path, 0o755)
		}
		return nil
	})
}
