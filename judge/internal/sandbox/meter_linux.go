package sandbox

import (
	"os"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// A meter adds up what a tree uses, from samples and from what the kernel
// reports of each process that is reaped.
type meter struct {
	reaped, cpu, waited time.Duration
	// seen has the CPU time of every process ever sampled. The kernel books that
	// of a child nowhere if its parent ignores SIGCHLD.
	seen    map[processID]time.Duration
	seenSum time.Duration

	peak int64
	// before is the sum of the sample before.
	before int64

	mappings sharedMappings

	filesAtStart, files int64
	nextWalk            time.Duration
}

func (m *meter) notePeak(bytes int64) { m.peak = max(m.peak, bytes) }

// noteWaiting keeps the longest wait of any thread. A sum would grow with the
// threads of a program, which also wait for each other.
func (m *meter) noteWaiting(waited time.Duration) { m.waited = max(m.waited, waited) }

func (m *meter) fill(u *Usage) {
	u.CPU, u.Waited, u.Memory = max(m.cpu, m.reaped, m.seenSum), m.waited, m.peak
}

// sample looks at the running tree, and returns its number of threads.
func (r *run) sample() (tasks int) {
	m := &r.meter
	if m.seen == nil {
		m.seen = map[processID]time.Duration{}
	}
	var living []snapshot
	cpu := m.reaped
	stall := stallSample{threads: map[int]threadState{}, processes: map[int]bool{}}
	runnable, lastPID := r.machineLoad()
	for _, pid := range r.backend.processes() {
		stall.processes[pid] = true
		p, ok := readSnapshot(pid)
		if !ok {
			continue
		}
		cpu += p.cpu + p.childrenCPU
		m.seenSum += p.cpu - m.seen[p.id]
		m.seen[p.id] = p.cpu
		tasks += len(p.threads)
		for thread, state := range p.threads {
			m.noteWaiting(state.waited)
			stall.threads[thread] = state
		}
		if p.resident > 0 {
			living = append(living, p)
		}
	}
	// Parents come first, so a child that is reaped meanwhile is missed and not counted twice.
	m.cpu = max(m.cpu, cpu)
	stall.cpu = max(m.cpu, m.seenSum)
	stall.busy = r.stall.othersRunnable(runnable, lastPID, max(tasks, len(stall.processes))) > r.cpus.all.Count()
	r.sampleStall(stall)
	r.sampleMemory(living)
	return tasks
}

func (r *run) sampleMemory(living []snapshot) {
	m := &r.meter
	if now := monotonic(); r.Isolation == Full && !r.spec.InPlace || now >= m.nextWalk {
		m.files = max(r.fileSize(living)-m.filesAtStart, 0)
		m.nextWalk = now + 10*(monotonic()-now)
	}
	// In a namespace all shared memory is scratch files or anonymous mappings, which are counted by their sizes.
	mapped := r.sharedSize(living)
	sharedIsFiles := r.Isolation == Full || mapped > 0
	stored := m.files + mapped + socketSize*r.sockets(living)
	sum := stored
	for _, p := range living {
		m.notePeak(p.peak)
		if sum += p.resident; sharedIsFiles {
			sum -= p.shared
		}
	}
	if len(living) <= 1 {
		m.notePeak(sum)
		m.before = sum
		return
	}
	// Processes share pages. To split those fairly is slow, and done only for a new peak.
	if sum > m.peak {
		sum = stored
		for i, p := range living {
			if !slices.ContainsFunc(living[:i], func(other snapshot) bool { return r.sameMemory(p, other) }) {
				sum += p.proportional(sharedIsFiles)
			}
		}
	}
	// A child shows its parent's memory as its own until its exec, so a sum must last to count.
	m.notePeak(min(sum, m.before))
	m.before = sum
}

// sameMemory reports whether two processes have one address space, as a program and its leak checker do.
func (w *supervisor) sameMemory(a, b snapshot) bool {
	const compareMemory = 1
	differs, _, errno := unix.RawSyscall6(unix.SYS_KCMP, uintptr(a.thread), uintptr(b.thread), compareMemory, 0, 0, uintptr(w.key))
	return errno == 0 && differs == 0
}

// ownPeak is the peak of a reaped process. The kernel's figure is never less than
// the size of the supervisor, whose memory the process shared until its exec. Up to
// that size, the pages that it faulted in stand in for it.
func (w *supervisor) ownPeak(used *syscall.Rusage) int64 {
	const slack = 1 << 20            // the kernel's counters are not exact
	peak := int64(used.Maxrss) << 10 //nolint:unconvert // it is narrower on some processors
	if peak > w.size+slack {
		w.size = max(w.size, field(readProc("/proc/self/status"), "VmHWM")<<10)
	}
	if peak > w.size+slack {
		return peak
	}
	return min(peak, int64(used.Minflt+used.Majflt)*int64(os.Getpagesize())) //nolint:unconvert // as above
}
