package report

import (
	"bytes"
	"context"
	"embed"
	"fmt"
	"html/template"
	"io/fs"
	"path"
	"strings"
	"sync"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/results"
)

// The site is a round as static pages that need no server and no network.
//
// Go renders every table, so the pages read well without scripts; the scripts
// only sort, and draw the scenes that the games computed. The front page is
// index.html, and all else lies in one folder:
//
//	site/CONTEST/index.html             standings, chart and heat map
//	site/CONTEST/ENTRY.html             one entry's runs
//	site/CONTEST/replays/LEVEL.html     the player, with the scenes in LEVEL/


// SiteFolder holds every file of the site but index.html.
const SiteFolder = "site"

//go:embed pages/*.html assets/*.css assets/*.js
var files embed.FS

// templates is parsed on first use, so that no other command pays for it.
var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.ParseFS(files, "pages/*.html"))
})

// WriteSite hands each file of the site to put, with its path in the round's folder.
// replay returns a run's scene, or nil if there is none to show; it is never
// asked about a hidden level unless the round is revealed. Scenes are written as they come.
func WriteSite(ctx context.Context, round results.Round,
	replay func(contest, entry, level string) (*game.Scene, error), put func(path string, data []byte) error,
) error {
	w := writer{round, replay, put}
	if err := w.assets(); err != nil {
		return err
	}
	var fronts []standingsView
	for _, contest := range round.Contests {
		replays, err := w.contest(ctx, contest)
		if err != nil {
			return err
		}
		front := newStandingsView(contest, contestFolder(contest)+"/")
		front.HasReplays = len(replays) > 0
		fronts = append(fronts, front)
	}
	return w.page("index.html", "front.html", "", nil, fronts)
}

type writer struct {
	round  results.Round
	replay func(contest, entry, level string) (*game.Scene, error)
	put    func(path string, data []byte) error
}

func (w writer) assets() error {
	return fs.WalkDir(files, "assets", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := files.ReadFile(name)
		if err != nil {
			return err
		}
		return w.put(path.Join(SiteFolder, entry.Name()), data)
	})
}

func (w writer) contest(ctx context.Context, contest results.Contest) (replaySet, error) {
	grid := NewGrid(contest)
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
	return path.Join(SiteFolder, Slug(contest.Name))
}

func entryPage(standing results.Standing) string {
	return Slug(standing.Entry) + ".html"
}

// A frame is what surrounds the body of every page.
type frame struct {
	// Root leads from the page to the round's folder.
	Root         string
	Title, Round string
	Contests     []link
	Body         any
}

type link struct {
	Text, Href string
	Current    bool
}

func (w writer) page(file, layout, title string, within *results.Contest, body any) error {
	f := frame{Root: strings.Repeat("../", strings.Count(file, "/")), Title: title, Round: Title(w.round), Body: body}
	for _, contest := range w.round.Contests {
		current := within != nil && within.Name == contest.Name
		f.Contests = append(f.Contests, link{Line(contest.Name), f.Root + contestFolder(contest) + "/index.html", current})
	}
	var out bytes.Buffer
	if err := templates().ExecuteTemplate(&out, layout, f); err != nil {
		return fmt.Errorf("writing %s: %w", file, err)
	}
	return w.put(file, out.Bytes())
}
