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
	scratch string
	// over ends the confined thread, whose death kills the main process.
	over chan struct{}
}

func (c *hostBackend) prepare(Spec) (string, error) {
	scratch, err := os.MkdirTemp(c.TempDir, "podium-run-")
	if err != nil {
		return "", err
	}
	c.scratch, c.over = scratch, make(chan struct{})
	if err := c.chown(scratch); err != nil {
		return "", errors.Join(err, os.Remove(scratch))
	}
	return c.scratch, nil
}

// confine takes a new thread for each run: rules cannot be taken back, and they name the scratch folder.
func (c *hostBackend) confine(spec Spec, fork func() error) (listener int, err error) {
	forked, over := make(chan struct{}), c.over
	go func() {
		runtime.LockOSThread()
		if listener, err = c.restrictThread(spec); err == nil {
			err = fork()
		}
		close(forked)
		<-over
	}()
	<-forked
	return listener, err
}

func (c *hostBackend) restrictThread(spec Spec) (listener int, err error) {
	if err := c.dropPrivileges(); err != nil || c.Level == None {
		return -1, err
	}
	if err := restrictFiles(c.LandlockABI, c.view, c.scratch); err != nil {
		return -1, err
	}
	return installFilter(rulesFor(Landlock, spec.builds(), c.filterKey), unix.SECCOMP_FILTER_FLAG_NEW_LISTENER)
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
	close(c.over)
	return nil
}
