package timing

import (
	"cmp"
	"slices"
)

// Ranks sorts some programs of one group, the fastest first, and gives the rank
// of each among them. Ties share one: 1, 1, 3.
//
// Programs that were told apart never share a rank. Where those between them are
// too close to either, the ranks divide at the widest gap, so that a chain of
// near-equals does not merge into one tie.
func (r *Result) Ranks(programs []int) (sorted, ranks []int) {
	sorted = sortedByTime(r.Times, programs)
	gap := func(behind int) float64 { return r.Times[sorted[behind+1]].Seconds / r.Times[sorted[behind]].Seconds }
	cuts := make([]bool, len(sorted))
	for _, pair := range r.pairsApart(sorted) {
		if first, last := pair[0], pair[1]; !slices.Contains(cuts[first:last], true) {
			widest := first
			for behind := first; behind < last; behind++ {
				if gap(behind) > gap(widest) {
					widest = behind
				}
			}
			cuts[widest] = true
		}
	}
	return sorted, ranksFrom(cuts)
}

// ranksFrom numbers sorted programs, given for each whether a new rank begins behind it.
func ranksFrom(cuts []bool) []int {
	ranks, rank := make([]int, len(cuts)), 1
	for i, cut := range cuts {
		if ranks[i] = rank; cut {
			rank = i + 2
		}
	}
	return ranks
}

// pairsApart finds for each position among sorted programs the first later one
// that was told apart from it. The closest pairs come first.
func (r *Result) pairsApart(sorted []int) (pairs [][2]int) {
	// Shared blocks are slow to look through, and in a large field only neighbours have many.
	const affordable = 2000
	reach := max(blockSize-1, affordable/max(len(sorted), 1))
	for first, a := range sorted {
		for last := first + 1; last < len(sorted); last++ {
			b := sorted[last]
			if (first == 0 || last-first <= reach || r.final.placedApart(a, b)) && r.Ratio(b, a).Decided {
				pairs = append(pairs, [2]int{first, last})
				break
			}
		}
	}
	slices.SortStableFunc(pairs, func(p, q [2]int) int { return cmp.Compare(p[1]-p[0], q[1]-q[0]) })
	return pairs
}
