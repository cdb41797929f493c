//go:build amd64 || arm64

package sandbox

import (
	"bytes"
	"context"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"testing"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

func init() { maps.Copy(acts, linuxActs) }

var linuxActs = map[string]func(args []string){
	"try": func(args []string) {
		attempt, ok := attempts[args[0]]
		if !ok {
			attempt = hostDependent[args[0]]
		}
		tell("done", attempt(args[1:]))
	},
	"pass-descriptor": func([]string) {
		ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
		must(err)
		tell("passed", unix.Sendmsg(ends[0], []byte("x"), unix.UnixRights(0), nil, 0))
	},
	// move renames pairs of paths, after making the folders a and b.
	"move": func(args []string) {
		must(errors.Join(os.Mkdir("a", 0o755), os.Mkdir("b", 0o755), os.WriteFile("a/file", []byte("moved"), 0o755)))
		for pair := range slices.Chunk(args, 2) {
			tell("renamed", os.Rename(pair[0], pair[1]))
		}
		acts["read"]([]string{"a/file", "b/last"})
	},
	"identity": func([]string) {
		held, err := capabilities()
		must(err)
		fmt.Println(os.Getuid() != 0, os.Getgid() != 0, os.Getpid() != 1, held[0].Permitted, held[1].Permitted)
	},
	"signal-self": func(args []string) {
		resetSignals()
		must(unix.Kill(os.Getpid(), unix.SignalNum(args[0])))
		time.Sleep(actTimeout)
	},
	// signal-parent aims at every thread that may be its supervisor's.
	"signal-parent": func([]string) {
		targets := []int{os.Getppid()}
		for thread := 2; os.Getppid() == 1 && thread < os.Getpid(); thread++ {
			targets = append(targets, thread)
		}
		for _, target := range targets {
			for _, s := range []unix.Signal{unix.SIGTERM, unix.SIGSEGV, unix.SIGSTOP, unix.SIGKILL} {
				_ = unix.Kill(target, s)
			}
		}
	},
	// daemon leaves a child in a session of its own, and stays if a second argument says so.
	"daemon": func(args []string) {
		child := actCommand("sleep", args[0])
		child.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
		must(child.Start())
		fmt.Println("forked")
		if len(args) > 1 {
			time.Sleep(actTimeout)
		}
	},
	"judge": func(args []string) {
		s, err := Open(Options{})
		must(err)
		p, err := s.Start(context.Background(), act(args...))
		must(err)
		_, _ = io.Copy(os.Stdout, p)
		fmt.Fprintln(os.Stderr, "the entry ended early:", fmt.Sprint(p.Wait()))
	},
	// forks makes up to 1000 processes that wait, and says how many it got.
	"forks": func([]string) {
		made := 0
		for ; made < 1000 && forkSleeper(); made++ {
			continue
		}
		fmt.Println(made)
		if made == 1000 {
			time.Sleep(actTimeout)
		}
	},
	"share": func([]string) {
		held := touched(60)
		_, _, _ = forkSleeper(), forkSleeper(), forkSleeper()
		time.Sleep(300 * time.Millisecond)
		runtime.KeepAlive(held)
	},
	"unbooked": func([]string) {
		signal.Ignore(unix.SIGCHLD)
		for start := time.Now(); time.Since(start) < actTimeout; {
			child := actCommand("spin")
			must(child.Start())
			time.Sleep(100 * time.Millisecond)
			_ = child.Process.Kill()
		}
	},
	"descriptors": func([]string) {
		opened := 0
		for ; opened < 5000; opened++ {
			if _, err := unix.Dup(0); err != nil {
				break
			}
		}
		fmt.Println(opened < maxOpenFiles)
	},
	// fill writes 160 MiB into files, which it removes and holds open if told so.
	"fill": func(args []string) {
		var held []*os.File
		for i := range 20 {
			file, err := os.Create(fmt.Sprint(i))
			must(err)
			if held = append(held, file); args[0] == "removed" {
				must(os.Remove(file.Name()))
			}
			_, _ = file.Write(make([]byte, 8*mib))
			runtime.GC()
		}
		time.Sleep(actTimeout)
		runtime.KeepAlive(held)
	},
	// pairs fills 400 sockets, each of which it has asked to grow.
	"pairs": func([]string) {
		for range 200 {
			ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_NONBLOCK, 0)
			must(err)
			for _, end := range ends {
				must(unix.SetsockoptInt(end, unix.SOL_SOCKET, unix.SO_SNDBUF, 4*mib))
				must(errorOf(unix.Write(end, filler[:])))
			}
		}
		time.Sleep(actTimeout)
	},
	// burrow nests more folders than a process can hold open.
	"burrow": func([]string) {
		for range 2 * maxOpenFiles {
			must(os.Mkdir("down", 0o755))
			must(os.Chdir("down"))
		}
	},
	"cpus": func([]string) {
		runtime.LockOSThread()
		var set unix.CPUSet
		set.Fill()
		_ = unix.SchedSetaffinity(0, &set)
		set.Zero()
		must(unix.SchedGetaffinity(0, &set))
		fmt.Println(set.Count(), set[0])
	},
	"stack": func([]string) {
		var limit unix.Rlimit
		must(unix.Getrlimit(unix.RLIMIT_STACK, &limit))
		must(unix.Setrlimit(unix.RLIMIT_STACK, &unix.Rlimit{Cur: limit.Max, Max: limit.Max}))
		must(unix.Getrlimit(unix.RLIMIT_STACK, &limit))
		fmt.Println(limit.Cur)
	},
	"devices": func([]string) {
		data, err := os.ReadFile("/dev/stdin")
		must(err)
		for _, path := range []string{"/dev/stdout", "/dev/stderr", "/dev/null"} {
			must(os.WriteFile(path, data, 0o644))
		}
	},
	"lock-up": func([]string) {
		must(os.MkdirAll("deep/er", 0o755))
		must(os.WriteFile("deep/er/file", []byte("built"), 0o755))
		for _, path := range []string{"deep/er/file", "deep/er", "deep", "."} {
			must(os.Chmod(path, os.ModeSetuid))
		}
	},
	"traps": func(args []string) {
		must(os.Symlink(args[0], "link"))
		must(os.Symlink(filepath.Dir(args[0]), "folder"))
		must(unix.Mkfifo("pipe", 0o644))
	},
	"hold-lock": func(args []string) {
		file, err := os.Open(args[0])
		must(err)
		_ = unix.Flock(int(file.Fd()), unix.LOCK_EX)
		fmt.Println("asked")
		time.Sleep(actTimeout)
		runtime.KeepAlive(file)
	},
}

var filler [mib]byte

// forkSleeper forks a child that runs no Go code but a sleep.
//
//go:nosplit
//go:norace
func forkSleeper() bool {
	pause := unix.Timespec{Sec: int64(actTimeout / time.Second)}
	pid, _, errno := syscall.RawSyscall6(unix.SYS_CLONE, uintptr(unix.SIGCHLD), 0, 0, 0, 0, 0)
	if errno == 0 && pid == 0 {
		_, _, _ = syscall.RawSyscall6(unix.SYS_NANOSLEEP, uintptr(unsafe.Pointer(&pause)), 0, 0, 0, 0, 0)
		_, _, _ = syscall.RawSyscall6(unix.SYS_EXIT_GROUP, 0, 0, 0, 0, 0, 0)
	}
	return errno == 0
}

// emptyProgram writes ./empty, which exits at once, with that many bytes of static data.
func emptyProgram(t testing.TB, static uint64) Spec {
	t.Helper()
	machine, exit := elf.EM_X86_64, []byte{0xb8, 60, 0, 0, 0, 0x31, 0xff, 0x0f, 0x05}
	if runtime.GOARCH == "arm64" {
		machine, exit = elf.EM_AARCH64, []byte{0, 0, 0x80, 0xd2, 0xa8, 0x0b, 0x80, 0xd2, 1, 0, 0, 0xd4}
	}
	const base, headerSize, segmentSize, codeAt = 0x400000, 64, 56, 64 + 2*56
	size := uint64(codeAt + len(exit))
	var file bytes.Buffer
	for _, part := range []any{
		elf.Header64{
			Ident: [16]byte{0x7f, 'E', 'L', 'F', 2, 1, 1}, Type: uint16(elf.ET_EXEC), Machine: uint16(machine), Version: 1,
			Entry: base + codeAt, Phoff: headerSize, Ehsize: headerSize, Phentsize: segmentSize, Phnum: 2,
		},
		elf.Prog64{Type: uint32(elf.PT_LOAD), Flags: uint32(elf.PF_R | elf.PF_X), Vaddr: base, Filesz: size, Memsz: size},
		elf.Prog64{Type: uint32(elf.PT_LOAD), Flags: uint32(elf.PF_R | elf.PF_W), Vaddr: 2 * base, Filesz: 1, Memsz: 1 + static},
		exit,
	} {
		must(binary.Write(&file, binary.LittleEndian, part))
	}
	dir := t.TempDir()
	must(os.Chmod(dir, 0o755))
	must(os.WriteFile(filepath.Join(dir, "empty"), file.Bytes(), 0o755))
	return Spec{Command: []string{"./empty"}, Dir: dir, Limits: Limits{Memory: 256 * mib, Wall: actTimeout}}
}

// guarded opens a sandbox that is one.
func guarded(t *testing.T, hide ...string) *Sandbox {
	t.Helper()
	s := open(t, hide...)
	if s.Isolation() == None {
		t.Skip("needs user namespaces or Landlock: " + s.advice)
	}
	return s
}
