package sandbox

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"golang.org/x/sys/unix"
)

// A run is stalled while it could go on and the machine does not let it. In each
// interval between two samples, the time for which its threads were ready to run,
// or the judge was delayed, is compared with the CPU time that the whole tree got.
// Threads that wait for each other therefore stall nothing, since one of them runs,
// and neither does a program that sleeps or stops itself, since it is not ready.

const (
	// maxCarry bounds what one interval passes on to the next. The kernel books
	// times in steps, so an interval can show more than it holds.
	maxCarry = 200 * time.Millisecond
	// longPause tells a judge that is stopped or suspended from one on a busy machine.
	longPause = time.Second

	// A run is given up once it has waited for a CPU this long, and starvedRatio times
	// as long as it has run. The longer time is for a run whose referee holds the limits.
	starvedAfter, starvedAfterUnlimited = 5 * time.Second, time.Minute
	starvedRatio                        = 3
)

// A stallMeter adds up the time for which one run was stalled.
type stallMeter struct {
	// total includes paused, the part that fell into long pauses of the judge.
	total, paused time.Duration
	// doubted is not in total: waits that may have been for the tree's own short-lived children.
	doubted time.Duration

	// The state at the last sample.
	at, cpu, judgeDelay time.Duration
	threads             map[int]threadHistory
	processes           map[int]bool
	tasks, lastPID      int

	// ran is the CPU time of all threads ever seen, which is finer than that of processes.
	ran time.Duration
	// demand is carried over if it did not fit its interval, and surplus if the tree got more CPU than was seen to be wanted.
	demand, surplus time.Duration

	// asked says that the supervisor has answered a call since the last sample, at which it had waited for ownWait.
	asked                bool
	ownWait, answerDelay time.Duration
}

type threadHistory struct {
	threadState
	// ready is the time that it has been running or waiting for a CPU.
	ready time.Duration
}

// A stallSample is one look at a run and its surroundings.
type stallSample struct {
	at time.Duration
	// cpu is the tree's CPU time and judgeDelay the judge's delay, both since the start.
	cpu, judgeDelay time.Duration
	threads         map[int]threadState
	processes       map[int]bool
	// cpus is the number that the tree can use at once.
	cpus int
	// paused says that the judge is in a long pause, or has just come out of one.
	paused bool
	// busy says that other programs want more CPUs than there are.
	busy bool
}

func (m *stallMeter) add(s stallSample) {
	interval := s.at - m.at
	ready, delay := m.readyTimes(s, interval), max(s.judgeDelay-m.judgeDelay, 0)
	cpu := max(s.cpu, m.ran, m.cpu)
	if !maps.Equal(s.processes, m.processes) {
		// The kernel books the CPU time of an ended child nowhere if its parent ignores SIGCHLD.
		// So this wait, and the judge's, may be the tree's own doing. Only the machine's load can tell.
		ready = []time.Duration{0}
		if slices.ContainsFunc(slices.Collect(maps.Values(s.threads)), func(t threadState) bool { return t.runnable }) {
			ready[0] = interval
		}
		if !s.busy && !s.paused {
			m.doubted += max(min(ready[0]+delay, interval)-(cpu-m.cpu), 0)
			ready[0], delay = 0, 0
		}
	}
	m.demand += ready[0] + delay
	longest := min(m.demand, interval)
	m.demand = min(m.demand-longest, maxCarry)
	wanted := longest
	for _, other := range ready[1:min(len(ready), s.cpus)] {
		wanted += min(other, longest)
	}

	lost := wanted - (cpu - m.cpu) - m.surplus
	if m.surplus = min(max(-lost, 0), maxCarry*time.Duration(s.cpus)); lost > 0 {
		// Threads that work side by side lose their time side by side.
		stalled := time.Duration(float64(lost) * float64(longest) / float64(wanted))
		if m.total += stalled; s.paused {
			m.paused += stalled
		}
	}
	m.at, m.cpu, m.judgeDelay, m.processes = s.at, cpu, max(m.judgeDelay, s.judgeDelay), s.processes
}

// readyTimes returns how long each thread was ready to run in the interval, longest first. It is never empty.
func (m *stallMeter) readyTimes(s stallSample, interval time.Duration) []time.Duration {
	times, threads := []time.Duration{0}, make(map[int]threadHistory, len(s.threads))
	for id, now := range s.threads {
		before := m.threads[id]
		ready := max(before.ready, now.ran+now.waited)
		// The kernel books a wait only at its end, and time that a hypervisor took not at all.
		if before.runnable && now.runnable && before.sleeps == now.sleeps {
			ready = max(ready, before.ready+interval)
		}
		m.ran += max(now.ran-before.ran, 0)
		times, threads[id] = append(times, ready-before.ready), threadHistory{now, ready}
	}
	m.threads = threads
	slices.Sort(times)
	slices.Reverse(times)
	return times
}

// starved reports whether a run is past its wall limit with no prospect of getting its time.
func (m *stallMeter) starved(elapsed, limit, least time.Duration) bool {
	waited := m.total - m.paused
	if limit == 0 {
		least = starvedAfterUnlimited
	}
	return elapsed > limit && waited > least && waited > starvedRatio*(elapsed-m.total)
}

// sampleStall completes a sample of the tree, and tells the judge the result.
func (r *run) sampleStall(s stallSample) {
	s.at, s.cpus = monotonic(), r.CPUs
	if r.spec.Pin {
		s.cpus = 1
	}
	silence := s.at - max(time.Duration(r.shared.heartbeat.Load()), r.start) - heartbeatEvery
	s.judgeDelay = time.Duration(r.shared.judgeDelay.Load()) + significant(silence) + r.answerDelay()
	s.paused = max(silence, s.judgeDelay-r.stall.judgeDelay) > longPause
	r.stall.add(s)
	r.shared.stalled.Store(int64(r.stall.total))
	r.shared.sampled.Store(int64(s.at))
}

// answerDelay adds up the supervisor's own waits for a CPU, in those intervals in which the program needed its answers.
func (r *run) answerDelay() time.Duration {
	m := &r.stall
	_, waited := schedulerTimes(unix.Getpid(), unix.Gettid())
	if m.asked && m.ownWait != 0 {
		m.answerDelay += waited - m.ownWait
	}
	m.asked, m.ownWait = false, waited
	return m.answerDelay
}

// machineLoad returns the number of threads on the whole machine that run or wait for a CPU, and the newest id.
func (w *supervisor) machineLoad() (runnable, lastPID int) {
	var text [128]byte
	var other float64
	n, _ := unix.Pread(w.loadAverage, text[:], 0)
	_, _ = fmt.Sscanf(string(text[:max(n, 0)]), "%f %f %f %d/%f %d", &other, &other, &other, &runnable, &other, &lastPID) // unknown counts as idle
	return runnable, lastPID
}

// othersRunnable is the least number of other programs' threads in a machine's load. The supervisor's is
// not one, nor any that the tree had at the last sample or may have started since.
func (m *stallMeter) othersRunnable(runnable, lastPID, tasks int) int {
	born, before := lastPID-m.lastPID, m.tasks
	m.tasks, m.lastPID = tasks, lastPID
	if born < 0 { // the ids have wrapped around
		return 0
	}
	return runnable - before - born - 1
}

// settleDoubt decides on a run that ran out of time after waits of unknown cause. With the
// tree gone, the supervisor tries whether the machine would give it a CPU.
func (r *run) settleDoubt() {
	const trial = 100 * time.Millisecond // a container's quota is for periods of this length
	u := &r.usage
	cutShort := u.Exceeded == WallLimit || u.Stopped && u.Exceeded == ""
	if u.Starved || !cutShort || r.stall.doubted < max((u.Wall-u.Stalled)/10, trial) {
		return
	}
	if r.spec.Pin {
		if undo, err := r.cpus.pin(r.key); err == nil {
			defer func() { _ = undo() }() // the same call has just worked
		}
	}
	start, ran := monotonic(), clock(unix.CLOCK_THREAD_CPUTIME_ID)
	for monotonic()-start < trial {
		continue
	}
	if clock(unix.CLOCK_THREAD_CPUTIME_ID)-ran < (monotonic()-start)*2/3 {
		u.Exceeded, u.Starved, u.Stalled = WallLimit, true, min(u.Stalled+r.stall.doubted, u.Wall)
	}
}
