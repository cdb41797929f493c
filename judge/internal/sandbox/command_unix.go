//go:build unix

package sandbox

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

func link(from, to string) error { return os.Symlink(from, to) }

// moveTo goes by the open parent, since the path may be too long to name.
func (f walkEntry) moveTo(path string) error {
	parent, err := f.parent.Open(".")
	if err != nil {
		return err
	}
	return errors.Join(unix.Renameat(int(parent.Fd()), f.Name(), unix.AT_FDCWD, path), parent.Close())
}

// environment is all that a program gets: a minimum, and the spec's pairs over it.
func environment(spec Spec, scratch string) []string {
	env := []string{"PATH=" + systemPath, "HOME=" + scratch, "TMPDIR=" + scratch, "LANG=C.UTF-8", "USER=" + userName}
	for _, pair := range spec.Env {
		key, _, _ := strings.Cut(pair, "=")
		env = append(slices.DeleteFunc(env, func(old string) bool { return strings.HasPrefix(old, key+"=") }), pair)
	}
	return env
}

// findCommand returns the path of a command as the program would find it.
func findCommand(name, work string, env []string) (string, error) {
	if strings.Contains(name, "/") {
		return inFolder(work, name), nil
	}
	var search string
	for _, pair := range env {
		if value, ok := strings.CutPrefix(pair, "PATH="); ok {
			search = value
		}
	}
	for _, folder := range filepath.SplitList(search) {
		path := filepath.Join(inFolder(work, folder), name)
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0 {
			return path, nil
		}
	}
	return "", &CommandError{Command: name, Reason: "there is no such program in " + search}
}

func inFolder(folder, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(folder, path)
}

// execError turns a failure to execute the file at path into a [*CommandError],
// if the file is to blame and not the machine.
func execError(name, path string, err error) error {
	errno, _ := errors.AsType[syscall.Errno](err)
	switch errno {
	case unix.ENOENT, unix.EACCES, unix.ENOEXEC, unix.ENOTDIR, unix.EISDIR, unix.ELOOP, unix.ENAMETOOLONG, unix.E2BIG, unix.EINVAL, errBadLoader:
		return &CommandError{Command: name, Reason: whyNotExecutable(path, errno)}
	}
	return fmt.Errorf("launch %s: %w", name, err)
}

const noSuchFile = "there is no such file"

func whyNotExecutable(path string, errno syscall.Errno) string {
	info, err := os.Stat(path)
	switch {
	case err != nil && errno == unix.ENOENT:
		return noSuchFile
	case err != nil:
		return errno.Error()
	case !info.Mode().IsRegular():
		return "it is not a file"
	case info.Mode()&0o111 == 0:
		return "it is not marked as executable; run chmod +x on it"
	}
	line, _, _ := bytes.Cut(fileHead(path, 256), []byte("\n"))
	interpreter, script := bytes.CutPrefix(line, []byte("#!"))
	switch {
	case script && bytes.HasSuffix(line, []byte("\r")):
		return "its #! line ends in a carriage return; save it with Unix line ends"
	case script:
		return fmt.Sprintf("the interpreter %q of its #! line cannot be run here", bytes.TrimSpace(interpreter))
	case errno == unix.ENOEXEC:
		return "it is neither a program for this machine nor a script with a #! line"
	case errno == unix.ENOENT:
		return "the loader that it was linked for is missing here; link it statically"
	}
	return errno.Error()
}

// fileHead returns the first bytes of a regular file, or none.
func fileHead(path string, size int) []byte {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	defer closeFD(fd)
	head := make([]byte, size)
	n, _ := unix.Pread(fd, head, 0)
	return head[:max(n, 0)]
}

// closeFD closes a descriptor that has nothing to flush.
func closeFD(fd int) { _ = unix.Close(fd) }

// setEnding notes how the main process ended.
func (u *Usage) setEnding(status syscall.WaitStatus) {
	if u.Exit = status.ExitStatus(); !status.Signaled() {
		return
	}
	if u.Signal = unix.SignalName(status.Signal()); u.Signal == "" {
		u.Signal = fmt.Sprintf("signal %d", status.Signal())
	}
}
