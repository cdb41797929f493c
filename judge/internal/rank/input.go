// Package rank turns runs into standings. They are a pure function of an [Input],
// so whoever has the input of a round can recompute them.
package rank

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"github.com/podium/podium/judge/results"
)

// An Input holds all that a contest's standings follow from.
type Input struct {
	Format  Format          `json:"format"`
	Ranking results.Ranking `json:"ranking"`
	// Scoring is nil where a score is the sum over the runs.
	Scoring *Scoring `json:"scoring,omitempty"`
	Entries []Entry  `json:"entries"`
	// Comparisons holds the one that [Input.ToTime] asks for, once it has been run.
	Comparisons []Comparison `json:"heats,omitempty"`
	PassMark    PassMark     `json:"mark,omitzero"`
}

// A Format is the version of an input. It covers the rules too: a change that could
// alter the standings of a stored input needs a new one. Zero stands for the current one.
type Format int

const currentFormat Format = 2

// MarshalJSON writes the format's number.
func (f Format) MarshalJSON() ([]byte, error) { return json.Marshal(int(cmp.Or(f, currentFormat))) }

// UnmarshalJSON decodes a stored input. One that names no format has the first.
func (in *Input) UnmarshalJSON(data []byte) error {
	type fields Input
	*in = Input{Format: format1}
	if err := json.Unmarshal(data, (*fields)(in)); err != nil {
		return err
	}
	if in.Format < format1 || in.Format > currentFormat {
		return fmt.Errorf("the standings have format %d, and this podium reads up to %d; install a newer one", in.Format, currentFormat)
	}
	return nil
}

// An Entry is one entry with its runs.
type Entry struct {
	// Standing has what is known without the runs. Its status is ranked, unless the
	// organizer or the build says otherwise.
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

	// groups is set in a weighed input whose groups give the score.
	groups *GroupScores
}

func (a Attempt) score() float64 {
	if a.groups != nil {
		return a.groups.Score
	}
	total := 0.0
	for _, run := range a.Runs {
		total += run.Score
	}
	return rounded(total)
}

// unscored is as in [results.Standing].
func (a Attempt) unscored(ranking results.Ranking) (count int) {
	switch {
	case !ranking.Lower:
	case a.groups != nil:
		count = a.groups.Unscored
	default:
		for _, run := range a.Runs {
			count += 1 - countsScore(run)
		}
	}
	return count
}

// rounded keeps six decimals, so that equal sums of fractions are equal in any order.
func rounded(f float64) float64 {
	const scale = 1e6
	return math.Round(f*scale) / scale
}

func failed(run results.Run) bool { return run.Verdict != results.OK }

func (a Attempt) solved(level int) bool { return a.Runs[level].Verdict == results.OK }

func (a Attempt) solvedCount() (count int) {
	for level := range a.Runs {
		if a.solved(level) {
			count++
		}
	}
	return count
}

// status says whether the runs let an attempt be ranked, and if not, why.
func (a Attempt) status(ranking results.Ranking) (results.Status, string) {
	var faults []results.Run
	for _, run := range a.Runs {
		if run.Verdict == results.JudgeError || ranking.Strict && failed(run) && run.Verdict != results.Skipped {
			faults = append(faults, run)
		}
	}
	unjudged := func(run results.Run) bool { return run.Verdict == results.JudgeError }
	if own := slices.DeleteFunc(slices.Clone(faults), unjudged); len(own) > 0 {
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
// ranked and have its best merit. Without any, the status says why.
func (in Input) contenders(e Entry) (attempts []int, status results.Status, reason string) {
	if !competes(e.Standing.Status) {
		return nil, e.Standing.Status, e.Standing.Reason
	}
	for i, attempt := range e.Attempts {
		switch s, why := attempt.status(in.Ranking); {
		case s == results.Unjudged: // it might have been the better one
			return nil, s, why
		case s != results.Ranked:
			status, reason = s, cmp.Or(reason, why)
		case len(attempts) == 0 || in.compareMerits(in.merit(attempt), in.merit(e.Attempts[attempts[0]])) < 0:
			attempts = []int{i}
		case in.compareMerits(in.merit(attempt), in.merit(e.Attempts[attempts[0]])) == 0:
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
