//go:build amd64 || arm64

package sandbox

import (
	"slices"

	"golang.org/x/sys/unix"
)

// lastKnownCall is the newest that these rules were written for. Later ones are absent.
const lastKnownCall = unix.SYS_MSEAL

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

// rulesFor lists what programs may not do. Calls that need a capability, such as
// mount and reboot, fail without a rule.
func rulesFor(level Isolation, builds bool, p filterKey) []rule {
	rules := slices.Concat(escapeRules(), networkRules(), memoryRules(), crossRunRules(builds), processRules(level), limitRules(p))
	if level == Landlock {
		rules = append(rules, hostFileRules(builds)...)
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

// networkRules leave only a connected pair, which reaches no one else. Java needs one
// to open a file, Rust to start a program, and Python for asyncio and multiprocessing.
func networkRules() (rules []rule) {
	const typeBits = 0xf
	for _, connected := range []uint32{unix.SOCK_STREAM, unix.SOCK_SEQPACKET} {
		rules = append(rules, when(unix.SYS_SOCKETPAIR, allow, is(0, unix.AF_UNIX), masked(1, typeBits, connected))...)
	}
	return slices.Concat(rules,
		each(refuse, unix.SYS_SOCKET, unix.SYS_SOCKETPAIR, unix.SYS_CONNECT, unix.SYS_BIND),
		each(refuse, unix.SYS_SENDMSG, unix.SYS_SENDMMSG), // a descriptor on its way is held by no process, and not counted
		each(fakeSuccess, unix.SYS_SETSOCKOPT),            // so a socket holds no more than socketSize
	)
}

// memoryRules refuse the kinds of memory that can be held without being resident.
func memoryRules() []rule {
	const sharedAnonymous = unix.MAP_SHARED | unix.MAP_ANONYMOUS
	return slices.Concat(
		each(absent, unix.SYS_MEMFD_CREATE, unix.SYS_MEMFD_SECRET, unix.SYS_VMSPLICE),
		when(unix.SYS_MMAP, refuse, masked(3, sharedAnonymous, sharedAnonymous)),
		when(unix.SYS_FALLOCATE, unsupported, not(is(1, 0))), // other modes pass the cap on a file's size
		fcntls(refuse, unix.F_SETPIPE_SZ),
	)
}

// crossRunRules close the ways to leave word for another run, or to hear from one.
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
func processRules(level Isolation) []rule {
	rules := slices.Concat(
		each(refuse, unix.SYS_PTRACE, unix.SYS_PROCESS_VM_READV, unix.SYS_PROCESS_VM_WRITEV, unix.SYS_PROCESS_MADVISE, unix.SYS_PROCESS_MRELEASE,
			unix.SYS_KCMP, unix.SYS_MIGRATE_PAGES, unix.SYS_MOVE_PAGES, unix.SYS_SETPRIORITY, unix.SYS_IOPRIO_SET,
			unix.SYS_SCHED_SETSCHEDULER, unix.SYS_SCHED_SETPARAM, unix.SYS_SCHED_SETATTR),
		each(absent, unix.SYS_PIDFD_OPEN, unix.SYS_PIDFD_GETFD, unix.SYS_PIDFD_SEND_SIGNAL),
		each(fakeSuccess, unix.SYS_SYNC, unix.SYS_SYNCFS),
		fcntls(refuse, unix.F_SETOWN, unix.F_SETOWN_EX), // they aim a signal
	)
	for _, call := range []uint32{unix.SYS_KILL, unix.SYS_TKILL, unix.SYS_TGKILL, unix.SYS_RT_SIGQUEUEINFO, unix.SYS_RT_TGSIGQUEUEINFO} {
		if level == Full {
			rules = append(rules, when(call, refuse, is(0, 1))...)
		} else {
			rules = append(rules, when(call, askSupervisor)...)
		}
	}
	return rules
}

// limitRules keep a program within its limits and on its CPUs. Many programs ask for a
// larger stack out of habit, and Python or a shell would stop at a refusal.
func limitRules(p filterKey) []rule {
	withKey := isWhole(5, uint64(p))
	return slices.Concat(
		when(unix.SYS_PRLIMIT64, allow, isWhole(2, 0)...), // it only reads
		when(unix.SYS_PRLIMIT64, allow, withKey...),
		when(unix.SYS_PRLIMIT64, fakeSuccess, append(isWhole(3, 0), is(0, 0))...), // it sets its own, and wants no answer
		each(refuse, unix.SYS_PRLIMIT64),
		each(fakeSuccess, unix.SYS_SETRLIMIT),
		when(unix.SYS_SCHED_SETAFFINITY, allow, withKey...),
		each(fakeSuccess, unix.SYS_SCHED_SETAFFINITY),
	)
}

// hostFileRules refuse the changes to files that Landlock, or its first versions, let through.
func hostFileRules(builds bool) []rule {
	const modeBits, truncateUnwritten = unix.O_ACCMODE | unix.O_TRUNC, unix.O_RDONLY | unix.O_TRUNC
	rules := slices.Concat(each(refuse, unix.SYS_TRUNCATE), each(absent, unix.SYS_OPENAT2))
	for call, flags := range openCalls {
		rules = slices.Concat(rules,
			when(call, refuse, masked(flags, modeBits, truncateUnwritten)),
			when(call, refuse, masked(flags, modeBits, modeBits)))
	}
	if builds { // linkers mark their output as executable, and make sets times
		return rules
	}
	// A refusal would stop touch, and whatever copies a file with its mode.
	return append(rules, each(fakeSuccess, append(oldAttributeCalls,
		unix.SYS_FCHMOD, unix.SYS_FCHMODAT, unix.SYS_FCHMODAT2, unix.SYS_FCHOWN, unix.SYS_FCHOWNAT, unix.SYS_UTIMENSAT)...)...)
}
