package sandbox

import (
	"fmt"
	"io/fs"
	"os"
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

	filesAtStart, files int64
	nextWalk            time.Duration
}

func (m *meter) notePeak(bytes int64) { m.peak = max(m.peak, bytes) }

// noteWaiting keeps the longest wait of any thread. A sum would grow with the
// threads of a program, which also wait for each other.
func (m *meter) noteWaiting(pid, thread int) { m.waited = max(m.waited, waitedForCPU(pid, thread)) }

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
	for _, pid := range r.cell.processes() {
		p, ok := snap(pid)
		if !ok {
			continue
		}
		cpu += p.cpu + p.childrenCPU
		m.seenSum += p.cpu - m.seen[p.id]
		m.seen[p.id] = p.cpu
		tasks += len(p.threads)
		for _, thread := range p.threads {
			m.noteWaiting(pid, thread)
		}
		if p.resident > 0 {
			living = append(living, p)
		}
	}
	// Parents come first, so a child that is reaped meanwhile is missed and not counted twice.
	m.cpu = max(m.cpu, cpu)
	r.sampleMemory(living)
	return tasks
}

func (r *run) sampleMemory(living []snapshot) {
	m := &r.meter
	if now := monotonic(); r.Level == Full && !r.spec.InPlace || now >= m.nextWalk {
		m.files = max(r.fileSize(living)-m.filesAtStart, 0)
		m.nextWalk = now + 10*(monotonic()-now)
	}
	// In a namespace all shared memory is scratch files, which are counted already.
	sharedIsFiles := r.Level == Full
	sum := m.files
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
		sum = m.files
		for _, p := range living {
			sum += p.proportional(sharedIsFiles)
		}
	}
	// A child shows its parent's memory as its own until its exec, so a sum must last to count.
	m.notePeak(min(sum, m.before))
	m.before = sum
}

// ownPeak is the peak of a reaped process. The kernel's figure is never less than
// the size of the warden, whose memory the process shared until its exec. Up to
// that size, the pages that it faulted in stand in for it.
func (w *warden) ownPeak(used *syscall.Rusage) int64 {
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

// filesMost caps the files of a run. Each takes kernel memory that is not counted.
const filesMost = 1 << 14

// fileSize is the bytes of the run's files, with those that living processes
// have removed and hold open.
func (r *run) fileSize(living []snapshot) int64 {
	size, known := r.cell.scratchSize()
	if !known {
		size = folderSize(r.scratch)
		for _, p := range living {
			size += removedSize(p)
		}
	}
	if r.spec.InPlace {
		size += folderSize(r.work)
	}
	return size
}

// folderSize counts a page for each name. Past filesMost it counts a mebibyte,
// which soon ends a run whose walks would take ever longer.
func folderSize(folder string) (size int64) {
	names := 0
	walk(folder, func(parent *os.Root, name string, info fs.FileInfo) bool {
		if info.IsDir() && info.Mode()&0o500 != 0o500 {
			_ = parent.Chmod(name, info.Mode().Perm()|0o500) // or it would hide what it holds
		}
		if size += max(info.Sys().(*syscall.Stat_t).Blocks*512, 4096); names >= filesMost {
			size += 1 << 20
		}
		names++
		return names < 4*filesMost
	})
	return size
}

func removedSize(p snapshot) (size int64) {
	folder := p.folder + "/fd"
	counted := map[uint64]bool{}
	for _, fd := range listNumbers(folder) {
		var stat unix.Stat_t
		if unix.Stat(fmt.Sprintf("%s/%d", folder, fd), &stat) == nil && stat.Nlink == 0 && !counted[stat.Ino] {
			size, counted[stat.Ino] = size+stat.Blocks*512, true
		}
	}
	return size
}
