package sandbox

import (
	"fmt"
	"os"
	"os/signal"
	"unsafe"

	"golang.org/x/sys/unix"
)

// resetSignals takes away the handlers of Go's runtime. From inside its namespace,
// process 1 gets only the signals that it handles.
func resetSignals() {
	const signals, maskSize = 64, 8
	var byDefault [4]uint64 // a struct sigaction
	for number := uintptr(1); number <= signals; number++ {
		// It fails for SIGKILL and SIGSTOP, which have no handler.
		_, _, _ = unix.RawSyscall6(unix.SYS_RT_SIGACTION, number, uintptr(unsafe.Pointer(&byDefault)), 0, maskSize, 0, 0)
	}
}

// outlastSignals lets a supervisor end by the judge's end alone, and so clean up. It
// handles the signals, since programs would inherit the ignoring of them.
func outlastSignals() {
	signal.Notify(make(chan os.Signal, 1), unix.SIGHUP, unix.SIGINT, unix.SIGQUIT, unix.SIGTERM)
}

// checkSignal lets a call send its signal if the target, as kill names it, lies within the tree.
func checkSignal(target int) response {
	if target == 0 { // its own group, in a session that holds only the tree
		return proceed
	}
	for pid := max(target, -target); pid > 1; {
		status := readProc(fmt.Sprintf("/proc/%d/status", pid))
		if len(status) == 0 {
			return result(unix.ESRCH)
		}
		if pid = int(field(status, "PPid")); pid == os.Getpid() {
			return proceed
		}
	}
	return result(unix.EPERM)
}
