package rank

import (
	"maps"
	"slices"

	"github.com/podium/podium/judge/internal/timing"
	"github.com/podium/podium/judge/results"
)

// A Comparison is a race among attempts of one score, on the levels that they all got right.
type Comparison struct {
	Racers []BuildID `json:"racers"`
	// Levels are indices into the contest's levels.
	Levels []int         `json:"levels"`
	Record timing.Record `json:"record"`
}

// A BuildID is an attempt, by its indices in the sheet.
type BuildID struct {
	Entry   int `json:"entry"`
	Attempt int `json:"attempt"`
}

// Attempt returns the attempt of a racer.
func (s Input) Attempt(r BuildID) Attempt { return s.Entries[r.Entry].Attempts[r.Attempt] }

// Pending returns the heats that the standings need and that have not been run.
// A failure in one heat changes a score, and so can call for another.
func (s Input) Pending() []Comparison {
	return slices.DeleteFunc(s.needed(), func(heat Comparison) bool { return s.covering(heat) >= 0 })
}

// covering finds a heat that was run on the same levels, with at least the same racers.
func (s Input) covering(need Comparison) int {
	return slices.IndexFunc(s.Heats, func(run Comparison) bool {
		absent := func(r BuildID) bool { return !slices.Contains(run.Racers, r) }
		return slices.Equal(run.Levels, need.Levels) && !slices.ContainsFunc(need.Racers, absent)
	})
}

func (s Input) needed() []Comparison {
	if !s.Ranking.Timed {
		return nil
	}
	s = s.weighed()
	type merit struct {
		unscored int
		score    float64
	}
	byScore := map[merit][]BuildID{}
	for i, entry := range s.Entries {
		attempts, _, _ := entry.contenders(s.Ranking)
		for _, attempt := range attempts {
			standing := entry.Attempts[attempt].merit(s.Ranking)
			score := merit{standing.Unscored, standing.Score}
			byScore[score] = append(byScore[score], BuildID{i, attempt})
		}
	}
	var heats []Comparison
	bestFirst := func(a, b merit) int {
		return s.Ranking.Compare(results.Standing{Unscored: a.unscored, Score: a.score}, results.Standing{Unscored: b.unscored, Score: b.score})
	}
	for _, score := range slices.SortedFunc(maps.Keys(byScore), bestFirst) {
		// Where time only breaks ties, a lone entry needs none.
		if heat := s.heatOf(byScore[score]); len(heat.Levels) > 0 && (len(heat.Racers) > 1 || s.Ranking.Strict) {
			heats = append(heats, heat)
		}
	}
	return heats
}

// heatOf lets only ranked entries decide the levels, so that an entry out of
// competition cannot change a rank. It races if it got those levels right too.
func (s Input) heatOf(racers []BuildID) Comparison {
	deciding := slices.DeleteFunc(slices.Clone(racers), func(r BuildID) bool {
		return s.Entries[r.Entry].Standing.Status != results.Ranked
	})
	if len(deciding) == 0 {
		deciding = racers
	}
	var heat Comparison
	for level := range s.Attempt(racers[0]).Runs {
		if !slices.ContainsFunc(deciding, func(r BuildID) bool { return !s.Attempt(r).solved(level) }) {
			heat.Levels = append(heat.Levels, level)
		}
	}
	heat.Racers = slices.DeleteFunc(racers, func(r BuildID) bool {
		return slices.ContainsFunc(heat.Levels, func(level int) bool { return !s.Attempt(r).solved(level) })
	})
	return heat
}
