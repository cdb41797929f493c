//go:build amd64 || arm64

package cli

import (
	"errors"
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// startWithoutASandbox starts a command from a thread that has neither user namespaces nor Landlock, and ends with the call.
func startWithoutASandbox(command *exec.Cmd) error {
	const load, equals, has, give = unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, unix.BPF_JMP | unix.BPF_JEQ, unix.BPF_JMP | unix.BPF_JSET, unix.BPF_RET
	const firstArgument = 16
	filter := []unix.SockFilter{
		{Code: load},
		{Code: equals, K: unix.SYS_LANDLOCK_CREATE_RULESET, Jt: 4},
		{Code: equals, K: unix.SYS_CLONE, Jf: 2},
		{Code: load, K: firstArgument},
		{Code: has, K: unix.CLONE_NEWUSER, Jt: 1},
		{Code: give, K: unix.SECCOMP_RET_ALLOW},
		{Code: give, K: unix.SECCOMP_RET_ERRNO | uint32(unix.ENOSYS)},
	}
	started := make(chan error)
	go func() {
		runtime.LockOSThread()
		err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
		program := &unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
		if _, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, 0, uintptr(unsafe.Pointer(program))); errno != 0 {
			started <- errors.Join(err, errno)
			return
		}
		started <- command.Start()
	}()
	return <-started
}

func TestTheServerDoesNotStartWithoutASandbox(t *testing.T) {
	t.Parallel()
	for _, keys := range []string{"", "sandbox: none\n"} {
		dir := t.TempDir()
		writeFiles(t, dir, map[string]string{"contests.yaml": keys + "contests: {hashi: {}}"})
		var said strings.Builder
		command := podium(dir, "serve", "--listen", "127.0.0.1:0")
		command.Stdout, command.Stderr = &said, &said
		must(t, startWithoutASandbox(command))
		timeout := time.AfterFunc(time.Minute, func() { _ = command.Process.Kill() }) // it may have ended
		err := command.Wait()
		timeout.Stop()
		if command.ProcessState.ExitCode() != 2 || strings.Contains(said.String(), "Serving") || strings.Contains(said.String(), "--sandbox") {
			t.Errorf("with %q the server ends with %v:\n%s", keys, err, &said)
		}
		wantText(t, said.String(), `needs the sandbox "\w+", and this machine offers only "none"`)
	}
}
