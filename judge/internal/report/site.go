package report

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/results"
)

// siteFolder holds every file of the site but index.html.
const siteFolder = "site"

// WriteSite writes a round as static pages that need no server and no network. Go
// renders every table, so the pages read well without scripts. The front page is
// index.html, and all else lies in one folder:
//
//	site/CONTEST/index.html             standings, chart and heat map
//	site/CONTEST/ENTRY.html             one entry's runs
//	site/CONTEST/replays/LEVEL.html     the player, with the scenes in LEVEL/
//
// It hands each file to put, with its path in the round's folder.
// replay returns a run's scene, or nil if there is none to show; it is never
// asked about a hidden level unless the round is revealed. Scenes are written as they come.
func WriteSite(ctx context.Context, round results.Round,
	replay func(contest, entry, level string) (*game.Scene, error), put func(path string, data []byte) error,
) error {
	w := siteWriter{round, replay, put}
	if err := w.assets(); err != nil {
		return err
	}
	var front frontView
	if round.Overall != nil {
		front.Overall = new(NewOverallView(*round.Overall, func(results.Standing) string { return "" }))
	}
	for _, contest := range round.Contests {
		replays, err := w.contest(ctx, contest)
		if err != nil {
			return err
		}
		front.Contests = append(front.Contests, newFrontContest(contest, len(replays) > 0))
	}
	return w.page("index.html", "front.html", "", nil, front)
}

type siteWriter struct {
	round  results.Round
	replay func(contest, entry, level string) (*game.Scene, error)
	put    func(path string, data []byte) error
}

func (w siteWriter) assets() error {
	return fs.WalkDir(Assets(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(Assets(), name)
		if err != nil {
			return err
		}
		return w.put(path.Join(siteFolder, name), data)
	})
}

func (w siteWriter) contest(ctx context.Context, contest results.Contest) (replaySet, error) {
	grid := newRunGrid(contest)
	replays, err := w.replays(ctx, grid)
	if err != nil {
		return nil, err
	}
	folder := contestFolder(contest)
	for _, standing := range contest.Standings {
		view := newEntryView(contest, standing, replays)
		if err := w.page(path.Join(folder, entryPage(standing)), "entry.html", view.Name, &contest, view); err != nil {
			return nil, err
		}
	}
	view := newContestView(w.round, grid, replays)
	return replays, w.page(path.Join(folder, "index.html"), "contest.html", view.Standings.Name, &contest, view)
}

func contestFolder(contest results.Contest) string {
	return path.Join(siteFolder, Slug(contest.Name))
}

func entryPage(standing results.Standing) string {
	return Slug(standing.Entry) + ".html"
}

// entryHrefs returns the addresses of the entries' pages, from a page that reaches their folder by a path.
func entryHrefs(folder string) func(results.Standing) string {
	return func(standing results.Standing) string { return path.Join(folder, entryPage(standing)) }
}

func (w siteWriter) page(file, layout, title string, within *results.Contest, body any) error {
	root := strings.Repeat("../", strings.Count(file, "/"))
	page := Page{
		Assets: root + siteFolder + "/", Home: Link{Text: Title(w.round), Href: root + "index.html"},
		Title: title, Static: true, Body: body,
	}
	for _, contest := range w.round.Contests {
		current := within != nil && within.Name == contest.Name
		page.Nav = append(page.Nav, Link{Line(contest.Name), root + contestFolder(contest) + "/index.html", current})
	}
	var out bytes.Buffer
	if err := templates().ExecuteTemplate(&out, layout, page); err != nil {
		return fmt.Errorf("writing %s: %w", file, err)
	}
	return w.put(file, out.Bytes())
}
