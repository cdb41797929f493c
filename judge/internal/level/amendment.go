package level

import (
	"context"
	"slices"
	"time"

	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/judge/results"
	"github.com/podium/podium/reference/text"
)

// An Amendment voids or replaces one hidden level after a contest was sealed or revealed.
// The seal stays as it is, so undoing all amendments gives the levels that it commits to.
type Amendment struct {
	Contest string    `json:"contest"`
	Why     string    `json:"why"`
	At      time.Time `json:"at"`
	// Was is the level before, and Now what takes its place under the same name. Now is nil if it is void.
	Was game.Level  `json:"was"`
	Now *game.Level `json:"now,omitempty"`
}

// Stated returns the amendment as the results state it.
func (a Amendment) Stated() results.Amendment {
	action := "void"
	if a.Now != nil {
		action = "replace"
	}
	return results.Amendment{Level: a.Was.Name, Action: action, Why: a.Why, At: a.At.Format(time.RFC3339)}
}

// AmendmentsOf returns those of a contest, oldest first.
func (s *Seal) AmendmentsOf(contest string) []Amendment {
	return slices.DeleteFunc(slices.Clone(s.Amendments), func(a Amendment) bool { return disk.Fold(a.Contest) != disk.Fold(contest) })
}

// Amend returns levels with amendments made to them. It does not matter whether an
// amended level is still as it was, has been fixed, or is gone.
func Amend(levels []game.Level, amendments []Amendment) []game.Level {
	levels = slices.Clone(levels)
	for _, a := range amendments {
		levels = replaceNamed(levels, a.Was.Name, a.Now)
	}
	return levels
}

// Unamend returns levels as they were before amendments.
func Unamend(levels []game.Level, amendments []Amendment) []game.Level {
	levels = slices.Clone(levels)
	for _, a := range slices.Backward(amendments) {
		levels = replaceNamed(levels, a.Was.Name, &a.Was)
	}
	return levels
}

func replaceNamed(levels []game.Level, name string, with *game.Level) []game.Level {
	switch at := slices.IndexFunc(levels, func(l game.Level) bool { return l.Name == name }); {
	case at < 0 && with != nil:
		return append(levels, *with)
	case with != nil:
		levels[at] = *with
	case at >= 0:
		return slices.Delete(levels, at, at+1)
	}
	return levels
}

// Replacement returns a level with the content of a file, solved and stored.
func Replacement(ctx context.Context, g game.Game, old game.Level, path string, files store.Store) (game.Level, error) {
	old, err := old.Load(files)
	if err != nil {
		return old, err
	}
	level := game.Level{Name: old.Name, Hidden: old.Hidden, Form: old.Form, Origin: path}
	if cases, ok := g.(game.Cases); ok {
		level.Data, err = cases.Replace(old, path)
	} else {
		level.Data, level.Answer, err = readOne(g, path)
	}
	if err == nil {
		err = identify(g, &level, files)
	}
	if err == nil {
		level.Answer, err = g.Solve(ctx, level)
	}
	level.Data = nil
	return level, atOrigin(ctx, err, path)
}

func readOne(g game.Game, path string) ([]byte, game.Answer, error) {
	data, err := text.ReadFile(path)
	if err != nil {
		return nil, game.Answer{}, err
	}
	levels, err := g.Read(path, data)
	if err == nil && len(levels) != 1 {
		err = text.Errorf(path, 0, "the file holds %d levels; name one that holds just the replacement", len(levels))
	}
	if err != nil {
		return nil, game.Answer{}, err
	}
	return levels[0].Data, levels[0].Answer, nil
}
