//go:build amd64 || arm64

package sandbox

import (
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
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
	// map-shared makes four mappings of 30 MiB, and does with each as it is told.
	acts["map-shared"] = func(args []string) {
		if args[0] == "undumpable" {
			must(unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0))
		}
		for range 4 {
			memory := sharedMemory(30)
			switch args[0] {
			case "free":
				must(unix.Munmap(memory))
			case "drop", "undumpable":
				must(unix.Madvise(memory, unix.MADV_DONTNEED))
			case "trim":
				must(unix.MunmapPtr(unsafe.Pointer(&memory[os.Getpagesize()]), uintptr(len(memory)-os.Getpagesize())))
			}
		}
		time.Sleep(100 * time.Millisecond)
	}
	acts["share-with-children"] = func([]string) {
		sharedMemory(100)
		_, _ = forkSleeper(), forkSleeper()
		time.Sleep(100 * time.Millisecond)
	}
	acts["talk"] = func(args []string) {
		for _, address := range args {
			listener, err := net.Listen("unix", address)
			must(err)
			tell("connected", errorOf(net.Dial("unix", address)))
			tell("accepted", errorOf(listener.Accept()))
		}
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

func TestSharedMappingsCountWhileAnyPartIsMapped(t *testing.T) {
	s := guarded(t)
	for _, how := range []string{"keep", "drop", "trim", "undumpable"} {
		if _, usage := judge(t, s, limited(act("map-shared", how), 100*mib)); usage.Exceeded != MemoryLimit || !usage.MappedShared {
			t.Errorf("%s: got %+v", how, usage)
		}
	}
	expect(t, s, limited(act("map-shared", "free"), 100*mib))
	if usage := expect(t, s, limited(act("share-with-children"), 190*mib)); usage.Memory < 100*mib {
		t.Errorf("100 MiB are measured as %d", usage.Memory)
	}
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
	if s.Isolation() == Full {
		expect(t, s, act("talk", "relative", "/tmp/absolute", "@abstract"), "connected", "accepted", "connected", "accepted", "connected", "accepted")
		expect(t, s, act("leave-socket", "@note"))
		expect(t, s, act("try", "unix", "", "@note"), refused)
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
