package sandbox

import (
	"encoding/gob"
	"errors"
	"io"
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// A request goes from the judge to a supervisor. The first has a config; each later
// one has a job, or else stops the job that is running.
type request struct {
	Config *config
	Job    *job
}

// A config holds what is the same for all runs of a supervisor.
type config struct {
	Isolation Isolation
	// User is the user and group that programs run as, or 0 for the supervisor's own.
	User int
	// LandlockABI is the version of Landlock to use.
	LandlockABI int
	// NoListener says that the filter cannot ask the supervisor, since the host has
	// taken the one seccomp listener that a process can have.
	NoListener bool
	// MoveByCopy says that Landlock refuses to move a file to another folder.
	MoveByCopy bool
	// TempDir is where scratch folders are made below the level Full.
	TempDir string
	// CPUs is the number that the judge can use at once, which a container's quota may lower.
	CPUs int
	// StarvedAfter is the least wait for a CPU at which a run with a wall limit is given up.
	StarvedAfter time.Duration
}

// A job is one run. The program's three streams travel with it.
type job struct {
	Spec Spec
	// View is nil if it is that of the supervisor's last job.
	View *view

	streams []int
}

// A reply answers a job: once at the launch and, unless that failed, once at the end.
type reply struct {
	// Started is the launch on the system's monotonic clock, which processes share.
	Started time.Duration
	Usage   Usage
	Refused *CommandError
	Failure string
	// Spent says that the run left something in the namespaces, so that no other may use them.
	Spent bool
}

func failureReply(err error) reply {
	if refused, ok := errors.AsType[*CommandError](err); ok {
		return reply{Refused: refused}
	}
	return reply{Failure: err.Error()}
}

func (r reply) err() error {
	switch {
	case r.Refused != nil:
		return r.Refused
	case r.Failure != "":
		return errors.New(r.Failure)
	}
	return nil
}

// monotonic is the clock of Go's own timers too. It stands still while the machine is suspended.
func monotonic() time.Duration { return clock(unix.CLOCK_MONOTONIC) }

func clock(id int32) time.Duration {
	var now unix.Timespec
	_ = unix.ClockGettime(id, &now) // the clocks in use are always there
	return time.Duration(now.Nano())
}

// A channel carries values and descriptors over a Unix socket.
type channel struct {
	file    *os.File
	socket  syscall.RawConn
	encoder *gob.Encoder
	decoder *gob.Decoder

	outgoing []byte // descriptors that go with the next write
	incoming []int
	control  []byte
}

func newChannel(fd int) (*channel, error) {
	w := &channel{file: os.NewFile(uintptr(fd), "supervisor"), control: make([]byte, unix.CmsgSpace(3*4))}
	w.encoder, w.decoder = gob.NewEncoder(w), gob.NewDecoder(w)
	var err error
	w.socket, err = w.file.SyscallConn()
	return w, err
}

func (w *channel) send(value any, fds ...int) error {
	if len(fds) > 0 {
		w.outgoing = unix.UnixRights(fds...)
	}
	return w.encoder.Encode(value)
}

func (w *channel) receive(value any) error { return w.decoder.Decode(value) }

// takeDescriptors returns those that came since the last call.
func (w *channel) takeDescriptors() (fds []int) {
	fds, w.incoming = w.incoming, nil
	return fds
}

func (w *channel) Write(data []byte) (written int, err error) {
	waitErr := w.socket.Write(func(fd uintptr) bool {
		for err = nil; written < len(data) && (err == nil || errors.Is(err, unix.EINTR)); {
			var n int
			if n, err = w.writeSome(int(fd), data[written:]); err == nil {
				written, w.outgoing = written+n, nil
			}
		}
		return !errors.Is(err, unix.EAGAIN)
	})
	return written, errors.Join(err, waitErr)
}

// writeSome keeps sendmsg for the judge's descriptors, since a confined thread may not call it.
func (w *channel) writeSome(fd int, data []byte) (int, error) {
	if w.outgoing == nil {
		return unix.Write(fd, data)
	}
	return unix.SendmsgN(fd, data, w.outgoing, nil, unix.MSG_NOSIGNAL)
}

func (w *channel) Read(buffer []byte) (n int, err error) {
	var controlSize int
	waitErr := w.socket.Read(func(fd uintptr) bool {
		for err = unix.EINTR; errors.Is(err, unix.EINTR); {
			n, controlSize, _, _, err = unix.Recvmsg(int(fd), buffer, w.control, unix.MSG_CMSG_CLOEXEC)
		}
		return !errors.Is(err, unix.EAGAIN)
	})
	if err = errors.Join(err, waitErr); err != nil {
		return 0, err
	}
	if n == 0 {
		return 0, io.EOF
	}
	if messages, err := unix.ParseSocketControlMessage(w.control[:controlSize]); err == nil && len(messages) == 1 {
		w.incoming, _ = unix.ParseUnixRights(&messages[0]) // a job without its streams is refused
	}
	return n, nil
}
