package server

import (
	"cmp"
	"net/http"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/podium/podium/judge/internal/report"
	"github.com/podium/podium/judge/results"
)

// chooseBoard returns the board that an address names, or else the first one.
func (s *Server) chooseBoard(r *request) (b *boards, name string, err error) {
	b = s.boards(r, r.organizer() && r.URL.Query().Get("view") == "all")
	if name = r.PathValue("contest"); name != "" {
		t, err := r.contest(name)
		if err != nil {
			return nil, "", err
		}
		if b.contest(t.Name) == nil {
			return nil, "", refuse(http.StatusNotFound, "%s has not started, so it has no board yet.", t.Name)
		}
		return b, t.Name, nil
	}
	if len(b.contests) == 0 {
		return nil, "", nil
	}
	return b, b.names()[0], nil
}

// rowsAtAGlance is the most that a board has without a search field.
const rowsAtAGlance = 12

func (s *Server) boardPage(r *request) error {
	b, name, err := s.chooseBoard(r)
	if err != nil {
		return err
	} else if b == nil {
		return s.tasksPage(r)
	}
	part, err := b.part(name)
	if err != nil {
		return err
	}
	if r.URL.Query().Has("part") {
		data := part.gzipped
		if r.w.Header().Set("Vary", "Accept-Encoding"); strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
			r.w.Header().Set("Content-Encoding", "gzip")
		} else {
			data = part.html
		}
		r.send(http.StatusOK, htmlType, data)
		return nil
	}
	view := struct {
		Name   string
		Clock  clock
		Tabs   []report.Link
		Switch *report.LinkedSentence
		Long   bool
	}{Long: part.rows > rowsAtAGlance, Name: cmp.Or(name, "Overall"), Clock: r.clock(r.visibleTasks()...)}
	if name != overallName {
		view.Clock = r.clock(b.contest(name).task)
	}
	query := ""
	if b.staff {
		query = "?view=all"
		view.Switch = &report.LinkedSentence{Sentence: report.Sentence{Subject: "Only organizers see this view", Rest: ", which holds nothing back."}, Href: boardHref(name)}
	} else if r.organizer() {
		view.Switch = &report.LinkedSentence{Sentence: report.Sentence{Rest: "This is what contestants see. Your own view holds nothing back."}, Href: boardHref(name) + "?view=all"}
	}
	for _, other := range b.names() {
		view.Tabs = append(view.Tabs, report.Link{Text: cmp.Or(other, "Overall"), Href: boardHref(other) + query, Current: other == name})
	}
	return s.show(r, page{Template: "board", Title: "Board of " + view.Name, Board: part, Section: "board", Topic: topicBoard, Body: view})
}

// projectorPage shows the public board, with the buttons that thaw it.
func (s *Server) projectorPage(r *request) error {
	b, name, err := s.chooseBoard(r)
	if err != nil || b == nil {
		return cmp.Or(err, errNotFound)
	}
	part, err := b.part(name)
	if err != nil {
		return err
	}
	return s.show(r, page{Template: "projector", Title: "Thaw", Board: part, Topic: topicBoard, Body: struct {
		Name, Action string
	}{cmp.Or(name, r.title()), "/organize/thaw?board=" + url.QueryEscape(name)}})
}

// progressPage shows one entry's versions as the board knows them.
func (s *Server) progressPage(r *request) error {
	b, name, err := s.chooseBoard(r)
	if err != nil {
		return err
	}
	c, entry := b.contest(name), r.PathValue("entry")
	if len(c.versions[entry]) == 0 {
		return errNotFound
	}
	type row struct {
		Number int
		Href   string
		At     time.Time
		Result report.Cell
	}
	view := struct {
		Contest, Name string
		Basis         string
		Facts         *report.Table
		Chart         *chart
		Versions      []row
	}{Contest: name, Name: report.Line(entry), Chart: newChart(onSpeed(c.Ranking), b.chartEnd(c.task), c.history(entry))}
	if view.Chart != nil {
		view.Chart.Lines = []chartLine{view.Chart.line(entry, c.history(entry))}
	}
	if at := slices.IndexFunc(c.results.Standings, func(s results.Standing) bool { return s.Entry == entry }); at >= 0 {
		view.Name, view.Facts = report.Name(c.results, c.results.Standings[at]), new(report.Figures(c.results, c.results.Standings[at]))
	}
	if contest, standing := b.finalStanding(name, entry); standing != nil {
		view.Facts, view.Basis = new(report.Figures(contest, *standing)), "The figures above are final. The versions below are as the live board had them. "+c.basis()
	}
	for i, v := range slices.Backward(c.versions[entry]) {
		listed := row{Number: i + 1, At: v.At, Result: report.Cell{Text: "pending", Tone: waitingTone}}
		if v.standing != nil {
			listed.Result = verdictOf(c.results, *v.standing)
		}
		if r.organizer() || r.owns(v.upload) {
			listed.Href = href("submissions", v.ID)
		}
		view.Versions = append(view.Versions, listed)
	}
	return s.show(r, page{Template: "progress", Title: view.Name, Section: "board", Topic: topicBoard, Body: view})
}

// resultsFile serves results/ROUND/ once it is published.
func (s *Server) resultsFile(r *request) error {
	if r.published == nil {
		return refuse(http.StatusNotFound, "The results are not published yet.")
	}
	name := cmp.Or(r.PathValue("path"), "index.html")
	root, err := os.OpenRoot(r.event.Results(r.round))
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	if _, err := root.Stat(name); err != nil && name == "index.html" {
		name = "README.md"
	}
	file, err := root.Open(name)
	if err != nil {
		return errNotFound
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return errNotFound
	}
	// Revealed sources are the entrants' own files, which must never run as part of this site.
	if name = path.Clean(name); strings.Contains(name, "/") && !strings.HasPrefix(name, "site/") || path.Ext(name) == ".md" {
		r.w.Header().Set("Content-Type", plainType)
	}
	http.ServeContent(r.w, r.Request, name, info.ModTime(), file)
	return nil
}
