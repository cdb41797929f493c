package icpc

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/podium/podium/judge/internal/build"
	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/sandbox"
	"github.com/podium/podium/judge/results"
)

// A validator says how a custom output validator is built and limited.
type validator struct {
	Settings build.Settings `json:"settings"`
	Time     time.Duration  `json:"time"`
	// Memory and Output are in bytes.
	Memory int64 `json:"memory"`
	Output int64 `json:"output"`
}

// A validator's exit statuses.
const (
	exitAccepted = 42
	exitRejected = 43
)

// The files in a validator's folder.
const (
	inputFile    = "podium-case/input"
	answerFile   = "podium-case/answer"
	feedbackDir  = "podium-case/feedback/"
	judgeMessage = "judgemessage.txt"
	teamMessage  = "teammessage.txt"
)

// withFullPaths starts a run script, which may well change its folder before it opens the files.
const withFullPaths = `exec ./run "$PWD/` + inputFile + `" "$PWD/` + answerFile + `" "$PWD/` + feedbackDir + `" "$@"`

// longestMessage bounds the bytes that are kept of what a validator says.
const longestMessage = 2000

// start starts the validator on a case. Besides its own time it may wait for so long.
func (v *validator) start(ctx context.Context, m game.Run, c Case, waiting time.Duration) (sandbox.Process, error) {
	spec := m.Validator.Spec
	if v.Settings.Run != "" {
		spec.Command = slices.Concat([]string{"sh", "-c", withFullPaths, "sh"}, c.ValidatorArgs)
	} else {
		spec.Command = slices.Concat(spec.Command, []string{inputFile, answerFile, feedbackDir}, c.ValidatorArgs)
	}
	// The empty message makes the feedback folder exist.
	spec.Files = map[string][]byte{inputFile: c.Input, answerFile: c.Answer, feedbackDir + judgeMessage: {}}
	for _, name := range []string{judgeMessage, teamMessage, ScoreFile, MultiplierFile} {
		spec.Collect = append(spec.Collect, feedbackDir+name)
	}
	spec.Limits = sandbox.Limits{
		CPU: v.Time, Wall: v.Time + waiting, Stack: int64(game.DefaultStack), Collected: v.Output,
		Memory: v.Memory + int64(len(c.Input)+len(c.Answer)), // its files count as memory
	}
	process, err := m.Start(ctx, spec)
	if err != nil {
		return nil, fmt.Errorf("starting the validator: %w", err)
	}
	return process, nil
}

// check has the validator judge an entry's whole output.
func (v *validator) check(ctx context.Context, m game.Run, c Case, o game.RunResult) (game.RunResult, error) {
	process, err := v.start(ctx, m, c, 0)
	if err != nil {
		return o, err
	}
	process.Send(o.Transcript)
	process.CloseInput()
	_, readErr := io.Copy(io.Discard, process)
	usage, err := process.Wait()
	if err := cmp.Or(err, readErr); err != nil {
		return o, err
	}
	return v.rule(c, o, usage)
}

// rule adds an ended validator's word to the outcome of an entry without a fault of its own.
func (v *validator) rule(c Case, o game.RunResult, usage sandbox.Usage) (game.RunResult, error) {
	if err := v.failure(usage); err != nil {
		return o, err
	}
	feedback := map[string][]byte{}
	for name, data := range usage.Files {
		feedback[path.Base(name)] = data
	}
	var err error
	if o.Score, err = c.Worth.Score(usage.Exit == exitAccepted, feedback); err != nil {
		return o, fmt.Errorf("the validator failed: %w", err)
	}
	said := strings.TrimSpace(excerpt(feedback[judgeMessage]) + "\n" + excerpt(feedback[teamMessage]))
	if o.Message = said; usage.Exit == exitRejected {
		o = o.Fail(results.WrongAnswer, "%s", cmp.Or(said, "the validator rejects it, and does not say why"))
	}
	return o, nil
}

// failure says how a validator ended, unless it was with a verdict.
func (v *validator) failure(usage sandbox.Usage) error {
	var cause string
	switch {
	case usage.Exceeded == sandbox.CPULimit, usage.Exceeded == sandbox.WallLimit:
		cause = "it did not finish within the validation_time of " + game.FormatDuration(v.Time)
	case usage.Exceeded != "", usage.Signal != "":
		cause = game.Ending(usage, game.Limits{Memory: game.Size(v.Memory), Output: game.Size(v.Output), Stack: game.DefaultStack}).Message
	case usage.Exit == exitAccepted, usage.Exit == exitRejected:
		return nil
	default:
		cause = fmt.Sprintf("it ended with exit status %d, which is neither %d nor %d", usage.Exit, exitAccepted, exitRejected)
	}
	if log := excerpt(usage.Log); log != "" {
		cause += "; its standard error: " + log
	}
	return fmt.Errorf("the validator failed: %s", cause)
}

func excerpt(data []byte) string {
	if len(data) > longestMessage {
		data = append(data[:longestMessage:longestMessage], "..."...)
	}
	return strings.TrimSpace(strings.ToValidUTF8(string(data), "?"))
}
