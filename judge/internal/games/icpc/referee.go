package icpc

import (
	"context"
	"fmt"
	"slices"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/results"
)

func (t *task) Referee(ctx context.Context, m game.Run) (game.RunResult, error) {
	c, err := DecodeCase(m.Level.Data)
	if err != nil {
		return game.RunResult{}, err
	}
	m.Program.Spec.Command = slices.Concat(m.Program.Spec.Command, c.Args)
	if t.Interactive {
		return t.Validator.interact(ctx, m, c)
	}
	reply, err := m.RunBatch(ctx, game.BatchInput{Input: c.Input, Files: c.Files})
	o := reply.Result
	o.Transcript, o.Score = reply.Output, c.Worth.Rejected
	switch {
	case err != nil || o.Verdict != results.OK:
		return o, err
	case t.Validator != nil:
		return t.Validator.check(ctx, m, c, o)
	}
	return compare(c, o)
}

// compare judges the transcript as the default validator does.
func compare(c Case, o game.RunResult) (game.RunResult, error) {
	difference, err := firstDifference(c, o.Transcript)
	if o.Verdict, o.Score = results.OK, c.Worth.Accepted; difference != nil {
		o = o.Fail(results.WrongAnswer, "line %d: %s", difference.Line, difference.Cause)
		o.Score = c.Worth.Rejected
	}
	return o, err
}

func firstDifference(c Case, output []byte) (*Difference, error) {
	flags, err := ParseTokenFlags(c.ValidatorArgs)
	if err != nil {
		return nil, err
	}
	return flags.Compare(output, c.Answer), nil
}

func (t *task) Recheck(level game.Level, stated game.RunResult) (game.RunResult, error) {
	c, err := DecodeCase(level.Data)
	switch {
	case err != nil:
		return game.RunResult{}, err
	case stated.Verdict != results.OK && stated.Verdict != results.WrongAnswer:
		return game.RunResult{Verdict: stated.Verdict, Score: c.Worth.Rejected}, nil
	case t.Validator != nil:
		return game.RunResult{}, fmt.Errorf("its verdict and score %w without running the package's own validator", game.ErrUnprovable)
	}
	return compare(c, game.RunResult{Transcript: stated.Transcript})
}
