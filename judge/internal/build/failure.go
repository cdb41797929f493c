package build

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"github.com/podium/podium/judge/internal/sandbox"
)

var (
	// killed is how gcc, clang, rustc and go say that a program of theirs got SIGKILL.
	killed = regexp.MustCompile(`(?m)^\S+: (fatal )?error: (Killed signal terminated|\S+ terminated with signal 9|unable to execute command: Killed)|` +
		`^error: linking with .*signal: 9|^\S+: /.*: signal: killed$`)
	// shortage is what any tool says on a machine that is short of something.
	shortage = regexp.MustCompile(`\bKilled\b|(?i)no space left|quota exceeded|cannot allocate memory|temporarily unavailable|input/output error`)
	// lacksSomething is what a tool says of a header, library or module that the organizer may yet install.
	lacksSomething = regexp.MustCompile(`(?i)no such file|(file|command|library|:) not found|(cannot|can't|could not|unable to) (find|locate) (-l|library|crate|package|module)|no module named`)
	noRoom         = regexp.MustCompile(`(?i)no space left|quota exceeded`)
)

// machineError returns the judge's error for a failed step that the machine is to blame
// for. Where only the entry's word says so, the failure stands but is not kept.
func (j *job) machineError(end stepResult) error {
	switch {
	case end.Starved:
		return fmt.Errorf("the machine is too busy: a build waited %v for a CPU; judge again when it is quieter", end.Stalled.Round(time.Second))
	case end.Shortfall != "":
		return errors.New("a build failed, and " + end.Shortfall)
	case end.Exceeded == sandbox.WallLimit:
		j.noCache = j.noCache || !j.own || end.CPU+end.Waited > end.Wall/10 // only an idle command of the entry's would do it again
	case end.Exceeded != "":
	case !j.own && (end.Signal == "SIGKILL" || killed.MatchString(end.log)):
		return errors.New("a compiler was killed from outside, most likely since the machine ran out of memory; judge again with fewer --jobs")
	case end.Signal != "" || shortage.MatchString(end.log):
		if j.noCache = true; noRoom.MatchString(end.log) {
			return j.checkSpace()
		}
	}
	return nil
}

// checkSpace tells a full disk from an entry that only says so.
func (j *job) checkSpace() error {
	const room = 32 << 20
	probe := filepath.Join(j.dir, "space")
	if err := errors.Join(os.WriteFile(probe, make([]byte, room), 0o600), os.Remove(probe)); err != nil {
		return fmt.Errorf("the build cache is full; make room, or set PODIUM_CACHE to another folder: %w", err)
	}
	return nil
}

// An exitFault is the fault of a step that ended by itself, within its limits.
type exitFault struct{ error }

func (e exitFault) Unwrap() error { return e.error }

// faultOf returns nil if a step went well, and else a fault.
func (j *job) faultOf(name string, end stepResult) error {
	switch {
	case end.ok():
		return nil
	case end.Exceeded == sandbox.MemoryLimit:
		return faultf("%s needed more than the %d MiB of memory that a build may use", name, j.limits.Memory>>20)
	case end.Exceeded == sandbox.CPULimit:
		return faultf("%s used more than the %g s of CPU time that a build may take", name, j.limits.CPU.Seconds())
	case end.Exceeded == sandbox.WallLimit:
		return faultf("%s did not finish within the %g s that a build may take", name, j.limits.Wall.Seconds())
	case end.Exceeded == sandbox.ProcessLimit:
		return faultf("%s started too many processes or threads", name)
	case end.Signal != "":
		return faultf("%s was ended by %s", name, end.Signal)
	}
	// Without a sandbox a compiler may be quoting a hidden level.
	if line := cmp.Or(j.causeIn(end.log), j.failedRecipe(end.log)); line != "" && j.box.Isolation() != sandbox.None {
		return exitFault{faultf("%s: %s", name, line)}
	}
	return exitFault{faultf("%s failed with exit status %d", name, end.Exit)}
}
