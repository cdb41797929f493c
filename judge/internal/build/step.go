package build

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/podium/podium/judge/internal/build/source"
	"github.com/podium/podium/judge/internal/sandbox"
)

// longestOutput bounds what is kept of a command's standard output.
const longestOutput = 64 << 10

// An ending is how one command of a build went.
type ending struct {
	sandbox.Usage
	// log is all that it printed.
	log string
}

func (e ending) ok() bool { return e.Exit == 0 && e.Exceeded == "" }

// execute runs a command in the sandbox, with no input.
func (j *job) execute(spec sandbox.Spec) (ending, error) {
	process, err := j.box.Start(j.ctx, spec)
	if err != nil {
		return ending{}, err
	}
	process.CloseInput()
	output, readErr := io.ReadAll(io.LimitReader(process, longestOutput))
	_, drainErr := io.Copy(io.Discard, process)
	usage, err := process.Wait()
	log := strings.ReplaceAll(string(output)+string(usage.Log), spec.Dir+string(filepath.Separator), "")
	return ending{usage, strings.ToValidUTF8(log, "\uFFFD")}, errors.Join(err, readErr, drainErr)
}

// attempt runs a command that may write to its folder, under the limits of a build.
func (j *job) attempt(spec sandbox.Spec) (ending, error) {
	spec.InPlace, spec.Limits = true, j.limits
	if err := os.MkdirAll(filepath.Join(spec.Dir, source.Reserved), 0o755); err != nil {
		return ending{}, err
	}
	return j.execute(spec)
}

// compile is a step that must succeed. What it prints goes to the log.
func (j *job) compile(name string, spec sandbox.Spec) error {
	end, err := j.attempt(spec)
	if j.own && errors.As(err, new(*sandbox.CommandError)) {
		return faultf("%s: %v", name, err)
	} else if err != nil {
		return err
	}
	j.result.Log += end.log
	return j.blame(name, end)
}

// blame returns nil if a step went well, and else as a rule a fault.
func (j *job) blame(name string, end ending) error {
	switch {
	case end.ok():
		return nil
	case end.Exceeded == sandbox.MemoryLimit:
		return faultf("%s needed more than the %d MiB of memory that a build may use", name, j.limits.Memory>>20)
	case end.Exceeded == sandbox.CPULimit:
		return faultf("%s used more than the %g s of CPU time that a build may take", name, j.limits.CPU.Seconds())
	case end.Exceeded == sandbox.WallLimit:
		j.fleeting = end.CPU+end.Waited > end.Wall/10 // it was not idle, so a less busy machine may do
		return faultf("%s did not finish within the %g s that a build may take", name, j.limits.Wall.Seconds())
	case end.Signal != "":
		j.fleeting = true
		return faultf("%s was ended by %s", name, end.Signal)
	}
	if strings.Contains(strings.ToLower(end.log), "no space left") {
		if err := j.checkSpace(); err != nil {
			return err
		}
		j.fleeting = true
	}
	// Without a sandbox a compiler may be quoting a hidden level, and the entry's own commands may print anything.
	if line := firstDiagnostic(end.log); line != "" && !j.own && j.box.Level() != sandbox.None {
		return faultf("%s: %s", name, line)
	}
	return faultf("%s failed with exit status %d", name, end.Exit)
}

// checkSpace tells a full disk from an entry that only says so.
func (j *job) checkSpace() error {
	const room = 32 << 20
	probe := filepath.Join(j.place, "space")
	if err := errors.Join(os.WriteFile(probe, make([]byte, room), 0o600), os.Remove(probe)); err != nil {
		return fmt.Errorf("the build cache is full; make room, or set PODIUM_CACHE to another folder: %w", err)
	}
	return nil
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

// The exit statuses of a driver that is called with the argument "check".
const (
	exitMisfit     = 71
	exitUnloadable = 72
)

// checkFunction lets a driver that calls by reflection say now, and not in every
// run, that the function does not fit. This may run the entry's code, so any
// other trouble is left for the runs to judge.
func (j *job) checkFunction(spec sandbox.Spec, function Function) error {
	spec.Command = append(slices.Clone(spec.Command), "check")
	spec.Limits = sandbox.Limits{CPU: 2 * time.Second, Wall: 5 * time.Second, Memory: j.limits.Memory}
	end, err := j.execute(spec)
	switch {
	case err != nil:
		return err
	case end.Exit == exitMisfit:
		j.result.Log += end.log
		return faultf("the entry must declare exactly `%s`; the build's log says what differs", function.Signature)
	case end.Exit == exitUnloadable:
		j.result.Log += end.log
		return fault("the plugin cannot be loaded; the build's log says why")
	}
	return nil
}
