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

// A notification is the kernel's struct seccomp_notif: a call that waits for a ruling.
type notification struct {
	id        uint64
	_         [24]byte
	arguments [6]uint64
}

// A ruling is the kernel's struct seccomp_notif_resp.
type ruling struct {
	id    uint64
	_     int64
	errno int32 // negated
	flags uint32
}

// ruleOnSignal lets one waiting call send its signal if that stays within the
// tree. Landlock can see to this itself only since Linux 6.12.
func ruleOnSignal(listener int) {
	var call notification
	if _, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(listener), unix.SECCOMP_IOCTL_NOTIF_RECV, uintptr(unsafe.Pointer(&call))); errno != 0 {
		return // the caller has died
	}
	answer := ruling{id: call.id, flags: unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE}
	if errno := refusal(int(int32(call.arguments[0]))); errno != 0 {
		answer = ruling{id: call.id, errno: -int32(errno)}
	}
	_, _, _ = unix.Syscall(unix.SYS_IOCTL, uintptr(listener), unix.SECCOMP_IOCTL_NOTIF_SEND, uintptr(unsafe.Pointer(&answer)))
}

// refusal is the error for a signal to a target as kill names it, or 0.
func refusal(target int) unix.Errno {
	if target == 0 { // its own group, in a session that holds only the tree
		return 0
	}
	for pid := max(target, -target); pid > 1; {
		status := readProc(fmt.Sprintf("/proc/%d/status", pid))
		if len(status) == 0 {
			return unix.ESRCH
		}
		if pid = int(field(status, "PPid")); pid == os.Getpid() {
			return 0
		}
	}
	return unix.EPERM
}
