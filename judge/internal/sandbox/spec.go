package sandbox

import (
	"io"
	"time"
)

// An Isolation says how well a program is kept from the machine.
type Isolation string

// The levels, strongest first.
const (
	Full     Isolation = "full"
	Landlock Isolation = "landlock"
	None     Isolation = "none"
)

// userName is what a program is told, since it sees no list of users to look in.
const userName = "entry"

// A Spec says what to run, what it may see and what it may use.
type Spec struct {
	// Command is the program and its arguments. A relative path starts at the
	// working folder, and a bare name is looked up in the PATH that it gets.
	Command []string
	// Env adds KEY=value pairs to a minimal PATH, HOME, TMPDIR, LANG and USER.
	// Nothing of the judge's own environment is passed on.
	Env []string
	// Dir holds the built files. The program works in a new scratch folder, from
	// which it reaches them by their relative paths. It cannot change Dir.
	Dir string
	// InPlace makes Dir itself the working folder, and writable: for builds.
	InPlace bool
	// Input, unless it is nil, is all of its standard input, as a regular file that
	// it cannot change. Otherwise that is a pipe, which [Process.Send] feeds.
	Input []byte `json:"-"`
	// Files are written into the working folder before the start.
	Files map[string][]byte
	// Links maps names at the top of the working folder to host paths, which Read must
	// cover. They take the place of what Dir holds under those names.
	Links map[string]string
	// ReadOnly takes the right to write from the working folder's modes, so that an attempt fails as
	// it would anywhere. That is no guard: the program still has its TMPDIR.
	ReadOnly bool
	// CountWritten asks for [Usage.Written].
	CountWritten bool
	// Collect names files of the working folder to return in [Usage.Files].
	// A name that ends in a slash stands for all files in that folder.
	Collect []string
	// Read and Write name further host paths that the program may use, under
	// their own names. The system's programs and libraries are always readable.
	Read, Write []string
	Limits      Limits
	// Pin holds the process tree on one CPU, which it cannot leave.
	Pin bool
	// Stderr, if set, is the write end of a pipe of the caller's, who closes it.
	// It becomes the program's standard error, and [Usage.Log] stays empty.
	Stderr File `json:"-"`
}

// A File is an [*os.File]. As an interface, it lets a spec without one be encoded.
type File interface {
	Fd() uintptr
}

// Limits bound a whole process tree. A zero leaves that limit off.
type Limits struct {
	// Wall is elapsed time, less that for which the run was stalled.
	CPU, Wall time.Duration
	// Memory is resident memory with scratch files, in bytes.
	Memory int64
	// Stack is the main thread's stack, in bytes.
	Stack int64
	// Collected is the largest size of a collected file, in bytes.
	Collected int64
}

// A Limit names the one of [Limits] that a program passed.
type Limit string

// The limits that end a run.
const (
	CPULimit       Limit = "cpu"
	WallLimit      Limit = "wall"
	MemoryLimit    Limit = "memory"
	CollectedLimit Limit = "collected"
	// ProcessLimit is passed only where the kernel cannot refuse a process too many.
	ProcessLimit Limit = "processes"
)

// A Process is a started program. Wait must be called on every one.
type Process interface {
	// Read reads its standard output. It returns [io.EOF] once the program has
	// ended, however it ended, and all that it wrote has been read.
	io.Reader
	// Send queues data for its standard input. It never blocks or fails: what
	// the program does not read is dropped when it ends.
	Send(data []byte)
	// Backlog is the number of bytes that were sent and still wait in the judge.
	Backlog() int
	// CloseInput closes its standard input once the backlog is through.
	CloseInput()
	// Started is the moment at which the program was launched, after all set-up.
	Started() time.Time
	// Stalled is the part of the time since then that was not the program's: other
	// programs held the CPUs, the judge was stopped, or the program had ended. A
	// referee leaves it out of each limit on elapsed time. It is cheap to ask.
	Stalled() time.Duration
	// Stop kills the whole tree. Any goroutine may call it, at any time.
	Stop()
	// Wait waits until the program has ended and nothing of it is left. An error
	// is the sandbox's failure or the context's end, never the program's fault.
	Wait() (Usage, error)
}

// Usage says how a program ended and what it used.
type Usage struct {
	// Exit is the exit status. It is -1 where Signal is set.
	Exit int
	// Signal names the signal that ended the program, as in "SIGSEGV".
	Signal string
	// Exceeded is the limit that it passed, if any.
	Exceeded Limit
	// Stopped says that it was still running when Stop killed it.
	Stopped bool

	Wall, CPU time.Duration
	// Waited is the longest time that one of its threads was ready to run and had
	// no CPU, whoever held it.
	Waited time.Duration
	// Stalled is the part of Wall that the machine kept from it. A program cannot
	// add to it by its own threads or processes, nor by sleeping or stopping itself.
	Stalled time.Duration
	// Starved says that it was given up on a machine too busy to give it its time.
	// Exceeded is then [WallLimit], which is not the program's fault.
	Starved bool
	// Shortfall, if the program failed, names a limit of the machine that may be why.
	Shortfall  string
	shortfalls []shortfall
	// Memory is the peak in bytes.
	Memory int64
	// MappedShared says that it asked for a shared anonymous mapping, which counts in full.
	MappedShared bool
	// Log is the head and the tail of its standard error.
	Log []byte
	// Logged is the number of bytes that it wrote there.
	Logged int64
	// Written is the size of the files in the working folder that it made or changed.
	Written int64
	// Files holds those of [Spec.Collect] that it left as regular files.
	Files map[string][]byte
}
