package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/job"
	"github.com/podium/podium/judge/internal/journal"
	"github.com/podium/podium/judge/internal/round"
)

// Options say which round of an event to judge, and how.
type Options struct {
	Name     string
	Contests []*config.Contest
	// From names an earlier round, of which only the Top entries go through. A
	// stored round remembers both.
	From string
	Top  int
	// Fresh redoes every run.
	Fresh bool
	// Preview leaves the stored and the published result alone.
	Preview bool

	Executor job.Executor
	Meter    human.Meter
}

// WithLock opens a round for one command that changes it, and keeps every other out
// until that has returned.
func WithLock(event *config.Event, name string, use func(*round.Round, *journal.Journal) error) (err error) {
	if err := cmp.Or(round.CheckName(name), event.MakePrivate()); err != nil {
		return err
	}
	record, err := journal.Open(event.RoundDir(name))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, record.Close()) }()
	stored, err := round.Open(event, name)
	if err != nil {
		return err
	}
	return use(stored, record)
}

// Run judges contests of an event and stores the round. It returns
// the round with just the contests judged now, and for a preview what they change.
func Run(ctx context.Context, event *config.Event, options Options) (judged *round.Round, changes []round.Change, err error) {
	err = WithLock(event, options.Name, func(stored *round.Round, record *journal.Journal) error {
		if record.Damaged > 0 {
			options.Meter.Warn("the journal has %d damaged lines; the runs that they recorded are done again", record.Damaged)
		}
		planned, sealed, err := plan(event, stored, options)
		if err != nil {
			return err
		}
		judged = planned
		if stored.Revealed {
			options.Meter.Warn("the round %s is revealed, so a new or changed entry may know its hidden levels; a round of another name draws new ones", stored.Name)
		}
		contests, err := prepare(ctx, event, planned, options.Contests, options.Meter)
		if err != nil {
			return err
		}
		for _, contest := range contests {
			if err := cmp.Or(checkFixed(stored, sealed, contest), warnOfKnown(event, stored.Name, contest.Levels, options.Meter)); err != nil {
				return err
			}
		}
		if !options.Preview {
			stored.Contests = kept(event, stored, options)
		}
		judge := Judge{Executor: options.Executor, Journal: record, Store: stored.Store, Meter: options.Meter, Weakest: event.Sandbox}
		if judged.Contests, err = judge.all(ctx, contests, options.Fresh); err != nil {
			return err
		}
		if options.Preview {
			changes = round.Changes(stored, judged)
		} else if err := keep(event, judged.Only(slices.Concat(judged.Contests, stored.Contests)...)); err != nil {
			return err
		}
		for _, contest := range contests {
			err = cmp.Or(err, record.Finish(contest.Name))
		}
		return err
	})
	return judged, changes, err
}

func (j *Judge) all(ctx context.Context, contests []Contest, fresh bool) ([]*round.Contest, error) {
	var all []*round.Contest
	for _, contest := range contests {
		if fresh {
			if err := j.Journal.StartFresh(contest.Name); err != nil {
				return nil, err
			}
		}
		judged, err := j.Contest(ctx, contest)
		if err != nil {
			return nil, err
		}
		all = append(all, judged)
	}
	return all, nil
}

// kept returns the stored contests that this run does not replace. One that is
// no longer in contests.yaml keeps its result until a fresh start.
func kept(event *config.Event, stored *round.Round, options Options) []*round.Contest {
	return slices.DeleteFunc(stored.Contests, func(old *round.Contest) bool {
		contest, err := event.Contest(old.Results.Name)
		return slices.Contains(options.Contests, contest) || err != nil && options.Fresh
	})
}

// keep stores a round, with its contests in the event's order.
func keep(event *config.Event, whole *round.Round) error {
	place := func(judged *round.Contest) int {
		if contest, err := event.Contest(judged.Results.Name); err == nil {
			return slices.Index(event.Contests, contest)
		}
		return len(event.Contests)
	}
	slices.SortStableFunc(whole.Contests, func(a, b *round.Contest) int { return place(a) - place(b) })
	return whole.Save()
}
