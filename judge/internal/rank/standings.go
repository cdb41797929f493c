package rank

import (
	"cmp"
	"slices"

	"github.com/podium/podium/judge/results"
)

// Fill gives a contest the standings, the timing and the pass mark's score that
// follow from the sheet.
func (s Input) Fill(contest *results.Contest) {
	s = s.weighed()
	standings := make([]results.Standing, len(s.Entries))
	for i, entry := range s.Entries {
		standings[i] = s.standing(entry)
	}
	// order is an entry's rank among those of its score, from 1; 0 if none was timed.
	order := make([]int, len(standings))
	contest.Timing = nil
	for _, need := range s.needed() {
		if at := s.covering(need); at >= 0 {
			race := race{s, s.Heats[at], s.Heats[at].Record.Analyze()}
			race.time(need.Racers, standings, order)
			contest.Timing = race.summary(contest.Timing)
		}
	}
	for i := range standings {
		if standings[i].Status != results.Ranked {
			continue
		}
		standings[i].Rank = 1
		for j, other := range standings {
			if other.Status == results.Ranked && cmp.Or(s.Ranking.Compare(other, standings[i]), order[j]-order[i]) < 0 {
				standings[i].Rank++
			}
		}
	}
	if score := s.PassMark.apply(s.Ranking, standings); contest.PassMark != nil {
		contest.PassMark = &results.PassMark{Rule: contest.PassMark.Rule, Score: score}
	}
	slices.SortFunc(standings, s.displayOrder)
	contest.Standings = standings
}

// standing is an entry's standing before any timing and ranking.
func (s Input) standing(entry Entry) results.Standing {
	standing := entry.Standing
	var contenders []int
	contenders, standing.Status, standing.Reason = entry.contenders(s.Ranking)
	switch {
	case len(contenders) > 0:
		entry.Attempts[contenders[0]].fill(s.Ranking, &standing)
	case len(entry.Attempts) > 0: // the attempt that the reason speaks of
		at := slices.IndexFunc(entry.Attempts, func(a Attempt) bool {
			_, reason := a.status(s.Ranking)
			return reason == standing.Reason
		})
		entry.Attempts[max(at, 0)].fill(s.Ranking, &standing)
	default:
		standing.Runs = []results.Run{}
	}
	return standing
}

func (a Attempt) fill(ranking results.Ranking, standing *results.Standing) {
	standing.Compiler, standing.Runs, standing.Score = a.Compiler, slices.Clone(a.Runs), a.score()
	standing.Unscored, standing.Seconds, standing.Details = a.merit(ranking).Unscored, 0, nil
	if a.tally != nil {
		standing.Groups = a.tally.Groups
	}
	for _, run := range a.Runs {
		standing.Seconds += run.Seconds
		for key, value := range run.Details {
			if standing.Details == nil {
				standing.Details = map[string]float64{}
			}
			standing.Details[key] += value
		}
	}
	standing.Seconds = rounded(standing.Seconds)
}

var statusOrder = []results.Status{results.Ranked, results.OutOfCompetition, results.Disqualified, results.BuildError, results.Unjudged}

func (s Input) displayOrder(a, b results.Standing) int {
	byTime := 0
	if a.Speed != nil && b.Speed != nil {
		byTime = cmp.Compare(a.Seconds, b.Seconds)
	}
	return cmp.Or(
		slices.Index(statusOrder, a.Status)-slices.Index(statusOrder, b.Status),
		a.Rank-b.Rank, s.Ranking.Compare(a, b), byTime, cmp.Compare(a.Entry, b.Entry))
}
