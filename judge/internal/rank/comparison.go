package rank

import (
	"cmp"
	"slices"

	"github.com/podium/podium/judge/internal/timing"
	"github.com/podium/podium/judge/results"
)

// A Comparison holds the timed runs of some builds. Each ran the levels that it
// got right, whatever the others did.
type Comparison struct {
	// Builds says which build each program of the record is.
	Builds []BuildID `json:"racers"`
	// Levels is set in format 1 only.
	Levels []int         `json:"levels,omitempty"`
	Record timing.Record `json:"record"`
}

// A BuildID is an attempt, by its indices in the input.
type BuildID struct {
	Entry   int `json:"entry"`
	Attempt int `json:"attempt"`
}

// Attempt returns the attempt of a build.
func (in Input) Attempt(id BuildID) Attempt { return in.Entries[id.Entry].Attempts[id.Attempt] }

// ToTime lists the builds that the standings need timed, and as indices into
// that list the groups within which time decides, the best first. A failure in a
// timed run changes a score, and so the answer.
func (in Input) ToTime() (builds []BuildID, groups [][]int) {
	for _, tied := range in.weighed().tiedBuilds() {
		if in.Attempt(tied[0]).solvedCount() == 0 {
			continue
		}
		var group []int
		for _, id := range tied {
			group, builds = append(group, len(builds)), append(builds, id)
		}
		groups = append(groups, group)
	}
	return builds, groups
}

// tiedBuilds groups the builds that only time can order, the best group first.
// The input must be weighed.
func (in Input) tiedBuilds() (groups [][]BuildID) {
	if !in.Ranking.Timed {
		return nil
	}
	byMerit := map[merit][]BuildID{}
	var merits []merit
	for i, entry := range in.Entries {
		attempts, _, _ := in.contenders(entry)
		for _, attempt := range attempts {
			m := in.merit(entry.Attempts[attempt])
			if byMerit[m] == nil {
				merits = append(merits, m)
			}
			byMerit[m] = append(byMerit[m], BuildID{i, attempt})
		}
	}
	slices.SortFunc(merits, in.compareMerits)
	for _, m := range merits {
		// Where time only breaks ties, a lone entry needs none.
		if len(byMerit[m]) > 1 || in.Ranking.Strict {
			groups = append(groups, byMerit[m])
		}
	}
	return groups
}

// A merit is all that orders attempts before time does. It depends on no rival,
// unless scores are relative.
type merit struct {
	unscored int
	score    float64
	// solved counts the levels that are ok, where time decides. Without it, an
	// entry could save time by failing a level that earns no points.
	solved int
}

func (in Input) merit(a Attempt) merit {
	m := merit{unscored: a.unscored(in.Ranking), score: a.score()}
	if in.Ranking.Timed && in.Format != format1 {
		m.solved = a.solvedCount()
	}
	return m
}

// compareMerits is negative if the first is the better.
func (in Input) compareMerits(a, b merit) int {
	byScore := in.Ranking.Compare(results.Standing{Unscored: a.unscored, Score: a.score}, results.Standing{Unscored: b.unscored, Score: b.score})
	return cmp.Or(byScore, b.solved-a.solved)
}

// LacksTimes reports whether the standings need timed runs that the input does not hold.
func (in Input) LacksTimes() bool {
	if in.Format == format1 {
		return slices.ContainsFunc(in.weighed().neededInFormat1(), func(need Comparison) bool { return in.coveringInFormat1(need) == nil })
	}
	builds, _ := in.ToTime()
	return len(builds) > 0 && in.comparison() == nil
}

// comparison returns the one that times just what the standings need, or nil.
func (in Input) comparison() *Comparison {
	builds, groups := in.ToTime()
	for i, c := range in.Comparisons {
		if slices.Equal(c.Builds, builds) && slices.EqualFunc(c.Record.Groups, groups, slices.Equal) {
			return &in.Comparisons[i]
		}
	}
	return nil
}
