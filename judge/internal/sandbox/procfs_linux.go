package sandbox

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"time"

	"golang.org/x/sys/unix"
)

// tick is the unit of the times in /proc/PID/stat.
const tick = 10 * time.Millisecond

// A processID tells a process from an earlier one with its number.
type processID struct {
	pid  int
	born int64
}

// A snapshot is what /proc says of one process. Sizes are in bytes.
type snapshot struct {
	id               processID
	threads          map[int]threadState
	cpu, childrenCPU time.Duration
	// thread is a living one, since the first may end before the rest, and folder is its own in /proc.
	thread int
	folder string
	// resident includes shared and overhead, which is page tables and swapped pages.
	resident, shared, overhead, peak int64
}

// readSnapshot reports false for a process that is gone.
func readSnapshot(pid int) (snapshot, bool) {
	// The fields after the name, which may hold anything.
	const user, system, childrenUser, childrenSystem, born = 11, 12, 13, 14, 19
	stat := readProc(fmt.Sprintf("/proc/%d/stat", pid))
	fields := numbers(stat[bytes.LastIndexByte(stat, ')')+1:])
	if len(fields) <= born {
		return snapshot{}, false
	}
	p := snapshot{
		id:          processID{pid, fields[born]},
		threads:     map[int]threadState{},
		cpu:         time.Duration(fields[user]+fields[system]) * tick,
		childrenCPU: time.Duration(fields[childrenUser]+fields[childrenSystem]) * tick,
	}
	for _, thread := range threadsOf(pid) {
		folder := fmt.Sprintf("/proc/%d/task/%d", pid, thread)
		status := readProc(folder + "/status")
		state := threadState{runnable: bytes.Contains(status, []byte("\nState:\tR")), sleeps: field(status, "voluntary_ctxt_switches")}
		state.ran, state.waited = schedulerTimes(pid, thread)
		p.threads[thread] = state
		if resident := field(status, "VmRSS") << 10; resident > 0 && p.resident == 0 {
			p.thread, p.folder, p.overhead = thread, folder, (field(status, "VmPTE")+field(status, "VmSwap"))<<10
			p.resident, p.shared, p.peak = resident+p.overhead, field(status, "RssShmem")<<10, field(status, "VmHWM")<<10
		}
	}
	return p, true
}

// proportional is the resident size with each page split among those who map it.
func (p snapshot) proportional(lessShared bool) int64 {
	rollup := readProc(p.folder + "/smaps_rollup")
	size, shared := field(rollup, "Pss")<<10+p.overhead, field(rollup, "Pss_Shmem")<<10
	if len(rollup) == 0 {
		size, shared = p.resident, p.shared
	}
	if lessShared {
		return size - shared
	}
	return size
}

func threadsOf(pid int) []int { return listNumbers(fmt.Sprintf("/proc/%d/task", pid)) }

// descendants lists the processes beneath one, parents first.
func descendants(pid int) []int {
	tree := []int{pid}
	for i := 0; i < len(tree); i++ {
		for _, thread := range threadsOf(tree[i]) {
			for _, child := range numbers(readProc(fmt.Sprintf("/proc/%d/task/%d/children", tree[i], thread))) {
				if !slices.Contains(tree, int(child)) {
					tree = append(tree, int(child))
				}
			}
		}
	}
	return tree[1:]
}

// A threadState is what the scheduler says of one thread.
type threadState struct {
	// ran is its time on a CPU, and waited the time that it was ready and had none.
	ran, waited time.Duration
	runnable    bool
	// sleeps counts how often it gave up the CPU because it had to wait for something.
	sleeps int64
}

func schedulerTimes(pid, thread int) (ran, waited time.Duration) {
	if fields := numbers(readProc(fmt.Sprintf("/proc/%d/task/%d/schedstat", pid, thread))); len(fields) > 1 {
		return time.Duration(fields[0]), time.Duration(fields[1])
	}
	return 0, 0
}

// readProc returns a file of /proc, or nothing if its process is gone.
func readProc(path string) []byte {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	defer closeFD(fd)
	var text []byte
	var buffer [4096]byte
	for {
		n, _ := unix.Read(fd, buffer[:])
		if n <= 0 {
			return text
		}
		text = append(text, buffer[:n]...)
	}
}

// listNumbers returns the names in a folder that are numbers.
func listNumbers(folder string) (found []int) {
	fd, err := unix.Open(folder, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	defer closeFD(fd)
	var buffer [4096]byte
	for {
		n, _ := unix.Getdents(fd, buffer[:])
		if n <= 0 {
			return found
		}
		_, _, names := unix.ParseDirent(buffer[:n], -1, nil)
		for _, name := range names {
			if number, err := strconv.Atoi(name); err == nil {
				found = append(found, number)
			}
		}
	}
}

// numbers reads the words of a text, with 0 for one that is no number.
func numbers(text []byte) (all []int64) {
	for word := range bytes.FieldsSeq(text) {
		number, _ := strconv.ParseInt(string(word), 10, 64)
		all = append(all, number)
	}
	return all
}

// field returns the number on a line "key: number" that is not the first, or 0.
func field(text []byte, key string) int64 {
	_, rest, _ := bytes.Cut(text, []byte("\n"+key+":"))
	line, _, _ := bytes.Cut(rest, []byte("\n"))
	if values := numbers(line); len(values) > 0 {
		return values[0]
	}
	return 0
}
