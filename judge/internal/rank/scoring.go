package rank

import (
	"maps"
	"slices"

	"github.com/podium/podium/judge/results"
)

// A Scoring says how an attempt's score follows from the referee's scores, where
// it is not their sum.
type Scoring struct {
	Method Method `json:"method"`
	// Root holds the levels that count. On public levels alone, as in a self-test,
	// it does not apply, and every level counts.
	Root Group `json:"root"`
}

// A Method is a way to score.
type Method string

// The methods.
const (
	// ByGroups lets the groups combine the scores.
	ByGroups Method = "groups"
	// ByCount gives 1 for each level that is ok.
	ByCount Method = "count"
	// ByHighest gives each level its score over the highest of a ranked entry,
	// and ByLowest the lowest over its score.
	ByHighest Method = "highest"
	ByLowest  Method = "lowest"
)

// RawColumn holds the referee's score where a relative one has taken its place.
var RawColumn = results.Column{Key: "raw", Title: "Raw score"}

// weighed returns the input with its scoring applied to a copy of the runs.
func (in Input) weighed() Input {
	if in.Scoring == nil {
		return in
	}
	scoring, best := *in.Scoring, in.bestScores()
	in.Scoring, in.Entries = nil, slices.Clone(in.Entries)
	for i, entry := range in.Entries {
		in.Entries[i].Attempts = nil
		for _, attempt := range entry.Attempts {
			in.Entries[i].Attempts = append(in.Entries[i].Attempts, scoring.weigh(attempt, best))
		}
	}
	return in
}

// bestScores has the best score by the index of each level that a ranked entry got right.
func (in Input) bestScores() map[int]float64 {
	best := map[int]float64{}
	for _, entry := range in.Entries {
		// An entry that the judge failed on has no rank, and may yet get other results.
		_, status, _ := in.contenders(entry)
		if in.Format == format1 {
			status = entry.Standing.Status
		}
		for _, attempt := range entry.Attempts {
			for level, run := range attempt.Runs {
				sofar, known := best[level]
				if status == results.Ranked && attempt.solved(level) && (!known || (run.Score < sofar) == (in.Scoring.Method == ByLowest)) {
					best[level] = run.Score
				}
			}
		}
	}
	return best
}

func (s Scoring) weigh(a Attempt, best map[int]float64) Attempt {
	whole := hasHidden(a.Runs)
	if s.Method == ByGroups && whole {
		a.groups = new(s.Root.Scores(a.Runs, a.Grades.Grader))
	}
	a.Runs = slices.Clone(a.Runs)
	for level := range a.Runs {
		switch run := &a.Runs[level]; {
		case s.Method == ByCount && a.solved(level):
			run.Score = 1
		case s.Method != ByGroups && !a.solved(level), whole && !s.Root.covers(run.Level):
			run.Score = 0
		case s.Method != ByGroups:
			details := map[string]float64{RawColumn.Key: run.Score}
			maps.Copy(details, run.Details)
			top, known := best[level]
			if !known {
				top = run.Score
			}
			run.Score, run.Details = s.relative(run.Score, top), details
		}
	}
	return a
}

// relative exceeds 1 only for an entry out of competition. A ratio means nothing
// unless both scores are positive: then it is all or nothing.
func (s Scoring) relative(score, best float64) float64 {
	if s.Method == ByLowest {
		score, best = best, score
	}
	switch {
	case score > 0 && best > 0:
		return rounded(score / best)
	case score >= best:
		return 1
	}
	return 0
}

// CheckRange says how an attempt's runs put a group's score outside its range, if they do.
func (s *Scoring) CheckRange(runs []results.Run, grades Grades) *RangeError {
	if s == nil || s.Method != ByGroups || !hasHidden(runs) {
		return nil
	}
	return s.Root.Scores(runs, grades.Grader).RangeError
}

func hasHidden(runs []results.Run) bool {
	return slices.ContainsFunc(runs, func(run results.Run) bool { return run.Hidden })
}
