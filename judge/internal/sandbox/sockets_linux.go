package sandbox

import (
	"bytes"
	"encoding/binary"
	"errors"
	"strconv"
	"unsafe"

	"golang.org/x/sys/unix"
)

// At the level Full the processes of a run can talk over Unix sockets, as Python's
// multiprocessing does. A read-only mount does not stop a connection to a socket
// of the host's, and a filter cannot read an address. So the supervisor makes each
// connection itself, from its own copy of the address.

// address copies the one that a call binds or connects to. An abstract one has no path.
func (n notification) address() (address []byte, path string, err error) {
	const familySize = 2
	address = n.memory(1, min(max(n.intArgument(2), 0), unix.SizeofSockaddrUnix))
	if len(address) <= familySize || binary.NativeEndian.Uint16(address) != unix.AF_UNIX {
		return nil, "", unix.EINVAL
	}
	return address, cString(address[familySize:]), nil
}

func socketAddress(path string) []byte {
	return append(binary.NativeEndian.AppendUint16(nil, unix.AF_UNIX), path...)
}

// connect joins the caller's socket to one in its scratch folder, or to an abstract
// one, whose names belong to the network namespace.
func (r *run) connect(n notification) error {
	address, path, err := n.address()
	if err != nil {
		return err
	}
	if path != "" {
		target, err := r.openInScratch(n, path)
		if err != nil {
			return err
		}
		defer closeFD(target)
		address = socketAddress(linkTo(target))
	}
	socket, err := r.callersSocket(n)
	if err != nil {
		return err
	}
	defer closeFD(socket)
	// A full queue must not hold the supervisor. The program cannot set a timeout, so it had none before.
	if err := r.key.setSendTimeout(socket, unix.Timeval{Usec: 1}); err != nil {
		return err
	}
	_, err = r.key.call(unix.SYS_CONNECT, uintptr(socket), uintptr(unsafe.Pointer(&address[0])), uintptr(len(address)), 0, 0)
	return errors.Join(err, r.key.setSendTimeout(socket, unix.Timeval{}))
}

// listen gives each socket the longest queue, since connect cannot wait for room in it.
func (r *run) listen(n notification) error {
	socket, err := r.callersSocket(n)
	if err != nil {
		return err
	}
	defer closeFD(socket)
	_, err = r.key.call(unix.SYS_LISTEN, uintptr(socket), unix.SOMAXCONN, 0, 0, 0)
	return err
}

// openInScratch looks a path up as the caller would, and refuses one that leads out of its scratch folder.
func (r *run) openInScratch(n notification, path string) (int, error) {
	fd, err := n.lookUp(place{unix.AT_FDCWD, path}, 0)
	if err != nil {
		return -1, err
	}
	var file, scratch unix.Stat_t
	if unix.Fstat(fd, &file) != nil || unix.Stat(r.scratch, &scratch) != nil || file.Dev != scratch.Dev {
		closeFD(fd)
		return -1, unix.EPERM
	}
	return fd, nil
}

// callersSocket copies the descriptor that is the call's first argument.
func (r *run) callersSocket(n notification) (int, error) {
	pid := field(readProc(n.procPath("status")), "Tgid")
	process, err := r.key.call(unix.SYS_PIDFD_OPEN, uintptr(pid), 0, 0, 0, 0)
	if err != nil {
		return -1, err
	}
	defer closeFD(int(process))
	fd, err := r.key.call(unix.SYS_PIDFD_GETFD, process, uintptr(n.intArgument(0)), 0, 0, 0)
	return int(fd), err
}

func (k filterKey) setSendTimeout(socket int, timeout unix.Timeval) error {
	_, err := k.call(unix.SYS_SETSOCKOPT, uintptr(socket), unix.SOL_SOCKET, unix.SO_SNDTIMEO, uintptr(unsafe.Pointer(&timeout)), unsafe.Sizeof(timeout))
	return err
}

// namespaceSockets counts all sockets of the supervisor's network namespace, also
// those that no process holds. It reports false where there is no such namespace.
func (w *supervisor) namespaceSockets() (count int64, known bool) {
	var text [64]byte
	n, err := unix.Pread(w.socketStats, text[:], 0)
	if err != nil {
		return 0, false
	}
	line, _, _ := bytes.Cut(text[:n], []byte("\n"))
	count, err = strconv.ParseInt(string(bytes.TrimPrefix(line, []byte("sockets: used "))), 10, 64)
	return count, err == nil
}
