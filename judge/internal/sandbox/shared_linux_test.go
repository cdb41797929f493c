//go:build amd64 || arm64

package sandbox

import (
	"bufio"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// These tests are of what the processes of one run may share: memory, sockets and their input.

func sharedMemory(mebibytes int) []byte {
	memory, err := unix.Mmap(-1, 0, mebibytes*mib, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED|unix.MAP_ANON)
	must(err)
	for i := 0; i < len(memory); i += 4096 {
		memory[i] = 1
	}
	return memory
}

func init() {
	// map-shared makes mappings, and does with each as it is told.
	acts["map-shared"] = func(args []string) {
		if args[0] == "undumpable" {
			must(unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0))
		}
		count, size, stay := 16, 30, actTimeout
		switch args[0] {
		case "trim-quickly": // each is cut down before a sample sees it
			count, size = 500, 1
		case "free":
			count, stay = 4, 0
		}
		for range count {
			memory := sharedMemory(size)
			switch args[0] {
			case "free":
				must(unix.Munmap(memory))
			case "drop", "undumpable":
				must(unix.Madvise(memory, unix.MADV_DONTNEED))
			case "trim", "trim-quickly":
				must(unix.MunmapPtr(unsafe.Pointer(&memory[os.Getpagesize()]), uintptr(len(memory)-os.Getpagesize())))
			}
		}
		time.Sleep(stay)
	}
	acts["hold-shared"] = func([]string) {
		sharedMemory(1)
		acts["sleep"](nil)
	}
	acts["share-with-children"] = func([]string) {
		sharedMemory(100)
		_, _ = forkSleeper(), forkSleeper()
		time.Sleep(100 * time.Millisecond)
	}
	acts["talk"] = func(args []string) {
		for _, address := range args {
			address = os.ExpandEnv(address)
			listener, err := net.Listen("unix", address)
			must(err)
			tell("connected", errorOf(net.Dial("unix", address)))
			tell("accepted", errorOf(listener.Accept()))
		}
	}
	acts["serve"] = func([]string) {
		must(errorOf(net.Listen("unix", os.TempDir()+"/socket")))
		fmt.Println(os.TempDir() + "/socket")
		time.Sleep(actTimeout)
	}
	// bind names sockets, after making a link to the first argument.
	acts["bind"] = func(args []string) {
		must(os.Symlink(args[0], "link"))
		for _, address := range args[1:] {
			tell("bound", errorOf(net.Listen("unix", address)))
		}
	}
	acts["leave-connections"] = func([]string) {
		listener, err := net.Listen("unix", "socket")
		must(err)
		for range 120 {
			connection, err := net.Dial("unix", "socket")
			must(err)
			must(connection.Close())
		}
		time.Sleep(actTimeout)
		must(listener.Close())
	}
	acts["send-sockets"] = func([]string) {
		carrier, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
		must(err)
		for range 60 {
			ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
			must(errors.Join(err, unix.Sendmsg(carrier[0], []byte("x"), unix.UnixRights(ends[:]...), nil, 0), unix.Close(ends[0]), unix.Close(ends[1])))
		}
		time.Sleep(actTimeout)
	}
	acts["dial-through-link"] = func(args []string) {
		for i, target := range args {
			must(os.Symlink(target, fmt.Sprint(i)))
			tell("connected", errorOf(net.Dial("unix", fmt.Sprint(i))))
		}
	}
	// leave-socket keeps a listener alive as a descriptor that is on its way to itself.
	acts["leave-socket"] = func(args []string) {
		listener, err := unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM, 0)
		must(errors.Join(err, unix.Bind(listener, &unix.SockaddrUnix{Name: args[0]}), unix.Listen(listener, 1)))
		ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
		must(errors.Join(err, unix.Sendmsg(ends[0], []byte("x"), unix.UnixRights(listener, ends[0], ends[1]), nil, 0)))
	}
	// update opens files for reading and writing, after linking /dev/shm/link to the first.
	acts["update"] = func(args []string) {
		must(os.Symlink(args[0], os.TempDir()+"/link"))
		for _, path := range args {
			tell("opened", errorOf(os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)))
		}
	}
	acts["map-input"] = func([]string) {
		info, err := os.Stdin.Stat()
		must(err)
		data, err := unix.Mmap(0, 0, int(info.Size()), unix.PROT_READ, unix.MAP_SHARED)
		must(err)
		fmt.Println(string(data))
		again, err := os.ReadFile("/dev/stdin")
		tell(string(again), err)
		tell("written", os.WriteFile("/dev/stdin", []byte("note"), 0))
	}
}

func TestInputIsARegularFileThatCannotBeChanged(t *testing.T) {
	spec := act("map-input")
	spec.Input = []byte("level")
	expect(t, open(t), spec, "level", "level", refused)
}

func TestUnreadInputIsNoMemory(t *testing.T) {
	spec := limited(act("work", "40"), 60*mib)
	spec.Input = make([]byte, 64*mib)
	expect(t, open(t), spec, "done")
}

// mostTries is how often a test repeats a run that the shared memory of other tests has disturbed.
const mostTries = 20

func isUncounted(err error) bool {
	return err != nil && strings.Contains(err.Error(), errUncounted.Error())
}

// undisturbed redoes a run as a judge would, and returns its last result.
func undisturbed(t *testing.T, s *Sandbox, spec Spec, uncountedIsFinal bool) (usage Usage, err error) {
	t.Helper()
	for range mostTries {
		if usage, err = start(t, s, spec).Wait(); !usage.Starved && (uncountedIsFinal || !isUncounted(err)) {
			break
		}
	}
	return usage, err
}

func TestSharedMappingsCountWhileAnyPartIsMapped(t *testing.T) {
	s := guarded(t)
	sampled := s.runner.(*pool).config.NoListener
	for _, how := range []string{"keep", "drop", "trim", "undumpable", "trim-quickly"} {
		// Samples cannot prove whose the hidden memory is. Such a run may get no verdict, but never passes.
		unproven := sampled && how != "keep" && how != "drop"
		usage, err := undisturbed(t, s, limited(act("map-shared", how), 100*mib), unproven)
		if stopped := usage.Exceeded == MemoryLimit && usage.MappedShared || unproven && isUncounted(err); !stopped {
			t.Errorf("%s: got %+v, %v", how, usage, err)
		}
	}
	if usage, err := undisturbed(t, s, limited(act("map-shared", "free"), 100*mib), false); err != nil || usage.Exit != 0 || usage.Exceeded != "" {
		t.Errorf("freed mappings: got %+v, %v", usage, err)
	}
	if usage, err := undisturbed(t, s, limited(act("share-with-children"), 190*mib), false); err != nil || usage.Exit != 0 || usage.Exceeded != "" || usage.Memory < 100*mib {
		t.Errorf("100 MiB among three: got %+v, %v", usage, err)
	}
}

func TestOtherProgramsSharedMemoryStarvesARun(t *testing.T) {
	s := openChanged(t, Landlock, func(c *config) { c.NoListener = true })
	for range mostTries {
		p := start(t, s, limited(act("hold-shared"), 60*mib))
		awaitLine(t, p)
		other := sharedMemory(256)
		usage, err := p.Wait()
		must(unix.Munmap(other))
		if err == nil && usage.Starved {
			return
		} else if !isUncounted(err) { // which is right if a third program freed its memory just then
			t.Fatalf("got %+v, %v", usage, err)
		}
	}
	t.Error("the run was never given up as starved")
}

func TestSocketsReachOnlyTheRunItself(t *testing.T) {
	s, dir, abstract := guarded(t), t.TempDir(), fmt.Sprint("@podium-test-", os.Getpid())
	socket := filepath.Join(dir, "socket")
	for _, address := range []string{socket, abstract} {
		listener, err := net.Listen("unix", address)
		must(err)
		t.Cleanup(func() { _ = listener.Close() })
	}
	must(os.Chmod(socket, 0o777))
	spec := act("dial-through-link", socket, "/proc/1/root"+socket)
	spec.Read = append(spec.Read, dir)
	expect(t, s, spec, refused, refused)
	expect(t, s, act("try", "unix", "", abstract), refused)
	switch {
	case s.Isolation() == Full:
		expect(t, s, act("talk", "relative", "$TMPDIR/absolute", "@abstract"), "connected", "accepted", "connected", "accepted", "connected", "accepted")
		expect(t, s, act("leave-socket", "@note"))
		expect(t, s, act("try", "unix", "", "@note"), refused)
	case !s.runner.(*pool).config.NoListener:
		expect(t, s, act("talk", "relative", "$TMPDIR/absolute"), "connected", "accepted", "connected", "accepted")
		must(os.Chmod(dir, 0o777))
		expect(t, s, act("bind", dir, abstract+"-new", dir+"/new", "link/new", "new"), refused, refused, refused, "bound")
	}
}

func TestSocketsOfAnotherRunAreOutOfReach(t *testing.T) {
	s := guarded(t)
	other := start(t, s, act("serve"))
	defer finish(t, other)
	defer other.Stop()
	address, err := bufio.NewReader(other).ReadString('\n')
	must(err)
	expect(t, s, act("try", "unix", "", strings.TrimSpace(address)), refused)
}

func TestSocketsThatNoProcessHoldsAreCounted(t *testing.T) {
	s := guarded(t)
	for _, name := range []string{"leave-connections", "send-sockets"} {
		if _, usage := judge(t, s, limited(act(name), 60*mib)); usage.Exceeded != MemoryLimit {
			t.Errorf("%s: got %+v", name, usage)
		}
	}
}

func TestDevShmIsTheRunsOwn(t *testing.T) {
	dir, name := folderWith(t, "file"), fmt.Sprint("/dev/shm/podium-test-", os.Getpid())
	spec := act("update", dir+"/file", "/dev/shm/link", "/dev/shm/../.."+dir+"/file", name)
	spec.Dir = dir
	expect(t, guarded(t), spec, refused, refused, refused, "opened")
	if os.Remove(name) == nil {
		t.Error("the file was made on the host")
	}
}
