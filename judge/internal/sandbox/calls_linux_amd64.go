package sandbox

import "golang.org/x/sys/unix"

const auditArch = unix.AUDIT_ARCH_X86_64

// The calls that differ between processors.
var (
	oldWatchCalls     = []uint32{unix.SYS_INOTIFY_INIT}
	oldAttributeCalls = []uint32{unix.SYS_CHOWN, unix.SYS_LCHOWN, unix.SYS_UTIME, unix.SYS_UTIMES, unix.SYS_FUTIMESAT}
)

func withOldPathCalls(calls map[uint32]askedCall) map[uint32]askedCall {
	calls[unix.SYS_OPEN] = askedCall{kind: openCall, paths: []int{0}}
	calls[unix.SYS_UNLINK] = askedCall{kind: unlinkCall, paths: []int{0}}
	calls[unix.SYS_LINK] = askedCall{kind: linkCall, paths: []int{0, 1}}
	calls[unix.SYS_RENAME] = askedCall{kind: renameCall, paths: []int{0, 1}}
	calls[unix.SYS_STAT] = askedCall{kind: statCall, paths: []int{0}, data: 1}
	calls[unix.SYS_LSTAT] = askedCall{kind: statCall, paths: []int{0}, data: 1, impliedFlags: unix.AT_SYMLINK_NOFOLLOW}
	calls[unix.SYS_CHMOD] = askedCall{kind: modeCall, paths: []int{0}, data: 1}
	return calls
}
