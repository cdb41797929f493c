package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// watch follows the launched program to its end, and fills in the usage.
func (r *run) watch() error {
	static := staticSize(r.program)
	stopped, err := false, error(nil)
	if !r.spec.Limits.refuses(static) {
		stopped, err = r.await()
	}
	if r.usage.Wall = monotonic() - r.start; r.usage.Wall >= sampleEvery {
		r.meter.noteWaiting(r.pid, r.pid)
	}
	r.killTree()
	if err != nil {
		return err
	}
	r.meter.notePeak(r.fileSize(nil) - r.meter.filesAtStart)
	// A script's program that cannot be loaded dies unseen, of SIGSEGV.
	if r.usage.Signal == "SIGSEGV" || r.usage.Exit == 128+int(unix.SIGSEGV) {
		static = max(static, largestStaticSize(r.spec.Dir))
	}
	if r.spec.Limits.refuses(static) {
		r.meter.notePeak(static)
	}
	r.meter.fill(&r.usage)
	r.usage.Exceeded = cmp.Or(r.usage.Exceeded, r.spec.Limits.passed(r.usage))
	if r.usage.Signal == "SIGXFSZ" && r.spec.Limits.Memory > 0 {
		r.usage.Exceeded = MemoryLimit
	}
	r.usage.Stopped = stopped && r.usage.Signal == "SIGKILL"
	if err := r.shortfall(); err != nil && r.usage.Exceeded != MemoryLimit {
		return err
	}
	return collect(r.spec, r.work, &r.usage)
}

// shortfall reports a run that ended on less than its limits grant, and so cannot be judged.
func (r *run) shortfall() error {
	var stack unix.Rlimit
	if r.usage.Signal == "SIGSEGV" && unix.Getrlimit(unix.RLIMIT_STACK, &stack) == nil && stack.Max < uint64(r.spec.Limits.Stack) {
		return fmt.Errorf("the program crashed on a stack of %d KiB, which is less than its limit: start the judge from a shell whose `ulimit -Hs` is unlimited", stack.Max>>10)
	}
	switch {
	case r.Level != Full && diskIsFull(r.scratch):
		return fmt.Errorf("the disk of %s is full: make room, or set TMPDIR to another folder", r.TempDir)
	case r.spec.InPlace && diskIsFull(r.work):
		return fmt.Errorf("the disk of %s is full: make room", r.work)
	}
	return nil
}

func diskIsFull(folder string) bool {
	const fewBlocks = 16
	var disk unix.Statfs_t
	return unix.Statfs(folder, &disk) == nil && disk.Blocks > 0 && disk.Bavail < fewBlocks
}

// await returns when the main process has ended, passed a limit or is to be stopped.
func (r *run) await() (stopped bool, err error) {
	const exit, judge, signals = 0, 1, 2
	events := []unix.PollFd{
		exit:    {Fd: int32(r.pidfd), Events: unix.POLLIN},
		judge:   {Fd: judgeFD, Events: unix.POLLIN},
		signals: {Fd: int32(r.listener), Events: unix.POLLIN},
	}
	next := r.start + r.spec.Limits.pause(sampleEvery, 0)
	for !r.ended && r.usage.Exceeded == "" {
		timeout := unix.NsecToTimespec(int64(max(next-monotonic(), 0)))
		if _, err := unix.Ppoll(events, &timeout, nil); errors.Is(err, unix.EINTR) {
			continue
		} else if err != nil {
			return false, fmt.Errorf("wait for the program: %w", err)
		}
		switch {
		case events[exit].Revents != 0:
			return false, nil
		case events[judge].Revents != 0: // a stop, which nextJob will pass over, or the judge's end
			r.sample()
			return true, nil
		case events[signals].Revents&unix.POLLIN != 0:
			ruleOnSignal(r.listener)
		}
		if monotonic() >= next {
			next = r.check()
		}
	}
	return false, nil
}

// check samples the tree, holds it to its limits, and returns when to do so again.
func (r *run) check() (next time.Duration) {
	before := monotonic()
	tasks := r.sample()
	if r.reap(); r.ended {
		return 0
	}
	now := monotonic()
	r.usage.Wall = now - r.start
	r.meter.fill(&r.usage)
	if r.usage.Exceeded = r.spec.Limits.passedRunning(r.usage); tasks > r.spec.maxTasks() {
		r.usage.Exceeded = ProcessLimit
	}
	// A large tree is sampled less often, but never so seldom that it could fill the machine.
	pause := min(max(sampleEvery, 4*(now-before)), 5*sampleEvery)
	return now + r.spec.Limits.pause(pause, r.usage.Wall)
}

// reap takes in the processes that have ended, and reports whether any are left.
func (r *run) reap() (left bool) {
	for {
		var status syscall.WaitStatus
		var used syscall.Rusage
		pid, err := syscall.Wait4(-1, &status, unix.WNOHANG|unix.WALL, &used)
		if err != nil || pid == 0 {
			return !errors.Is(err, unix.ECHILD)
		}
		r.meter.reaped += time.Duration(used.Utime.Nano() + used.Stime.Nano())
		r.meter.notePeak(r.ownPeak(&used))
		if pid == r.pid && !r.ended {
			r.ended = true
			r.usage.setEnding(status)
		}
	}
}

func (r *run) killTree() {
	for r.reap() {
		r.backend.killAll()
		pause := unix.NsecToTimespec(int64(100 * time.Microsecond))
		_ = unix.Nanosleep(&pause, nil)
	}
}
