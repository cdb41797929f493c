package sandbox

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"syscall"

	"golang.org/x/sys/unix"
)

const (
	// supervisorName, as the only argument, makes any binary with this package a supervisor.
	supervisorName = "podium-supervisor"
	// judgeFD is a supervisor's socket, and sharedFD the file of its sharedTimes.
	judgeFD, sharedFD = 3, 4
)

func init() {
	if len(os.Args) != 1 || os.Args[0] != supervisorName {
		return
	}
	if err := serve(); !errors.Is(err, io.EOF) {
		fmt.Fprintln(os.Stderr, err)
		syscall.Exit(1)
	}
	syscall.Exit(0)
}

// A supervisor runs the judge's jobs, one at a time.
type supervisor struct {
	config
	channel *channel
	key     filterKey
	cpus    cpus
	// view is that of the latest job.
	view *view
	// size is the most bytes that the supervisor itself is known to have held.
	size int64
	// lastPID is its namespace's counter of process ids, or -1 where that is not to be had.
	lastPID int
	// socketStats is its namespace's count of sockets, or -1 likewise.
	socketStats int
	// memoryDevice is the one that the kernel shows for shared anonymous memory.
	memoryDevice uint64
	// loadAverage is the machine's /proc/loadavg.
	loadAverage int
	shared      *sharedTimes
}

// A backend is a level's way to keep the programs of one view.
type backend interface {
	// prepare makes a run's scratch folder.
	prepare(spec Spec) (scratch string, err error)
	// confine calls fork on a confined thread. The listener, if not -1, delivers
	// the calls that the filter leaves to the supervisor.
	confine(spec Spec, fork func() error) (listener int, err error)
	// onConfinedThread calls f on the thread that started the program, below the level Full.
	onConfinedThread(f func())
	// processes lists those of the run.
	processes() []int
	// killAll kills them, and leaves them to be reaped.
	killAll()
	// scratchSize is the bytes of the scratch folder, if they can be had without a walk.
	scratchSize() (size int64, known bool)
	// clear removes what the run made on the host, before the judge is told of its end.
	clear() error
	// reset removes the rest, while the judge is busy with the result.
	reset() error
	// close ends the backend, after its last run.
	close()
}

// serve returns io.EOF when the judge is gone.
func serve() error {
	channel, err := newChannel(judgeFD)
	if err != nil {
		return err
	}
	var first request
	if err := channel.receive(&first); err != nil {
		return err
	}
	w := &supervisor{config: *first.Config, channel: channel, key: newFilterKey(), socketStats: -1}
	if err := w.initProcess(); err != nil {
		return err
	}
	next, err := w.nextJob()
	for err == nil {
		onOwnThread(func() { next, err = w.serveView(next) })
	}
	return err
}

// initProcess sets what the supervisor and all its programs share.
func (w *supervisor) initProcess() (err error) {
	if w.shared, err = mapSharedTimes(sharedFD); err != nil {
		return err
	}
	var shared unix.Stat_t
	_ = unix.Fstat(sharedFD, &shared) // it has just been mapped
	w.memoryDevice = shared.Dev
	closeFD(sharedFD)
	w.loadAverage, _ = unix.Open("/proc/loadavg", unix.O_RDONLY|unix.O_CLOEXEC, 0)
	// Descriptors that the judge inherited have come along, and must go no further.
	for _, fd := range listNumbers("/proc/self/fd") {
		unix.CloseOnExec(fd)
	}
	unix.Umask(0o022)
	if w.Isolation == Full {
		resetSignals()
		w.lastPID, _ = unix.Open("/proc/sys/kernel/ns_last_pid", unix.O_WRONLY|unix.O_CLOEXEC, 0)
		w.socketStats, _ = unix.Open("/proc/self/net/sockstat", unix.O_RDONLY|unix.O_CLOEXEC, 0)
	} else {
		outlastSignals()
		if w.User == firstRunUser {
			// With a user to itself, a run has its own count of processes.
			w.User += os.Getpid()
		}
	}
	return errors.Join(
		w.cpus.load(),
		setSharedLimits(),
		unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0),
		unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0),
	)
}

// onOwnThread calls f on a thread that ends with it, and so may be changed for good.
func onOwnThread(f func()) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		runtime.LockOSThread()
		f()
	}()
	<-done
}

// serveView runs jobs until one needs another view, and returns that one.
func (w *supervisor) serveView(j *job) (*job, error) {
	w.view = j.View
	backend, err := w.newBackend(j.Spec)
	if err != nil {
		return nil, errors.Join(w.channel.send(failureReply(err)), io.EOF)
	}
	defer backend.close()
	for {
		if err := w.runJob(backend, j); err != nil {
			return nil, err
		}
		if j, err = w.nextJob(); err != nil || j.View != nil {
			return j, err
		}
	}
}

func (w *supervisor) newBackend(spec Spec) (backend, error) {
	if w.Isolation == Full {
		return newNamespaceBackend(w, spec)
	}
	return &hostBackend{supervisor: w}, nil
}

// nextJob passes over stops, which came too late for the job before.
func (w *supervisor) nextJob() (*job, error) {
	for {
		var o request
		if err := w.channel.receive(&o); err != nil {
			return nil, err
		}
		if o.Job == nil {
			continue
		}
		if o.Job.streams = w.channel.takeDescriptors(); len(o.Job.streams) != 3 {
			return nil, errors.New("a job came without its streams")
		}
		return o.Job, nil
	}
}

// runJob fails only if the supervisor cannot go on.
func (w *supervisor) runJob(c backend, j *job) error {
	r := &run{supervisor: w, backend: c, spec: j.Spec, pidfd: -1, listener: -1}
	_ = unix.Fstat(j.streams[0], &r.input) // the descriptor has just arrived
	err := r.launch(j.streams)
	for _, fd := range j.streams {
		closeFD(fd)
	}
	if err == nil {
		r.stall = stallMeter{at: r.start, processes: map[int]bool{r.pid: true}, tasks: 1, lastPID: r.pid}
		w.shared.stalled.Store(0)
		w.shared.sampled.Store(int64(r.start))
		// If the judge is gone, watch finds that out and kills the tree.
		_ = w.channel.send(reply{Started: r.start})
		err = r.watch()
	}
	if failed := r.clear(); failed != nil {
		err = failed
	}
	end := reply{Usage: r.usage}
	if err != nil {
		end = failureReply(err)
	}
	// Sockets that hold each other's descriptors outlast their processes for a while.
	sockets, _ := w.namespaceSockets()
	end.Spent = sockets > 0
	if err := w.channel.send(end); err != nil || r.scratch == "" {
		return err
	}
	return c.reset()
}
