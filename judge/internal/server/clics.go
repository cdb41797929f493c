package server

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"time"

	"github.com/podium/podium/judge/internal/rank"
	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/judge/results"
)

// A clicsRound is a round in the terms of the ICPC's Contest API, where a round
// is a contest and a contest is a problem. It holds only what its reader may see.
type clicsRound struct {
	name, title string
	// The moments are zero where there is none. Start and end always exist.
	start, end, freeze, thawed, finalized time.Time
	// standings are by [results.ByICPC] or by score, and name the problems.
	standings *results.Overall
	problems  []object
	// ownLanguages maps each of the event's own languages to its extensions.
	ownLanguages map[string][]string
	// teams maps each entry's name to the one for display.
	teams       map[string]string
	submissions []clicsSubmission

	// These are not shared with other readers: the teams that have not handed in, which only they
	// and the organizers know, and a team's own submissions with results from after the freeze.
	ownTeams  []string
	ownJudged []clicsSubmission
}

type clicsSubmission struct {
	id, contest, entry, language string
	at                           time.Time
	// verdict is a judgement type's id, or empty while there is none to show.
	verdict, judgementID string
	started, ended       time.Time
	score                float64
}

type object = map[string]any

var clicsIdentifier = regexp.MustCompile(`^[A-Za-z0-9_]([A-Za-z0-9_.-]{0,34}[A-Za-z0-9_-])?$`)

// clicsID is the name itself where the API allows that as an id.
func clicsID(name string) string {
	if clicsIdentifier.MatchString(name) {
		return name
	}
	return "_" + store.Hash([]byte(name))[:20]
}

// absoluteTime is nil for no time.
func absoluteTime(t time.Time) any {
	if t.IsZero() {
		return nil
	}
	return t.UTC().Format("2006-01-02T15:04:05.000-07:00")
}

func relativeTime(d time.Duration) string {
	if d < 0 {
		return "-" + relativeTime(d.Abs())
	}
	return fmt.Sprintf("%d:%02d:%02d.%03d", d/time.Hour, d/time.Minute%60, d/time.Second%60, d/time.Millisecond%1000)
}

var judgementTypes = []struct {
	id, name string
	verdicts []results.Verdict
}{
	{"AC", "accepted", nil},
	{"CE", "build error", nil},
	{"JE", "judge error", nil},
	{"WA", "wrong answer", nil},
	{"TLE", "time limit", []results.Verdict{results.TimeLimit, results.StepTimeout}},
	{"MLE", "memory limit", []results.Verdict{results.MemoryLimit}},
	{"OLE", "output limit", []results.Verdict{results.OutputLimit}},
	{"RTE", "crash", []results.Verdict{results.Crash}},
}

// judgementType names an outcome, and for a rejection the first fault among the runs.
func judgementType(outcome rank.Outcome, runs []results.Run) string {
	if outcome != rank.Rejected {
		return map[rank.Outcome]string{rank.Accepted: "AC", rank.NotBuilt: "CE", rank.Pending: "JE"}[outcome]
	}
	if first := slices.IndexFunc(runs, isFault); first >= 0 {
		for _, t := range judgementTypes {
			if slices.Contains(t.verdicts, runs[first].Verdict) {
				return t.id
			}
		}
	}
	return "WA"
}

func isFault(run results.Run) bool {
	return run.Verdict != results.OK && run.Verdict != results.Skipped
}

// clicsStandings returns the round's overall ranking. Without one it sums the
// scores. The ICPC's tools rank by themselves and know no running times, so where
// time decides, or a score is negative, an entry scores by its place.
func clicsStandings(round results.Round) *results.Overall {
	if round.Overall != nil {
		return round.Overall
	}
	var contests []rank.OverallContest
	for _, contest := range round.Contests {
		if contest.Ranking.Timed || contest.Ranking.Lower || slices.ContainsFunc(contest.Standings, func(s results.Standing) bool { return s.Score < 0 }) {
			contest.Standings = slices.Clone(contest.Standings)
			for i, s := range contest.Standings {
				if contest.Standings[i].Score = 0; s.Rank > 0 && (s.Score != 0 || contest.Ranking.Points) {
					contest.Standings[i].Score = float64(len(contest.Standings) + 1 - s.Rank)
				}
			}
		}
		contests = append(contests, rank.OverallContest{Results: contest})
	}
	return rank.Overall(results.BySum, time.Time{}, contests)
}

func (c *clicsRound) passFail() bool { return c.standings.Method == results.ByICPC }

func (c *clicsRound) contest() object {
	contest := object{
		"id": clicsID(c.name), "name": c.title, "formal_name": c.title, "shortname": c.name, // DOMjudge's client needs the last
		"start_time": absoluteTime(c.start), "duration": relativeTime(c.end.Sub(c.start)), "scoreboard_type": "score",
	}
	if c.passFail() {
		contest["scoreboard_type"], contest["penalty_time"] = "pass-fail", relativeTime(rank.PenaltyMinutes*time.Minute)
	}
	if !c.freeze.IsZero() {
		contest["scoreboard_freeze_duration"] = relativeTime(min(max(c.end.Sub(c.freeze), 0), c.end.Sub(c.start)))
	}
	return contest
}

func (c *clicsRound) state(now time.Time) object {
	past := func(t time.Time) any {
		if t.After(now) {
			return nil
		}
		return absoluteTime(t)
	}
	state := object{"started": past(c.start), "frozen": past(c.freeze), "ended": past(c.end), "thawed": nil, "finalized": absoluteTime(c.finalized), "end_of_updates": nil}
	if state["frozen"] != nil {
		state["thawed"] = absoluteTime(c.thawed)
	}
	if !c.finalized.IsZero() && !c.thawed.IsZero() {
		state["end_of_updates"] = absoluteTime(slices.MaxFunc([]time.Time{c.finalized, c.thawed}, time.Time.Compare))
	}
	return state
}

// collections are the API's lists, in an order in which each refers only to earlier ones.
var collections = []string{"judgement-types", "languages", "problems", "teams", "submissions", "judgements", "awards"}

func (c *clicsRound) collection(name string) []object {
	objects := []object{}
	switch name {
	case "judgement-types":
		for i, t := range judgementTypes {
			objects = append(objects, object{"id": t.id, "name": t.name, "solved": i == 0, "penalty": i > 2})
		}
	case "languages":
		return append(objects, c.languages()...)
	case "problems":
		return append(objects, c.problems...)
	case "teams":
		unranked := map[string]bool{}
		for _, s := range c.standings.Standings {
			unranked[s.Entry] = s.Rank == 0
		}
		for _, entry := range slices.Sorted(maps.Keys(c.teams)) {
			objects = append(objects, c.team(entry, unranked[entry]))
		}
		for _, entry := range c.ownTeams {
			objects = append(objects, c.team(entry, false))
		}
	case "submissions":
		for _, s := range c.submissions {
			objects = append(objects, c.submission(s))
		}
	case "judgements":
		for _, s := range slices.Concat(c.submissions, c.ownJudged) {
			if s.verdict != "" {
				objects = append(objects, c.judgement(s))
			}
		}
	case "awards":
		return append(objects, c.awards()...)
	}
	return objects
}

func (c *clicsRound) team(entry string, hidden bool) object {
	return object{"id": clicsID(entry), "label": clicsID(entry), "name": cmp.Or(c.teams[entry], entry), "hidden": hidden}
}

func (c *clicsRound) submission(s clicsSubmission) object {
	file := object{"href": "contests/" + clicsID(c.name) + "/submissions/" + s.id + "/files", "filename": "files.zip", "mime": "application/zip"}
	return object{
		"id": s.id, "problem_id": clicsID(s.contest), "team_id": clicsID(s.entry), "language_id": clicsID(s.language), "entry_point": nil,
		"time": absoluteTime(s.at), "contest_time": relativeTime(s.at.Sub(c.start)), "files": []object{file},
	}
}

func (c *clicsRound) judgement(s clicsSubmission) object {
	judgement := object{
		"id": s.judgementID, "submission_id": s.id, "judgement_type_id": s.verdict,
		"start_time": absoluteTime(s.started), "start_contest_time": relativeTime(s.started.Sub(c.start)),
		"end_time": absoluteTime(s.ended), "end_contest_time": relativeTime(s.ended.Sub(c.start)),
	}
	if !c.passFail() {
		judgement["score"] = max(s.score, 0)
	}
	return judgement
}

// awards exist once the round is final.
func (c *clicsRound) awards() (awards []object) {
	if c.finalized.IsZero() {
		return nil
	}
	award := func(id, citation string, earns func(results.OverallStanding) bool) {
		var teams []string
		for _, s := range c.standings.Standings {
			if s.Score > 0 && earns(s) {
				teams = append(teams, clicsID(s.Entry))
			}
		}
		if len(teams) > 0 {
			awards = append(awards, object{"id": id, "citation": citation, "team_ids": teams})
		}
	}
	award("winner", "Winner", func(s results.OverallStanding) bool { return s.Rank == 1 })
	for place, medal := range []string{"gold", "silver", "bronze"} {
		award(medal+"-medal", "The "+medal+" medal", func(s results.OverallStanding) bool { return s.Rank == place+1 })
	}
	for i, contest := range c.standings.Contests {
		award("first-to-solve-"+clicsID(contest), "First to solve "+contest, func(s results.OverallStanding) bool { return s.Parts[i].First })
	}
	return awards
}

func (c *clicsRound) scoreboard(now time.Time) object {
	type key struct{ contest, entry string }
	handedIn := map[key][]clicsSubmission{}
	for _, s := range c.submissions {
		handedIn[key{s.contest, s.entry}] = append(handedIn[key{s.contest, s.entry}], s)
	}
	rows := []object{}
	for _, s := range c.standings.Standings {
		if s.Rank == 0 {
			continue
		}
		problems, last := []object{}, time.Duration(0)
		for i, part := range s.Parts {
			problem, at := c.scoreCell(part, handedIn[key{c.standings.Contests[i], s.Entry}])
			problem["problem_id"] = clicsID(c.standings.Contests[i])
			problems, last = append(problems, problem), max(last, at)
		}
		score := object{"score": s.Score}
		if c.passFail() {
			score = object{"num_solved": int(s.Score), "total_time": relativeTime(time.Duration(s.Penalty) * time.Minute)}
		}
		if s.Score > 0 || !c.passFail() {
			score["time"] = relativeTime(last)
		}
		rows = append(rows, object{"rank": s.Rank, "team_id": clicsID(s.Entry), "score": score, "problems": problems})
	}
	return object{"time": absoluteTime(now), "contest_time": relativeTime(now.Sub(c.start)), "state": c.state(now), "rows": rows}
}

// scoreCell also returns the time into the contest at which the score was earned.
func (c *clicsRound) scoreCell(part results.OverallPart, handedIn []clicsSubmission) (cell object, at time.Duration) {
	if c.passFail() {
		cell = object{"solved": part.Score > 0, "num_judged": part.Rejected + int(part.Score), "num_pending": part.Pending}
		at = time.Duration(part.Minute) * time.Minute
	} else {
		judged := 0
		for _, s := range handedIn {
			if s.verdict != "" {
				judged, at = judged+1, max(s.at.Sub(c.start), 0)
			}
		}
		cell = object{"score": max(part.Score, 0), "num_judged": judged, "num_pending": len(handedIn) - judged}
	}
	if part.Score <= 0 {
		return cell, 0
	}
	cell["time"] = relativeTime(at)
	return cell, at
}
