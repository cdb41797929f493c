package engine

import (
	"context"
	"time"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/level"
	"github.com/podium/podium/judge/internal/round"
	"github.com/podium/podium/reference/text"
)

// Seal commits to the hidden levels of contests in the event's round, and returns what is to be published.
func Seal(ctx context.Context, event *config.Event, options Options) (public *level.Seal, err error) {
	err = round.WithLock(event, event.Round, func(stored *round.Round) error {
		r, err := newRoundRun(event, stored, options)
		if err != nil {
			return err
		}
		if stored.Revealed {
			return text.Errorf(stored.Name, 0, "this round is revealed, so a seal would prove nothing; seal a round of another name")
		}
		r.seal.Round, r.seal.From, r.seal.Top = r.planned.Name, r.planned.From, r.planned.Top
		for _, contest := range options.Contests {
			if err := r.sealContest(ctx, contest); err != nil {
				return err
			}
		}
		public = r.seal.Public()
		return r.seal.Save(stored.Dir)
	})
	return public, err
}

func (r *roundRun) sealContest(ctx context.Context, contest *config.Contest) error {
	f, err := r.newField(contest)
	if err == nil {
		f.levels, err = r.loadLevels(ctx, f)
	}
	if err == nil {
		err = r.checkField(f)
	}
	if err != nil {
		return err
	}
	if len(level.SealLines(f.levels)) == 0 {
		r.Meter.Warn("%s has no hidden levels, and is sealed with none", contest.Name)
	}
	return r.seal.Add(contest.Name, f.levels, time.Now())
}

// checkField refuses other hidden levels in a round that is sealed or revealed.
// In a revealed one they would be published unasked.
func (r *roundRun) checkField(f field) error {
	if r.stored.Revealed {
		var revealed []string
		if judged := r.stored.Find(f.settings.Name); judged != nil {
			revealed = level.SealLines(judged.Levels)
		}
		if difference := level.SealDifference(revealed, f.levels); difference != "" {
			return text.Errorf(f.settings.Name, 0, "the round %s is revealed, and %s; put the levels back as they were, or start a round of another name", r.stored.Name, difference)
		}
	}
	return r.seal.Check(f.settings.Name, f.levels)
}
