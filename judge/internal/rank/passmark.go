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
func (m PassMark) apply(standings []results.Standing) *float64 {
	for _, s := range standings {
		if m.Entry != "" && s.Entry == m.Entry && s.Status != results.Unjudged && len(s.Runs) > 0 {
			m.Beat = &s.Score
		}
	}
	if m.Beat == nil && m.Reach == nil && !m.Public {
		return nil
	}
	for i, s := range standings {
		if s.Status != results.Unjudged {
			standings[i].Passed = new(competes(s.Status) && m.metBy(s))
		}
	}
	return cmp.Or(m.Beat, m.Reach)
}

func (m PassMark) metBy(s results.Standing) bool {
	switch {
	case m.Beat != nil:
		return s.Score > rounded(*m.Beat)
	case m.Reach != nil:
		return s.Score >= *m.Reach
	}
	return !slices.ContainsFunc(s.Runs, func(run results.Run) bool { return !run.Hidden && run.Verdict != results.OK })
}
