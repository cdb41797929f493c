package server

import (
	"mime"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/report"
	"github.com/podium/podium/judge/results"
)

// A clock counts down to a moment, or says why there is nothing to count.
type clock struct {
	Label, Word string
	At          time.Time
	Running     bool
}

// deadline is that of the reader's team, which may have an extension.
func (r *request) deadline(t *task) human.Moment {
	if r.account == nil {
		return t.Deadline
	}
	return t.DeadlineOf(r.account.Team)
}

// closes is when an upload of the reader's team no longer counts, even at a penalty.
func (r *request) closes(t *task) time.Time {
	if r.account == nil {
		return t.Closes("")
	}
	return t.Closes(r.account.Team)
}

// clock shows the next deadline among some contests, or else the last.
func (r *request) clock(tasks ...*task) clock {
	var ends []time.Time
	for _, t := range tasks {
		if deadline := r.deadline(t); !deadline.IsZero() {
			// A deadline of 23:59 is shown as that, and counted to its last instant.
			ends = append(ends, deadline.End.Add(-time.Millisecond))
		}
	}
	slices.SortFunc(ends, time.Time.Compare)
	switch next := slices.IndexFunc(ends, func(end time.Time) bool { return end.After(time.Now()) }); {
	case next >= 0:
		return clock{Label: "Time left", At: ends[next], Running: true}
	case len(ends) > 0 && len(ends) == len(tasks):
		return clock{Label: "Deadline", Word: "Passed", At: ends[len(ends)-1]}
	}
	return clock{}
}

type taskCard struct {
	Name, About string
	Leaders     []leader
	Own         *uploadLine
}

type leader struct {
	Rank         int
	Name, Figure string
}

func (s *Server) tasksPage(r *request) error {
	view := struct {
		Title, Round, Coming, Results string
		Clock                         clock
		Tasks                         []taskCard
	}{Title: r.title(), Round: r.round, Clock: r.clock(r.visibleTasks()...)}
	if r.published != nil {
		view.Results = "/results/"
	}
	b := s.boards(r, false)
	for _, t := range r.visibleTasks() {
		card := taskCard{Name: t.Name, About: objective(t.Ranking), Leaders: b.podium(t.Name)}
		for _, line := range s.ownUploads(r, t) {
			if line.Counts {
				card.Own = &line
			}
		}
		if card.Own != nil {
			if final := b.finalResult(t.Name, card.Own.Entry); final != "" {
				card.Own.Result = report.Cell{Text: "final: " + final, Tone: accentedTone}
			}
		}
		view.Tasks = append(view.Tasks, card)
	}
	coming := slices.DeleteFunc(slices.Clone(r.tasks), (*task).started)
	if len(coming) > 0 && len(coming) == len(r.tasks) {
		view.Clock = clock{Label: "Starts in", At: r.start(), Running: true}
	}
	if len(coming) > 0 && !r.organizer() {
		view.Coming = report.Count(len(coming), "task has", "tasks have") + " not started yet."
	}
	return s.show(r, page{Template: "tasks", Section: "tasks", Topic: topicBoard, Body: view})
}

func objective(ranking results.Ranking) string {
	switch {
	case onSpeed(ranking):
		return "The fastest entry with no wrong answer wins."
	case ranking.Lower:
		return "The lowest score wins."
	case ranking.Points:
		return "The highest score wins."
	case ranking.Timed:
		return "The entry that solves the most levels wins, and time breaks ties."
	}
	return "The entry that solves the most levels wins."
}

func (b *boards) podium(name string) (leaders []leader) {
	var contest results.Contest
	if c := b.contest(name); c != nil {
		contest = c.results
	}
	if outcome := b.judged(); outcome != nil {
		for _, judged := range outcome.Contests {
			if judged.Name == name {
				contest = judged
			}
		}
	}
	const steps = 3
	for _, s := range contest.Standings {
		if s.Rank > 0 && s.Rank <= steps && len(leaders) < steps && (s.Score != 0 || contest.Ranking.Points) {
			leaders = append(leaders, leader{s.Rank, report.Name(contest, s), report.Brief(contest, s)})
		}
	}
	return leaders
}

func (s *Server) taskPage(r *request) error {
	t, err := r.contest(r.PathValue("contest"))
	if err != nil {
		return err
	}
	limit := r.event.Server.UploadLimit()
	view := struct {
		Name, Rule, TooLarge, Commitment string
		Clock                            clock
		Limit                            int64
		Limits                           []report.Sentence
		Uploads                          []uploadLine
		Statement                        *statement
	}{Name: t.Name, Rule: r.rule(t), Clock: r.clock(t), Limit: limit, TooLarge: tooLarge(limit).Error(), Limits: t.limits(), Uploads: s.ownUploads(r, t)}
	slices.Reverse(view.Uploads)
	view.Commitment = s.commitments()[t.Name]
	// Uploads must go on without it.
	if view.Statement, err = t.statement(); err != nil {
		view.Statement = &statement{Text: "The statement cannot be shown. The organizer can see the cause."}
	}
	return s.show(r, page{Template: "task", Title: t.Name, Section: "tasks", Body: view})
}

// rule says what an upload would mean now.
func (r *request) rule(t *task) string {
	switch deadline := r.deadline(t); {
	case r.closed():
		return errClosed.Error()
	case r.organizer():
		return "An organizer's upload is always a trial on the public levels, and never competes."
	case !deadline.IsZero() && !time.Now().Before(r.closes(t)):
		return "The deadline has passed. What you hand in now is kept as late, and counts only if the organizer grants an extension."
	case !deadline.IsZero() && !time.Now().Before(deadline.End):
		return "The deadline has passed. What you hand in now still counts, with the penalty for being late."
	case r.event.ByICPC():
		return "Your first accepted version solves the task, and each rejected one before it costs 20 minutes. A trial runs on the public levels, and costs nothing."
	}
	return "Your last version before the deadline counts. A trial runs on the public levels, and is not handed in."
}

var limitTitles = [][2]string{
	{"time", "CPU time for a level"}, {"wall", "Elapsed time for a level"}, {"step", "Time for a step"}, {"total", "Time in all"},
	{"startup", "Start-up"}, {"memory", "Memory"}, {"stack", "Stack"}, {"output", "Output"},
}

var beforeUnit = regexp.MustCompile(`([\d.]+) ?(\pL+) ?`)

func (t *task) limits() (list []report.Sentence) {
	settings := t.Contest
	if live, _ := t.prepared(); live != nil {
		settings = live.Board.Contest
	}
	add := func(title, value string) {
		if value = strings.TrimSpace(value); value != "" && value != "0" {
			list = append(list, report.Sentence{Subject: title, Rest: value})
		}
	}
	values := settings.Limits.Format()
	for _, limit := range limitTitles {
		if key := limit[0]; !settings.OpenTime || key != "time" && key != "wall" {
			add(limit[1], strings.Replace(beforeUnit.ReplaceAllString(values[key], "$1 $2 "), " m ", " min ", 1))
		}
	}
	add("Commands", report.Number(float64(settings.Limits.Commands)))
	add("Upload", formatSize(t.Event.Server.UploadLimit()))
	add("Uploads in 24 hours", report.Number(float64(t.Event.Server.DailyLimit())))
	add("Languages", strings.Join(t.Policy.Languages, ", "))
	add("Required files", strings.Join(t.Require, ", "))
	add("Largest team", strconv.Itoa(int(t.MaxTeam)))
	return list
}

func (s *Server) kitFile(r *request) error {
	t, err := r.contest(r.PathValue("contest"))
	if err != nil {
		return err
	}
	kit, err := t.kit()
	if err != nil {
		return err
	}
	r.attach(t.Name + "-kit.zip")
	r.send(http.StatusOK, "application/zip", kit)
	return nil
}

func (r *request) attach(name string) {
	r.w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
}
