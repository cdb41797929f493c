package server

import (
	"bytes"
	"cmp"
	"embed"
	"html/template"
	"io/fs"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/podium/podium/judge/internal/report"
	"github.com/podium/podium/judge/internal/store"
)

//go:embed pages/*.html assets/*
var embedded embed.FS

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(report.Templates().Funcs(template.FuncMap{
		"instant": func(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000Z") },
		// A page's script rewrites these two for the reader's zone and clock.
		"moment": func(t time.Time) string { return t.UTC().Format("2 Jan 2006 15:04 UTC") },
		"until":  func(t time.Time) string { return max(time.Until(t), 0).Truncate(time.Minute).String() },
		"href":   href,
		"number": report.Number,
	}).ParseFS(embedded, "pages/*.html"))
})

// A page is what a handler shows.
type page struct {
	Template, Title string
	// Section names the part of the navigation that it belongs to.
	Section string
	// Topic is what it follows besides the round and the reader's team.
	Topic  string
	Status int
	Body   any
	// Board, which may be large and is rendered already, takes the place of the template's boardPlace.
	Board *boardPart
}

// A frame is what a page's templates see.
type frame struct {
	report.Page
	Template string
	Account  *Account
	// Team is the reader's entry as the board names it.
	Team     string
	Contests []string
	Updates  string
	Now      int64
	News     *report.LinkedSentence
	// LinkNotice is set on the front page, when the reader's link is about to end.
	LinkNotice *linkNotice
	// Done confirms the form that led here.
	Done string
}

// confirmations are chosen by a key in the address, so that no link can put its own words on a page.
var confirmations = map[string]string{
	"asked":    "Your question is with the organizer. The answer will appear here.",
	"team":     "Your team is changed.",
	"password": "Your password is set. Your sign-in link and your other sessions have ended.",
	"done":     "That is done, and in the log.",

	"extended-closed": "The extension is in the log, but the round is closed, so it covers only uploads from before that. To take new ones, reopen the round on the tab Round.",
	"moved-last":      "That is done, and in the log. Nobody is left in the former team, whose entry still competes under its last authors. Disqualify it if it should not.",
	"moved-filed":     "That is done, and in the log. An entry of one of these teams was not uploaded here, so it keeps its authors. Set them under `entries` in contests.yaml.",
	"moved-decided":   "That is done, and in the log. The former team has an extension or another decision, which stays with its name. Decide again for the new team if it should hold there.",
}

func (s *Server) show(r *request, p page) error {
	f := frame{
		Page:     report.Page{Assets: "/assets/", Home: report.Link{Text: r.title(), Href: "/"}, Title: p.Title, Nav: navigation(r, p.Section), Body: p.Body},
		Template: p.Template, Account: r.account, Now: time.Now().UnixMilli(), Done: confirmations[r.URL.Query().Get("done")],
	}
	for _, task := range r.visibleTasks() {
		f.Contests = append(f.Contests, task.Name)
	}
	// Only what a GET can fetch again is kept current.
	if r.Method == http.MethodGet && p.Status == 0 && (r.account != nil || r.event.Server.Public()) {
		f.Updates = "/updates?" + url.Values{"topic": {p.Topic}, "seen": {strconv.FormatInt(r.seen, 10)}}.Encode()
	}
	if r.account != nil {
		if f.Team = r.shownName(r.account.Team); p.Template == "tasks" {
			f.LinkNotice = r.linkNotice(linkWarning)
		}
		if p.Section != "messages" && p.Status == 0 {
			var err error
			if f.News, err = s.news(r); err != nil {
				return err
			}
		}
	}
	var out bytes.Buffer
	for _, part := range []string{"top", "notices", p.Template, "bottom"} {
		if err := templates().ExecuteTemplate(&out, part, f); err != nil {
			return err
		}
	}
	before, after, _ := bytes.Cut(out.Bytes(), []byte(boardPlace))
	var board []byte
	// A page that asks for itself again gets its board from another address.
	if p.Board != nil && r.Header.Get("Podium-Has") != "board" {
		board = p.Board.html
	}
	r.send(cmp.Or(p.Status, http.StatusOK), htmlType, before, board, after)
	return nil
}

const (
	boardPlace = "<template data-board></template>"
	htmlType   = "text/html; charset=utf-8"
	plainType  = "text/plain; charset=utf-8"
)

func navigation(r *request, current string) (links []report.Link) {
	add := func(shown bool, section, text, to string) {
		if shown {
			links = append(links, report.Link{Text: text, Href: to, Current: section == current})
		}
	}
	signedIn := r.account != nil
	add(signedIn || r.event.Server.Public(), "tasks", "Tasks", "/")
	add(signedIn || r.event.Server.Public(), "board", "Board", "/board")
	add(signedIn, "messages", "Messages", "/messages")
	add(r.organizer(), "organize", "Organize", "/organize")
	add(signedIn, "account", "Account", "/account")
	add(!signedIn, "signin", "Sign in", "/signin")
	return links
}

// news is the line at the top of a page: open questions for an organizer, and else the last hour's newest answer.
func (s *Server) news(r *request) (*report.LinkedSentence, error) {
	messages, err := s.visibleMessages(r)
	line := func(subject, rest string) *report.LinkedSentence {
		const longest = 200
		return &report.LinkedSentence{Sentence: report.Sentence{Subject: subject, Rest: ": " + report.Clip(rest, longest)}, Href: "/messages"}
	}
	for _, m := range messages {
		switch recent := time.Since(m.Answered) < time.Hour && !r.organizer(); {
		case r.organizer() && m.Answer == "":
			return line("Open question", m.Question), err
		case recent && m.Question == "":
			return line("Announcement", m.Answer), err
		case recent:
			return line("New answer", m.Answer), err
		}
	}
	return nil, err
}

func serveAsset(r *request) error {
	name := r.PathValue("name")
	data, err := embedded.ReadFile("assets/" + name)
	if err != nil {
		if data, err = fs.ReadFile(report.Assets(), name); err != nil {
			return errNotFound
		}
	}
	r.w.Header().Set("Cache-Control", "max-age=600")
	r.w.Header().Set("ETag", strconv.Quote(store.Hash(data)[:16]))
	http.ServeContent(r.w, r.Request, name, time.Time{}, bytes.NewReader(data))
	return nil
}

func formatSize(bytes int64) string {
	return strings.Replace(humanize.IBytes(uint64(bytes)), ".0 ", " ", 1)
}
