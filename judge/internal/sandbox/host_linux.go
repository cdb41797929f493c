package sandbox

import (
	"errors"
	"os"
	"runtime"
	"slices"

	"golang.org/x/sys/unix"
)

// A hostBackend is the levels Landlock and None, whose programs live among the host's
// own. Their orphans fall to the supervisor, so its descendants are the whole tree.
type hostBackend struct {
	*supervisor
	scratch  string
	listener int
	// work goes to the confined thread. Closing it ends that thread, whose death kills the main process.
	work chan func()
}

func (c *hostBackend) prepare(Spec) (string, error) {
	scratch, err := os.MkdirTemp(c.TempDir, "podium-run-")
	if err != nil {
		return "", err
	}
	c.scratch, c.listener, c.work = scratch, -1, make(chan func())
	if err := c.chown(scratch); err != nil {
		return "", errors.Join(err, os.Remove(scratch))
	}
	return c.scratch, nil
}

// confine takes a new thread for each run: rules cannot be taken back, and they name the scratch folder.
func (c *hostBackend) confine(spec Spec, fork func() error) (listener int, err error) {
	forked, work := make(chan struct{}), c.work
	go func() {
		runtime.LockOSThread()
		if listener, err = c.restrictThread(spec); err == nil {
			err = fork()
		}
		close(forked)
		if c.User != 0 {
			_, _ = unix.Setfsgid(c.User), unix.Setfsuid(c.User) // the files that it makes from now on are the program's
		}
		for f := range work {
			f()
		}
	}()
	<-forked
	c.listener = listener
	// Since Linux 6.6 a caller can hand its CPU to the supervisor, which shortens the wait that a signal can interrupt.
	_ = unix.IoctlSetInt(listener, unix.SECCOMP_IOCTL_NOTIF_SET_FLAGS, unix.SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP)
	return listener, err
}

func (c *hostBackend) onConfinedThread(f func()) {
	done := make(chan struct{})
	c.work <- func() {
		defer close(done)
		f()
	}
	<-done
}

func (c *hostBackend) restrictThread(spec Spec) (listener int, err error) {
	if err := c.dropPrivileges(); err != nil || c.Isolation == None {
		return -1, err
	}
	if err := restrictFiles(c.config, c.view, c.scratch); err != nil {
		return -1, err
	}
	return c.applyFilter(spec)
}

func (c *hostBackend) processes() []int { return descendants(os.Getpid()) }

// killAll goes on until a round finds no new process. The dead are not reaped
// meanwhile and keep their places under the cap, so no fork bomb outruns it.
func (c *hostBackend) killAll() {
	var killed []int
	for found := true; found; {
		found = false
		for _, pid := range c.processes() {
			if !slices.Contains(killed, pid) {
				// It fails for a process that leads no group, or is gone.
				_, _ = unix.Kill(-pid, unix.SIGKILL), unix.Kill(pid, unix.SIGKILL)
				killed, found = append(killed, pid), true
			}
		}
	}
}

func (c *hostBackend) scratchSize() (int64, bool) { return 0, false }

func (c *hostBackend) clear() error { return removeScratch(c.scratch) }

func (c *hostBackend) reset() error {
	close(c.work)
	closeFD(c.listener)
	return nil
}

func (c *hostBackend) close() {}
