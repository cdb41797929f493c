package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	maxOpenFiles = 1024
	defaultStack = 8 << 20
	// scratchSlack lets files grow past the memory limit, so that a program is seen
	// to pass it and does not merely find its disk full.
	scratchSlack = 1 << 20
)

// maxTasks caps the processes and threads of a tree.
func (spec Spec) maxTasks() int {
	const most = 256
	if spec.builds() { // a compiler for each core, with a thread for each core
		return most + runtime.NumCPU()*64
	}
	return most
}

// maxFileBytes caps a file, and a scratch folder in memory. It is 0 for no cap.
func (spec Spec) maxFileBytes() int64 {
	if spec.Limits.Memory == 0 {
		return 0
	}
	const mirror = maxMirrored * maxCopied
	// In whole steps, so that a scratch folder that was made ahead fits the next level's files too.
	files := (int64(totalSize(spec.Files)) + scratchSlack - 1) / scratchSlack * scratchSlack
	return spec.Limits.Memory + files + mirror + scratchSlack
}

// setSharedLimits sets the limits that a supervisor can share with its programs.
func setSharedLimits() error {
	liftSoftLimits(unix.RLIMIT_AS, unix.RLIMIT_DATA, unix.RLIMIT_CPU, unix.RLIMIT_MEMLOCK)
	var files syscall.Rlimit
	if err := syscall.Getrlimit(unix.RLIMIT_NOFILE, &files); err != nil {
		return err
	}
	most := min(files.Max, maxOpenFiles)
	return errors.Join(
		syscall.Setrlimit(unix.RLIMIT_NOFILE, &syscall.Rlimit{Cur: most, Max: most}),
		syscall.Setrlimit(unix.RLIMIT_CORE, &syscall.Rlimit{}),
	)
}

// lowerLimits sets the run's limits on the supervisor, for a child to inherit. They
// are soft, so that the supervisor can take them back; the filter keeps programs from that.
func (r *run) lowerLimits() (undo func() error, err error) {
	wanted := map[int]uint64{
		unix.RLIMIT_STACK: uint64(cmp.Or(r.spec.Limits.Stack, defaultStack)),
		unix.RLIMIT_FSIZE: cmp.Or(uint64(r.spec.maxFileBytes()), unix.RLIM_INFINITY),
		unix.RLIMIT_NPROC: uint64(r.spec.maxTasks() + r.otherTasks()),
	}
	former := map[int]unix.Rlimit{}
	undo = func() (err error) {
		for resource, limit := range former {
			err = errors.Join(err, r.key.setLimit(resource, limit))
		}
		return err
	}
	for resource, value := range wanted {
		var limit unix.Rlimit
		if err := unix.Getrlimit(resource, &limit); err != nil {
			return nil, err
		}
		former[resource] = limit
		if err := r.key.setLimit(resource, unix.Rlimit{Cur: min(value, limit.Max), Max: limit.Max}); err != nil {
			return nil, err
		}
	}
	return undo, nil
}

// otherTasks bounds the threads that the kernel counts with the program's, since
// it counts by user. Where they are many, the samples enforce the cap.
func (r *run) otherTasks() int {
	if r.Isolation == Full || r.User >= firstRunUser {
		return 0
	}
	const startedMeanwhile = 1024
	return machineTasks() + startedMeanwhile
}

func machineTasks() int {
	var system unix.Sysinfo_t
	_ = unix.Sysinfo(&system) // it fails only on a bad address
	return int(system.Procs)
}

func (p filterKey) setLimit(resource int, limit unix.Rlimit) error {
	if _, _, errno := unix.RawSyscall6(unix.SYS_PRLIMIT64, 0, uintptr(resource), uintptr(unsafe.Pointer(&limit)), 0, 0, uintptr(p)); errno != 0 {
		return fmt.Errorf("set limit %d: %w", resource, errno)
	}
	return nil
}
