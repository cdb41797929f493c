package problem

import (
	"context"
	"fmt"
	"slices"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/games/problem/format"
	"github.com/podium/podium/judge/internal/games/problem/tokens"
	"github.com/podium/podium/judge/results"
)

func (t *task) Referee(ctx context.Context, m game.Match) (game.Outcome, error) {
	c, err := format.DecodeCase(m.Level.Data)
	if err != nil {
		return game.Outcome{}, err
	}
	m.Program.Spec.Command = slices.Concat(m.Program.Spec.Command, c.Args)
	if t.Interactive {
		return t.Validator.interact(ctx, m, c)
	}
	reply, err := m.Ask(ctx, game.Question{Input: c.Input, Files: c.Files})
	o := reply.Outcome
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
func compare(c format.Case, o game.Outcome) (game.Outcome, error) {
	difference, err := firstDifference(c, o.Transcript)
	if o.Verdict, o.Score = results.OK, c.Worth.Accepted; difference != nil {
		o = o.Fail(results.WrongAnswer, "line %d: %s", difference.Line, difference.Cause)
		o.Score = c.Worth.Rejected
	}
	return o, err
}

func firstDifference(c format.Case, output []byte) (*tokens.Difference, error) {
	flags, err := tokens.ParseFlags(c.ValidatorArgs)
	if err != nil {
		return nil, err
	}
	return flags.Compare(output, c.Answer), nil
}

func (t *task) Recheck(level game.Level, stated game.Outcome) (game.Outcome, error) {
	c, err := format.DecodeCase(level.Data)
	switch {
	case err != nil:
		return game.Outcome{}, err
	case stated.Verdict != results.OK && stated.Verdict != results.WrongAnswer:
		return game.Outcome{Verdict: stated.Verdict, Score: c.Worth.Rejected}, nil
	case t.Validator != nil:
		return game.Outcome{}, fmt.Errorf("its verdict and score %w without running the package's own validator", game.ErrUnprovable)
	}
	return compare(c, game.Outcome{Transcript: stated.Transcript})
}
