package engine

import (
	"cmp"
	"context"
	"slices"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/submission"
	"github.com/podium/podium/judge/results"
)

// PublicLevels returns a contest's public levels, which are then in the options' store,
// and its pass mark as it can be stated for them without its source.
func PublicLevels(ctx context.Context, options SelfTestOptions) (public []game.Level, mark config.PassMark, err error) {
	// A task may have no public level, and still has a kit.
	if task := options.Contest.Task; task != nil {
		if own, err := task.Levels(false); err != nil || len(own) == 0 {
			return nil, config.PassMark{}, cmp.Or(err, options.settleTime(ctx))
		}
	}
	err = options.sit(ctx, func(judge Judge, contest Contest) error {
		public, mark = contest.Levels, contest.PassMark
		if !mark.Reference {
			return nil
		}
		judged, err := judge.Contest(ctx, contest)
		if err == nil {
			mark = byLevel(judged.Reference)
		}
		return err
	})
	return public, mark, err
}

// adaptMark restates the contest's pass mark for the levels of a test.
func (o SelfTestOptions) adaptMark(ctx context.Context, judge Judge, contest Contest) (config.PassMark, error) {
	mark := contest.PassMark
	otherLevels := len(o.Levels) > 0 || o.Generate > 0
	switch {
	// A relative score says nothing without the other entries.
	case mark.Public == "" && contest.Game.Rules().Ranking.Relative:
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
func (o SelfTestOptions) scoresOf(ctx context.Context, name string, judge Judge, contest Contest) (config.PassMark, error) {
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
	contest.Entries = []submission.Entry{entry}
	judged, err := judge.Contest(ctx, contest)
	if err != nil {
		return config.PassMark{}, err
	}
	standing := judged.Results.Standings[0]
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
