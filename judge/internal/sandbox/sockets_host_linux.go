package sandbox

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

// At the level Landlock the sockets of a run lie among the host's, and have names in
// its scratch folder only. Docker lets nobody copy another process's descriptor. So
// the supervisor binds or connects a new socket, and puts it in the place of the caller's.

// bind also listens, with the longest queue, since connect cannot wait for room in it.
func (r *run) bind(n notification) {
	var path string
	var err error
	r.asProgramUser(func() { path, err = r.nameToBind(n) })
	if err != nil {
		r.respond(n, result(err))
		return
	}
	socket, err := newSocket()
	if err != nil {
		r.respond(n, result(err))
		return
	}
	r.bound = true
	r.answerLater(n, func() error { // Landlock decides where links in the path may lead
		address := socketAddress(path)
		if _, err := r.key.call(unix.SYS_BIND, uintptr(socket), uintptr(unsafe.Pointer(&address[0])), uintptr(len(address)), 0, 0); err != nil {
			return err
		}
		_, err := r.key.call(unix.SYS_LISTEN, uintptr(socket), unix.SOMAXCONN, 0, 0, 0)
		return err
	}, func(err error) response { return r.replaceSocket(n, socket, err) })
}

// nameToBind returns a full path in the scratch folder, by which waitingConnections knows the socket.
func (r *run) nameToBind(n notification) (string, error) {
	_, path, err := n.address()
	if err != nil {
		return "", err
	}
	if path == "" || strings.Contains(path, "\n") {
		return "", unix.EPERM
	}
	folder, _ := os.Readlink(n.procPath("cwd")) // without it the path is refused
	if path = filepath.Clean(inFolder(folder, path)); !inside(path, r.scratch) {
		return "", unix.EPERM
	}
	return path, nil
}

func (r *run) connectAnew(n notification) response {
	var target int
	var err error
	r.asProgramUser(func() {
		var path string
		if _, path, err = n.address(); err == nil {
			target, err = n.lookUp(place{unix.AT_FDCWD, path}, 0) // an abstract name is no path
		}
	})
	if err != nil {
		return result(err)
	}
	defer closeFD(target)
	if !inside(pathOf(target), r.scratch) {
		return result(unix.EPERM)
	}
	socket, err := newSocket()
	if err != nil {
		return result(err)
	}
	return r.replaceSocket(n, socket, unix.Connect(socket, &unix.SockaddrUnix{Name: linkTo(target)}))
}

// newSocket returns one that cannot hold the supervisor up.
func newSocket() (int, error) {
	return unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_NONBLOCK|unix.SOCK_CLOEXEC, 0)
}

// replaceSocket ends a call with the error, or by putting a socket in the place of
// its first argument, with that one's flags. It closes the socket.
func (r *run) replaceSocket(n notification, socket int, err error) response {
	defer closeFD(socket)
	if err != nil {
		return result(err)
	}
	var info []byte
	r.asProgramUser(func() { info = readProc(n.procPath("fdinfo/" + strconv.Itoa(n.intArgument(0)))) })
	flags, err := strconv.ParseInt(strconv.FormatInt(field(info, "flags"), 10), 8, 32) // they are written in octal
	if err != nil || len(info) == 0 {
		return result(unix.EBADF)
	}
	if err = unix.SetNonblock(socket, flags&unix.O_NONBLOCK != 0); err == nil {
		_, err = r.addDescriptor(n, socket, n.intArgument(0), int(flags))
	}
	return result(err)
}

// A namedSocket is a line of /proc/net/unix.
type namedSocket struct {
	path string
	// waiting says that it is a connection that has not been accepted.
	waiting bool
}

// namedSockets lists those of the caller's network namespace that have a full path.
func namedSockets() (sockets []namedSocket) {
	for line := range bytes.Lines(readProc("/proc/self/net/unix")) {
		if numbers, path, ok := bytes.Cut(bytes.TrimSuffix(line, []byte("\n")), []byte(" /")); ok && !bytes.Contains(numbers, []byte("@")) {
			sockets = append(sockets, namedSocket{"/" + string(path), bytes.HasSuffix(numbers, []byte(" 0"))})
		}
	}
	return sockets
}

// waitingConnections counts those to the run's sockets. They hold data, and no process holds them.
func (r *run) waitingConnections() (count int64) {
	if !r.bound {
		return 0
	}
	for _, socket := range namedSockets() {
		if socket.waiting && inside(socket.path, r.scratch) {
			count++
		}
	}
	return count
}

// hostSockets lists the paths at which the host's programs can be reached.
func hostSockets() (paths []string) {
	for _, socket := range namedSockets() {
		paths = append(paths, socket.path)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
