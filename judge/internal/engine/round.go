package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/job"
	"github.com/podium/podium/judge/internal/rank"
	"github.com/podium/podium/judge/internal/round"
	"github.com/podium/podium/judge/internal/submission"
	"github.com/podium/podium/judge/results"
	"github.com/podium/podium/reference/text"
)

// Options say which contests of an event's round to judge, and how.
type Options struct {
	Contests []*config.Contest
	// From names an earlier round, of which only the Top entries go through. A
	// stored round remembers both.
	From string
	Top  int
	// Fresh redoes every build and every run.
	Fresh bool
	// Preview leaves the stored round and submissions/ alone.
	Preview bool

	Executor job.Executor
	Meter    human.Meter
}

// A Result is what came of [Run].
type Result struct {
	// Round has just the contests that were judged now.
	Round *round.Round
	// Changes are the differences from what was stored before.
	Changes []round.Change
	// Missed describes each entry that did not get what its `expect` says.
	Missed []string
}

// Run judges contests in the event's round, and stores the round. It publishes nothing.
func Run(ctx context.Context, event *config.Event, options Options) (result Result, err error) {
	err = withRound(event, options, func(r *roundRun) (err error) {
		var fields []field
		if fields, err = r.loadFields(ctx); err != nil {
			return err
		}
		judge, err := NewJudge(event, r.stored, options.Executor, options.Meter)
		if err != nil {
			return err
		}
		defer func() { err = errors.Join(err, judge.Journal.Close()) }()
		if options.Preview {
			judge.Evaluations = ""
		}
		result, err = r.judge(ctx, judge, fields)
		return err
	})
	return result, err
}

// A roundRun is one command's work on a round.
type roundRun struct {
	Options
	event *config.Event
	// stored is the round as it was, and planned the same without contests, as it is to be.
	stored, planned *round.Round
	others          round.Others
}

// withRound calls use while no other command may change the event's round.
func withRound(event *config.Event, options Options, use func(*roundRun) error) error {
	return round.WithLock(event, event.Round, func(stored *round.Round) error {
		r, err := newRoundRun(event, stored, options)
		if err != nil {
			return err
		}
		return use(r)
	})
}

func newRoundRun(event *config.Event, stored *round.Round, options Options) (*roundRun, error) {
	seal := stored.Seal
	if err := seal.CheckPublished(stored.Dir, event.Results(stored.Name)); err != nil {
		return nil, err
	}
	if !stored.Revealed && round.PublishedAsRevealed(event, stored.Name) {
		return nil, text.Errorf(event.Results(stored.Name), 0, "this round was revealed, and %s has no record of that; restore it from a backup, or start a round of another name", stored.Dir)
	}
	from := cmp.Or(stored.From, seal.From)
	if begun := len(stored.Contests)+len(seal.Contests) > 0; begun && options.From != "" && options.From != from {
		return nil, text.Errorf(stored.Name, 0, "this round has begun, and is not a final of %s; give the final a name of its own, as in --round final", options.From)
	}
	planned := stored.Only()
	planned.Title = event.Title
	planned.From, planned.Top = cmp.Or(from, options.From), cmp.Or(options.Top, stored.Top, seal.Top)
	return &roundRun{options, event, stored, planned, round.OpenOthers(event, stored.Name)}, nil
}

func (r *roundRun) judge(ctx context.Context, judge *Judge, fields []field) (Result, error) {
	damaged, err := judge.Journal.NewlyDamaged()
	if err != nil {
		return Result{}, err
	}
	if damaged > 0 {
		r.Meter.Warn("the journal has %d damaged lines; the runs that they recorded are done again", damaged)
	}
	result := Result{Round: r.planned}
	for _, f := range fields {
		judged, err := r.judgeField(ctx, judge, f)
		if err != nil {
			return Result{}, err
		}
		r.planned.Contests = append(r.planned.Contests, judged)
		result.Missed = append(result.Missed, missed(f.settings, judged)...)
	}
	result.Changes = round.Changes(r.stored, r.planned)
	whole := r.whole()
	if len(whole.Contests) == len(fields) {
		r.planned.Overall = whole.Overall
	}
	if !r.Preview {
		err = whole.Save()
	}
	for _, f := range fields {
		if err == nil {
			err = judge.Journal.Finish(f.settings.Name)
		}
	}
	return result, err
}

func (r *roundRun) judgeField(ctx context.Context, judge *Judge, f field) (_ *round.Contest, err error) {
	var fresh string
	if r.Fresh {
		if fresh, err = judge.Journal.StartFresh(f.settings.Name); err != nil {
			return nil, err
		}
	}
	contest, err := judge.Prepare(ctx, f.settings, f.levels)
	if err != nil {
		return nil, err
	}
	contest.fresh, contest.kept = fresh, f.kept != nil
	var judged *round.Contest
	if r.event.ByICPC() {
		judged, err = judge.judgeAttempts(ctx, contest, f)
	} else {
		judged, err = judge.judgeAll(ctx, contest, f.entries, true)
	}
	if err != nil {
		return nil, err
	}
	judged.Results.Late, judged.Removed, judged.FirstJudged = f.late, f.removed, time.Now()
	if f.kept != nil && !r.Preview {
		for _, change := range round.CheckChanges(f.kept, judged) {
			r.Meter.Warn("%s: in %s, the %s of %s was %s, and is now %s", contest.Name, r.stored.Name, change.What, change.Entry, change.Before, change.After)
		}
	}
	judged.Results.SealedLate = r.sealedLate(f)
	for _, amendment := range r.stored.Seal.AmendmentsOf(contest.Name) {
		judged.Results.Amendments = append(judged.Results.Amendments, amendment.Stated())
	}
	if before := r.stored.Find(contest.Name); before != nil && (f.kept != nil || hasContestant(f.settings, before)) {
		judged.FirstJudged = before.FirstJudged
	}
	judged.Settings, err = contest.Snapshot(nil)
	// A round that is kept stays so, whichever the file names now.
	judged.Settings.Default = judged.Settings.Default || f.kept != nil && f.kept.Settings.Default
	judged.Settings.Checks = contest.keptChecks()
	return judged, err
}

// judgeAll takes a field of entries, one for each owner, through all three steps.
func (j *Judge) judgeAll(ctx context.Context, c *Contest, entries []submission.Entry, timed bool) (*round.Contest, error) {
	// A disqualified entry is not even built, since it may be one that the judge fails on.
	disqualified := func(e submission.Entry) bool { return c.Override(e.Name).Disqualified != "" }
	evaluations, err := j.Evaluate(ctx, c, slices.DeleteFunc(slices.Clone(entries), disqualified)...)
	if err != nil {
		return nil, err
	}
	for i, entry := range entries {
		if disqualified(entry) {
			evaluations = slices.Insert(evaluations, i, c.unbuilt(entry))
		}
	}
	var comparisons []rank.Comparison
	if timed {
		if comparisons, err = j.Compare(ctx, c, evaluations); err != nil {
			return nil, err
		}
	}
	judged := Standings(c, evaluations, comparisons, time.Time{})
	if mark := c.PassMark.Entry; mark != "" && (judged.Results.PassMark == nil || judged.Results.PassMark.Score == nil) {
		j.Meter.Warn("%s: the pass mark is the entry %s, which has no score in this round, so nobody passes or fails", c.Name, mark)
	}
	if level := c.levelWithoutMark(); level != "" {
		j.Meter.Warn("%s: the pass mark has no score for the level %s, so nobody passes or fails", c.Name, level)
	}
	if timing := judged.Results.Timing; timing != nil && timing.Noisy {
		j.Meter.Warn("%s: the timed runs were too few or too noisy to tell close entries apart; raise `timing: {budget: ...}` and run again, or close other programs and use --fresh", c.Name)
	}
	return judged, nil
}

// whole returns the round with the contests that were judged now and those that were
// not, in the event's order. One that is no longer in contests.yaml keeps its result until a fresh start.
func (r *roundRun) whole() *round.Round {
	position := func(judged *round.Contest) int {
		if contest, err := r.event.Contest(judged.Results.Name); err == nil {
			return slices.Index(r.event.Contests, contest)
		}
		return len(r.event.Contests)
	}
	contests := slices.Clone(r.planned.Contests)
	for _, old := range r.stored.Contests {
		if r.planned.Find(old.Results.Name) == nil && (!r.Fresh || r.stored.Revealed || position(old) < len(r.event.Contests)) {
			contests = append(contests, old)
		}
	}
	slices.SortStableFunc(contests, func(a, b *round.Contest) int { return position(a) - position(b) })
	whole := r.planned.Only(contests...)
	whole.Overall = round.Overall(results.OverallMethod(r.event.Overall), contests)
	return whole
}
