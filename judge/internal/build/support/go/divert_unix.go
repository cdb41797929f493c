//go:build unix

package host

import (
	"errors"
	"os"
	"syscall"
)

// divert works on descriptors, so that prints of C code follow too. Not every
// system has Dup2, but Dup takes the lowest free number.
func divert() *os.File {
	saved, err := syscall.Dup(1)
	closeErr := syscall.Close(1)
	_, dupErr := syscall.Dup(2)
	if err = errors.Join(err, closeErr, dupErr); err != nil {
		quit(1, err)
	}
	return os.NewFile(uintptr(saved), "protocol")
}
