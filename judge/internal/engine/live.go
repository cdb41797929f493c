package engine

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/level"
	"github.com/podium/podium/judge/internal/round"
	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/judge/results"
	"github.com/podium/podium/reference/text"
)

// A Live is a contest as a server judges it, one upload at a time.
type Live struct {
	// Board has the levels that the key `live` names. Trial has the public ones, and is nil without any.
	Board, Trial *Contest

	yardstick yardstick
}

// CheckLive refuses at once what would keep [Judge.PrepareLive] from loading the levels.
func CheckLive(settings *config.Contest) error {
	if err := level.Check(settings); err != nil || settings.Live.Hidden {
		return err
	}
	if len(settings.Live.Sources) > 0 {
		return level.Check(withLevels(settings, []config.Source{}, settings.Live.Sources))
	}
	if !hasPublicLevels(settings) {
		return text.Errorf(settings.Event.File, 0, "%s has no public level to score the live board on; add one, or set `live: hidden`", settings.Name)
	}
	return nil
}

func hasPublicLevels(settings *config.Contest) bool {
	return level.Check(withLevels(settings, settings.Public, nil)) == nil
}

// withLevels returns the settings with other levels, on which the pass mark says nothing.
// Like the hidden levels, secret checks are left for the round, and so are those that lack their public levels.
func withLevels(settings *config.Contest, public, hidden []config.Source) *config.Contest {
	other := *settings
	other.Public, other.Hidden, other.PassMark = public, hidden, config.PassMark{}
	other.Checks = slices.DeleteFunc(slices.Clone(other.Checks), func(c config.Check) bool { return c.Secret || c.UsesLevels() && len(hidden) > 0 })
	return &other
}

// PrepareLive loads a contest's live levels. It touches the round's hidden ones only if they are those.
func (j *Judge) PrepareLive(ctx context.Context, settings *config.Contest) (live *Live, err error) {
	live = &Live{}
	if hasPublicLevels(settings) {
		if live.Trial, err = j.prepareSet(ctx, withLevels(settings, settings.Public, nil), "public"); err != nil {
			return nil, err
		}
	}
	switch {
	case settings.Live.Hidden:
		live.Board, err = j.prepareRound(ctx, settings)
	case len(settings.Live.Sources) > 0:
		if live.Board, err = j.prepareSet(ctx, withLevels(settings, []config.Source{}, settings.Live.Sources), "secret"); err == nil {
			err = checkApart(settings, live.Board.Levels)
		}
	default:
		live.Board = live.Trial
	}
	if err == nil && settings.Ranking.Timed {
		live.yardstick, err = j.newYardstick(ctx, live.Board)
	}
	if err != nil {
		return nil, err
	}
	return live, nil
}

// prepareSet keeps a set of levels apart from the round's own, and draws it from other seeds.
func (j *Judge) prepareSet(ctx context.Context, settings *config.Contest, set string) (*Contest, error) {
	event := settings.Event
	// No round has a slash in its name, so none draws the same levels.
	loader := level.ForRound(event, event.Round+"/live")
	loader.Dir, loader.Meter = filepath.Join(event.RoundDir(event.Round), "live", set), j.Meter
	levels, err := loader.Load(ctx, settings)
	if err != nil {
		return nil, err
	}
	return j.Prepare(ctx, settings, levels)
}

// prepareRound has the levels that [Run] would judge, and refuses what that would refuse of them.
func (j *Judge) prepareRound(ctx context.Context, settings *config.Contest) (*Contest, error) {
	event := settings.Event
	stored, err := round.Open(event, event.Round)
	if err != nil {
		return nil, err
	}
	r, err := newRoundRun(event, stored, Options{Meter: j.Meter})
	if err != nil {
		return nil, err
	}
	f := field{settings: settings}
	if f.levels, err = r.loadLevels(ctx, f); err != nil {
		return nil, err
	}
	return j.Prepare(ctx, settings, f.levels)
}

// checkApart refuses a hidden level among the live ones, where uploads could probe it.
func checkApart(settings *config.Contest, live []game.Level) error {
	hidden := map[string]bool{}
	for _, source := range settings.Hidden {
		levels, err := level.Read(settings.Game, source)
		if err != nil {
			return err
		}
		for _, l := range levels {
			hidden[store.Hash(l.Data)] = true
		}
	}
	if at := slices.IndexFunc(live, func(l game.Level) bool { return hidden[l.Hash] }); at >= 0 {
		return text.Errorf(live[at].Location(), 0, "this level is both under `live` and under `hidden` in %s, so uploads could probe it; take it out of one, or set `live: hidden`", settings.Name)
	}
	return nil
}

// StandingOfEach returns each evaluation's standing, without a rank. Several may be of
// one owner. Where scores are relative, they are relative to the best of them all.
func StandingOfEach(c *Contest, evaluations []round.Evaluation) []results.Standing {
	return c.input(evaluations).Unranked()
}
