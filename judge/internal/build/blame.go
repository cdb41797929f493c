package build

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/podium/podium/judge/internal/sandbox"
	"github.com/podium/podium/judge/internal/source"
)

var (
	// killed is how gcc, clang, rustc and go say that a program of theirs got SIGKILL.
	killed = regexp.MustCompile(`(?m)^\S+: (fatal )?error: (Killed signal terminated|\S+ terminated with signal 9|unable to execute command: Killed)|` +
		`^error: linking with .*signal: 9|^\S+: /.*: signal: killed$`)
	// strained is what any tool says on a machine that is short of something.
	strained = regexp.MustCompile(`\bKilled\b|(?i)no space left|quota exceeded|cannot allocate memory|temporarily unavailable|input/output error`)
	// lacksSomething is what a tool says of a header, library or module that the organizer may yet install.
	lacksSomething = regexp.MustCompile(`(?i)no such file|not found|(cannot|can't|could not|unable to) (find|locate) (-l|library|crate|package|module)|no module named`)
	noRoom         = regexp.MustCompile(`(?i)no space left|quota exceeded`)
)

// mishap returns the judge's error for a failed step that the machine is to blame
// for. Where only the entry's word says so, the failure stands but is not kept.
func (j *job) mishap(end ending) error {
	switch {
	case end.Exceeded == sandbox.WallLimit && end.Waited > end.Wall/2:
		return fmt.Errorf("the machine is too busy: a build waited %v for a CPU; judge again when it is quieter", end.Waited.Round(time.Second))
	case end.Exceeded == sandbox.WallLimit:
		j.noCache = j.noCache || !j.own || end.CPU+end.Waited > end.Wall/10 // only an idle command of the entry's would do it again
	case end.Exceeded != "":
	case !j.own && (end.Signal == "SIGKILL" || killed.MatchString(end.log)):
		return errors.New("a compiler was killed from outside, most likely since the machine ran out of memory; judge again with fewer --jobs")
	case end.Signal != "" || strained.MatchString(end.log):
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

// A sample is a program that every working toolchain of its language builds.
type sample struct{ file, text string }

var samples = map[string]sample{
	"c":    {"sample.c", "#include <stdio.h>\nint main(void) { return puts(\"\") < 0; }\n"},
	"cpp":  {"sample.cpp", "#include <new>\nint main() { delete new int; }\n"},
	"java": {"Sample.java", "class Sample {}\n"},
	"rust": {"sample.rs", "fn main() {}\n"},
}

// vouch returns a tool's refusal of an entry if the command, with a sample's file at
// its end, works. A tool without its headers or its linker, or with a mistaken flag,
// refuses every entry, and that is the judge's error.
func (j *job) vouch(refusal error, language string, command []string, tools ...Tool) error {
	if !isFault(refusal) {
		return refusal
	}
	s, apart := samples[language], &source.Tree{Dir: filepath.Join(j.dir, "sample")}
	if err := apart.Write(s.file, s.text); err != nil {
		return err
	}
	spec := j.spec(append(slices.Clone(command), s.file), tools...)
	spec.Dir = apart.Dir
	end, err := j.attempt(spec)
	if err := errors.Join(err, removeAll(apart.Dir)); err != nil {
		return err
	}
	if !end.ok() {
		return fmt.Errorf("%s cannot build even an empty program here (%s); mend its installation, or its flags in contests.yaml", command[0], firstDiagnostic(end.log))
	}
	return refusal
}

// blame returns nil if a step went well, and else a fault.
func (j *job) blame(name string, end ending) error {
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
	// Without a sandbox a compiler may be quoting a hidden level, and the entry's own commands may print anything.
	if line := firstDiagnostic(end.log); line != "" && !j.own && j.box.Level() != sandbox.None {
		return faultf("%s: %s", name, line)
	}
	return faultf("%s failed with exit status %d", name, end.Exit)
}

var (
	diagnostic = regexp.MustCompile(`(?m)^.*(?:undefined reference|multiple definition|\berror(?:\[\w+\])?:|Error:|\.go:\d+(?::\d+)?: ).*$`)
	// Rust gives the place after the message, and Python before it.
	place = regexp.MustCompile(`--> (.+)|File "(.+)", line (\d+)`)
)

func firstDiagnostic(log string) string {
	span := diagnostic.FindStringIndex(log)
	if span == nil {
		lines := slices.DeleteFunc(strings.Split(log, "\n"), func(line string) bool { return line == "" || line[0] == '#' })
		return strings.Join(lines[:min(len(lines), 1)], "")
	}
	line := strings.TrimPrefix(strings.TrimSpace(log[span[0]:span[1]]), "./")
	if at := place.FindStringSubmatch(log[span[1]:]); at != nil && at[1] != "" {
		return at[1] + ": " + line
	}
	if at := place.FindStringSubmatch(log[:span[0]]); at != nil && at[2] != "" {
		return at[2] + ":" + at[3] + ": " + line
	}
	return line
}
