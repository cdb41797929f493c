package sandbox

import (
	"errors"
	"fmt"
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// cpus divides the CPUs that the judge may use. Pinned runs get the last, since
// the first tends to serve interrupts.
type cpus struct {
	all, pinned, others unix.CPUSet
	avoiding            bool
}

func (c *cpus) load() error {
	if err := unix.SchedGetaffinity(0, &c.all); err != nil {
		return fmt.Errorf("list the CPUs: %w", err)
	}
	last := int(unsafe.Sizeof(c.all))*8 - 1
	for !c.all.IsSet(last) {
		last--
	}
	c.pinned.Set(last)
	if c.others = c.all; c.all.Count() > 1 {
		c.others.Clear(last)
	}
	return nil
}

// avoidPinned keeps all of the supervisor's threads off the CPU of pinned runs, or lets them back.
func (c *cpus) avoidPinned(p filterKey, avoidPinned bool) error {
	if avoidPinned == c.avoiding {
		return nil
	}
	c.avoiding = avoidPinned
	for _, thread := range threadsOf(os.Getpid()) {
		if err := p.setAffinity(thread, c.current()); err != nil && !errors.Is(err, unix.ESRCH) {
			return err
		}
	}
	return nil
}

func (c *cpus) current() *unix.CPUSet {
	if c.avoiding {
		return &c.others
	}
	return &c.all
}

// pin moves the calling thread to the CPU of pinned runs, for a child to inherit.
func (c *cpus) pin(p filterKey) (undo func() error, err error) {
	return func() error { return p.setAffinity(0, c.current()) }, p.setAffinity(0, &c.pinned)
}

func (p filterKey) setAffinity(thread int, set *unix.CPUSet) error {
	if _, _, errno := unix.RawSyscall6(unix.SYS_SCHED_SETAFFINITY, uintptr(thread), unsafe.Sizeof(*set), uintptr(unsafe.Pointer(set)), 0, 0, uintptr(p)); errno != 0 {
		return fmt.Errorf("choose CPUs: %w", errno)
	}
	return nil
}
