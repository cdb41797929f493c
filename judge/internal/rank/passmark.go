package rank

import (
	"cmp"
	"slices"

	"github.com/podium/podium/judge/results"
)

// A PassMark is a pass mark. At most one of its fields is set.
type PassMark struct {
	// Beat is a score to exceed, and Reach one to equal at least.
	Beat  *float64 `json:"beat,omitempty"`
	Reach *float64 `json:"reach,omitempty"`
	// Entry names the entry to beat.
	Entry string `json:"entry,omitempty"`
	// Public asks for ok on every public level.
	Public bool `json:"public,omitempty"`
}

// apply says of each standing whether it passes, and returns the mark's score if
// it has one. Nobody passes or fails by a failure of the judge.
func (m PassMark) apply(ranking results.Ranking, standings []results.Standing) *float64 {
	unscored := 0
	for _, s := range standings {
		if m.Entry != "" && s.Entry == m.Entry && s.Status != results.Unjudged && len(s.Runs) > 0 {
			m.Beat, unscored = &s.Score, s.Unscored
		}
	}
	if m.Beat == nil && m.Reach == nil && !m.Public {
		return nil
	}
	for i, s := range standings {
		if s.Status != results.Unjudged {
			standings[i].Passed = new(competes(s.Status) && m.metBy(ranking, s, unscored))
		}
	}
	return cmp.Or(m.Beat, m.Reach)
}

func (m PassMark) metBy(ranking results.Ranking, s results.Standing, unscored int) bool {
	switch {
	case m.Beat != nil:
		return ranking.Compare(s, results.Standing{Score: rounded(*m.Beat), Unscored: unscored}) < 0
	case m.Reach != nil:
		return ranking.Compare(s, results.Standing{Score: *m.Reach}) <= 0
	}
	return !slices.ContainsFunc(s.Runs, func(run results.Run) bool { return !run.Hidden && run.Verdict != results.OK })
}
