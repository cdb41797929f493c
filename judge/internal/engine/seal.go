package engine

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/journal"
	"github.com/podium/podium/judge/internal/level"
	"github.com/podium/podium/judge/internal/round"
	"github.com/podium/podium/reference/text"
)

// Seal commits to the hidden levels of contests in a round, and returns what is to be published.
func Seal(ctx context.Context, event *config.Event, options Options) (public *level.Seal, err error) {
	err = WithLock(event, options.Name, func(stored *round.Round, _ *journal.Journal) error {
		planned, sealed, err := plan(event, stored, options)
		if err != nil {
			return err
		}
		if stored.Revealed {
			return text.Errorf(stored.Name, 0, "this round is revealed, so a seal would prove nothing; seal a round of another name")
		}
		sealed.Round, sealed.From, sealed.Top = planned.Name, planned.From, planned.Top
		for _, contest := range options.Contests {
			all, err := loadLevels(ctx, event, planned, contest, options.Meter)
			if err != nil {
				return err
			}
			if len(level.SealLines(all)) == 0 {
				options.Meter.Warn("%s has no hidden levels, and is sealed with none", contest.Name)
			}
			if _, before := sealed.Contest(contest.Name); !before && !contest.Deadline.IsZero() && !time.Now().Before(contest.Deadline.End) {
				options.Meter.Warn("the deadline of %s has passed, so this seal cannot show that its levels were chosen before the entries were seen", contest.Name)
			}
			if err := warnOfKnown(event, stored.Name, all, options.Meter); err != nil {
				return err
			}
			if err := sealed.Add(contest.Name, all, time.Now()); err != nil {
				return err
			}
		}
		if err := sealed.Save(stored.Dir); err != nil {
			return err
		}
		public = sealed.Public()
		return nil
	})
	return public, err
}

// plan returns the round that is about to be judged or sealed, still without contests.
func plan(event *config.Event, stored *round.Round, options Options) (*round.Round, *level.Seal, error) {
	sealed, err := level.OpenSeal(stored.Dir, event.Results(stored.Name))
	if err != nil {
		return nil, nil, err
	}
	from := cmp.Or(stored.From, sealed.From)
	if begun := len(stored.Contests)+len(sealed.Contests) > 0; begun && options.From != "" && options.From != from {
		return nil, nil, text.Errorf(stored.Name, 0, "this round has begun, and is no final of %s; give the final a name of its own, as in --round final", options.From)
	}
	planned := stored.Only()
	planned.Title = event.Title
	planned.From, planned.Top = cmp.Or(from, options.From), cmp.Or(options.Top, stored.Top, sealed.Top)
	return planned, sealed, nil
}

// checkFixed refuses other hidden levels in a round that is sealed or revealed.
// In a revealed one they would be published unasked.
func checkFixed(stored *round.Round, sealed *level.Seal, contest Contest) error {
	if stored.Revealed {
		var revealed []string
		if judged, err := stored.Contest(contest.Name); err == nil {
			revealed = level.SealLines(judged.Levels)
		}
		if difference := level.SealDifference(revealed, contest.Levels); difference != "" {
			return text.Errorf(contest.Name, 0, "the round %s is revealed, and %s; put the levels back as they were, or start a round of another name", stored.Name, difference)
		}
	}
	return sealed.Check(contest.Name, contest.Levels)
}

// warnOfKnown names a hidden level that another round has revealed.
func warnOfKnown(event *config.Event, current string, all []game.Level, meter human.Meter) error {
	for _, name := range round.Names(event) {
		if name == current {
			continue
		}
		other, err := round.Open(event, name)
		if err != nil {
			return err
		}
		known := map[string]bool{}
		for _, contest := range other.Contests {
			for _, level := range contest.Levels {
				known[level.Hash] = other.Revealed
			}
		}
		if at := slices.IndexFunc(all, func(l game.Level) bool { return l.Hidden && known[l.Hash] }); at >= 0 {
			meter.Warn("the hidden level %s is no secret: the round %s has revealed it", all[at].Name, name)
		}
	}
	return nil
}
