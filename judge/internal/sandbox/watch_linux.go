package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const longestSamplePause = 5 * sampleEvery

// unsampled is for how long a supervisor that took its last sample then has stood still.
func unsampled(last time.Duration) time.Duration {
	return significant(monotonic() - last - longestSamplePause)
}

// watch follows the launched program to its end, and fills in the usage.
func (r *run) watch() error {
	static := staticSize(r.program)
	stopped, err := false, error(nil)
	if !r.spec.Limits.refuses(static) {
		stopped, err = r.await()
	}
	if r.usage.Wall = monotonic() - r.start; r.usage.Wall >= sampleEvery {
		_, waited := schedulerTimes(r.pid, r.pid)
		r.meter.noteWaiting(waited)
	}
	r.usage.Stalled = r.stall.total + unsampled(r.stall.at) // the program may have ended long before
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
	if r.usage.Signal == "SIGXFSZ" && r.spec.Limits.Memory > 0 && hardLimit(unix.RLIMIT_FSIZE) >= uint64(r.spec.maxFileBytes()) {
		r.usage.Exceeded = MemoryLimit
	}
	r.usage.Stopped = stopped && r.usage.Signal == "SIGKILL"
	r.settleDoubt()
	if err := r.fullDisk(); err != nil && r.usage.Exceeded != MemoryLimit {
		return err
	}
	return collect(r.spec, r.work, &r.usage)
}

// fullDisk reports a run that ended without room to write, and so cannot be judged.
func (r *run) fullDisk() error {
	switch {
	case r.Isolation != Full && diskIsFull(r.scratch):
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
	const exit, judge, calls = 0, 1, 2
	events := []unix.PollFd{
		exit:  {Fd: int32(r.pidfd), Events: unix.POLLIN},
		judge: {Fd: judgeFD, Events: unix.POLLIN},
		calls: {Events: unix.POLLIN},
	}
	next := r.start + r.spec.Limits.pause(sampleEvery, 0)
	for !r.ended && r.usage.Exceeded == "" {
		if events[calls].Fd = int32(r.listener); r.unanswered.Load() >= maxUnanswered {
			events[calls].Fd = -1
		}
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
		case events[calls].Revents&unix.POLLIN != 0:
			r.answerCall()
		}
		if monotonic() >= next && r.usage.Exceeded == "" {
			next = r.check()
		}
		if r.meter.mappings.unexplained && r.usage.Exceeded == "" && r.meter.before <= r.spec.Limits.Memory {
			return false, r.settleGrowth()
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
	r.usage.Wall, r.usage.Stalled = now-r.start, r.stall.total
	r.meter.fill(&r.usage)
	if r.usage.Exceeded = r.spec.Limits.passedRunning(r.usage); tasks > r.spec.maxTasks() {
		r.usage.Exceeded = ProcessLimit
	}
	if r.usage.Exceeded == "" && r.stall.starved(r.usage.Wall, r.spec.Limits.Wall, r.StarvedAfter) {
		r.usage.Exceeded, r.usage.Starved = WallLimit, true
	}
	// A large tree is sampled less often, but never so seldom that it could fill the machine.
	// The pause varies, so that a program cannot fit its children between two samples.
	pause := min(max(sampleEvery/2+rand.N(sampleEvery), 4*(now-before)), longestSamplePause)
	return now + max(r.spec.Limits.pause(pause, r.usage.Wall-r.usage.Stalled), time.Millisecond)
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
