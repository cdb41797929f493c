package hashi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/results"
	"github.com/podium/podium/reference/hashi"
	"github.com/podium/podium/reference/text"
)

// Referee sets the puzzle and judges the answer. The transcript is that answer:
// standard output, or of several files the first that is wrong.
func (g *Game) Referee(ctx context.Context, match game.Run) (game.RunResult, error) {
	p, err := puzzleOf(match.Level)
	if err != nil {
		return game.RunResult{}, err
	}
	var keys EntryKeys
	// A driver speaks the plain protocol, whatever the keys meant for programs say.
	if given, ok := match.EntryKeys.(*EntryKeys); ok && !match.Program.Driven {
		keys = *given
	}
	if set := g.formatOf(match.Level); set != "" && !match.Program.Driven {
		keys.Input = set
		match.Program.Spec.Command = withPuzzleFile(match.Program.Spec.Command, set)
	}
	files := map[string][]byte{XY.file(): p.XY(), Plain.file(): p.Plain()}
	reply, err := match.RunBatch(ctx, game.BatchInput{
		Input: files[cmp.Or(keys.Input, XY).file()], Files: files, Collect: keys.Answer, Ready: keys.Ready || match.Program.Ready,
	})
	if err != nil {
		return game.RunResult{}, err
	}
	return judge{p, match.Level}.reply(keys, reply)
}

// formatOf returns the format that the contest prescribes for a level, if any.
func (g *Game) formatOf(level game.Level) Format {
	if len(g.Inputs) == 1 {
		return g.Inputs[0]
	}
	return Format(level.Form)
}

// puzzleFile matches the puzzle's file as a word of an argument, which may be a
// flag with its value or a whole line for a shell.
var puzzleFile = regexp.MustCompile(`((?:^|[\s=<"'])(?:\./)?puzzle\.)(?:xy|plain)($|[\s"';&|>)])`)

// withPuzzleFile makes a command that names the puzzle's file take it in another format.
func withPuzzleFile(command []string, format Format) []string {
	changed := make([]string, len(command))
	for i, argument := range command {
		changed[i] = puzzleFile.ReplaceAllString(argument, "${1}"+string(format)+"${2}")
	}
	return changed
}

// Recheck judges the recorded answer again.
func (g *Game) Recheck(level game.Level, outcome game.RunResult) (game.RunResult, error) {
	answered := outcome.Verdict == results.OK || outcome.Verdict == results.WrongAnswer ||
		outcome.Verdict == results.ProtocolError && len(outcome.Transcript) > 0
	if !answered {
		outcome.Score = 0
		return outcome, nil
	}
	p, err := puzzleOf(level)
	if err != nil {
		return game.RunResult{}, err
	}
	return judge{p, level}.answer(outcome, "the answer", outcome.Transcript)
}

// A judge gives verdicts on one level.
type judge struct {
	puzzle *hashi.Puzzle
	level  game.Level
}

func (j judge) reply(keys EntryKeys, reply game.BatchOutput) (game.RunResult, error) {
	o := reply.Result
	// An exit status that is part of a claim is no crash.
	if (o.Verdict == results.OK || o.Verdict == results.Crash) && keys.Unsolvable.madeBy(reply) {
		// The claim may come long after the last output, and so is timed to the exit.
		o.Elapsed = max(o.Wall-o.Startup, 0)
		return j.answer(o, "", []byte(hashi.Unsolvable+"\n"))
	}
	if o.Verdict != results.OK {
		return o, nil
	}
	if len(keys.Answer) == 0 {
		return j.answer(o, "its output", reply.Output)
	}
	for _, name := range keys.Answer {
		data, written := reply.Usage.Files[name]
		if !written {
			return reply.Result.Fail(results.ProtocolError,
				"it did not write the file %s; if that means \"no solution\", describe that under `unsolvable` in entry.yaml", name), nil
		}
		var err error
		if o, err = j.answer(o, name, data); err != nil || o.Verdict != results.OK {
			return o, err
		}
	}
	return o, nil
}

// answer judges an answer's text. The source is only for messages, so that a
// transcript gets the same verdict wherever it came from.
func (j judge) answer(o game.RunResult, source string, data []byte) (game.RunResult, error) {
	reference := j.level.Answer.Text
	if reference != solvable && reference != hashi.Unsolvable {
		return game.RunResult{}, fmt.Errorf("level %s has no reference answer", j.level.Name)
	}
	o.Transcript, o.Score = data, 0
	answer, err := hashi.ReadAnswer(j.puzzle, "", data)
	if bad, ok := errors.AsType[*text.Error](err); ok {
		return o.Fail(results.ProtocolError, "%s: %s", place(source, bad.Line), bad.Cause), nil
	} else if err != nil {
		return game.RunResult{}, err
	}
	switch _, faults := firstWrong(j.puzzle, answer); {
	case answer.Unsolvable && reference == solvable:
		return o.Fail(results.WrongAnswer, "it says that the puzzle is unsolvable, but there is a solution"), nil
	case len(faults) > 0 && reference == hashi.Unsolvable:
		return o.Fail(results.WrongAnswer, "the puzzle is unsolvable, but it gave bridges; %s", summary(source, faults)), nil
	case len(faults) > 0:
		return o.Fail(results.WrongAnswer, "%s", summary(source, faults)), nil
	case !answer.Unsolvable && reference == hashi.Unsolvable:
		return game.RunResult{}, fmt.Errorf("an entry solved level %s, which the reference calls unsolvable", j.level.Name)
	}
	o.Verdict, o.Message, o.Score = results.OK, "", 1
	return o, nil
}

// firstWrong returns the first solution that breaks a rule, if any, with its faults.
func firstWrong(p *hashi.Puzzle, answer hashi.Answer) ([]hashi.Bridge, []hashi.Fault) {
	for _, bridges := range answer.Solutions {
		if faults := hashi.Check(p, bridges); len(faults) > 0 {
			return bridges, faults
		}
	}
	return nil, nil
}

func summary(source string, faults []hashi.Fault) string {
	message := place(source, faults[0].Line()) + ": " + faults[0].Message
	if len(faults) > 1 {
		message += fmt.Sprintf(" (the first of %d faults)", len(faults))
	}
	return message
}

func place(source string, line int) string {
	if line == 0 {
		return source
	}
	return fmt.Sprintf("%s, line %d", source, line)
}
