//go:build !amd64 && !arm64

package sandbox

// Other processors have no filter, and so no level but None.
const auditArch, lastKnownCall, statAtCall = 0, 0, 0

func (policy) rules() []rule { return nil }

var askedCalls map[uint32]askedCall
