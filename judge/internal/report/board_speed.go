package report

import (
	"slices"

	"github.com/podium/podium/judge/results"
)

// speedSentences compares the first ranks that time decided, each with the next.
func speedSentences(contest results.Contest) (lines []string) {
	const most = 5
	var before []results.Standing
	for _, tied := range byRank(contest) {
		if gap := gapAhead(tied[0]); gap != nil && len(before) > 0 {
			lines = append(lines, gapSentence(Name(contest, before[len(before)-1]), Name(contest, tied[0]), *gap))
		}
		if len(tied) > 1 && gapAhead(tied[1]) != nil {
			line := nameList(contest, tied) + " are too close to tell"
			if len(tied) == 2 {
				gap := gapAhead(tied[1])
				line += ": they differ by " + percentOver(max(gap.High, 1/gap.Low), true) + " at most"
			}
			lines = append(lines, line+".")
		}
		if before = tied; len(lines) >= most {
			break
		}
	}
	return lines
}

// byRank groups the ranked standings by their ranks, in order.
func byRank(contest results.Contest) (ranks [][]results.Standing) {
	first := 0
	for i, s := range contest.Standings {
		if s.Rank > 0 && (i+1 == len(contest.Standings) || contest.Standings[i+1].Rank != s.Rank) {
			ranks, first = append(ranks, contest.Standings[first:i+1]), i+1
		}
	}
	return ranks
}

func gapAhead(s results.Standing) *results.Gap {
	if s.Speed == nil {
		return nil
	}
	return s.Speed.Ahead
}

func gapToWinner(s results.Standing) *results.Gap {
	if s.Speed == nil {
		return nil
	}
	return s.Speed.Winner
}

func gapSentence(faster, slower string, gap results.Gap) string {
	switch {
	case gap.Low <= 1:
		return faster + " and " + slower + " are too close to tell. The ranks divide at this gap because entries on either side of it clearly differ."
	case gap.High < 2:
		return faster + " is faster than " + slower + ", by " + percentOver(gap.Low, false) + " to " + percentOver(gap.High, true) + "."
	}
	return faster + " is faster than " + slower + ", by a factor of " + factor(gap.Low, false) + " to " + factor(gap.High, true) + "."
}

// tieLegend explains the mark of a shared rank, whether or not its entries were timed.
func tieLegend(contest results.Contest) []string {
	var timed, untimed bool
	for _, tied := range byRank(contest) {
		if len(tied) > 1 {
			timed, untimed = timed || tied[0].Speed != nil, untimed || tied[0].Speed == nil
		}
	}
	switch {
	case timed && untimed:
		return []string{"= marks a shared rank: the entries have the same score, and any times that were compared are too close to tell."}
	case timed:
		return []string{"= marks a shared rank: the timed runs cannot tell these entries apart."}
	case untimed && contest.Ranking.Timed:
		return []string{"= marks a shared rank: these entries have the same score, and were not timed against each other."}
	case untimed:
		return []string{"= marks a shared rank."}
	}
	return nil
}

// timeLegend explains the columns of times.
func timeLegend(contest results.Contest) (lines []string) {
	compared := slices.ContainsFunc(contest.Standings, func(s results.Standing) bool { return gapToWinner(s) != nil })
	fastest := "the winner's"
	if !onSpeed(contest) {
		fastest = "that of the fastest with the same score"
	}
	switch {
	case contest.Timing == nil || contest.Ranking.Strict:
	case compared:
		lines = append(lines, "Time breaks ties. It is the sum over the levels that an entry got right.")
	default:
		lines = append(lines, "Time breaks ties.")
	}
	if compared {
		lines = append(lines, "The ratio is an entry's time over "+fastest+". The true ratio lies in the range beside it, with 99% confidence.")
	}
	return lines
}

// whisker is the range of an entry's ratio to the winner, in seconds. It is empty where there is none.
func whisker(s results.Standing) (low, high float64) {
	gap := gapToWinner(s)
	if gap == nil || gap.Ratio == 0 {
		return s.Seconds, s.Seconds
	}
	return s.Seconds * gap.Low / gap.Ratio, s.Seconds * gap.High / gap.Ratio
}
