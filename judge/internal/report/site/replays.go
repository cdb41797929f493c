package site

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/podium/podium/judge/internal/report/board"
	"github.com/podium/podium/judge/results"
)

// A replaySet says, by level and then by entry, which runs have a replay.
type replaySet map[string]map[string]bool

// href leads from a contest's folder to a replay. It is empty if there is none.
func (r replaySet) href(level, entry string) string {
	if !r[level][entry] {
		return ""
	}
	return replayPage(level) + "#a=" + board.Slug(entry)
}

func replayPage(level string) string {
	return "replays/" + board.Slug(level) + ".html"
}

type replayView struct {
	Contest, Level string
	Runs           []replayRun
}

type replayRun struct {
	Name, Slug, Result string
	Verdict            board.Cell
	// Layers and Film lead to the two parts of its scene.
	Layers, Film string
}

// replays writes the player and the scenes of each level that may be shown.
func (w writer) replays(ctx context.Context, grid board.Grid) (replaySet, error) {
	set := replaySet{}
	for i, level := range grid.Contest.Levels {
		if level.Hidden && !w.round.Revealed {
			continue
		}
		entries, err := w.levelReplays(ctx, grid, i)
		if err != nil {
			return nil, fmt.Errorf("replays of level %s: %w", board.Line(level.Name), err)
		}
		if len(entries) > 0 {
			set[level.Name] = entries
		}
	}
	return set, nil
}

// levelReplays returns the entries that have a replay on a level.
func (w writer) levelReplays(ctx context.Context, grid board.Grid, index int) (map[string]bool, error) {
	contest, level := grid.Contest, grid.Contest.Levels[index].Name
	view := replayView{Contest: board.Line(contest.Name), Level: board.Line(level)}
	parts := partStore{put: w.put, page: path.Join(contestFolder(contest), replayPage(level)), stored: map[string]bool{}}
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
		listed := replayRun{Name: board.Name(contest, standing), Slug: board.Slug(standing.Entry), Verdict: board.Verdict(run.Verdict), Result: board.Time(run.Seconds)}
		if contest.Ranking.Points {
			listed.Result = board.Number(run.Score) + " points"
		}
		film := *shown
		film.Layers = nil
		if listed.Layers, err = parts.store(shown.Layers); err != nil {
			return nil, err
		}
		if listed.Film, err = parts.store(film); err != nil {
			return nil, err
		}
		view.Runs, entries[standing.Entry] = append(view.Runs, listed), true
	}
	if len(entries) == 0 {
		return nil, nil
	}
	return entries, w.page(parts.page, "replay.html", view.Level, &contest, view)
}

// A partStore writes the parts of one level's scenes. A part is named for its
// content, so that what the runs have in common is stored once.
type partStore struct {
	put    func(path string, data []byte) error
	page   string
	stored map[string]bool
}

// store returns the way from the page to the part. The part is a script, the
// only kind of data that a page may load from file://.
func (p partStore) store(part any) (string, error) {
	data, err := json.Marshal(part)
	if err != nil {
		return "", err
	}
	sum := sha256.Sum256(data)
	href := fmt.Sprintf("%s/%x.js", strings.TrimSuffix(path.Base(p.page), ".html"), sum[:10])
	if p.stored[href] {
		return href, nil
	}
	p.stored[href] = true

	var packed bytes.Buffer
	zip := gzip.NewWriter(&packed)
	_, err = zip.Write(data)
	if err = errors.Join(err, zip.Close()); err != nil {
		return "", err
	}
	script := fmt.Appendf(nil, "document.currentScript.dataset.packed = %q;\n", base64.StdEncoding.EncodeToString(packed.Bytes()))
	return href, p.put(path.Join(path.Dir(p.page), href), script)
}
