package setup

import (
	"syscall"

	"golang.org/x/sys/windows"
)

// Windows has no signals to try.
var systemGuards []guard

func signalProcess(string) {}

func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS}
}
