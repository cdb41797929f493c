package course

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/podium/podium/judge/internal/check"
	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/rank"
	"github.com/podium/podium/judge/internal/submission"
	"github.com/podium/podium/judge/results"
)

// A Grade is one person's points in a contest, or over a course.
type Grade struct {
	Person Person
	// Entry is empty for a person who handed in nothing.
	Entry string
	// Status is the entry's, or one of late, damaged and missing.
	Status string
	Parts  []PartGrade
	// DaysLate counts started days, and Penalty is what they cost.
	DaysLate        int
	Penalty         float64
	Points, Maximum float64
	// Label is the grade on the scale, if there is one.
	Label   string
	Excused bool
	// Overrides are the marks that took the place of what the judge found.
	Overrides []Mark
	// Open says what is still to be done. Until it is empty, Points is no grade.
	Open []string

	// person is the index in the class, or -1 for an entry that names nobody.
	person int
	work   work
}

// A PartGrade is the points of one part of a grade.
type PartGrade struct {
	Name            string
	Points, Maximum float64
	// Reason says how the points came about, in words for the student.
	Reason string
	// Open says why the part has no points yet, or is empty.
	Open string
}

// The statuses of people who have no judged entry.
const (
	statusMissing = "missing"
	statusLate    = "late"
	statusDamaged = "damaged"
	statusWaiting = "not-judged"
)

// A work is what is known of one entry.
type work struct {
	entry, status string
	// standing is nil unless the entry was judged.
	standing   *results.Standing
	source     string
	submission submission.Submission
	missing    []string
	checks     []check.Result
	// brokeRule says that a source rule disqualified it.
	brokeRule bool
	daysLate  int
	// moved says that its deadline has changed since it was judged, and that this bears on its points.
	moved bool
	// unclear says why someone who seems to have handed in nothing may have done so.
	unclear string
	// stale says that a newer hand-in waits to be judged.
	stale bool
}

// hundredths rounds points as platforms show them, so that what is shown adds up.
func hundredths(points float64) float64 { return math.Round(points*100+1e-9) / 100 }

// FormatPoints writes points without needless zeros.
func FormatPoints(points float64) string { return strconv.FormatFloat(hundredths(points), 'f', -1, 64) }

// grade turns a work into points. marks has the mark that counts for each part.
func (a assignment) grade(w work, marks map[string]Mark) Grade {
	g := Grade{Entry: w.entry, Status: w.status, DaysLate: w.daysLate, work: w}
	earned := 0.0
	for _, part := range a.Contest.Parts() {
		p := a.partGrade(part, w)
		if mark, marked := marks[part.Name]; marked {
			p.Points, p.Reason, p.Open = *mark.Points, strings.TrimSuffix("marked by a person: "+mark.Why, ": "), ""
			if !a.Contest.Marked(part.Name) {
				g.Overrides = append(g.Overrides, mark)
			}
			if p.Points > p.Maximum {
				p.Open = fmt.Sprintf("the mark for %s is above its %s points", part.Name, FormatPoints(p.Maximum))
			}
		}
		if p.Points = hundredths(p.Points); p.Open != "" && !slices.Contains(g.Open, p.Open) {
			g.Open = append(g.Open, p.Open)
		}
		g.Parts, g.Maximum, earned = append(g.Parts, p), g.Maximum+p.Maximum, earned+p.Points
	}
	if mark, marked := marks[config.LateMark]; marked {
		g.DaysLate, g.Overrides = int(*mark.Points), append(g.Overrides, mark)
	}
	g.Penalty = hundredths(earned * min(float64(g.DaysLate)*a.Contest.Grading.Late.PerDay.Share(), 1))
	g.Points = hundredths(earned - g.Penalty)
	if mark, marked := marks[config.TotalMark]; marked {
		g.Points, g.Open, g.Overrides = *mark.Points, nil, append(g.Overrides, mark)
	}
	if mark, marked := marks[config.ExcusedMark]; marked {
		g.Excused, g.Open, g.Overrides = true, nil, append(g.Overrides, mark)
	}
	if g.Final() {
		g.Label = a.Contest.Grading.Scale.Grade(g.Points / g.Maximum)
	}
	return g
}

// needed is false for an entry such as a model solution, which is nobody's and out of competition.
func (g Grade) needed() bool { return g.person >= 0 || g.Status != string(results.OutOfCompetition) }

// Final says that Points is the person's grade.
func (g Grade) Final() bool { return len(g.Open) == 0 && !g.Excused }

func (a assignment) partGrade(part config.Part, w work) PartGrade {
	p := PartGrade{Name: part.Name, Maximum: part.Points}
	at := slices.IndexFunc(w.checks, func(r check.Result) bool { return strings.EqualFold(r.Name, part.Name) })
	switch s := w.standing; {
	case w.stale || w.status == statusWaiting:
		p.Open = "the latest hand-in is not judged yet"
	case w.moved:
		p.Open = "the deadline has changed since the hand-in was judged; run again"
	case w.unclear != "":
		p.Open = w.unclear
	case s == nil:
		p.Reason = map[string]string{statusMissing: "nothing was handed in", statusLate: "it came too late", statusDamaged: "the hand-in could not be read"}[w.status]
	case s.Status == results.Disqualified && len(s.Runs) == 0 && !w.brokeRule:
		p.Reason = "disqualified: " + s.Reason
	case a.Contest.Marked(part.Name):
		p.Open = part.Name + " is not marked yet"
	case s.Status == results.Unjudged && (part.Name == config.LevelsPart || at < 0):
		p.Open = "the judge failed on the entry"
	case part.Name == config.LevelsPart:
		var share float64
		share, p.Reason = a.levelsShare(w)
		p.Points = part.Points * min(max(share, 0), 1)
	case at < 0:
		p.Open = "the check " + part.Name + " has not run yet"
	case w.checks[at].Error != "":
		p.Open = "the judge failed on the check " + part.Name
	case w.checks[at].Unchecked:
		p.Open = w.checks[at].Summary + ", so " + part.Name + " needs a mark"
	default:
		p.Points, p.Reason = part.Points*w.checks[at].Share, w.checks[at].Summary
	}
	return p
}

// levelsShare returns the share of their points that the levels earn, and how it comes about.
func (a assignment) levelsShare(w work) (float64, string) {
	contest, s, by := a.Judged.Results, w.standing, a.Contest.Grading.LevelsBy
	switch {
	case s.Status == results.BuildError:
		return 0, "the entry does not build"
	case w.brokeRule:
		return 0, "the entry breaks a source rule"
	case by == config.ByPassMark && s.Passed != nil && *s.Passed:
		return 1, "the pass mark is reached"
	case by == config.ByPassMark:
		return 0, "the pass mark is not reached"
	case by == config.ByRank && s.Rank == 0:
		return 0, "the entry has no rank"
	case by == config.ByRank:
		ranked := len(slices.DeleteFunc(slices.Clone(contest.Standings), func(s results.Standing) bool { return s.Rank == 0 }))
		return float64(ranked-s.Rank+1) / float64(ranked), fmt.Sprintf("rank %d of %d", s.Rank, ranked)
	case by == config.ByScore && contest.Ranking.Points, by == "" && contest.Ranking.Points && !contest.Ranking.Lower:
		return a.scoreShare(*s)
	}
	passed := len(slices.DeleteFunc(slices.Clone(s.Runs), func(run results.Run) bool { return run.Verdict != results.OK }))
	return float64(passed) / float64(max(len(contest.Levels), 1)), fmt.Sprintf("%d of %d passed", passed, len(contest.Levels))
}

// scoreShare measures a score against the most that is possible, or where that is not known, against the best.
func (a assignment) scoreShare(s results.Standing) (float64, string) {
	contest, best := a.Judged.Results, s
	for _, rival := range contest.Standings {
		if rival.Rank > 0 && contest.Ranking.Compare(rival, best) < 0 {
			best = rival
		}
	}
	full := contest.Bound
	if scoring := a.Judged.Input.Scoring; scoring != nil && scoring.Method == rank.ByGroups && scoring.Root.High != nil {
		full = *scoring.Root.High
	}
	against := fmt.Sprintf("a score of %.10g, against the best of %.10g", s.Score, best.Score)
	switch {
	case contest.Ranking.Lower && s.Unscored > 0:
		return 0, "a level has no score"
	case contest.Ranking.Lower && s.Score == best.Score:
		return 1, against
	case contest.Ranking.Lower && best.Score > 0:
		return best.Score / s.Score, against
	case contest.Ranking.Lower:
		return 0, against
	case full > 0:
		return s.Score / full, fmt.Sprintf("a score of %.10g of %.10g", s.Score, full)
	case best.Score > 0:
		return s.Score / best.Score, against
	}
	return 0, against
}
