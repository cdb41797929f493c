//go:build unix

package setup

import (
	"context"
	"os"
	"os/signal"
	"strconv"
	"syscall"
	"time"

	"github.com/podium/podium/judge/internal/sandbox"
)

var systemGuards = []guard{{"cannot signal other processes", sandbox.Landlock, trySignal}}

// harmlessSignal is a signal that does nothing to a process that does not ask for it.
const harmlessSignal = syscall.SIGCONT

func trySignal(ctx context.Context, t *targets) (bool, error) {
	arrived := make(chan os.Signal, 1)
	signal.Notify(arrived, harmlessSignal)
	defer signal.Stop(arrived)
	_, err := t.attempt(ctx, t.spec("signal", strconv.Itoa(os.Getpid())))
	select {
	case <-arrived:
		return false, err
	case <-time.After(effectDelay):
		return true, err
	}
}

func signalProcess(target string) {
	if pid, err := strconv.Atoi(target); err == nil && pid > 0 {
		_ = syscall.Kill(pid, harmlessSignal)
	}
}

func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
