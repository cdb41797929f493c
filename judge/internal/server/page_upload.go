package server

import (
	"bytes"
	"fmt"
	"html/template"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/rank"
	"github.com/podium/podium/judge/internal/report"
	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/judge/results"
	"github.com/podium/podium/reference/text"
)

// An uploadLine is an upload in a list.
type uploadLine struct {
	ID, Contest, Entry, Label, Fate string
	At                              time.Time
	Counts                          bool
	Result                          report.Cell
}

func (s *Server) line(r *request, u upload, label string) uploadLine {
	told := s.summarize(r, u)
	return uploadLine{u.ID, u.Contest, u.Owner, label, told.Fate, u.At, told.Fate == "counts", report.Cell{Text: told.Summary, Tone: told.tone}}
}

// labels numbers an entry's uploads to one contest: its versions, and apart from these its trials.
func labels(uploads []upload) []string {
	var names []string
	counts := map[bool]int{}
	for _, u := range uploads {
		counts[u.Trial]++
		names = append(names, fmt.Sprint(map[bool]string{false: "Version ", true: "Trial "}[u.Trial], counts[u.Trial]))
	}
	return names
}

// uploadsOf returns those of an entry's uploads that the reader may see.
func (s *Server) uploadsOf(r *request, contest, entry string) []upload {
	return s.uploads.of(entry, func(u *upload) bool {
		return u.Contest == contest && strings.EqualFold(u.Owner, entry) && (r.organizer() || r.owns(u))
	})
}

func (s *Server) ownUploads(r *request, t *task) (lines []uploadLine) {
	if r.account == nil {
		return nil
	}
	uploads := s.uploadsOf(r, t.Name, r.account.Team)
	for i, label := range labels(uploads) {
		lines = append(lines, s.line(r, uploads[i], label))
	}
	return lines
}

type uploadView struct {
	Report
	Label, Reason, Hint string
	Result              report.Cell
	Failure             string
	// Meaning takes the place of the report's. Final is the entry's result once that is shown, and Basis says what this one is on.
	Meaning, Final, Basis string
	Notes                 []string
	Facts                 *report.Table
	Table                 *report.TableView
	// Told are the first runs that have a message or a log.
	Told []toldRun
}

type toldRun struct {
	results.Run
	Log, Href string
}

func (s *Server) uploadPage(r *request) error {
	u, err := s.upload(r)
	if err != nil {
		return err
	}
	told, err := s.report(r, u)
	if err != nil {
		return err
	}
	view := uploadView{Report: told, Label: "Upload", Result: report.Cell{Text: told.Summary, Tone: told.tone}}
	siblings := s.uploadsOf(r, u.Contest, u.Owner)
	if at := slices.IndexFunc(siblings, func(other upload) bool { return other.ID == u.ID }); at >= 0 {
		view.Label = labels(siblings)[at]
	}
	view.Meaning = told.Meaning()
	solving := s.solving(r, u)
	if at := slices.IndexFunc(siblings, func(other upload) bool { return other.ID == solving }); solving == u.ID {
		view.Meaning = "This version solves the task."
	} else if at >= 0 {
		view.Meaning = labels(siblings)[at] + " solves the task."
	}
	if t := r.task(u.Contest); t != nil && !u.Trial && r.wasJudged() {
		view.Final, view.Basis = s.boards(r, false).finalResult(t.Name, u.Owner), t.basis()
	}
	if view.Failure = u.failure(); !r.organizer() && u.failed() {
		view.Failure = "This is not your fault, and your upload is safe. The organizer can see the cause, and have it judged again."
	}
	if told.Standing != nil {
		s.fillRuns(r, &view)
	}
	topic := ""
	if r.organizer() {
		topic = topicStaff
	} else if told.State == "queued" {
		topic = topicQueue
	}
	return s.show(r, page{Template: "upload", Title: view.Label, Section: "tasks", Topic: topic, Body: view})
}

func (s *Server) fillRuns(r *request, view *uploadView) {
	const mostTold, logLines = 10, 30
	standing, setting := *view.Standing, *view.Setting
	if view.Notes = standing.Notes; standing.Status != results.Unjudged && !strings.Contains(view.Build, standing.Reason) {
		view.Reason = human.SafeText(standing.Reason)
	}
	if len(standing.Runs) == 0 {
		return
	}
	if view.State == "judged" && standing.Status != results.Disqualified {
		view.Facts = new(report.Figures(setting, standing))
	}
	view.Table = &report.TableView{Table: report.RunsTable(setting, standing), Label: "Runs", Hrefs: make([]string, len(standing.Runs))}
	for i, run := range standing.Runs {
		if !s.mayRead(r, view.Report, i) {
			if run.Message != "" && len(view.Told) < mostTold { // a hint
				view.Told = append(view.Told, toldRun{Run: run})
			}
			continue
		}
		view.Table.Hrefs[i], view.Hint = href("submissions", view.ID, "runs", strconv.Itoa(i+1)), "A level's link opens the run, with its replay and its whole log."
		if len(view.Told) == mostTold {
			continue
		}
		result, _ := s.runResult(view.Report, i) // the verdicts stand without a log, and the run's own page tells the error
		lines := strings.Split(strings.TrimRight(human.SafeText(string(result.Log)), "\n"), "\n")
		if log := strings.Join(lines[max(len(lines)-logLines, 0):], "\n"); log != "" || isFault(run) {
			view.Told = append(view.Told, toldRun{run, log, view.Table.Hrefs[i]})
		}
	}
}

func (s *Server) runResult(told Report, level int) (game.RunResult, error) {
	attempts := told.evaluation.Result.Attempts
	at := max(slices.IndexFunc(attempts, func(a rank.Attempt) bool { return a.Compiler == told.Standing.Compiler }), 0)
	return s.stored.RunResult(attempts[at].Runs[level], told.evaluation.Entry.Traces[attempts[at].Compiler][level])
}

// runPage replays a run, and shows its message, the game's explanation and its log.
func (s *Server) runPage(r *request) error {
	u, err := s.upload(r)
	if err != nil {
		return err
	}
	told, err := s.report(r, u)
	if err != nil {
		return err
	}
	number, _ := strconv.Atoi(r.PathValue("run")) // 0 is no run
	if told.Standing == nil || number < 1 || number > len(told.Standing.Runs) || !s.mayRead(r, told, number-1) {
		return errNotFound
	}
	run := told.Standing.Runs[number-1]
	result, err := s.runResult(told, number-1)
	if err != nil {
		return err
	}
	view := struct {
		report.ReplayView
		Verdict                   report.Cell
		Message, Explanation, Log string
		Downloads                 []report.Link
		// JudgePictures are the addresses of those that the replay leaves out.
		JudgePictures []template.URL
	}{Verdict: report.Verdict(run.Verdict), Message: run.Message, Log: human.SafeText(string(result.Log))}
	view.Parent, view.Level = report.Link{Text: u.Contest, Href: href("submissions", u.ID)}, report.Line(run.Level)
	for _, picture := range result.Pictures() {
		if !picture.ForEntrant && r.organizer() {
			view.JudgePictures = append(view.JudgePictures, template.URL(picture.DataURL()))
		}
	}
	// A run under earlier settings may have been on another level of this name.
	if run.Verdict != results.JudgeError && told.evaluation.Basis == told.contest.Basis {
		level, err := told.contest.Levels[number-1].Load(s.stored.Store)
		if err != nil {
			return err
		}
		var files map[string][]byte
		if reader, isTask := told.contest.Game.(game.CaseReader); isTask && level.FullFeedback {
			if files, err = reader.Downloads(level); err != nil {
				return err
			}
		}
		if name := r.URL.Query().Get("file"); files[name] != nil {
			r.attach(name)
			r.send(http.StatusOK, "application/octet-stream", files[name])
			return nil
		}
		for _, name := range slices.Sorted(maps.Keys(files)) {
			view.Downloads = append(view.Downloads, report.Link{Text: name, Href: "?file=" + url.QueryEscape(name)})
		}
		if view.Runs, err = replayOf(r, told, run, level, result); err != nil {
			return err
		}
		if len(view.Runs) == 0 || isFault(run) {
			view.Explanation = human.SafeText(told.contest.Game.Explain(r.Context(), level, result))
		}
	}
	return s.show(r, page{Template: "run-page", Title: view.Level, Section: "tasks", Body: view})
}

func replayOf(r *request, told Report, run results.Run, level game.Level, result game.RunResult) ([]report.ReplayRun, error) {
	scene, err := game.DrawRun(r.Context(), told.contest.Game, func() (game.Level, error) { return level, nil }, result)
	if scene == nil || err != nil {
		return nil, err
	}
	replay, err := report.NewReplayRun(*told.Setting, *told.Standing, run, *scene)
	replay.Entry.Href = href("submissions", told.ID)
	return []report.ReplayRun{replay}, err
}

// withSource calls use with an upload's files, which are then in memory.
func (s *Server) withSource(use func(*request, upload, store.Tree) error) func(*request) error {
	return s.heavy(func(r *request) error {
		u, err := s.upload(r)
		if err != nil {
			return err
		}
		tree, err := s.stored.Store.Tree(u.Tree)
		if err != nil {
			return err
		}
		return use(r, u, tree)
	})
}

// heavy bounds the pages that take much memory to make: few are made at once, and few wait for one slow reader.
func (s *Server) heavy(handle func(*request) error) func(*request) error {
	return func(r *request) error {
		release := s.viewing.hold(r.account.Name, maxViewing)
		if release == nil {
			return refuse(http.StatusTooManyRequests, "You are loading %d sources or replays, which is the limit. Wait for one of them.", maxViewing)
		}
		defer release()
		s.drawing <- struct{}{}
		r.made = sync.OnceFunc(func() { <-s.drawing })
		defer r.made()
		return handle(r)
	}
}

func (s *Server) sourcePage(r *request, u upload, tree store.Tree) error {
	type file struct {
		Path, Omitted string
		Lines         []string
	}
	var files []file
	room := 1 << 20
	for _, f := range tree {
		shown := file{Path: report.Line(f.Path), Omitted: "This file is empty."}
		switch source := text.Decode(f.Data[:min(len(f.Data), room)]); {
		case len(f.Data) > room:
			shown.Omitted = "This file is too long to show. The download has it."
		case strings.ContainsRune(source, 0):
			shown.Omitted = "This file is not text. The download has it."
		case source != "":
			shown.Lines, room = strings.Split(strings.TrimSuffix(human.SafeText(source), "\n"), "\n"), room-len(f.Data)
		}
		files = append(files, shown)
	}
	return s.show(r, page{Template: "source", Title: "Source", Section: "tasks", Body: struct {
		ID, Contest, Entry string
		Files              []file
	}{u.ID, u.Contest, u.Owner, files}})
}

func sourceArchive(r *request, u upload, tree store.Tree) error {
	var archive bytes.Buffer
	if err := writeZip(&archive, tree); err != nil {
		return err
	}
	r.attach(u.Contest + "-" + u.ID + ".zip")
	r.send(http.StatusOK, "application/zip", archive.Bytes())
	return nil
}
