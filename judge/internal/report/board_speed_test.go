package report

import (
	"strings"
	"testing"

	"github.com/podium/podium/judge/results"
)

func TestSpeedIsSaidInWords(t *testing.T) {
	timed := func(rank int, name string, low, high float64) results.Standing {
		s := results.Standing{Rank: rank, Entry: name, Status: results.Ranked, Score: 2, Speed: &results.Speed{}}
		if high > 0 {
			s.Speed.Ahead = &results.Gap{Low: low, High: high}
			s.Speed.Winner = s.Speed.Ahead
		}
		return s
	}
	untimed := func(rank int, name string) results.Standing {
		return results.Standing{Rank: rank, Entry: name, Status: results.Ranked}
	}
	for want, standings := range map[string][]results.Standing{
		"both-ends is faster than plus-ten, by 14% to 18%.":                      {timed(1, "both-ends", 0, 0), timed(2, "plus-ten", 1.14, 1.171)},
		"a is faster than b, by 0.3% to 2.1%.":                                   {timed(1, "a", 0, 0), timed(2, "b", 1.0039, 1.0201)},
		"a is faster than b, by a factor of 2.4 to 31.":                          {timed(1, "a", 0, 0), timed(2, "b", 2.49, 30.2)},
		"a and b are too close to tell: they differ by 1.2% at most.":            {timed(1, "a", 0, 0), timed(1, "b", 0.99, 1.012)},
		"a, b and c are too close to tell. = marks a shared rank: the timed":     {timed(1, "a", 0, 0), timed(1, "b", 0.99, 1.01), timed(1, "c", 0.99, 1.01)},
		"b and c are too close to tell. The ranks divide at this gap":            {timed(1, "a", 0, 0), timed(1, "b", 0.99, 1.02), timed(3, "c", 0.99, 1.03)},
		"these entries have the same score, and were not timed against":          {timed(1, "a", 0, 0), timed(2, "b", 1.1, 1.2), untimed(3, "c"), untimed(3, "d")},
		"the same score, and any times that were compared are too close to tell": {timed(1, "a", 0, 0), timed(1, "b", 0.9, 1.2), untimed(3, "c"), untimed(3, "d")},
	} {
		contest := results.Contest{Ranking: results.Ranking{Timed: true}, Timing: &results.Timing{}, Standings: standings}
		if got := strings.Join(Legend(contest), " "); !strings.Contains(got, want) {
			t.Errorf("got %q\nwant %q", got, want)
		}
	}
}
