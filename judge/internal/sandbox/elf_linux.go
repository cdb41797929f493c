package sandbox

import (
	"bytes"
	"encoding/binary"
	"math"
	"os"
	"path/filepath"
	"slices"
)

// hugeStatic is the size from which static data counts as used, touched or not.
// Whether more can be loaded depends on the machine, and a verdict must not.
const hugeStatic = 1 << 30

// refuses reports whether that many bytes of static data pass the memory limit.
func (l Limits) refuses(static int64) bool {
	return l.Memory > 0 && static > max(l.Memory, hugeStatic)
}

func staticSize(path string) int64 { return largestSegment(fileHead(path, 2048)) }

func largestSegment(head []byte) int64 { return slices.Max(append(segmentSizes(head), 0)) }

// importedNames returns a program's first segment, in which linkers name the functions that
// it takes from libraries. The names of its own functions and variables come later.
func importedNames(path string) []byte {
	head := fileHead(path, 256<<10)
	sizes := segmentSizes(head)
	if len(sizes) == 0 {
		return nil
	}
	return head[:min(sizes[0], int64(len(head)))]
}

// segmentSizes reads the head of a 64-bit program, and gives none for any other
// file. Package debug/elf is not made for hostile files, and reads far more.
func segmentSizes(head []byte) (sizes []int64) {
	const (
		magic                        = "\x7fELF\x02\x01"
		headerSize, tableAt, countAt = 64, 32, 56
		entrySize, memorySizeAt      = 56, 40
		loadable                     = 1
	)
	request := binary.LittleEndian
	if len(head) < headerSize || !bytes.HasPrefix(head, []byte(magic)) {
		return nil
	}
	table := head[min(request.Uint64(head[tableAt:]), uint64(len(head))):]
	for left := request.Uint16(head[countAt:]); left > 0 && len(table) >= entrySize; left, table = left-1, table[entrySize:] {
		if request.Uint32(table) == loadable {
			sizes = append(sizes, int64(min(request.Uint64(table[memorySizeAt:]), math.MaxInt64)))
		}
	}
	return sizes
}

func largestStaticSize(folder string) (size int64) {
	entries, _ := os.ReadDir(folder) // a run may have no folder
	for _, entry := range entries {
		if entry.Type().IsRegular() {
			size = max(size, staticSize(filepath.Join(folder, entry.Name())))
		}
	}
	return size
}
