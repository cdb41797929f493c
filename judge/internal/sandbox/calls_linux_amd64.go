package sandbox

import "golang.org/x/sys/unix"

const auditArch = unix.AUDIT_ARCH_X86_64

// The calls that differ between processors.
var (
	// openCalls maps each to the place of its flags.
	openCalls         = map[uint32]uint32{unix.SYS_OPEN: 1, unix.SYS_OPENAT: 2}
	oldRenameCalls    = []uint32{unix.SYS_RENAME}
	oldWatchCalls     = []uint32{unix.SYS_INOTIFY_INIT}
	oldAttributeCalls = []uint32{unix.SYS_CHMOD, unix.SYS_CHOWN, unix.SYS_LCHOWN, unix.SYS_UTIME, unix.SYS_UTIMES, unix.SYS_FUTIMESAT}
)
