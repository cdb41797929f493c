package sandbox

import "golang.org/x/sys/unix"

const auditArch = unix.AUDIT_ARCH_AARCH64

// This processor has none of the old calls.
var oldWatchCalls, oldAttributeCalls []uint32

func withOldPathCalls(calls map[uint32]askedCall) map[uint32]askedCall { return calls }
