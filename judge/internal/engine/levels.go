package engine

import (
	"cmp"
	"context"
	"slices"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/level"
	"github.com/podium/podium/judge/internal/round"
	"github.com/podium/podium/reference/text"
)

func (r *roundRun) fieldWithLevels(ctx context.Context, contest *config.Contest) (field, error) {
	f, err := r.newField(contest)
	if err == nil {
		f.levels, err = r.loadLevels(ctx, f)
	}
	return f, err
}

// loadLevels returns a contest's levels in the round, and refuses hidden ones that would spoil it.
func (r *roundRun) loadLevels(ctx context.Context, f field) (levels []game.Level, err error) {
	contest := f.settings
	loader, err := r.levelLoader()
	if err != nil {
		return nil, err
	}
	if f.kept != nil {
		levels, err = keptLevels(ctx, loader, f)
	} else {
		levels, err = loader.Load(ctx, contest)
	}
	if err != nil {
		return nil, err
	}
	if f.kept == nil && r.planned.From != "" && len(contest.Hidden) > 0 && !slices.ContainsFunc(levels, isHidden) {
		return nil, contest.Hidden[0].Errorf("the round %s has used all of these levels; add new files, or `generate: {count: N}`", r.planned.From)
	}
	levels = level.Amend(levels, r.stored.Seal.AmendmentsOf(contest.Name))
	if err := r.checkSecrecy(f, levels); err != nil {
		return nil, err
	}
	return levels, r.checkUnchanged(contest.Name, levels)
}

func isHidden(l game.Level) bool { return l.Hidden }

// levelLoader leaves the hidden levels of the rounds that led to a final out of it.
func (r *roundRun) levelLoader() (level.Loader, error) {
	loader := level.ForRound(r.event, r.planned.Name)
	loader.Spent, loader.Meter = map[string]bool{}, r.Meter
	seen := map[string]bool{r.planned.Name: true}
	for name := r.planned.From; name != "" && !seen[name]; {
		earlier, err := round.Load(r.event, name)
		if err != nil {
			return loader, err
		}
		for _, judged := range earlier.Contests {
			for _, level := range judged.Levels {
				loader.Spent[level.Hash] = true
			}
		}
		seen[name], name = true, earlier.From
	}
	return loader, nil
}

// checkSecrecy refuses a hidden level that anyone can know. Where that is no mistake of
// the organizer's, it makes the level public: a task's sample among its secret cases,
// or a level that a generator drew twice.
func (r *roundRun) checkSecrecy(f field, levels []game.Level) error {
	contest := f.settings
	sealed, isSealed := r.stored.Seal.Contest(contest.Name)
	// What the round has fixed as hidden stays so.
	fixed, over := sealed.Lines, r.stored.Revealed || f.kept != nil
	if judged := r.stored.Find(contest.Name); judged != nil && over {
		fixed = slices.Concat(fixed, level.SealLines(level.Amend(judged.Levels, r.stored.Seal.AmendmentsOf(contest.Name))))
	}
	samples, known := map[string]bool{}, r.knownLevels(contest, levels)
	for _, l := range levels {
		samples[l.Identity()] = samples[l.Identity()] || !l.Hidden
	}
	for i, l := range levels {
		where := cmp.Or(known[l.Identity()], known[l.Hash])
		if !l.Hidden || where == "" {
			continue
		}
		harmless := l.Content != "" && samples[l.Content] || l.Origin == l.Name
		switch isFixed := slices.Contains(fixed, level.SealLines(levels[i : i+1])[0]); {
		case isFixed && (harmless || over):
		case harmless:
			levels[i].Hidden = false
		case isSealed && isFixed:
			return text.Errorf(l.Location(), 0, "the level %s cannot be a hidden one, since %s; drop it with `%s`", l.Name, where,
				human.ShellCommand("podium", "amend", contest.Name, "--round", r.stored.Name, "--void", l.Name, "--why", "it was known"))
		default:
			return text.Errorf(l.Location(), 0, "the level %s cannot be a hidden one, since %s; put a new level in its place, or make it public", l.Name, where)
		}
	}
	return nil
}

// knownLevels maps the identity and the hash of each level of a contest that anyone can know to why that is.
func (r *roundRun) knownLevels(contest *config.Contest, own []game.Level) map[string]string {
	known := map[string]string{}
	for _, other := range r.others {
		judged := other.Find(contest.Name)
		if judged == nil {
			continue
		}
		levels := other.Identified(judged, slices.DeleteFunc(slices.Clone(judged.Levels), isHidden))
		if other.Revealed {
			levels = other.Disclosed(judged)
		}
		for _, l := range levels {
			if !l.Hidden {
				known[l.Identity()] = "it was public in the round " + other.Name
			} else {
				known[l.Identity()] = "the round " + other.Name + " has revealed it"
			}
		}
	}
	for _, l := range own {
		if !l.Hidden {
			known[l.Identity()] = "it is the public level " + l.Name
		}
	}
	return known
}

// checkUnchanged refuses other hidden levels in a round that is sealed or revealed.
// In a revealed one they would be published unasked.
func (r *roundRun) checkUnchanged(contest string, levels []game.Level) error {
	if !r.stored.Revealed {
		return r.stored.Seal.Check(contest, levels)
	}
	var revealed []string
	if judged := r.stored.Find(contest); judged != nil {
		revealed = level.SealLines(level.Amend(judged.Levels, r.stored.Seal.AmendmentsOf(contest)))
	}
	if difference := level.SealDifference(revealed, levels); difference != "" {
		return text.Errorf(contest, 0, "the round %s is revealed, and %s; put the levels back as they were, correct one with `podium amend`, or start a round of another name", r.stored.Name, difference)
	}
	return nil
}
