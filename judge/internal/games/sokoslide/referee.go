package sokoslide

import (
	"bytes"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/results"
	"github.com/podium/podium/reference/text"
)

// longestTranscript, in bytes, is far above the longest number, so that output
// which was cut never passes for an answer.
const longestTranscript = 1024

var wholeNumber = regexp.MustCompile(`^[-+]?[0-9]{1,30}$`)

// Referee implements [game.Game].
func (*Game) Referee(ctx context.Context, run game.Run) (game.RunResult, error) {
	grid, err := gridOf(run.Level)
	if err != nil {
		return game.RunResult{}, err
	}
	keys, _ := run.EntryKeys.(*EntryKeys)
	reply, err := run.RunBatch(ctx, game.BatchInput{
		Input:   []byte(grid.String()),
		Ready:   run.Program.Ready || keys != nil && keys.Ready,
		OneLine: true,
	})
	if err != nil {
		return game.RunResult{}, err
	}
	outcome := reply.Result
	// Nothing shows that an unchecked entry has not set to work before `ready`, unless our driver keeps it from running.
	if heldBack := run.Program.Driven && slices.Contains([]string{"java", "python", "rust"}, run.Language); run.Unchecked && !heldBack {
		outcome.Elapsed, outcome.Startup = outcome.Elapsed+outcome.Startup, 0
	}
	outcome.Transcript = transcriptOf(reply.Output)
	if outcome.Verdict != results.OK {
		return outcome, nil
	}
	return compare(run.Level, outcome)
}

// Recheck implements [game.Game].
func (*Game) Recheck(level game.Level, outcome game.RunResult) (game.RunResult, error) {
	switch outcome.Verdict {
	case results.OK, results.WrongAnswer, results.ProtocolError:
		return compare(level, outcome)
	}
	outcome.Score = 0
	return outcome, nil
}

// transcriptOf keeps the start of the output, without the white space around it.
func transcriptOf(output []byte) []byte {
	output = bytes.TrimSpace(output)
	return bytes.Clone(output[:min(len(output), longestTranscript)])
}

// compare gives the verdict and the score of an outcome's transcript.
func compare(level game.Level, outcome game.RunResult) (game.RunResult, error) {
	expected, err := strconv.Atoi(level.Answer.Text)
	if err != nil {
		return game.RunResult{}, fmt.Errorf("%s has no reference answer to compare with", level.Location())
	}
	outcome.Score = 0
	given := string(outcome.Transcript)
	if !wholeNumber.MatchString(given) {
		return outcome.Fail(results.ProtocolError, "%s", describeBadOutput(given)), nil
	}
	if moves, err := strconv.Atoi(given); err != nil || moves != expected {
		return outcome.Fail(results.WrongAnswer, "expected %d, but it answered %s", expected, given), nil
	}
	outcome.Verdict, outcome.Score, outcome.Message = results.OK, 1, ""
	return outcome, nil
}

// describeBadOutput words what is wrong with output that is not one number.
func describeBadOutput(given string) string {
	switch first, _, _ := strings.Cut(given, "\n"); {
	case given == "":
		return "it ended without printing the number of moves"
	case strings.TrimSpace(first) == "ready":
		return "it printed `ready` where the number of moves must come; put `ready: true` into its entry.yaml"
	}
	return fmt.Sprintf("it printed %s, and must print the number of moves alone; debug output goes to standard error", text.Quote(given))
}
