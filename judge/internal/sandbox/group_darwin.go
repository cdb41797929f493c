package sandbox

import (
	"errors"
	"fmt"
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const (
	plainAdvice = "only Linux has one, so judge a round there"
	plainGaps   = "macOS checks CPU time and memory only when a run has ended, and does not check scratch files, processes or open files, or pin timed runs"

	systemPath   = "/opt/homebrew/bin:/usr/local/bin:/usr/bin:/bin"
	errBadLoader = unix.EBADARCH
)

// A processGroup is a process group.
type processGroup struct {
	main  *os.Process
	start time.Time
}

func launch(spec Spec, scratch, work string, child streams) (*processGroup, error) {
	env := environment(spec, scratch)
	path, err := findCommand(spec.Command[0], work, env)
	if err != nil {
		return nil, err
	}
	program, arguments := path, spec.Command
	if stack := spec.Limits.Stack; stack > 0 {
		// Only a shell can set a limit for the child alone. It would hide why a command fails.
		if err := checkExecutable(path); err != nil {
			return nil, execError(spec.Command[0], path, err)
		}
		script := fmt.Sprintf(`ulimit -s %d 2>/dev/null || ulimit -s "$(ulimit -H -s)"; exec "$@"`, stack>>10)
		program, arguments = "/bin/sh", append([]string{"sh", "-c", script, "sh", path}, spec.Command[1:]...)
	}
	f := &processGroup{start: time.Now()}
	f.main, err = os.StartProcess(program, arguments, &os.ProcAttr{
		Dir: work, Env: env, Files: []*os.File{child.in, child.out, child.err}, Sys: &syscall.SysProcAttr{Setsid: true},
	})
	if err != nil {
		return nil, execError(spec.Command[0], path, err)
	}
	return f, nil
}

func checkExecutable(path string) error {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return unix.EISDIR
	}
	return unix.Access(path, unix.X_OK)
}

func (f *processGroup) kill() { _ = unix.Kill(-f.main.Pid, unix.SIGKILL) } // it fails when none is left

// measure has no means to look at a running tree.
func (f *processGroup) measure(*Usage) {}

func (f *processGroup) close() { f.kill() }

// ending notes how the main process ended, and reports whether it was killed.
func (f *processGroup) ending(state *os.ProcessState, usage *Usage) (killed bool) {
	usage.setEnding(state.Sys().(syscall.WaitStatus))
	usage.CPU = state.UserTime() + state.SystemTime()
	usage.Memory = state.SysUsage().(*syscall.Rusage).Maxrss
	return usage.Signal == "SIGKILL"
}

func openAndRemove(path string) (*os.File, error) {
	file, err := os.Open(path)
	return file, errors.Join(err, os.Remove(path))
}
