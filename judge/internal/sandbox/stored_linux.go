package sandbox

import (
	"fmt"
	"syscall"

	"golang.org/x/sys/unix"
)

const (
	// maxFiles caps the files of a run. Each takes kernel memory that is not counted.
	maxFiles = 1 << 14
	// socketSize is what a socket counts as: the most that it holds with the kernel's usual buffers.
	socketSize = 512 << 10
)

// fileSize is the bytes of the run's files, with those that living processes
// have removed and hold open.
func (r *run) fileSize(living []snapshot) int64 {
	size, known := r.backend.scratchSize()
	if !known {
		size = r.folderSize(r.scratch)
	}
	if r.spec.InPlace {
		size += r.folderSize(r.work)
	}
	if known && !r.spec.InPlace {
		return size
	}
	var scratch unix.Stat_t
	_ = unix.Stat(r.scratch, &scratch) // at worst a file counts twice
	for _, file := range r.openFiles(living) {
		if file.Nlink == 0 && (file.Dev != r.input.Dev || file.Ino != r.input.Ino) && (!known || file.Dev != scratch.Dev) {
			size += file.Blocks * 512
		}
	}
	return size
}

// folderSize counts a page for each name. Past maxFiles it counts a mebibyte,
// which soon ends a run whose walks would take ever longer. A folder too deep to
// be looked into counts as full.
func (r *run) folderSize(folder string) (size int64) {
	names, unseen := 0, int64(0)
	walk(folder, func(f walkEntry) bool {
		if f.IsDir() && f.Mode()&0o500 != 0o500 {
			_ = f.parent.Chmod(f.Name(), f.Mode().Perm()|0o500) // or it would hide what it holds
		}
		if size += max(f.Sys().(*syscall.Stat_t).Blocks*512, 4096); names >= maxFiles {
			size += 1 << 20
		}
		if f.tooDeep() {
			unseen = r.spec.maxFileBytes()
		}
		names++
		return names < 4*maxFiles
	})
	return size + unseen
}

// sockets counts those of the run.
func (r *run) sockets(living []snapshot) (count int64) {
	if count, known := r.namespaceSockets(); known {
		return count
	}
	for _, file := range r.openFiles(living) {
		if file.Mode&unix.S_IFMT == unix.S_IFSOCK {
			count += 1 + file.inTransit
		}
	}
	return count + r.waitingConnections()
}

type openFile struct {
	unix.Stat_t
	// inTransit counts the descriptors that wait in a socket. Each may be another.
	inTransit int64
}

// openFiles lists what processes hold open, each file once.
func (w *supervisor) openFiles(living []snapshot) (files []openFile) {
	listed := map[[2]uint64]bool{}
	for _, p := range living {
		w.asProgramUser(func() {
			for _, fd := range listNumbers(p.folder + "/fd") {
				var file openFile
				if unix.Stat(fmt.Sprintf("%s/fd/%d", p.folder, fd), &file.Stat_t) != nil {
					continue
				}
				if file.Mode&unix.S_IFMT == unix.S_IFSOCK {
					file.inTransit = field(readProc(fmt.Sprintf("%s/fdinfo/%d", p.folder, fd)), "scm_fds")
				}
				if id := [2]uint64{uint64(file.Dev), file.Ino}; !listed[id] { //nolint:unconvert // it is narrower on some processors
					files, listed[id] = append(files, file), true
				}
			}
		})
	}
	return files
}
