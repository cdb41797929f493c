package report

import (
	"compress/gzip"
	"context"
	"encoding/json"
	"fmt"
	"path"

	"github.com/podium/podium/judge/internal/game"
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

// A ReplayView is the player for the runs on one level.
type ReplayView struct {
	// Parent is the page that the level belongs to.
	Parent Link
	Level  string
	Runs   []ReplayRun
}

// A ReplayRun is one of the runs that a player offers.
type ReplayRun struct {
	// Entry may lead to the entry's page.
	Entry Link
	// Key names the run in the page's address, as in #a=KEY.
	Key, Result string
	Verdict     Cell
	// Packed is the whole scene. Without it, LayersHref and RunHref lead to its two parts.
	Packed, LayersHref, RunHref string
}

// NewReplayRun returns a run that brings its scene along, so that its page needs no other file.
func NewReplayRun(contest results.Contest, standing results.Standing, run results.Run, scene game.Scene) (ReplayRun, error) {
	data, err := json.Marshal(scene)
	if err != nil {
		return ReplayRun{}, err
	}
	offered := describeRun(contest, standing, run)
	offered.Packed, err = pack(gzip.NewWriter(nil), data)
	return offered, err
}

func describeRun(contest results.Contest, standing results.Standing, run results.Run) ReplayRun {
	var result string
	if contest.Ranking.Points {
		result = Number(run.Score) + " points"
	} else if run.Seconds > 0 { // a failed run has no time where time breaks ties
		result = Time(run.Seconds)
	}
	return ReplayRun{Entry: Link{Text: Name(contest, standing)}, Key: Slug(standing.Entry), Verdict: Verdict(run.Verdict), Result: result}
}

// replays writes the player and the scenes of each level that may be shown.
func (w siteWriter) replays(ctx context.Context, grid runGrid) (replaySet, error) {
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
func (w siteWriter) levelReplays(ctx context.Context, grid runGrid, index int) (map[string]bool, error) {
	contest, level := grid.Contest, grid.Contest.Levels[index].Name
	view := ReplayView{Parent: Link{Text: Line(contest.Name), Href: "../index.html"}, Level: Line(level)}
	parts := newSceneWriter(w.put, path.Join(contestFolder(contest), replayPage(level)))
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
		listed := describeRun(contest, standing, run)
		listed.Entry.Href = "../" + entryPage(standing)
		if listed.LayersHref, listed.RunHref, err = parts.scene(*shown); err != nil {
			return nil, err
		}
		view.Runs, entries[standing.Entry] = append(view.Runs, listed), true
	}
	if len(entries) == 0 {
		return nil, nil
	}
	return entries, w.page(parts.page, "replay.html", view.Level, &contest, view)
}
