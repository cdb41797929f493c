package rank

import (
	"cmp"
	"slices"

	"github.com/podium/podium/judge/results"
)

// Fill gives a contest the standings, the timing and the pass mark's score that
// follow from the input.
func (in Input) Fill(contest *results.Contest) {
	in = in.weighed()
	t := speedTable{in, make([]results.Standing, len(in.Entries)), make([]int, len(in.Entries))}
	merits := make([]merit, len(in.Entries))
	var ranked []int
	for i, entry := range in.Entries {
		if t.standings[i], merits[i] = in.standing(entry); t.standings[i].Status == results.Ranked {
			ranked = append(ranked, i)
		}
	}
	if in.Format == format1 {
		contest.Timing = t.fillTimesOfFormat1()
	} else {
		contest.Timing = t.fillTimes()
	}
	compare := func(a, b int) int { return cmp.Or(in.compareMerits(merits[a], merits[b]), t.order[a]-t.order[b]) }
	slices.SortFunc(ranked, compare)
	for place, i := range ranked {
		if t.standings[i].Rank = place + 1; place > 0 && compare(ranked[place-1], i) == 0 {
			t.standings[i].Rank = t.standings[ranked[place-1]].Rank
		}
	}
	if score := in.PassMark.apply(in.Ranking, t.standings); contest.PassMark != nil {
		contest.PassMark = &results.PassMark{Rule: contest.PassMark.Rule, Score: score}
	}
	slices.SortFunc(t.standings, in.displayOrder)
	contest.Standings = t.standings
}

// Unranked returns the standing of each entry, in their order, before any timing and ranking.
func (in Input) Unranked() []results.Standing {
	in = in.weighed()
	standings := make([]results.Standing, len(in.Entries))
	for i, entry := range in.Entries {
		standings[i], _ = in.standing(entry)
	}
	return standings
}

// standing is an entry's standing before any timing and ranking. The merit is set if it competes.
func (in Input) standing(entry Entry) (standing results.Standing, m merit) {
	standing = entry.Standing
	var contenders []int
	contenders, standing.Status, standing.Reason = in.contenders(entry)
	switch {
	case len(contenders) > 0:
		in.fill(&standing, entry.Attempts[contenders[0]])
		m = in.merit(entry.Attempts[contenders[0]])
	case len(entry.Attempts) > 0: // the attempt that the reason speaks of
		at := slices.IndexFunc(entry.Attempts, func(a Attempt) bool {
			_, reason := a.status(in.Ranking)
			return reason == standing.Reason
		})
		in.fill(&standing, entry.Attempts[max(at, 0)])
	default:
		standing.Runs = []results.Run{}
	}
	return standing, m
}

func (in Input) fill(standing *results.Standing, a Attempt) {
	standing.Compiler, standing.Runs, standing.Score = a.Compiler, slices.Clone(a.Runs), a.score()
	standing.Unscored, standing.Seconds, standing.Details = a.unscored(in.Ranking), 0, nil
	if a.groups != nil {
		standing.Groups = a.groups.Groups
	}
	// Where time breaks ties, only that of the solved levels counts.
	solvedOnly := in.Ranking.Timed && in.Format != format1 && competes(standing.Status)
	for level, run := range a.Runs {
		if solvedOnly && failed(run) {
			standing.Runs[level].Seconds = 0
		}
		standing.Seconds += standing.Runs[level].Seconds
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

func (in Input) displayOrder(a, b results.Standing) int {
	byTime := 0
	if a.Speed != nil && b.Speed != nil {
		if byTime = cmp.Compare(a.Speed.Ratio, b.Speed.Ratio); in.Format == format1 {
			byTime = cmp.Compare(a.Seconds, b.Seconds)
		}
	}
	return cmp.Or(
		slices.Index(statusOrder, a.Status)-slices.Index(statusOrder, b.Status),
		a.Rank-b.Rank, in.Ranking.Compare(a, b), byTime, cmp.Compare(a.Entry, b.Entry))
}
