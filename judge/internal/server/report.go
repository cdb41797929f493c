package server

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/podium/podium/judge/internal/check"
	"github.com/podium/podium/judge/internal/engine"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/rank"
	"github.com/podium/podium/judge/internal/report"
	"github.com/podium/podium/judge/internal/round"
	"github.com/podium/podium/judge/results"
)

// A Report is all that the reader may know of an upload. The upload's page and the API both show this.
type Report struct {
	ID      string    `json:"id"`
	Contest string    `json:"contest"`
	Entry   string    `json:"entry"`
	Time    time.Time `json:"time,omitzero"`
	File    string    `json:"file,omitempty"`
	// Fate is counts, superseded, ignored, late, removed or trial.
	Fate string `json:"fate"`
	// State is queued, judging, judged or not-judged.
	State string `json:"state"`
	// Place in the queue counts from 1.
	Place int `json:"place,omitempty"`
	// Summary is the state or the result in a few words.
	Summary string `json:"summary"`
	// Standing is the upload's result on its own, without a rank.
	Standing *results.Standing `json:"standing,omitempty"`
	Build    string            `json:"build,omitempty"`
	// Checks has those that have run. They do not bear on Accepted.
	Checks []check.Result `json:"checks,omitempty"`
	// Accepted says that it built, and is right on every level.
	Accepted bool `json:"accepted"`
	// Setting has the levels and the ranking that Standing is read by.
	Setting *results.Contest `json:"setting,omitempty"`

	tone report.Tone
	// evaluation is on the levels of contest. Both are nil before there is one.
	evaluation *round.Evaluation
	contest    *engine.Contest
}

// Waiting says that the upload is queued or being judged.
func (r Report) Waiting() bool { return r.State == "queued" || r.State == "judging" }

// progress differs between two reports of which the second is news.
func (r Report) progress() string { return r.State + " " + r.Summary }

// Meaning is the upload's fate as a sentence.
func (r Report) Meaning() string {
	return map[string]string{
		"counts":     "This version counts.",
		"superseded": "A later version counts in its place.",
		"ignored":    "An earlier version solves the task.",
		"late":       "It came after the deadline, and counts only if the organizer grants an extension.",
		"removed":    "The organizer has taken this entry out.",
		"trial":      "This is a trial on the public levels. It is not handed in.",
	}[r.Fate]
}

func (s *Server) fate(r *request, u upload) string {
	switch solving := s.solving(r, u); {
	case u.Trial:
		return "trial"
	case u.Late:
		return "late"
	case u.Last && u.Removed:
		return "removed"
	case solving == u.ID, solving == "" && u.Last:
		return "counts"
	case solving != "" && !u.Replaced:
		if first, _ := s.uploads.get(solving); !u.At.Before(first.At) {
			return "ignored"
		}
	}
	return "superseded"
}

// solving returns the id of the version that solves an upload's task under `overall: icpc`, if the reader may see one.
func (s *Server) solving(r *request, u upload) (id string) {
	t := r.task(u.Contest)
	if t == nil || u.Trial || u.Late || !r.event.ByICPC() {
		return ""
	}
	live, _ := t.prepared()
	accepted := func(other *upload) bool {
		return live != nil && other.judgement != nil && other.judgement.outcome(live.Board) == rank.Accepted
	}
	if r.published != nil || r.final != nil && !r.stage.Thawed.IsZero() {
		accepted = func(other *upload) bool {
			return slices.ContainsFunc(r.attempts[u.Contest][u.Owner], func(a rank.Submission) bool { return a.Outcome == rank.Accepted && a.At.Equal(other.At) })
		}
	}
	found := false
	first := s.uploads.of(u.Owner, func(other *upload) bool {
		first := !found && other.Contest == u.Contest && other.competes() && (r.organizer() || r.owns(other)) && accepted(other)
		found = found || first
		return first
	})
	if !found {
		return ""
	}
	return first[0].ID
}

// upload returns the one that an address names, if it is the reader's own or the reader is an organizer.
func (s *Server) upload(r *request) (upload, error) {
	u, found := s.uploads.get(r.PathValue("id"))
	if !found || !r.organizer() && !r.owns(&u) {
		return upload{}, errNotFound
	}
	_, err := r.contest(u.Contest)
	return u, err
}

// summarize reports from what is in memory, which has no messages and no place in the queue.
func (s *Server) summarize(r *request, u upload) Report {
	var e *round.Evaluation
	if u.judgement != nil {
		e = &u.judgement.Evaluation
	}
	return s.reportOn(r, u, e)
}

// report reads an upload's whole evaluation.
func (s *Server) report(r *request, u upload) (Report, error) {
	e := u.partial
	if u.judgement != nil {
		if t := r.task(u.Contest); t != nil {
			_, _ = t.await(r.Context()) // without its levels the report has no runs
		}
		whole, err := s.db.judgement(r.round, u.ID)
		if err != nil || whole == nil {
			return Report{}, cmp.Or(err, errNotFound)
		}
		e = &whole.Evaluation
	}
	told := s.reportOn(r, u, e)
	if told.State == "queued" {
		if told.Place = s.queue.place(u.queuedAs, u.ID); told.Place > 0 {
			told.Summary = fmt.Sprint("number ", told.Place, " in the queue")
		}
	}
	if told.Standing == nil {
		return told, nil
	}
	if s.stored.MaySee(r.viewer(), round.BuildLog, nil, told.Standing.Status == results.Unjudged) {
		told.Build = human.SafeText(told.evaluation.Entry.BuildLog)
	}
	for _, result := range told.evaluation.Entry.Checks {
		if !r.organizer() {
			result = result.ForEntrant()
		}
		if result.Name != "" {
			told.Checks = append(told.Checks, result.Safe())
		}
	}
	traces := told.evaluation.Entry.Traces[told.Standing.Compiler]
	for i := range told.Standing.Runs {
		if i >= len(traces) {
			continue
		}
		if !s.mayRead(r, told, i) {
			if told.evaluation.Basis == told.contest.Basis { // or it may have been another level of this name
				told.Standing.Runs[i].Message = human.SafeText(told.contest.Levels[i].HintAfter(told.Standing.Runs[i].Verdict))
			}
			continue
		}
		message := traces[i].Message
		if level := told.contest.Levels[i]; !r.organizer() && (level.Hidden || level.PrivateMessage) {
			result, _ := s.runResult(told, i) // the verdict stands without words, and the run's own page tells the error
			message = level.MessageForEntrant(result)
		}
		told.Standing.Runs[i].Message = human.SafeText(message)
	}
	return told, nil
}

// viewer is who the reader of an upload is. Nobody else gets that far.
func (r *request) viewer() round.Viewer {
	if r.organizer() {
		return round.Organizer
	}
	return round.Owner
}

// mayRead says that the reader of an upload may see more of a run than its verdict and score.
// The cause of a judge error may name the judge's files, so it counts as hidden.
func (s *Server) mayRead(r *request, told Report, level int) bool {
	run := told.Standing.Runs[level]
	// A run under earlier settings may have been on another level of this name.
	shared := told.contest.Levels[level].FullFeedback && isFault(run) && told.evaluation.Basis == told.contest.Basis
	return run.Verdict != "" && run.Verdict != results.Skipped && s.stored.MaySee(r.viewer(), round.Log, nil, run.Hidden && !shared || run.Verdict == results.JudgeError)
}

func (s *Server) reportOn(r *request, u upload, e *round.Evaluation) Report {
	told := Report{ID: u.ID, Contest: u.Contest, Entry: u.Owner, Time: u.At.UTC().Truncate(time.Millisecond), File: u.File, Fate: s.fate(r, u), tone: waitingTone}
	switch {
	case u.judgement != nil:
		told.State, told.Summary = "judged", "judged"
	case !u.running.IsZero():
		told.State, told.Summary = "judging", "building"
	case !u.queued.IsZero():
		told.State, told.Summary = "queued", "in the queue"
	default:
		told.State, told.Summary, told.tone = "not-judged", "not judged", report.Faint
	}
	t := r.task(u.Contest)
	if t == nil || e == nil {
		return told
	}
	live, _ := t.prepared()
	if live == nil {
		return told
	}
	if told.contest = live.Board; u.Trial && live.Trial != nil {
		told.contest = live.Trial
	}
	told.evaluation = new(onLevels(told.contest, u.credited(t.Contest, *e)))
	setting, standing := s.standingOf(r, told.contest, *told.evaluation)
	if u.judgement != nil && u.judgement.Seconds > 0 {
		standing.Seconds = u.judgement.Seconds
	} else if !r.organizer() && slices.ContainsFunc(standing.Runs, func(run results.Run) bool { return run.Hidden }) {
		standing.Seconds = 0
	}
	if !r.organizer() {
		standing = withoutHidden(standing)
		withoutHiddenLevels(&setting)
	}
	told.Setting, told.Standing = &setting, &standing
	if u.judgement == nil {
		done := len(slices.DeleteFunc(slices.Clone(standing.Runs), func(run results.Run) bool { return run.Verdict == "" }))
		told.Summary = fmt.Sprintf("running: %d of %d levels", done, len(setting.Levels))
		standing.Status, standing.Reason = results.Ranked, ""
		return told
	}
	verdict := verdictOf(setting, standing)
	told.Summary, told.tone, told.Accepted = verdict.Text, verdict.Tone, verdict.Tone == report.Good
	return told
}

// standingOf returns an evaluation's standing without a rank. Where scores are
// relative to the best, it is measured against the field that the public board shows.
func (s *Server) standingOf(r *request, contest *engine.Contest, e round.Evaluation) (results.Contest, results.Standing) {
	field := []round.Evaluation{e}
	if contest.Ranking.Relative {
		if c := s.boards(r, false).contest(contest.Name); c != nil {
			for entry := range c.versions {
				versions := c.deciding(entry)
				if v := versions[max(len(versions)-1-c.waiting(entry), 0)]; v.standing != nil && v.judgement.Evaluation.Basis == contest.Basis {
					field = append(field, v.judgement.Evaluation)
				}
			}
		}
	}
	standing := engine.StandingOfEach(contest, field)[0]
	standing.Runs = slices.Clone(standing.Runs)
	setting := engine.Standings(contest, nil, nil, time.Time{}).Results
	setting.Judge, setting.Standings, setting.PassMark = results.Judge{}, nil, nil
	return setting, standing
}

func hiddenLabel(number int) string { return fmt.Sprint("hidden ", number) }

// withoutHiddenLevels is [withoutHidden] for what a contest says of its levels.
func withoutHiddenLevels(contest *results.Contest) {
	number := 0
	for i, level := range contest.Levels {
		if level.Hidden {
			number++
			contest.Levels[i].Name, contest.Columns, contest.Bound = hiddenLabel(number), nil, 0
		}
	}
}

// withoutHidden leaves only verdicts and scores of the hidden levels. Their names may
// hint at their content, and an entry could spell a level out in its time or its memory.
func withoutHidden(s results.Standing) results.Standing {
	if !slices.ContainsFunc(s.Runs, func(run results.Run) bool { return run.Hidden }) {
		return s
	}
	s.Runs, s.Details, s.Groups = slices.Clone(s.Runs), nil, nil
	number, reason := 0, s.Reason
	for i, run := range s.Runs {
		if !run.Hidden {
			continue
		}
		number++
		s.Runs[i] = results.Run{Level: hiddenLabel(number), Hidden: true, Verdict: run.Verdict, Score: run.Score}
		if before, after, found := strings.Cut(reason+",", " on "+run.Level+","); found && isFault(run) {
			s.Reason = strings.TrimSuffix(before+" on "+s.Runs[i].Level+","+after, ",")
		}
	}
	return s
}

// verdictOf sums a standing up. Its tone is good only if every run is ok.
func verdictOf(contest results.Contest, s results.Standing) report.Cell {
	fault := slices.IndexFunc(s.Runs, isFault)
	switch {
	case s.Status == results.Unjudged:
		return report.Cell{Text: "judge error", Tone: waitingTone}
	case s.Status == results.BuildError, s.Status == results.Disqualified && fault < 0:
		return report.Cell{Text: report.Status(s.Status), Tone: report.Bad}
	case s.Status == results.Disqualified:
		return report.Verdict(s.Runs[fault].Verdict)
	}
	figure := report.Brief(contest, s)
	if !contest.Ranking.Points && (!onSpeed(contest.Ranking) || s.Seconds == 0) {
		figure = fmt.Sprint(report.Number(s.Score), " of ", len(contest.Levels), " solved")
	}
	switch {
	case fault < 0 && slices.ContainsFunc(s.Runs, func(run results.Run) bool { return run.Verdict == results.Skipped }):
		return report.Cell{Text: "judged on earlier levels, " + figure, Tone: waitingTone}
	case fault < 0:
		return report.Cell{Text: "ok, " + figure, Tone: report.Good}
	case contest.Ranking.Points && s.Score > 0:
		return report.Cell{Text: figure + ", " + string(s.Runs[fault].Verdict), Tone: accentedTone}
	}
	return report.Cell{Text: string(s.Runs[fault].Verdict) + ", " + figure, Tone: report.Bad}
}
