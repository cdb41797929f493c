package sandbox

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A filterKey is a secret that takes a supervisor's own calls through the filter of its
// confined thread. It goes in the sixth argument, which those calls do not use.
// A program can read neither the filter nor the supervisor's memory.
type filterKey uintptr

// newFilterKey relies on the runtime's generator, which the kernel seeds and which cannot be predicted.
func newFilterKey() filterKey { return filterKey(rand.Uint64()) }

// call makes a system call with the key.
//
//go:uintptrescapes
func (k filterKey) call(number, a, b, c, d, e uintptr) (uintptr, error) {
	value, _, errno := unix.Syscall6(number, a, b, c, d, e, uintptr(k))
	if errno != 0 {
		return 0, errno
	}
	return value, nil
}

// A rule gives a verdict on a system call if all its tests hold. The first such
// rule counts, and a call without one is allowed.
type rule struct {
	call    uint32
	verdict uint32
	tests   []test
}

// A test compares masked bits of half an argument. The kernel ignores the high
// half of an int, so a test of all 64 bits could be got around.
type test struct {
	offset      uint32 // in the kernel's struct seccomp_data
	mask, value uint32
	unequal     bool
}

const (
	callOffset, archOffset, argumentsOffset = 0, 4, 16
	allBits                                 = 1<<32 - 1
)

func masked(argument, mask, value uint32) test {
	return test{offset: argumentsOffset + 8*argument, mask: mask, value: value}
}

func is(argument, value uint32) test { return masked(argument, allBits, value) }

func not(t test) test {
	t.unequal = true
	return t
}

// isWhole tests both halves of an argument.
func isWhole(argument uint32, value uint64) []test {
	high := is(argument, uint32(value>>32))
	high.offset += 4
	return []test{is(argument, uint32(value)), high}
}

const (
	allow = unix.SECCOMP_RET_ALLOW
	// fakeSuccess lets a call succeed and do nothing.
	fakeSuccess = unix.SECCOMP_RET_ERRNO
	refuse      = unix.SECCOMP_RET_ERRNO | uint32(unix.EPERM)
	// absent makes libraries fall back to older calls.
	absent        = unix.SECCOMP_RET_ERRNO | uint32(unix.ENOSYS)
	unsupported   = unix.SECCOMP_RET_ERRNO | uint32(unix.EOPNOTSUPP)
	askSupervisor = unix.SECCOMP_RET_USER_NOTIF
)

// assemble turns rules into classic BPF.
func assemble(rules []rule) []unix.SockFilter {
	load := func(offset uint32) unix.SockFilter {
		return unix.SockFilter{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: offset}
	}
	jump := func(comparison uint16, value uint32, ifTrue, ifFalse int) unix.SockFilter {
		return unix.SockFilter{Code: unix.BPF_JMP | comparison | unix.BPF_K, K: value, Jt: uint8(ifTrue), Jf: uint8(ifFalse)}
	}
	chown := func(verdict uint32) unix.SockFilter {
		return unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: verdict}
	}
	program := []unix.SockFilter{
		load(archOffset), jump(unix.BPF_JEQ, auditArch, 1, 0), chown(unix.SECCOMP_RET_KILL_PROCESS),
		load(callOffset), jump(unix.BPF_JGT, lastKnownCall, 0, 1), chown(absent),
	}
	const testSize = 3
	for _, r := range rules {
		program = append(program, jump(unix.BPF_JEQ, r.call, 0, testSize*len(r.tests)+1))
		for i, t := range r.tests {
			ifEqual, ifNot := 0, testSize*(len(r.tests)-1-i)+1
			if t.unequal {
				ifEqual, ifNot = ifNot, ifEqual
			}
			mask := unix.SockFilter{Code: unix.BPF_ALU | unix.BPF_AND | unix.BPF_K, K: t.mask}
			program = append(program, load(t.offset), mask, jump(unix.BPF_JEQ, t.value, ifEqual, ifNot))
		}
		if program = append(program, chown(r.verdict)); len(r.tests) > 0 {
			program = append(program, load(callOffset))
		}
	}
	return append(program, chown(allow))
}

// A policy is all that a filter depends on.
type policy struct {
	config
	builds bool
	key    filterKey
	// process and thread are the supervisor's that the filter binds.
	process, thread uint32
}

// listenerTaken is how a supervisor tells the judge to try again with NoListener.
const listenerTaken = "the host has taken the seccomp listener"

// applyFilter binds the calling thread to the rules for a spec. The listener is -1 if there is none.
func (w *supervisor) applyFilter(spec Spec) (listener int, err error) {
	rules := policy{w.config, spec.builds(), w.key, uint32(unix.Getpid()), uint32(unix.Gettid())}.rules()
	if w.NoListener {
		_, err = installFilter(rules, 0)
		return -1, err
	}
	// Since Linux 5.19 a signal need not restart a call that the supervisor has begun to carry out.
	listener, err = installFilter(rules, unix.SECCOMP_FILTER_FLAG_NEW_LISTENER|unix.SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV)
	if errors.Is(err, unix.EINVAL) {
		listener, err = installFilter(rules, unix.SECCOMP_FILTER_FLAG_NEW_LISTENER)
	}
	if errors.Is(err, unix.EBUSY) {
		err = errors.New(listenerTaken)
	}
	return listener, err
}

// signalsConfined reports whether the kernel alone keeps a program's signals from other processes, below the level Full.
func (c config) signalsConfined() bool { return c.LandlockABI >= scopedABI || c.User >= firstRunUser }

// installFilter binds the calling thread. It returns a listener if the flags ask for one.
func installFilter(rules []rule, flags uintptr) (listener int, err error) {
	if auditArch == 0 {
		return -1, errors.New("there is no seccomp filter for " + runtime.GOARCH)
	}
	program := assemble(rules)
	header := unix.SockFprog{Len: uint16(len(program)), Filter: &program[0]}
	// Older kernels would slow down a filtered program's every store and branch.
	flags |= unix.SECCOMP_FILTER_FLAG_SPEC_ALLOW
	fd, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, flags, uintptr(unsafe.Pointer(&header)))
	if errno != 0 {
		return -1, fmt.Errorf("install the seccomp filter: %w", errno)
	}
	return int(fd), nil
}
