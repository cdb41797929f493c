//go:build unix

package sandbox

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

func (t *plainTree) launch() error {
	if name := t.cmd.Path; strings.Contains(name, "/") {
		if !filepath.IsAbs(name) {
			name = filepath.Join(t.work, name)
		}
		if _, err := exec.LookPath(name); err != nil {
			return err
		}
	}
	script := `exec "$@"`
	if stack := t.spec.Limits.Stack; stack > 0 {
		script = fmt.Sprintf("ulimit -s %d; %s", stack>>10, script)
	}
	t.cmd.Path, t.cmd.Args = "/bin/sh", append([]string{"sh", "-c", script, "sh"}, t.cmd.Args...)
	t.cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	t.start = time.Now()
	return t.cmd.Start()
}

func (t *plainTree) kill() { _ = syscall.Kill(-t.cmd.Process.Pid, syscall.SIGKILL) }

func (t *plainTree) signal() string {
	if status := t.cmd.ProcessState.Sys().(syscall.WaitStatus); status.Signaled() {
		return unix.SignalName(status.Signal())
	}
	return ""
}

func (t *plainTree) sample() (cpu time.Duration, memory int64) {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", t.cmd.Process.Pid))
	fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
	if len(fields) < 22 {
		return 0, 0
	}
	for _, field := range fields[11:15] {
		ticks, _ := strconv.Atoi(field)
		cpu += time.Duration(ticks) * 10 * time.Millisecond
	}
	pages, _ := strconv.ParseInt(fields[21], 10, 64)
	return cpu, pages * int64(os.Getpagesize())
}
