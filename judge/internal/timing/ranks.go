package timing

import (
	"cmp"
	"math"
	"slices"
)

// Ranks gives the rank of each of the racers among them, in the order given.
// Ties share one: 1, 1, 3. A racer that failed has rank 0.
//
// Racers that were told apart never share a rank. The field starts as one tie,
// which is cut at its clearest gap for as long as it holds such a pair. So a
// chain of near-equals does not merge, and is cut where that does the least wrong.
func (r Result) Ranks(racers []int) []int {
	sorted := r.sorted(racers)
	cuts := r.cuts(sorted)
	rankOf := make(map[int]int, len(sorted))
	rank := 1
	for i, racer := range sorted {
		rankOf[racer] = rank
		if cuts[i] {
			rank = i + 2
		}
	}
	ranks := make([]int, len(racers))
	for i, racer := range racers {
		ranks[i] = rankOf[racer]
	}
	return ranks
}

// cuts reports for each of some sorted racers whether a new rank begins behind it.
func (r Result) cuts(sorted []int) []bool {
	cuts := make([]bool, len(sorted))
	// kept marks the gaps that no pair which was told apart lies across.
	kept := make([]bool, len(sorted))
	for _, gap := range r.clearestGaps(sorted) {
		first, last := gap, gap+1
		for first > 0 && !cuts[first-1] && !kept[first-1] {
			first--
		}
		for last+1 < len(sorted) && !cuts[last] && !kept[last] {
			last++
		}
		cuts[gap] = r.anyApart(sorted[first:gap+1], sorted[gap+1:last+1])
		kept[gap] = !cuts[gap]
	}
	return cuts
}

// clearestGaps orders the gaps between sorted racers by their width, measured
// in that of their interval. Gap i lies behind racer i.
func (r Result) clearestGaps(sorted []int) []int {
	var gaps []int
	var clarity []float64
	for i := 1; i < len(sorted); i++ {
		ratio := r.overall(sorted[i], sorted[i-1], splitRisk)
		gaps = append(gaps, i-1)
		clarity = append(clarity, math.Log(ratio.Low*ratio.High)/math.Log(ratio.High/ratio.Low))
	}
	slices.SortStableFunc(gaps, func(a, b int) int { return cmp.Compare(clarity[b], clarity[a]) })
	return gaps
}

func (r Result) anyApart(faster, slower []int) bool {
	for _, a := range faster {
		for _, b := range slices.Backward(slower) {
			if r.overall(a, b, splitRisk).Decided {
				return true
			}
		}
	}
	return false
}
