package sandbox

import (
	"errors"
	"os"
	"strconv"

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

// newInputFile returns a file in memory that nobody can change, open for reading.
func newInputFile(data []byte) (*os.File, error) {
	fd, err := unix.MemfdCreate("input", unix.MFD_CLOEXEC|unix.MFD_ALLOW_SEALING)
	if err != nil {
		return nil, err
	}
	defer closeFD(fd)
	for len(data) > 0 {
		n, err := unix.Write(fd, data)
		if err != nil {
			return nil, err
		}
		data = data[n:]
	}
	if _, err := unix.FcntlInt(uintptr(fd), unix.F_ADD_SEALS, unix.F_SEAL_WRITE|unix.F_SEAL_GROW|unix.F_SEAL_SHRINK|unix.F_SEAL_SEAL); err != nil {
		return nil, err
	}
	// Before Linux 6.7, a sealed file that is open for writing refuses even a read-only shared mapping.
	readOnly, err := unix.Open("/proc/self/fd/"+strconv.Itoa(fd), unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(readOnly), "input"), nil
}
