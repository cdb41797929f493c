package engine

import (
	"context"
	"slices"
	"time"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/submission"
	"github.com/podium/podium/judge/results"
)

// PublicLevels returns a contest's public levels, which are then in the options' store. Its settings
// come with their time limit, and with the pass mark as it can be stated for those levels without its source.
func PublicLevels(ctx context.Context, options SelfTestOptions) (public []game.Level, settings *config.Contest, mark config.PassMark, err error) {
	// A task may have no public level, and still has a kit.
	if task := options.Contest.Task; task != nil {
		if own, err := task.Levels(false); err != nil {
			return nil, nil, mark, err
		} else if len(own) == 0 {
			settings, err = options.deriveTime(ctx)
			return nil, settings, mark, err
		}
	}
	err = options.withJudge(ctx, func(_ *Judge, contest *Contest) error {
		if public, settings, mark = contest.Levels, contest.Contest, contest.PassMark; mark.Reference {
			mark = byLevel(contest.reference)
		}
		return nil
	})
	return public, settings, mark, err
}

// adaptPassMark restates the contest's pass mark for the levels of a test.
func (o SelfTestOptions) adaptPassMark(ctx context.Context, judge *Judge, contest *Contest) (config.PassMark, error) {
	mark := contest.PassMark
	otherLevels := len(o.Levels) > 0 || o.Generate > 0
	switch {
	// A relative score says nothing without the other entries.
	case mark.Public == "" && contest.Ranking.Relative:
		return config.PassMark{}, nil
	case mark.Entry != "":
		return o.scoresOf(ctx, mark.Entry, judge, contest)
	// A total over other levels says nothing about these.
	case mark.Score != nil && (otherLevels || o.Level != "" || len(o.Contest.Hidden) > 0),
		mark.Public != "" && (otherLevels || o.Level != ""),
		mark.Levels != nil && otherLevels:
		return config.PassMark{}, nil
	}
	return mark, nil
}

// scoresOf runs one of the event's entries, if it is on this machine.
func (o SelfTestOptions) scoresOf(ctx context.Context, name string, judge *Judge, contest *Contest) (config.PassMark, error) {
	found, err := submission.FindEntries(o.Event.Submissions(contest.Name))
	at := slices.IndexFunc(found, func(f submission.Found) bool { return disk.Fold(f.Name) == disk.Fold(name) })
	if err != nil || at < 0 {
		o.Meter.Warn("the pass mark is the entry %s, which is not in %s", name, o.Event.Submissions(contest.Name))
		return config.PassMark{}, err
	}
	entry, err := found[at].Load(o.Contest, judge.Store)
	if err != nil {
		return config.PassMark{}, err
	}
	evaluations, err := judge.Evaluate(ctx, contest, entry)
	if err != nil {
		return config.PassMark{}, err
	}
	standing := Standings(contest, evaluations, nil, time.Time{}).Results.Standings[0]
	if standing.Status == results.Unjudged || len(standing.Runs) == 0 {
		o.Meter.Warn("the pass mark is the entry %s, which has no score: %s", name, standing.Reason)
		return config.PassMark{}, nil
	}
	return byLevel(standing.Runs), nil
}

func byLevel(runs []results.Run) config.PassMark {
	mark := config.PassMark{Levels: map[string]float64{}}
	for _, run := range runs {
		mark.Levels[run.Level] = run.Score
	}
	return mark
}
