package report

import (
	"context"
	"fmt"
	"path"

	"github.com/podium/podium/judge/results"
)

// A replaySet says, by level and then by entry, which runs have a replay.
type replaySet map[string]map[string]bool

// href leads from a contest's folder to a replay. It is empty if there is none.
func (r replaySet) href(level, entry string) string {
	if !r[level][entry] {
		return ""
	}
	return replayPage(level) + "#a=" + Slug(entry)
}

func replayPage(level string) string {
	return "replays/" + Slug(level) + ".html"
}

type replayView struct {
	Contest, Level string
	Runs           []replayRun
}

type replayRun struct {
	Name, Slug, Result string
	Verdict            Cell
	// Layers and Film lead to the two parts of its scene.
	Layers, Film string
}

func newReplayRun(contest results.Contest, standing results.Standing, run results.Run) replayRun {
	result := Time(run.Seconds)
	if contest.Ranking.Points {
		result = Number(run.Score) + " points"
	}
	return replayRun{Name: Name(contest, standing), Slug: Slug(standing.Entry), Verdict: Verdict(run.Verdict), Result: result}
}

// replays writes the player and the scenes of each level that may be shown.
func (w writer) replays(ctx context.Context, grid Grid) (replaySet, error) {
	set := replaySet{}
	for i, level := range grid.Contest.Levels {
		if level.Hidden && !w.round.Revealed {
			continue
		}
		entries, err := w.levelReplays(ctx, grid, i)
		if err != nil {
			return nil, fmt.Errorf("replays of level %s: %w", Line(level.Name), err)
		}
		if len(entries) > 0 {
			set[level.Name] = entries
		}
	}
	return set, nil
}

// levelReplays returns the entries that have a replay on a level.
func (w writer) levelReplays(ctx context.Context, grid Grid, index int) (map[string]bool, error) {
	contest, level := grid.Contest, grid.Contest.Levels[index].Name
	view := replayView{Contest: Line(contest.Name), Level: Line(level)}
	parts := newPartStore(w.put, path.Join(contestFolder(contest), replayPage(level)))
	entries := map[string]bool{}
	for entry, standing := range grid.Entries {
		run := grid.Run(entry, index)
		if run.Verdict == "" || run.Verdict == results.Skipped {
			continue
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		shown, err := w.replay(contest.Name, standing.Entry, level)
		if err != nil {
			return nil, err
		}
		if shown == nil {
			continue
		}
		listed := newReplayRun(contest, standing, run)
		if listed.Layers, listed.Film, err = parts.scene(*shown); err != nil {
			return nil, err
		}
		view.Runs, entries[standing.Entry] = append(view.Runs, listed), true
	}
	if len(entries) == 0 {
		return nil, nil
	}
	return entries, w.page(parts.page, "replay.html", view.Level, &contest, view)
}
