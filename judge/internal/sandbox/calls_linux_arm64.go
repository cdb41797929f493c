package sandbox

import "golang.org/x/sys/unix"

const auditArch = unix.AUDIT_ARCH_AARCH64

// The calls that differ between processors.
var (
	// openCalls maps each to the place of its flags.
	openCalls                                        = map[uint32]uint32{unix.SYS_OPENAT: 2}
	oldRenameCalls, oldWatchCalls, oldAttributeCalls []uint32
)
