//go:build amd64 || arm64

package sandbox

import (
	"slices"

	"golang.org/x/sys/unix"
)

// lastKnownCall is the newest that these rules were written for. Later ones are absent.
const lastKnownCall = unix.SYS_MSEAL

// statAtCall has another name on other processors.
const statAtCall = unix.SYS_NEWFSTATAT

func each(verdict uint32, calls ...uint32) (rules []rule) {
	for _, call := range calls {
		rules = append(rules, rule{call: call, verdict: verdict})
	}
	return rules
}

func when(call, verdict uint32, tests ...test) []rule { return []rule{{call, verdict, tests}} }

func fcntls(verdict uint32, commands ...uint32) (rules []rule) {
	for _, command := range commands {
		rules = append(rules, when(unix.SYS_FCNTL, verdict, is(1, command))...)
	}
	return rules
}

// rules lists what programs may not do. Calls that need a capability, such as
// mount and reboot, fail without a rule.
func (p policy) rules() []rule {
	rules := slices.Concat(p.keyRules(), escapeRules(), p.networkRules(), p.memoryRules(), crossRunRules(p.builds), p.processRules(), limitRules())
	if p.Isolation == Landlock {
		rules = append(rules, p.hostFileRules()...)
	}
	return rules
}

// askedCalls has all but those that send a signal, whose description is the zero one.
var askedCalls = withOldPathCalls(map[uint32]askedCall{
	unix.SYS_MMAP:       {kind: mapCall},
	unix.SYS_CONNECT:    {kind: connectCall},
	unix.SYS_BIND:       {kind: bindCall},
	unix.SYS_LISTEN:     {kind: listenCall},
	unix.SYS_OPENAT:     {kind: openCall, paths: []int{1}, relative: true},
	unix.SYS_LINKAT:     {kind: linkCall, paths: []int{1, 3}, relative: true},
	unix.SYS_UNLINKAT:   {kind: unlinkCall, paths: []int{1}, relative: true},
	unix.SYS_RENAMEAT:   {kind: renameCall, paths: []int{1, 3}, relative: true},
	unix.SYS_RENAMEAT2:  {kind: renameWithFlagsCall, paths: []int{1, 3}, relative: true},
	unix.SYS_FSTAT:      {kind: statCall, data: 1, impliedFlags: unix.AT_EMPTY_PATH},
	unix.SYS_NEWFSTATAT: {kind: statCall, paths: []int{1}, relative: true, data: 2, flags: 3},
	unix.SYS_STATX:      {kind: statxCall, paths: []int{1}, relative: true, data: 4, flags: 2},
	unix.SYS_FCHMOD:     {kind: modeCall, data: 1, impliedFlags: unix.AT_EMPTY_PATH},
	unix.SYS_FCHMODAT:   {kind: modeCall, paths: []int{1}, relative: true, data: 2},
	unix.SYS_FCHMODAT2:  {kind: modeCall, paths: []int{1}, relative: true, data: 2, flags: 3},
	unix.SYS_UTIMENSAT:  {kind: timesCall, paths: []int{1}, relative: true, data: 2, flags: 3},
})

// keyRules let through the supervisor's own calls on the confined thread.
func (p policy) keyRules() (rules []rule) {
	calls := []uint32{unix.SYS_PRLIMIT64, unix.SYS_SCHED_SETAFFINITY}
	if p.Isolation == Full {
		calls = append(calls, unix.SYS_IOCTL, unix.SYS_KCMP, unix.SYS_CONNECT, unix.SYS_LISTEN, unix.SYS_SETSOCKOPT, unix.SYS_PIDFD_OPEN, unix.SYS_PIDFD_GETFD)
	} else {
		calls = append(calls, unix.SYS_OPENAT, unix.SYS_LINKAT, unix.SYS_UNLINKAT, unix.SYS_RENAMEAT2,
			unix.SYS_NEWFSTATAT, unix.SYS_UTIMENSAT, unix.SYS_BIND, unix.SYS_LISTEN)
	}
	for _, call := range calls {
		rules = append(rules, when(call, allow, isWhole(5, uint64(p.key))...)...)
	}
	return rules
}

// escapeRules close the ways to new privileges, and the kernel's most often broken parts.
func escapeRules() []rule {
	const namespaces = unix.CLONE_NEWUSER | unix.CLONE_NEWNS | unix.CLONE_NEWPID | unix.CLONE_NEWNET |
		unix.CLONE_NEWIPC | unix.CLONE_NEWUTS | unix.CLONE_NEWCGROUP
	const kindBits, terminalKind = 0xff00, 'T' << 8
	return slices.Concat(
		when(unix.SYS_CLONE, refuse, not(masked(0, namespaces, 0))),
		each(absent, unix.SYS_CLONE3), // its flags lie in memory, where a filter cannot look
		each(refuse, unix.SYS_UNSHARE, unix.SYS_SETNS, unix.SYS_OPEN_BY_HANDLE_AT, unix.SYS_BPF, unix.SYS_PERF_EVENT_OPEN,
			unix.SYS_USERFAULTFD, unix.SYS_SYSLOG, unix.SYS_QUOTACTL, unix.SYS_QUOTACTL_FD, unix.SYS_STATMOUNT, unix.SYS_LISTMOUNT,
			unix.SYS_IO_URING_SETUP, unix.SYS_IO_URING_ENTER, unix.SYS_IO_URING_REGISTER, unix.SYS_IO_SETUP),
		when(unix.SYS_IOCTL, unix.SECCOMP_RET_ERRNO|uint32(unix.ENOTTY), not(masked(1, kindBits, terminalKind))),
	)
}

// networkRules leave only Unix sockets that reach no one else. Java needs a connected
// pair to open a file, Rust to start a program, and Python for asyncio.
func (p policy) networkRules() (rules []rule) {
	const typeBits = 0xf
	makers := []uint32{unix.SYS_SOCKETPAIR}
	switch {
	case p.builds: // a descriptor on its way is held by no process, and its file would not be counted
	case p.Isolation == Full:
		makers = append(makers, unix.SYS_SOCKET)
		verdict := uint32(askSupervisor)
		if p.NoListener { // the view hides the host's sockets
			verdict = allow
		}
		rules = slices.Concat(each(allow, unix.SYS_BIND, unix.SYS_SENDMSG), each(verdict, unix.SYS_CONNECT, unix.SYS_LISTEN))
	case !p.NoListener:
		rules = slices.Concat(when(unix.SYS_SOCKET, allow, is(0, unix.AF_UNIX), masked(1, typeBits, unix.SOCK_STREAM)),
			each(allow, unix.SYS_SENDMSG), each(askSupervisor, unix.SYS_BIND, unix.SYS_CONNECT), each(fakeSuccess, unix.SYS_LISTEN))
	}
	for _, call := range makers {
		for _, connected := range []uint32{unix.SOCK_STREAM, unix.SOCK_SEQPACKET} { // the others can send to any address
			rules = append(rules, when(call, allow, is(0, unix.AF_UNIX), masked(1, typeBits, connected))...)
		}
	}
	return slices.Concat(rules,
		each(refuse, unix.SYS_SOCKET, unix.SYS_SOCKETPAIR, unix.SYS_CONNECT, unix.SYS_BIND, unix.SYS_SENDMSG, unix.SYS_SENDMMSG),
		each(fakeSuccess, unix.SYS_SETSOCKOPT), // so a socket holds no more than socketSize
	)
}

// memoryRules refuse the kinds of memory that can be held without being resident, unless the supervisor counts them.
func (p policy) memoryRules() []rule {
	const sharedAnonymous, huge = unix.MAP_SHARED | unix.MAP_ANONYMOUS, unix.MAP_HUGETLB
	counted := uint32(askSupervisor)
	if p.NoListener { // the samples find them
		counted = allow
	}
	return slices.Concat(
		each(absent, unix.SYS_MEMFD_CREATE, unix.SYS_MEMFD_SECRET, unix.SYS_VMSPLICE),
		when(unix.SYS_MMAP, counted, masked(3, sharedAnonymous|huge, sharedAnonymous)),
		when(unix.SYS_MMAP, refuse, masked(3, sharedAnonymous, sharedAnonymous)),
		when(unix.SYS_FALLOCATE, unsupported, not(is(1, 0))), // other modes pass the cap on a file's size
		fcntls(refuse, unix.F_SETPIPE_SZ),
	)
}

// crossRunRules close the ways to pass information from one run to another.
func crossRunRules(builds bool) []rule {
	rules := slices.Concat(
		each(refuse, unix.SYS_SHMGET, unix.SYS_SHMAT, unix.SYS_SHMCTL, unix.SYS_SEMGET, unix.SYS_SEMOP, unix.SYS_SEMTIMEDOP, unix.SYS_SEMCTL,
			unix.SYS_MSGGET, unix.SYS_MSGSND, unix.SYS_MSGRCV, unix.SYS_MSGCTL, unix.SYS_MQ_OPEN, unix.SYS_MQ_UNLINK,
			unix.SYS_ADD_KEY, unix.SYS_REQUEST_KEY, unix.SYS_KEYCTL),
		each(absent, append(oldWatchCalls, unix.SYS_INOTIFY_INIT1, unix.SYS_FANOTIFY_INIT)...),
		each(unsupported, unix.SYS_SETXATTR, unix.SYS_LSETXATTR, unix.SYS_FSETXATTR, unix.SYS_REMOVEXATTR, unix.SYS_LREMOVEXATTR, unix.SYS_FREMOVEXATTR),
		fcntls(refuse, unix.F_SETLEASE, unix.F_NOTIFY, unix.F_SET_RW_HINT),
	)
	if builds { // compilers lock the caches that they share
		return rules
	}
	return slices.Concat(rules, each(fakeSuccess, unix.SYS_FLOCK), fcntls(fakeSuccess, unix.F_SETLK, unix.F_SETLKW, unix.F_OFD_SETLK, unix.F_OFD_SETLKW))
}

// processRules keep a program off other processes.
func (p policy) processRules() (rules []rule) {
	if p.Isolation == Full {
		// A leak checker stops the program's threads and reads their registers. The
		// only other process in sight is the supervisor, which cannot be traced.
		const getRegisters = 12
		for _, action := range []uint32{unix.PTRACE_ATTACH, unix.PTRACE_DETACH, getRegisters, unix.PTRACE_GETREGSET} {
			rules = append(rules, when(unix.SYS_PTRACE, allow, append(isWhole(0, uint64(action)), not(is(1, p.process)))...)...)
		}
	}
	rules = slices.Concat(rules,
		each(refuse, unix.SYS_PTRACE, unix.SYS_PROCESS_VM_READV, unix.SYS_PROCESS_VM_WRITEV, unix.SYS_PROCESS_MADVISE, unix.SYS_PROCESS_MRELEASE,
			unix.SYS_KCMP, unix.SYS_MIGRATE_PAGES, unix.SYS_MOVE_PAGES, unix.SYS_SETPRIORITY, unix.SYS_IOPRIO_SET,
			unix.SYS_SCHED_SETSCHEDULER, unix.SYS_SCHED_SETPARAM, unix.SYS_SCHED_SETATTR),
		each(absent, unix.SYS_PIDFD_OPEN, unix.SYS_PIDFD_GETFD, unix.SYS_PIDFD_SEND_SIGNAL),
		each(fakeSuccess, unix.SYS_SYNC, unix.SYS_SYNCFS),
		fcntls(refuse, unix.F_SETOWN, unix.F_SETOWN_EX), // they aim a signal
	)
	for _, call := range []uint32{unix.SYS_KILL, unix.SYS_TKILL, unix.SYS_TGKILL, unix.SYS_RT_SIGQUEUEINFO, unix.SYS_RT_TGSIGQUEUEINFO} {
		switch {
		case p.Isolation == Full:
			rules = append(rules, when(call, refuse, is(0, p.process))...)
		case !p.NoListener:
			rules = append(rules, when(call, askSupervisor)...)
		case p.signalsConfined(): // Landlock takes the confined thread for a part of the tree
			rules = slices.Concat(rules, when(call, refuse, is(0, p.process)), when(call, refuse, is(0, p.thread)))
		default:
			rules = append(rules, when(call, refuse, not(is(0, 0)))...)
		}
	}
	return rules
}

// limitRules keep a program within its limits and on its CPUs. Many programs ask for a
// larger stack out of habit, and Python or a shell would stop at a refusal.
func limitRules() []rule {
	return slices.Concat(
		when(unix.SYS_PRLIMIT64, allow, isWhole(2, 0)...),                         // it only reads
		when(unix.SYS_PRLIMIT64, fakeSuccess, append(isWhole(3, 0), is(0, 0))...), // it sets its own, and wants no answer
		each(refuse, unix.SYS_PRLIMIT64),
		each(fakeSuccess, unix.SYS_SETRLIMIT),
		each(fakeSuccess, unix.SYS_SCHED_SETAFFINITY),
	)
}

// hostFileRules refuse the changes to files that Landlock, or its first versions, let through.
func (p policy) hostFileRules() []rule {
	const modeBits, truncateUnwritten = unix.O_ACCMODE | unix.O_TRUNC, unix.O_RDONLY | unix.O_TRUNC
	rules := slices.Concat(each(refuse, unix.SYS_TRUNCATE), each(absent, unix.SYS_OPENAT2))
	for call, asked := range askedCalls {
		if asked.kind == openCall {
			flags := uint32(asked.paths[0] + 1)
			rules = slices.Concat(rules,
				when(call, refuse, masked(flags, modeBits, truncateUnwritten)),
				when(call, refuse, masked(flags, modeBits, modeBits)))
		}
		if !p.NoListener {
			rules = append(rules, p.pathRules(call, asked)...)
		} else if asked.kind == timesCall || asked.kind == modeCall && (!p.builds || p.ignoresModes()) {
			rules = append(rules, when(call, fakeSuccess)...)
		}
	}
	return slices.Concat(rules,
		// A refusal would stop whatever copies a file with its owner.
		each(fakeSuccess, append(oldAttributeCalls, unix.SYS_FCHOWN, unix.SYS_FCHOWNAT)...),
		when(unix.SYS_PRCTL, fakeSuccess, is(0, unix.PR_SET_DUMPABLE)), // it would hide a process from the supervisor
	)
}

// pathRules leave a call to the supervisor where it guards the attributes of a file, or may have
// to stand in for a file or a move.
func (p policy) pathRules(call uint32, asked askedCall) []rule {
	switch asked.kind {
	case openCall: // as the C library opens a semaphore, and as a sanitizer reads /proc
		flags := uint32(asked.paths[0] + 1)
		return slices.Concat(when(call, askSupervisor, masked(flags, unix.O_ACCMODE, unix.O_RDWR)), when(call, askSupervisor, is(flags, unix.O_RDONLY)))
	case linkCall, unlinkCall, statCall, statxCall, modeCall, timesCall:
		return when(call, askSupervisor)
	case renameCall, renameWithFlagsCall:
		if p.MoveByCopy {
			return when(call, askSupervisor)
		}
	default:
	}
	return nil
}
