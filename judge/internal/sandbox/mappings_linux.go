package sandbox

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strconv"

	"golang.org/x/sys/unix"
)

// maxMapsSize bounds the time for reading one process's list of mappings.
const maxMapsSize = 256 << 10

// sharedMappings counts a run's shared anonymous memory. Such memory keeps its pages
// while any part of it is mapped, whether or not they are resident in a process. So
// each counts in full, at the size that the supervisor saw when it was made.
type sharedMappings struct {
	// sizes has those that were seen whole, by inode.
	sizes map[uint64]int64
	// unmatched counts the others by size, and made is the sum of all.
	unmatched map[int64]int
	made      int64

	// The shared memory of the whole machine: the least during the run, and that of the last sample.
	leastOnMachine, lastOnMachine int64
	// unexplained says that the machine's has since grown by more than the run may use.
	unexplained bool
}

// noteSharedMapping is told of each before it is made.
func (r *run) noteSharedMapping(n notification) response {
	m, page := &r.meter.mappings, uint64(os.Getpagesize())
	const largest = 1 << 46
	if n.arguments[1] > largest {
		return result(unix.ENOMEM)
	}
	if m.sizes == nil {
		m.sizes, m.unmatched = map[uint64]int64{}, map[int64]int{}
	}
	r.usage.MappedShared = true
	size := int64((n.arguments[1] + page - 1) / page * page)
	r.meter.notePeak(r.sharedSize([]snapshot{{folder: n.procPath("")}}) + size)
	if limit := r.spec.Limits.Memory; limit > 0 && r.meter.peak > limit {
		r.usage.Exceeded = MemoryLimit
		return result(unix.ENOMEM)
	}
	m.unmatched[size]++
	m.made += size
	return proceed
}

// sharedSize is the most that the shared anonymous memory of some processes can hold.
func (r *run) sharedSize(living []snapshot) int64 {
	m := &r.meter.mappings
	if m.made == 0 && !r.NoListener {
		return 0
	}
	extents, complete := r.extents(living)
	switch {
	case r.NoListener:
		return r.sampledSize(extents, complete)
	case !complete:
		return m.made
	}
	return m.size(extents)
}

// extents has the end of the last mapped page of each inode.
func (r *run) extents(living []snapshot) (extents map[uint64]int64, complete bool) {
	extents, complete = map[uint64]int64{}, true
	for _, p := range living {
		r.asProgramUser(func() {
			text, whole := readMaps(p.folder + "/maps")
			addExtents(extents, text, r.memoryDevice)
			complete = complete && whole
		})
	}
	if r.input.Dev == r.memoryDevice {
		delete(extents, r.input.Ino)
	}
	return extents, complete
}

// sampledSize is for a supervisor that is not told of mappings: each counts at the largest
// size that a sample saw. One that was cut down before shows only in the machine's total.
func (r *run) sampledSize(extents map[uint64]int64, complete bool) (sum int64) {
	m := &r.meter.mappings
	for inode, extent := range extents {
		extents[inode] = max(extent, m.sizes[inode])
		sum += extents[inode]
	}
	m.sizes = extents
	r.usage.MappedShared = r.usage.MappedShared || sum > 0
	m.lastOnMachine = machineSharedMemory()
	m.leastOnMachine = min(m.leastOnMachine, m.lastOnMachine)
	limit := r.spec.Limits.Memory
	m.unexplained = (sum > 0 || !complete) && limit > 0 && m.lastOnMachine-m.leastOnMachine > limit
	return sum
}

// settleGrowth ends a run during which the machine's shared memory grew past its limit. Memory
// that outlasts the tree is other programs', and the run is tried again as on a busy machine.
func (r *run) settleGrowth() error {
	r.killTree()
	if r.meter.mappings.lastOnMachine-machineSharedMemory() > r.spec.Limits.Memory/2 {
		return errUncounted
	}
	r.usage.Exceeded, r.usage.Starved = WallLimit, true
	return nil
}

// errUncounted is no verdict, since another program may have freed its memory at the same moment.
var errUncounted = errors.New("the machine's shared memory grew by more than the run's limit, and whose it is cannot be told since " + listenerTaken)

func machineSharedMemory() int64 {
	var system unix.Sysinfo_t
	_ = unix.Sysinfo(&system) // it fails only on a bad address
	return int64(system.Sharedram) * int64(system.Unit)
}

// size takes the end of the last mapped page of each inode. One that reaches the
// largest unmatched size has that size. Any other may have been cut down, and the
// largest that are left stand in for those.
func (m *sharedMappings) size(extents map[uint64]int64) (sum int64) {
	var largestFirst []int64
	for _, size := range slices.Backward(slices.Sorted(maps.Keys(m.unmatched))) {
		largestFirst = append(largestFirst, slices.Repeat([]int64{size}, min(m.unmatched[size], len(extents)))...)
	}
	inodes := slices.SortedFunc(maps.Keys(extents), func(a, b uint64) int { return int(extents[b] - extents[a]) })
	whole := true
	for _, inode := range inodes {
		size, known := m.sizes[inode]
		if !known && len(largestFirst) > 0 {
			size, largestFirst = largestFirst[0], largestFirst[1:]
			if whole = whole && extents[inode] == size; whole {
				m.sizes[inode] = size
				if m.unmatched[size]--; m.unmatched[size] == 0 {
					delete(m.unmatched, size)
				}
			}
		}
		sum += size
	}
	return sum
}

// readMaps reports false for a process that hides its mappings, or has very many.
func readMaps(path string) (text []byte, complete bool) {
	file, err := os.Open(path)
	if err != nil {
		return nil, !errors.Is(err, os.ErrPermission)
	}
	defer func() { _ = file.Close() }()
	text, _ = io.ReadAll(io.LimitReader(file, maxMapsSize)) // it fails when the process has gone
	return text, len(text) < maxMapsSize
}

// addExtents reads the lines of /proc/PID/maps that are on one device.
func addExtents(extents map[uint64]int64, text []byte, device uint64) {
	wanted := fmt.Appendf(nil, "%02x:%02x", unix.Major(device), unix.Minor(device))
	number := func(text []byte, base int) uint64 {
		n, _ := strconv.ParseUint(string(text), base, 64) // the kernel wrote it
		return n
	}
	const addresses, offset, dev, inode = 0, 2, 3, 4
	for line := range bytes.Lines(text) {
		if words := bytes.Fields(line); len(words) > inode && bytes.Equal(words[dev], wanted) {
			from, to, _ := bytes.Cut(words[addresses], []byte("-"))
			id := number(words[inode], 10)
			extents[id] = max(extents[id], int64(number(words[offset], 16)+number(to, 16)-number(from, 16)))
		}
	}
}
