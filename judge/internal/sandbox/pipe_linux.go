package sandbox

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// newPipe makes the pipe of a stream. The program's end blocks, as programs
// expect. So does the judge's end of stdout: its reads are the clock, and a
// thread asleep in the kernel wakes sooner than one behind Go's poller.
func newPipe(s stream) (r, w *os.File, err error) {
	var ends [2]int
	if err := unix.Pipe2(ends[:], unix.O_CLOEXEC); err != nil {
		return nil, nil, err
	}
	// A program of another user opens the pipe anew when it opens /dev/stdin.
	err = unix.Fchmod(ends[0], 0o666)
	switch s {
	case stdin:
		err = errors.Join(err, unix.SetNonblock(ends[1], true))
	case stderr:
		err = errors.Join(err, unix.SetNonblock(ends[0], true))
	}
	return os.NewFile(uintptr(ends[0]), "pipe"), os.NewFile(uintptr(ends[1]), "pipe"), err
}
