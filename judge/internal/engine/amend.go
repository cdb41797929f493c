package engine

import (
	"context"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/level"
	"github.com/podium/podium/judge/internal/round"
	"github.com/podium/podium/reference/text"
)

// An Amendment asks to void a hidden level, or to replace it with the content of a file.
type Amendment struct {
	Level, File, Why string
}

// Amend corrects a level of a contest that is sealed or revealed. The next [Run] does
// the runs that it touches, and states the amendment in the results.
func Amend(ctx context.Context, event *config.Event, contest *config.Contest, asked Amendment, meter human.Meter) error {
	return withRound(event, Options{Meter: meter}, func(r *roundRun) error {
		if err := r.stored.Allows(round.Amending); err != nil {
			return err
		}
		if _, sealed := r.stored.Seal.Contest(contest.Name); !sealed && (!r.stored.Revealed || r.stored.Find(contest.Name) == nil) {
			return text.Errorf(contest.Name, 0, "this contest is not sealed in %s, so it needs no amendment; fix or remove the level's file", r.stored.Name)
		}
		levels := r.fixedLevels(contest.Name)
		matches, err := hiddenNamed(levels, asked.Level)
		if err != nil {
			return err
		}
		if asked.File == "" && lastOfGroup(levels, matches, contest.Scoring != nil) {
			return text.Errorf(asked.Level, 0, "this is the last hidden level of its group or contest, whose points would be lost to everyone; replace it instead")
		}
		for _, was := range matches {
			amendment := level.Amendment{Contest: contest.Name, Why: asked.Why, At: time.Now().UTC().Truncate(time.Second), Was: was}
			if asked.File != "" {
				if amendment.Now, err = r.replacement(ctx, contest, was, asked.File); err != nil {
					return err
				}
			}
			r.stored.Seal.Amendments = append(r.stored.Seal.Amendments, amendment)
		}
		return r.stored.Seal.Save(r.stored.Dir)
	})
}

// fixedLevels returns the levels of a sealed or revealed contest with their amendments,
// whatever has become of their files since.
func (r *roundRun) fixedLevels(contest string) []game.Level {
	sealed, _ := r.stored.Seal.Contest(contest)
	levels := sealed.Levels
	if judged := r.stored.Find(contest); levels == nil && judged != nil && r.stored.Seal.Check(contest, level.Amend(judged.Levels, r.stored.Seal.AmendmentsOf(contest))) == nil {
		levels = judged.Levels
	} else if levels == nil {
		levels = sealed.Match(level.Loaded(r.stored.Dir)[contest])
	}
	return level.Amend(levels, r.stored.Seal.AmendmentsOf(contest))
}

// lastOfGroup says that no other hidden level is left beside some, or in their group where groups are scored.
func lastOfGroup(levels, some []game.Level, grouped bool) bool {
	others := slices.DeleteFunc(slices.Clone(levels), func(l game.Level) bool {
		return !l.Hidden || grouped && !strings.HasPrefix(l.Name, path.Dir(some[0].Name)+"/")
	})
	return len(others) == len(some)
}

// hiddenNamed returns the hidden level of a name, in each of its forms.
func hiddenNamed(levels []game.Level, name string) (matches []game.Level, err error) {
	base := func(l game.Level) string { return strings.TrimSuffix(l.Name, "."+l.Form) }
	at := slices.IndexFunc(levels, func(l game.Level) bool { return l.Name == name || base(l) == name })
	var names []string
	for _, l := range levels {
		if l.Hidden {
			names = append(names, l.Name)
		}
		if at >= 0 && l.Hidden && base(l) == base(levels[at]) {
			matches = append(matches, l)
		}
	}
	switch {
	case at >= 0 && len(matches) == 0:
		err = text.Errorf(name, 0, "this level is public, so it needs no amendment; fix or remove its file")
	case len(matches) == 0:
		err = text.Errorf(name, 0, "there is no such hidden level; %s", human.Suggest(name, names))
	}
	return matches, err
}

func (r *roundRun) replacement(ctx context.Context, contest *config.Contest, was game.Level, file string) (*game.Level, error) {
	if r.event.Publishes(file) && !r.stored.Revealed {
		return nil, text.Errorf(file, 0, "this file lies in results/, which is published; move it to private/")
	}
	now, err := level.Replacement(ctx, contest.Game, was, file, r.stored.Store)
	if err != nil {
		return nil, err
	}
	if now.Hash == was.Hash {
		return nil, text.Errorf(file, 0, "this is the level %s as it is; name the corrected file", was.Name)
	}
	if where := r.knownLevels(contest, r.fixedLevels(contest.Name))[now.Identity()]; where != "" && !r.stored.Revealed {
		return nil, text.Errorf(file, 0, "this level cannot be a hidden one, since %s; choose another", where)
	}
	return &now, nil
}
