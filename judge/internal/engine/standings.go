package engine

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/podium/podium/judge/internal/job"
	"github.com/podium/podium/judge/internal/rank"
	"github.com/podium/podium/judge/internal/round"
	"github.com/podium/podium/judge/internal/sandbox"
	"github.com/podium/podium/judge/internal/submission"
	"github.com/podium/podium/judge/results"
)

// Standings returns a contest as it stood at a moment, or at its end if that is zero.
// Of each owner's evaluations the last in time counts, or under `overall: icpc` the first
// accepted one, with the organizer's overrides.
// The comparisons must be those that [Judge.Compare] gave for the ones that count; without
// any, entries of one score tie. It is a pure function, and changes none of its arguments.
func Standings(c *Contest, evaluations []round.Evaluation, comparisons []rank.Comparison, asOf time.Time) *round.Contest {
	counting := c.counting(evaluations, asOf)
	stored := &round.Contest{
		Game: c.shared.Game, Levels: c.Levels, PublishSources: c.PublishSources, Reference: c.reference, Input: c.input(counting),
		Results: results.Contest{Name: c.Name, Game: c.GameName, Ranking: c.Ranking, Columns: c.Game.Rules().Columns, Limits: c.Limits.Format()},
	}
	stored.Results.Levels = round.ListLevels(c.Levels)
	for _, level := range c.Levels {
		stored.Results.Bound += level.Answer.Bound
	}
	for _, e := range counting {
		e.Entry.Deadline = c.DeadlineOf(e.Entry.Name).End
		stored.Entries = append(stored.Entries, e.Entry)
	}
	stored.Sandbox, stored.Results.Judge = judgeOf(counting)
	stored.Input.Comparisons = comparisons
	stored.Input.PassMark, stored.Results.PassMark = c.passMark(counting)
	stored.Input.Fill(&stored.Results)
	return stored
}

func (c *Contest) counting(evaluations []round.Evaluation, asOf time.Time) []round.Evaluation {
	submissions, accepted := make([]submission.Submission, len(evaluations)), map[string]int{}
	for i, e := range evaluations {
		submissions[i] = e.Entry.Submission
		if s := submissions[i]; c.Event.ByICPC() && !s.Void && e.Result.Outcome() == rank.Accepted {
			if first, found := accepted[s.Owner]; !found || s.At.Before(submissions[first].At) {
				accepted[s.Owner] = i
			}
		}
	}
	last := submission.Counting(c.Contest, submissions, asOf)
	counting := make([]round.Evaluation, len(last))
	for place, i := range last {
		if first, found := accepted[submissions[i].Owner]; found && !submissions[first].At.After(submissions[i].At) {
			i = first
		}
		counting[place] = evaluations[i]
	}
	return counting
}

// input returns what ranks follow from. It shares its runs with the evaluations.
func (c *Contest) input(evaluations []round.Evaluation) rank.Input {
	input := rank.Input{Ranking: c.Ranking, Scoring: c.Scoring}
	for _, e := range evaluations {
		input.Entries = append(input.Entries, c.Overridden(e))
	}
	return input
}

// Overridden returns an evaluation's result under what the organizer has set for its entry.
func (c *Contest) Overridden(e round.Evaluation) rank.Entry {
	entry := e.Result
	switch override := c.Override(e.Entry.Name); {
	case override.Disqualified != "":
		entry.Standing.Status, entry.Standing.Reason, entry.Attempts = results.Disqualified, override.Disqualified, nil
	case override.OutOfCompetition && entry.Standing.Status == results.Ranked:
		entry.Standing.Status = results.OutOfCompetition
	}
	return entry
}

var thisMachine = sync.OnceValue(job.Machine)

// judgeOf returns the weakest sandbox that was in force, if anything ran, and what did the work.
func judgeOf(evaluations []round.Evaluation) (weakest sandbox.Isolation, judge results.Judge) {
	machines, toolchains := map[string]bool{}, map[string]bool{}
	for _, e := range evaluations {
		for _, toolchain := range e.Toolchains {
			toolchains[toolchain] = true
		}
		for _, host := range e.Hosts {
			if weakest == "" || !host.Sandbox.AtLeast(weakest) {
				weakest = host.Sandbox
			}
			machines[cmp.Or(host.Machine, thisMachine())] = true
			for _, toolchain := range host.Toolchains {
				toolchains[toolchain] = true
			}
		}
	}
	return weakest, results.Judge{
		Version: job.Version(), Toolchains: slices.Sorted(maps.Keys(toolchains)),
		Machine: cmp.Or(strings.Join(slices.Sorted(maps.Keys(machines)), "; "), thisMachine()),
	}
}
