package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// workName is the working folder's name in the scratch folder.
const workName = "podium.work"

// A run is one job as seen by its supervisor.
type run struct {
	*supervisor
	backend backend
	spec    Spec

	scratch, work string
	program       string // the path that was executed
	pid           int
	// pidfd becomes readable when the main process ends. Old kernels leave it -1.
	pidfd, listener int
	start           time.Duration

	// input is its standard input, which is not counted among its files.
	input unix.Stat_t
	meter meter
	stall stallMeter
	bound bool // it has named a socket among the host's
	ended bool // the main process has been reaped
	usage Usage

	// answers are the calls that are being answered, and over tells them to give up.
	answers    sync.WaitGroup
	unanswered atomic.Int32
	over       atomic.Bool
}

func (r *run) launch(streams []int) (err error) {
	if r.scratch, err = r.backend.prepare(r.spec); err != nil {
		return fmt.Errorf("make the scratch folder: %w", err)
	}
	if r.work = filepath.Join(r.scratch, workName); r.spec.InPlace {
		r.work = resolve(r.spec.Dir)
		r.chownTree(r.work, r.User)
	}
	if err := populate(r.spec, r.work, r.chown); err != nil {
		return fmt.Errorf("fill the working folder: %w", err)
	}
	r.meter.filesAtStart = r.fileSize(nil)
	if r.NoListener {
		r.meter.mappings.leastOnMachine = machineSharedMemory()
	}
	if r.Isolation == Landlock {
		// The leak check of a sanitizer needs more of /proc, and would fail every program.
		r.spec.Env = append([]string{"LSAN_OPTIONS=detect_leaks=0"}, r.spec.Env...)
	}
	attributes := &syscall.ProcAttr{
		Dir: r.work, Env: environment(r.spec, r.scratch),
		Files: []uintptr{uintptr(streams[0]), uintptr(streams[1]), uintptr(streams[2])},
		Sys:   &syscall.SysProcAttr{Setsid: true, PidFD: &r.pidfd},
	}
	if r.User != 0 {
		attributes.Sys.Credential = &syscall.Credential{Uid: uint32(r.User), Gid: uint32(r.User)}
	}
	if r.Isolation != Full { // there the supervisor's death ends the namespace
		attributes.Sys.Pdeathsig = unix.SIGKILL
	}
	if r.program, err = findCommand(r.spec.Command[0], r.work, attributes.Env); err != nil {
		return err
	}
	if err := r.cpus.avoidPinned(r.key, r.spec.Pin); err != nil {
		return err
	}
	var refusal error
	r.listener, err = r.backend.confine(r.spec, func() error {
		return r.asProgram(func() error {
			if refusal = r.forkExec(attributes); r.Isolation == Landlock {
				return nil // nobody would answer this thread's questions about the file
			}
			return r.explainExec(refusal)
		})
	})
	if err != nil {
		return err
	}
	return r.explainExec(refusal)
}

// asProgram calls fork while the thread has all that a program inherits, and no more.
func (r *run) asProgram(fork func() error) (err error) {
	steps := []func() (undo func() error, err error){r.lowerLimits, r.lowerCapabilities}
	if r.spec.Pin {
		steps = append(steps, func() (func() error, error) { return r.cpus.pin(r.key) })
	}
	for _, step := range steps {
		undo, failed := step()
		if failed != nil {
			return failed
		}
		defer func() { err = cmp.Or(undo(), err) }()
	}
	return fork()
}

func (r *run) forkExec(attributes *syscall.ProcAttr) (err error) {
	// A program that the judge has just written is busy while any child that the
	// judge forked meanwhile has not reached its own exec.
	for pause := time.Millisecond; ; pause *= 2 {
		r.start = monotonic()
		r.pid, err = syscall.ForkExec(r.program, r.spec.Command, attributes)
		if !errors.Is(err, unix.ETXTBSY) || pause > time.Second {
			return err
		}
		time.Sleep(pause)
	}
}

// explainExec tells a bad command from a disk on which nothing may be executed. Its
// message tells nothing of a file that the program could not see.
func (r *run) explainExec(err error) error {
	if err == nil {
		return nil
	}
	var disk unix.Statfs_t
	if r.spec.Dir != "" && errors.Is(err, unix.EACCES) && unix.Statfs(r.spec.Dir, &disk) == nil && disk.Flags&unix.ST_NOEXEC != 0 {
		return fmt.Errorf("%s is on a disk that is mounted noexec: use another folder", r.spec.Dir)
	}
	// Left to the kernel, a link through /proc/1/root would lead a supervisor to the host's files.
	path, _ := filepath.EvalSymlinks(r.program)
	if r.Isolation == Landlock && r.accessTo(path) == hidden {
		path = ""
	}
	return execError(r.spec.Command[0], path, err)
}

func (w *supervisor) chown(path string) error {
	if w.User == 0 {
		return nil
	}
	return os.Lchown(path, w.User, w.User)
}

// chownTree gives a whole folder to a user, if programs have one of their own.
func (w *supervisor) chownTree(folder string, user int) {
	if w.User == 0 {
		return
	}
	walk(folder, func(f walkEntry) bool {
		_ = f.parent.Lchown(f.Name(), user, user) // on a disk without owners, the override lets it write
		return true
	})
}

// clear leaves nothing of the run but what it may leave, and that within the judge's reach.
func (r *run) clear() error {
	if r.pid != 0 && !r.ended {
		r.killTree()
	}
	if r.pidfd >= 0 {
		closeFD(r.pidfd)
	}
	r.over.Store(true)
	r.answers.Wait()
	if r.scratch == "" {
		return nil
	}
	for _, g := range r.view.Grants {
		if g.Access == writable {
			restoreAccess(g.Path)
		}
	}
	if r.spec.InPlace {
		if r.ignoresModes() {
			markPrograms(r.work)
		}
		r.chownTree(r.work, 0)
	}
	if err := r.backend.clear(); err != nil {
		return fmt.Errorf("remove the scratch folder: %w", err)
	}
	return nil
}
