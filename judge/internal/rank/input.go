// Package rank turns runs into standings. It is a pure function of an [Input], so
// whoever has the sheet of a round can recompute its standings.
package rank

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/podium/podium/judge/results"
)

// A Input holds all that a contest's standings follow from.
type Input struct {
	Ranking results.Ranking `json:"ranking"`
	// Scoring is nil where a score is the sum over the runs.
	Scoring *Scoring `json:"scoring,omitempty"`
	Entries []Entry  `json:"entries"`
	// Heats are the races that were run.
	Heats    []Comparison `json:"heats,omitempty"`
	PassMark PassMark     `json:"mark,omitzero"`
}

// An Entry is one entry with its runs.
type Entry struct {
	// Standing has what is known without the runs. Its status is ranked, unless a
	// ruling or the build says otherwise.
	Standing results.Standing `json:"standing"`
	// Attempts has one element for each compiler that built the entry.
	Attempts []Attempt `json:"attempts,omitempty"`
}

// An Attempt is one build of an entry on all levels.
type Attempt struct {
	Compiler string        `json:"compiler,omitempty"`
	Runs     []results.Run `json:"runs"`
	// Grades are set where groups have a grader of their own.
	Grades Grades `json:"grades,omitempty"`

	// tally is set in a weighed sheet whose groups give the score.
	tally *GroupScores
}

func (a Attempt) score() float64 {
	if a.tally != nil {
		return a.tally.Score
	}
	total := 0.0
	for _, run := range a.Runs {
		total += run.Score
	}
	return rounded(total)
}

// merit is the part of its standing that [results.Ranking.Compare] looks at.
func (a Attempt) merit(ranking results.Ranking) results.Standing {
	merit := results.Standing{Score: a.score()}
	switch {
	case !ranking.Lower:
	case a.tally != nil:
		merit.Unscored = a.tally.Unscored
	default:
		for _, run := range a.Runs {
			merit.Unscored += 1 - countsScore(run)
		}
	}
	return merit
}

// rounded keeps six decimals, so that equal sums of fractions are equal in any order.
func rounded(f float64) float64 {
	const scale = 1e6
	return math.Round(f*scale) / scale
}

func (a Attempt) solved(level int) bool { return a.Runs[level].Verdict == results.OK }

// status says whether the runs let an attempt be ranked, and if not, why.
func (a Attempt) status(ranking results.Ranking) (results.Status, string) {
	faults := slices.DeleteFunc(slices.Clone(a.Runs), func(run results.Run) bool {
		return run.Verdict == results.OK || run.Verdict == results.Skipped
	})
	unjudged := func(run results.Run) bool { return run.Verdict == results.JudgeError }
	if own := slices.DeleteFunc(slices.Clone(faults), unjudged); ranking.Strict && len(own) > 0 {
		return results.Disqualified, describe(own)
	}
	if at := slices.IndexFunc(faults, unjudged); at >= 0 {
		return results.Unjudged, "the judge failed on " + faults[at].Level
	}
	return results.Ranked, ""
}

func describe(faults []results.Run) string {
	reason := fmt.Sprintf("%s on %s", faults[0].Verdict, faults[0].Level)
	switch more := len(faults) - 1; {
	case more == 1:
		reason += ", and failed 1 more level"
	case more > 1:
		reason += fmt.Sprintf(", and failed %d more levels", more)
	}
	return reason
}

// contenders returns the attempts of an entry that may count: those that can be
// ranked and have its best score. Without any, the status says why.
func (e Entry) contenders(ranking results.Ranking) (attempts []int, status results.Status, reason string) {
	if !competes(e.Standing.Status) {
		return nil, e.Standing.Status, e.Standing.Reason
	}
	for i, attempt := range e.Attempts {
		switch s, why := attempt.status(ranking); {
		case s == results.Unjudged: // it might have been the better one
			return nil, s, why
		case s != results.Ranked:
			status, reason = s, cmp.Or(reason, why)
		case len(attempts) == 0 || ranking.Compare(attempt.merit(ranking), e.Attempts[attempts[0]].merit(ranking)) < 0:
			attempts = []int{i}
		case ranking.Compare(attempt.merit(ranking), e.Attempts[attempts[0]].merit(ranking)) == 0:
			attempts = append(attempts, i)
		}
	}
	if len(attempts) == 0 {
		return nil, status, reason
	}
	return attempts, e.Standing.Status, e.Standing.Reason
}

func competes(status results.Status) bool {
	return status == results.Ranked || status == results.OutOfCompetition
}
