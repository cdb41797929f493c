//go:build unix

package sandbox

import (
	"os"
	"syscall"
)

// nonblockingWriter returns a function that writes as much as the pipe takes at once.
func nonblockingWriter(pipe *os.File) func([]byte) int {
	raw, err := pipe.SyscallConn()
	if err != nil {
		return func([]byte) int { return 0 }
	}
	var data []byte
	var n int
	write := func(fd uintptr) { n, _ = syscall.Write(int(fd), data) } // the queue meets any error again
	return func(next []byte) int {
		data, n = next, 0
		_ = raw.Control(write)
		return max(n, 0)
	}
}
