package sandbox

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/windows"
)

// link copies, since a link needs a privilege on Windows.
func link(from, to string) error {
	if info, err := os.Stat(from); err == nil && info.IsDir() {
		return os.CopyFS(to, os.DirFS(from))
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return os.WriteFile(to, data, 0o755)
}

func (f walkEntry) moveTo(path string) error {
	return os.Rename(filepath.Join(f.parent.Name(), f.Name()), path)
}

// environment passes on what Windows programs cannot start without. The judge's
// PATH is among that: it is how they find their libraries.
func environment(spec Spec, scratch string) []string {
	env := []string{"LANG=C.UTF-8", "USERNAME=" + userName}
	for _, key := range []string{"HOME", "USERPROFILE", "TMPDIR", "TMP", "TEMP"} {
		env = append(env, key+"="+scratch)
	}
	for _, key := range []string{"PATH", "PATHEXT", "SystemRoot", "SystemDrive", "ComSpec"} {
		env = append(env, key+"="+os.Getenv(key))
	}
	for _, pair := range spec.Env {
		key, _, _ := strings.Cut(pair, "=")
		env = append(slices.DeleteFunc(env, func(old string) bool { return hasKey(old, key) }), pair)
	}
	return env
}

func hasKey(pair, key string) bool {
	own, _, _ := strings.Cut(pair, "=")
	return strings.EqualFold(own, key)
}

// findCommand returns the path of a command, with its extension, as the program would find it.
func findCommand(name, work string, env []string) (string, error) {
	folders := []string{""}
	if !strings.ContainsAny(name, `/\`) {
		search := env[slices.IndexFunc(env, func(pair string) bool { return hasKey(pair, "PATH") })]
		folders = append(folders, filepath.SplitList(search[len("PATH="):])...)
	}
	for _, folder := range folders {
		path := filepath.Join(folder, name)
		if !filepath.IsAbs(path) {
			path = filepath.Join(work, path)
		}
		if found, err := exec.LookPath(path); err == nil {
			return found, nil
		}
	}
	return "", &CommandError{Command: name, Reason: "there is no such program; on Windows a script needs its interpreter before it, as in `py solver.py`"}
}

// execError turns a failure to start a file into a [*CommandError], if the file is to blame.
func execError(name string, err error) error {
	errno, _ := errors.AsType[syscall.Errno](err)
	switch errno {
	case windows.ERROR_BAD_EXE_FORMAT, windows.ERROR_BAD_FORMAT, windows.ERROR_EXE_MACHINE_TYPE_MISMATCH:
		return &CommandError{Command: name, Reason: "it is not a program for Windows on this machine"}
	case windows.ERROR_FILE_NOT_FOUND, windows.ERROR_PATH_NOT_FOUND, windows.ERROR_ACCESS_DENIED:
		return &CommandError{Command: name, Reason: errno.Error()}
	}
	return fmt.Errorf("launch %s: %w", name, err)
}

func openAndRemove(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_RDONLY|windows.O_FILE_FLAG_DELETE_ON_CLOSE, 0)
}
