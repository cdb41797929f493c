package icpc

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/sandbox"
	"github.com/podium/podium/judge/results"
)

// toolLimits bound each run of one of the package's own programs.
type toolLimits struct {
	Time time.Duration `json:"time"`
	// Memory and Output are in bytes.
	Memory int64 `json:"memory"`
	Output int64 `json:"output"`
}

// A validator's exit statuses.
const (
	exitAccepted = 42
	exitRejected = 43
)

// The files in a validator's working folder. The dot keeps them out of a listing of the entry's.
const (
	caseDir      = ".podium-case/"
	inputFile    = caseDir + "input"
	answerFile   = caseDir + "answer"
	feedbackDir  = caseDir + "feedback/"
	judgeMessage = "judgemessage.txt"
	judgeError   = "judgeerror.txt"
	nextPassFile = "nextpass.in"
)

var pictureName = regexp.MustCompile(`^(team|judge)image(-[\w.-]+)?\.(png|jpe?g|svg)$`)

// withFullPaths starts a run script, which may well change its folder before it opens the files.
const withFullPaths = `exec "$0" "$PWD/` + inputFile + `" "$PWD/` + answerFile + `" "$PWD/` + feedbackDir + `" "$@"`

// longestMessage bounds the bytes that are kept of what a validator says.
const longestMessage = 2000

// onCase returns the command of a validator or the visualizer.
func (r *caseRun) onCase(name string, input []byte, args []string) (sandbox.Spec, error) {
	spec, script := r.Programs[name].Spec, runScript
	if r.AmongEntry {
		if moved, can, err := r.amongEntry(name); err != nil {
			return spec, err
		} else if can {
			spec, script = moved, filepath.Join(spec.Dir, runScript)
		}
	}
	if r.Tools[name].Settings.Run == runScript {
		spec.Command = slices.Concat([]string{"sh", "-c", withFullPaths, script}, args)
	} else {
		spec.Command = slices.Concat(spec.Command, []string{inputFile, answerFile, feedbackDir}, args)
	}
	return r.withFeedback(spec, map[string][]byte{inputFile: input, answerFile: r.Answer}), nil
}

// withFeedback gives a program its files, the feedback folder as it stands, and its limits.
func (r *caseRun) withFeedback(spec sandbox.Spec, files map[string][]byte) sandbox.Spec {
	files[feedbackDir+judgeMessage] = nil // this makes the folder exist
	for name, data := range r.feedback {
		files[feedbackDir+name] = data
	}
	spec.Files, spec.Collect = files, []string{feedbackDir}
	return r.ToolLimits.bound(spec)
}

func (l toolLimits) bound(spec sandbox.Spec) sandbox.Spec {
	spec.Limits = sandbox.Limits{CPU: l.Time, Wall: l.Time, Stack: int64(game.DefaultStack), Collected: l.Output, Memory: l.Memory}
	for _, data := range spec.Files { // they count as memory
		spec.Limits.Memory += int64(len(data))
	}
	return spec
}

// A starter starts a program in the sandbox.
type starter func(context.Context, sandbox.Spec) (sandbox.Process, error)

// run runs a program on a whole input, and returns up to a limit of its output. With more it is stopped.
func (start starter) run(ctx context.Context, spec sandbox.Spec, input []byte, keep int64) ([]byte, sandbox.Usage, error) {
	if spec.Input = input; input == nil {
		spec.Input = []byte{}
	}
	spec.Limits.Memory += int64(len(input))
	process, err := start(ctx, spec)
	if err != nil {
		return nil, sandbox.Usage{}, fmt.Errorf("starting the package's own program: %w", err)
	}
	var output bytes.Buffer
	var readErr error
	if keep == 0 {
		_, readErr = io.Copy(io.Discard, process)
	} else if _, readErr = io.Copy(&output, io.LimitReader(process, keep+1)); int64(output.Len()) > keep {
		process.Stop()
	}
	usage, err := process.Wait()
	if int64(output.Len()) > keep {
		usage.Exceeded = sandbox.CollectedLimit
	}
	return output.Bytes(), usage, cmp.Or(err, readErr)
}

func (r *caseRun) runTool(ctx context.Context, spec sandbox.Spec, input []byte) (sandbox.Usage, error) {
	_, usage, err := starter(r.Start).run(ctx, spec, input, 0)
	return usage, err
}

// runOnCase runs a validator or the visualizer on a whole output.
func (r *caseRun) runOnCase(ctx context.Context, name string, input []byte, args []string, output []byte) (sandbox.Usage, error) {
	spec, err := r.onCase(name, input, args)
	if err != nil {
		return sandbox.Usage{}, err
	}
	return r.runTool(ctx, spec, output)
}

func feedbackOf(usage sandbox.Usage) map[string][]byte {
	feedback := map[string][]byte{}
	for name, data := range usage.Files {
		feedback[strings.TrimPrefix(name, feedbackDir)] = data
	}
	return feedback
}

// rule adds an ended validator's word to the result of an entry without a fault of its own.
func (r *caseRun) rule(result game.RunResult, usage sandbox.Usage) (game.RunResult, error) {
	if usage.Starved { // the run is then redone, as if the entry had been
		return game.Ending(usage, r.Limits), nil
	}
	r.feedback, r.validated = feedbackOf(usage), true
	if usage.Exceeded != "" || usage.Exit != exitAccepted && usage.Exit != exitRejected {
		usage.Log = slices.Concat(usage.Log, r.feedback[judgeError], r.feedback[judgeMessage])
		return result, fmt.Errorf("the validator failed: %s", r.ToolLimits.failure(usage, fmt.Sprintf("is neither %d nor %d", exitAccepted, exitRejected)))
	}
	said := strings.TrimSpace(excerpt(r.feedback[judgeMessage]) + "\n" + excerpt(r.feedback[game.TeamMessage]))
	if result.Message = said; usage.Exit == exitRejected {
		result = result.Fail(results.WrongAnswer, "%s", cmp.Or(said, excerpt(usage.Log), "the validator rejects it, and does not say why"))
	}
	return result, nil
}

// failure says how one of the package's programs ended, and what is wrong with its exit status.
func (l toolLimits) failure(usage sandbox.Usage, wrong string) string {
	cause := fmt.Sprintf("it ended with exit status %d, which %s", usage.Exit, wrong)
	switch {
	case usage.Starved:
		cause = "the machine was too busy to run it"
	case usage.Shortfall != "":
		cause += ", and " + usage.Shortfall
	case usage.Exceeded == sandbox.CPULimit, usage.Exceeded == sandbox.WallLimit:
		cause = "it did not finish within the validation_time of " + game.FormatDuration(l.Time)
	case usage.Exceeded == sandbox.CollectedLimit:
		cause = fmt.Sprintf("it wrote more than the limit of %v", game.Size(l.Output))
	case usage.Exceeded != "", usage.Signal != "":
		cause = game.Ending(usage, game.Limits{Memory: game.Size(l.Memory), Stack: game.DefaultStack}).Message
	}
	if log := excerpt(usage.Log); log != "" {
		cause += "; it said: " + log
	}
	return cause
}

// visualize adds the visualizer's pictures to the feedback. Its failure is no judge-error, and leaves no picture.
func (r *caseRun) visualize(ctx context.Context) {
	if _, built := r.Programs[visualizerTool]; !built {
		return
	}
	usage, err := r.runOnCase(ctx, visualizerTool, r.Input, r.VisualizerArgs, r.output)
	if err != nil || usage.Exceeded != "" {
		return
	}
	drawn := feedbackOf(usage)
	maps.DeleteFunc(drawn, func(name string, _ []byte) bool { return !pictureName.MatchString(name) })
	maps.Copy(r.feedback, drawn)
}

func excerpt(data []byte) string {
	if len(data) > longestMessage {
		data = append(data[:longestMessage:longestMessage], "..."...)
	}
	return strings.TrimSpace(strings.ToValidUTF8(string(data), "?"))
}
