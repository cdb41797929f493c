package build

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/podium/podium/judge/internal/sandbox"
	"github.com/podium/podium/judge/internal/source"
)

// longestOutput bounds what is kept of a command's standard output.
const longestOutput = 64 << 10

// An stepResult is how one command of a build went.
type stepResult struct {
	sandbox.Usage
	// log is all that it printed.
	log string
}

func (e stepResult) ok() bool { return e.Exit == 0 && e.Exceeded == "" }

// execute runs a command in the sandbox, with no input.
func (j *job) execute(spec sandbox.Spec) (stepResult, error) {
	process, err := j.box.Start(j.ctx, spec)
	if err != nil {
		return stepResult{}, err
	}
	process.CloseInput()
	output, readErr := io.ReadAll(io.LimitReader(process, longestOutput))
	_, drainErr := io.Copy(io.Discard, process)
	usage, err := process.Wait()
	usage.Shortfall = usage.ShortfallIn(output)
	log := strings.ReplaceAll(string(output)+string(usage.Log), spec.Dir+string(filepath.Separator), "")
	return stepResult{usage, strings.ToValidUTF8(log, "\uFFFD")}, errors.Join(err, readErr, drainErr)
}

// attempt runs a command that may write to its folder, under the limits of a build.
// A failure that the machine caused is an error.
func (j *job) attempt(spec sandbox.Spec) (stepResult, error) {
	spec.InPlace, spec.Limits = true, j.limits
	if err := os.MkdirAll(filepath.Join(spec.Dir, source.Reserved), 0o755); err != nil {
		return stepResult{}, err
	}
	end, err := j.execute(spec)
	if err == nil && !end.ok() {
		err = j.machineError(end)
	}
	return end, err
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
	return j.faultOf(name, end)
}

// The exit statuses of a driver that is called with the argument "check".
const (
	exitWrongSignature = 71
	exitUnloadable     = 72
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
	case end.Exit == exitWrongSignature:
		j.result.Log += end.log
		return faultf("the entry must declare exactly `%s`; the build's log says what differs", function.Signature)
	case end.Exit == exitUnloadable:
		j.result.Log += end.log
		return fault("the plugin cannot be loaded; the build's log says why")
	}
	return nil
}
