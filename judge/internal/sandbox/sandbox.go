// Package sandbox starts, limits, measures and kills one program.
//
// On Linux three processes take part. The judge keeps a pool of supervisors: copies
// of its own binary that run in an init function and never reach main. A supervisor
// serves one run at a time. Over a socket it gets a job and the program's ends of
// its three streams; it launches the program, watches its tree in /proc, kills what is
// left and sends back the usage. The pipes lead straight from the program to the
// judge. When the socket closes, however the judge ended, the supervisor kills the
// tree and leaves.
//
// The kernel ties mounts, seccomp filters, Landlock rules and capabilities to a
// thread, and a child inherits those of the thread that starts it. So a supervisor
// confines one of its threads and forks from there, and no code of ours runs
// between fork and exec. At the level [Full] that thread is kept for as long as
// runs see the same files, which makes a run cheap: only its scratch folder is new.
//
// A filter cannot read memory or keep a count, so it leaves a few calls to the
// supervisor to answer: see notify_linux.go. The supervisor also measures for how
// long the machine stalled a run: see stall_linux.go.
//
// On other systems the judge starts the program itself, with no sandbox.
//
// # Details that the manual leaves out
//
// A program gets the variables PATH, HOME, TMPDIR, LANG and USER, and what its toolchain
// needs. When the judge is root, it runs as user 2,000,000,000 or above, or as 65534 in a
// container without such users. If its toolchain or folders are private to root, it keeps
// CAP_DAC_OVERRIDE, which reaches only the files that the sandbox shows it.
//
// In the working folder, folders and data files up to 16 KiB are copies that the program
// may change (the first 256 names). The rest are links to read-only files. With Landlock
// before Linux 5.19, a move or a hard link to another folder makes a copy, and a pipe or
// socket cannot go there. On disk, folders nested 128 deep pass the memory limit.
//
// Memory is sampled about every 10 ms, and the kernel's peak for each process covers the
// time between. A peak under 10 MiB may be low. Static data over both 1 GiB and the limit
// passes the limit at once.
package sandbox

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
)

// Options say how to open a [Sandbox].
type Options struct {
	// Hide lists files and folders that must stay unseen, even where they lie
	// under a path that programs may read. What a [Spec] names inside them is seen.
	Hide []string
}

// A Sandbox starts programs at one level. It is safe for many goroutines.
type Sandbox struct {
	runner runner
	support
}

// A support is what a machine can give.
type support struct {
	level Isolation
	// advice says why the level is not the strongest, and how to fix that.
	advice string
	// gaps are further warnings, about what is left open or not checked.
	gaps []string
}

// A runner is a system's way to start a process tree.
type runner interface {
	start(spec Spec, child streams) (tree, error)
	// shortfalls lists what the machine may have denied a program that failed.
	shortfalls(Spec, Usage) []shortfall
	close() error
}

// Open returns a sandbox of the strongest level that the machine offers. A path
// that cannot be hidden gives a [*HideError].
func Open(options Options) (*Sandbox, error) {
	runner, support, err := openRunner(options)
	if err != nil {
		return nil, err
	}
	return &Sandbox{runner, support}, nil
}

// Isolation is the level in force.
func (s *Sandbox) Isolation() Isolation { return s.level }

// Require returns a [*IsolationError] if the level in force is weaker than want.
func (s *Sandbox) Require(want Isolation) error {
	if s.level.AtLeast(want) {
		return nil
	}
	return &IsolationError{Want: want, Have: s.level, Advice: s.advice}
}

// Warnings says, a line each, in what the sandbox falls short of [Full].
func (s *Sandbox) Warnings() []string {
	switch s.level {
	case Landlock:
		return append([]string{"the sandbox falls back to landlock: " + s.advice}, s.gaps...)
	case None:
		return append([]string{"there is no sandbox, so entries can do all that you can: " + s.advice}, s.gaps...)
	}
	return s.gaps
}

// Start launches a program, which is killed when ctx ends. A command that cannot
// be executed gives a [*CommandError]; any other error is the sandbox's failure.
func (s *Sandbox) Start(ctx context.Context, spec Spec) (Process, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if len(spec.Command) == 0 || spec.Command[0] == "" {
		return nil, &CommandError{Command: `""`, Reason: "the command is empty"}
	}
	spec, err := spec.checked()
	if err != nil {
		return nil, fmt.Errorf("sandbox: %w", err)
	}
	ours, theirs, err := newStreams(spec.Input)
	if err != nil {
		return nil, fmt.Errorf("sandbox: make the standard streams: %w", err)
	}
	child := theirs
	if pipe, ok := spec.Stderr.(*os.File); ok && pipe != nil {
		_ = pipe.Chmod(0o666) // so that another user can open /dev/stderr; not every system has modes
		child.err = pipe
	}
	spec.Input, spec.Stderr = nil, nil
	tree, err := s.runner.start(spec, child)
	theirs.close()
	if err != nil {
		ours.close()
		if errors.As(err, new(*CommandError)) {
			return nil, err
		}
		return nil, fmt.Errorf("sandbox: %w", err)
	}
	return newProcess(ctx, s.runner, spec, tree, ours), nil
}

// Close frees what the sandbox keeps between runs.
func (s *Sandbox) Close() error { return s.runner.close() }

// checked returns the spec with absolute paths.
func (spec Spec) checked() (Spec, error) {
	var failed error
	absolute := func(paths ...string) (all []string) {
		for _, path := range paths {
			path, err := filepath.Abs(path)
			all, failed = append(all, path), errors.Join(failed, err)
		}
		return all
	}
	if spec.Dir != "" {
		spec.Dir = absolute(spec.Dir)[0]
	} else if spec.InPlace {
		return spec, errors.New("a run in place needs a folder")
	}
	spec.Read, spec.Write = absolute(spec.Read...), absolute(spec.Write...)
	for _, name := range spec.ownNames() {
		if !filepath.IsLocal(name) {
			return spec, fmt.Errorf("the file %q lies outside the working folder", name)
		}
	}
	return spec, failed
}

// ownNames lists the files that belong to one run, whatever Dir holds.
func (spec Spec) ownNames() []string {
	return slices.Concat(spec.Collect, slices.Collect(maps.Keys(spec.Files)), slices.Collect(maps.Keys(spec.Links)))
}

// builds reports whether the program leaves files on the host, as a build does.
func (spec Spec) builds() bool { return spec.InPlace || len(spec.Write) > 0 }

// Slots says how many runs with this memory limit fit at once, by cores and by
// available memory. It is at least 1.
func Slots(memoryLimit int64) int {
	slots := int64(runtime.GOMAXPROCS(0))
	if available := availableMemory(); memoryLimit > 0 && available > 0 {
		slots = min(slots, available/memoryLimit)
	}
	return int(max(slots, 1))
}
