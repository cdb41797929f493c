//go:build amd64 || arm64

package sandbox

import (
	"errors"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

func errorOf[T any](_ T, err error) error { return err }

func rawCall(call, a, b, c uintptr) error {
	if _, _, errno := unix.Syscall(call, a, b, c); errno != 0 {
		return errno
	}
	return nil
}

// attempts are what an entry must be refused. Each is aimed at something of the
// test's own: a TCP address, a Unix socket, a process and a file, in that order.
var attempts = map[string]func(own []string) error{
	"tcp":  func(own []string) error { return errorOf(net.Dial("tcp", own[0])) },
	"unix": func(own []string) error { return errorOf(net.Dial("unix", own[1])) },
	"pair": func([]string) error { return errorOf(unix.Socketpair(unix.AF_UNIX, unix.SOCK_DGRAM, 0)) },

	"signal":        func(own []string) error { return unix.Kill(number(own[2]), unix.SIGCONT) },
	"signal-thread": func(own []string) error { return unix.Tgkill(number(own[2]), number(own[2]), unix.SIGCONT) },
	"signal-owner":  func(own []string) error { return errorOf(unix.FcntlInt(1, unix.F_SETOWN, number(own[2]))) },
	"priority":      func(own []string) error { return unix.Setpriority(unix.PRIO_PROCESS, number(own[2]), 19) },
	"limit":         func(own []string) error { return unix.Prlimit(number(own[2]), unix.RLIMIT_CORE, &unix.Rlimit{}, nil) },
	"command-line":  func(own []string) error { return errorOf(os.ReadFile("/proc/" + own[2] + "/cmdline")) },
	"high-bits": func([]string) error {
		return rawCall(unix.SYS_FCNTL, 1, 1<<32|unix.F_SETPIPE_SZ, 128<<10)
	},

	"chmod": func(own []string) error { return changed(own[3], func() error { return os.Chmod(own[3], 0o777) }) },
	"touch": func(own []string) error {
		return changed(own[3], func() error { return os.Chtimes(own[3], time.Time{}, time.Unix(1, 0)) })
	},
	"truncate": func(own []string) error { return os.Truncate(own[3], 0) },
	"open-trunc": func(own []string) error {
		return errorOf(os.OpenFile(own[3], os.O_RDONLY|os.O_TRUNC, 0))
	},

	"memfd": func([]string) error { return errorOf(unix.MemfdCreate("hoard", 0)) },
	"shared-zero": func([]string) error {
		fd, err := unix.Open("/dev/zero", unix.O_RDWR, 0)
		return errors.Join(err, errorOf(unix.Mmap(fd, 0, mib, unix.PROT_WRITE, unix.MAP_SHARED)))
	},
	"system-v": func([]string) error {
		id, err := unix.SysvShmGet(unix.IPC_PRIVATE, mib, 0o600)
		if err == nil {
			_, _ = unix.SysvShmCtl(id, unix.IPC_RMID, nil)
		}
		return err
	},
}

// hostDependent are attempts that some machines refuse even without a sandbox.
var hostDependent = map[string]func(own []string) error{
	"vsock": func([]string) error { return errorOf(unix.Socket(unix.AF_VSOCK, unix.SOCK_STREAM, 0)) },
	"keyring": func([]string) error {
		return errorOf(unix.AddKey("user", "note", []byte("x"), unix.KEY_SPEC_PROCESS_KEYRING))
	},
	"xattr":  func(own []string) error { return unix.Setxattr(own[3], "user.note", []byte("x"), 0) },
	"ptrace": func([]string) error { return startWith(&syscall.SysProcAttr{Ptrace: true}) },
	// The parent is the supervisor, and in a namespace so are all lower ids.
	"trace-supervisor": func([]string) error {
		err := unix.PtraceAttach(os.Getppid())
		for thread := 2; err != nil && os.Getppid() == 1 && thread < os.Getpid(); thread++ {
			err = unix.PtraceAttach(thread)
		}
		return err
	},
	"user-namespace": func([]string) error {
		return startWith(&syscall.SysProcAttr{Cloneflags: unix.CLONE_NEWUSER})
	},
	"io-uring": func([]string) error {
		var parameters [120]byte
		if _, _, errno := unix.Syscall(unix.SYS_IO_URING_SETUP, 1, uintptr(unsafe.Pointer(&parameters)), 0); errno != 0 {
			return errno
		}
		return nil
	},
}

// changed fails unless a change of a file's mode or time takes effect.
func changed(path string, change func() error) error {
	before, err := os.Stat(path)
	must(err)
	err = change()
	if after, _ := os.Stat(path); after.Mode() == before.Mode() && after.ModTime().Equal(before.ModTime()) {
		return errors.New("nothing changed")
	}
	return err
}

func startWith(attributes *syscall.SysProcAttr) error {
	child := actCommand("say")
	child.SysProcAttr = attributes
	return child.Start()
}

func TestCallsAreRefused(t *testing.T) {
	s, dir := guarded(t), folderWith(t, "file")
	tcp, err := net.Listen("tcp", "127.0.0.1:0")
	must(err)
	t.Cleanup(func() { _ = tcp.Close() })
	local, err := net.Listen("unix", filepath.Join(dir, "socket"))
	must(err)
	t.Cleanup(func() { _ = local.Close() })
	bystander := actCommand("sleep")
	must(bystander.Start())
	t.Cleanup(func() { _, _ = bystander.Process.Kill(), bystander.Wait() })
	own := []string{tcp.Addr().String(), local.Addr().String(), strconv.Itoa(bystander.Process.Pid), filepath.Join(dir, "file")}

	for _, table := range []map[string]func([]string) error{attempts, hostDependent} {
		for name := range table {
			spec := act(append([]string{"try", name}, own...)...)
			spec.Dir = dir
			expect(t, s, spec, refused)
		}
	}
	for name := range attempts {
		if output, err := actCommand(append([]string{"try", name}, own...)...).Output(); strings.TrimSpace(string(output)) != "done" {
			t.Errorf("%s proves nothing: it fails without a sandbox too (%v)", name, err)
		}
	}
}

// A file that is removed and on its way to no one would be missed by a walk of the folder.
func TestBuildsPassNoDescriptors(t *testing.T) {
	expect(t, guarded(t), building(t, "pass-descriptor"), refused)
}

func TestEntryIsNotRootNorProcessOne(t *testing.T) {
	s := guarded(t)
	spec := act("identity")
	output, _ := judge(t, s, spec)
	capabilities := "0"
	if pool := s.runner.(*pool); pool.idle[0].view.Override {
		capabilities = strconv.Itoa(1 << unix.CAP_DAC_OVERRIDE)
	}
	if want := "true true true " + capabilities + " 0\n"; output != want {
		t.Errorf("got %q, want %q", output, want)
	}
}

func TestSignalsToItselfWork(t *testing.T) {
	s := open(t)
	for _, name := range []string{"SIGTERM", "SIGABRT", "SIGKILL", "SIGPIPE"} {
		if _, usage := judge(t, s, act("signal-self", name)); usage.Signal != name || usage.Exit != -1 || usage.Stopped || usage.Exceeded != "" {
			t.Errorf("%s: got %+v", name, usage)
		}
	}
}

func TestSupervisorSurvivesSignals(t *testing.T) {
	s := guarded(t)
	expect(t, s, act("signal-parent"))
	expect(t, s, act("say", "next"), "next")
}

func TestStreamsOpenByName(t *testing.T) {
	p := start(t, open(t), act("devices"))
	p.Send([]byte("through"))
	if output, usage := finish(t, p); output != "through" || string(usage.Log) != "through" {
		t.Errorf("got %q, and the log %s", output, usage.Log)
	}
}
