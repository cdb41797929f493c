package sandbox

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// A notification is the kernel's struct seccomp_notif: a call that the filter
// holds until the supervisor answers it.
type notification struct {
	id        uint64
	thread    uint32
	_         uint32
	call      uint32
	_         [12]byte
	arguments [6]uint64
}

// A response is the kernel's struct seccomp_notif_resp.
type response struct {
	id    uint64
	value int64
	errno int32 // negated
	flags uint32
}

// proceed lets the kernel carry a call out. It is safe only where the decision
// rests on no argument in memory, which the program can still change.
var proceed = response{flags: unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE}

// result ends a call with success, or with an error.
func result(err error) response {
	if err == nil {
		return response{}
	}
	errno, ok := cause(err).(unix.Errno) //nolint:errorlint // cause has unwrapped it
	if !ok {
		errno = unix.EIO
	}
	return response{errno: -int32(errno)}
}

// answerCall answers the one call that is waiting.
func (r *run) answerCall() {
	var n notification
	if _, err := r.key.call(unix.SYS_IOCTL, uintptr(r.listener), unix.SECCOMP_IOCTL_NOTIF_RECV, uintptr(unsafe.Pointer(&n)), 0, 0); err != nil {
		return // the caller has died
	}
	r.stall.asked = true
	call := askedCalls[n.call]
	places := make([]place, len(call.paths))
	for i, at := range call.paths {
		places[i].folder = unix.AT_FDCWD
		if call.relative {
			places[i].folder = n.intArgument(at - 1)
		}
		r.asProgramUser(func() { places[i].path = cString(n.memory(at, unix.PathMax)) })
	}
	switch call.kind {
	case signalCall:
		r.respond(n, checkSignal(n.intArgument(0)))
	case mapCall:
		r.respond(n, r.noteSharedMapping(n))
	case connectCall:
		if r.Isolation == Full {
			r.respond(n, result(r.connect(n)))
		} else {
			r.respond(n, r.connectAnew(n))
		}
	case bindCall:
		r.bind(n)
	case statCall, statxCall, modeCall, timesCall:
		r.respond(n, result(r.onFile(n, call, places)))
	case listenCall:
		r.respond(n, result(r.listen(n)))
	case openCall:
		r.redirectOpen(n, places[0], n.intArgument(call.paths[0]+1), n.intArgument(call.paths[0]+2))
	case linkCall:
		r.redirectLink(n, places[0], places[1])
	case unlinkCall:
		r.redirectUnlink(n, places[0])
	case renameCall:
		r.move(n, places[0], places[1], 0)
	case renameWithFlagsCall:
		r.move(n, places[0], places[1], uintptr(n.intArgument(4)))
	}
}

// An askedCall describes a call that the filter may leave to the supervisor.
type askedCall struct {
	kind callKind
	// paths lists the arguments that are paths. Each follows its folder's descriptor if relative is set.
	paths    []int
	relative bool
	// A call on a file's attributes has them in the argument data. Its flags are in
	// the argument flags, or else implied. Without a path it takes a descriptor.
	data, flags, impliedFlags int
}

type callKind int

const (
	signalCall callKind = iota
	mapCall
	connectCall
	bindCall
	listenCall
	statCall
	statxCall
	modeCall
	timesCall
	openCall
	linkCall
	unlinkCall
	renameCall
	renameWithFlagsCall
)

func (r *run) respond(n notification, answer response) {
	answer.id = n.id
	// It fails if the caller has died.
	_, _ = r.key.call(unix.SYS_IOCTL, uintptr(r.listener), unix.SECCOMP_IOCTL_NOTIF_SEND, uintptr(unsafe.Pointer(&answer)), 0, 0)
}

// maxUnanswered bounds the calls that wait for the confined thread. They hold
// descriptors, and a supervisor that had none left could take no samples.
const maxUnanswered = 64

// answerLater does work on the thread that started the program, where Landlock binds it as
// it does the program, and then answers. The supervisor goes on with its samples meanwhile.
func (r *run) answerLater(n notification, work func() error, answer func(error) response) {
	r.unanswered.Add(1)
	r.answers.Go(func() {
		defer r.unanswered.Add(-1)
		var err error = unix.ESRCH
		r.backend.onConfinedThread(func() {
			if !r.over.Load() {
				err = work()
			}
		})
		r.respond(n, answer(err))
	})
}

// addDescriptor gives the caller a copy of the supervisor's descriptor, under a number or, with -1, a new one.
func (r *run) addDescriptor(n notification, fd, number, flags int) (int, error) {
	addition := struct { // the kernel's struct seccomp_notif_addfd
		id                                 uint64
		flags, source, target, targetFlags uint32
	}{id: n.id, source: uint32(fd), targetFlags: uint32(flags & unix.O_CLOEXEC)}
	if number >= 0 {
		addition.flags, addition.target = unix.SECCOMP_ADDFD_FLAG_SETFD, uint32(number)
	}
	added, err := r.key.call(unix.SYS_IOCTL, uintptr(r.listener), unix.SECCOMP_IOCTL_NOTIF_ADDFD, uintptr(unsafe.Pointer(&addition)), 0, 0)
	return int(added), err
}
