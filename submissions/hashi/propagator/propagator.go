// Package propagator is a plugin that keeps a lower and an upper bound on the
// bridges of each pair of islands. It narrows them until nothing changes, and
// only then guesses, at the pair that has caused the most dead ends.
package propagator

import "slices"

// patience is the number of guesses after which it gives up and calls the puzzle unsolvable.
const patience = 20_000

type pair struct {
	a, b     int
	crossing []int
	deadEnds int
}

type bounds struct{ low, high int8 }

type solver struct {
	islands [][3]int
	pairs   []pair
	pairsOf [][]int
	guesses int
}

// Solve takes islands as x, y, count and returns bridges as x1, y1, x2, y2.
func Solve(islands [][3]int) (bridges [][4]int, solvable bool) {
	s := solver{islands: islands, pairsOf: make([][]int, len(islands))}
	s.findPairs()
	all, sum := make([]int, len(islands)), 0
	for i, island := range islands {
		all[i], sum = i, sum+island[2]
	}
	if sum%2 != 0 {
		return nil, false
	}
	solution := s.search(slices.Repeat([]bounds{{0, 2}}, len(s.pairs)), all)
	for p, b := range solution {
		from, to := islands[s.pairs[p].a], islands[s.pairs[p].b]
		for range b.low {
			bridges = append(bridges, [4]int{from[0], from[1], to[0], to[1]})
		}
	}
	return bridges, bridges != nil
}

// findPairs relies on the islands being sorted by x, then y.
func (s *solver) findPairs() {
	over := map[[2]int]int{} // the pair that passes over a cell
	join := func(a, b, dx, dy int) {
		p := len(s.pairs)
		s.pairs = append(s.pairs, pair{a: a, b: b})
		s.pairsOf[a], s.pairsOf[b] = append(s.pairsOf[a], p), append(s.pairsOf[b], p)
		for x, y := s.islands[a][0]+dx, s.islands[a][1]+dy; x != s.islands[b][0] || y != s.islands[b][1]; x, y = x+dx, y+dy {
			if q, ok := over[[2]int{x, y}]; ok {
				s.pairs[p].crossing, s.pairs[q].crossing = append(s.pairs[p].crossing, q), append(s.pairs[q].crossing, p)
			}
			over[[2]int{x, y}] = p
		}
	}
	lastInRow := map[int]int{}
	for i, island := range s.islands {
		if left, ok := lastInRow[island[1]]; ok {
			join(left, i, 1, 0)
		}
		lastInRow[island[1]] = i
		if i > 0 && s.islands[i-1][0] == island[0] {
			join(i-1, i, 0, 1)
		}
	}
}

// search returns the bounds of a solution, or nil. Changed lists the islands to look at.
func (s *solver) search(state []bounds, changed []int) []bounds {
	if !s.narrow(state, changed) || !s.connectable(state) {
		return nil
	}
	best := -1
	for p, b := range state {
		if b.low < b.high && (best < 0 || s.pairs[p].deadEnds > s.pairs[best].deadEnds) {
			best = p
		}
	}
	if best < 0 {
		return state
	}
	b := state[best]
	for _, half := range []bounds{{b.low + 1, b.high}, {b.low, b.low}} {
		if s.guesses++; s.guesses > patience {
			return nil
		}
		next := slices.Clone(state)
		next[best] = half
		if solution := s.search(next, []int{s.pairs[best].a, s.pairs[best].b}); solution != nil {
			return solution
		}
		s.pairs[best].deadEnds++
	}
	return nil
}

// narrow applies the sums and the crossings, and reports false at a contradiction.
func (s *solver) narrow(state []bounds, changed []int) bool {
	for len(changed) > 0 {
		i := changed[len(changed)-1]
		changed = changed[:len(changed)-1]
		lacking, spare := int8(s.islands[i][2]), -int8(s.islands[i][2])
		for _, p := range s.pairsOf[i] {
			lacking, spare = lacking-state[p].low, spare+state[p].high
		}
		if lacking < 0 || spare < 0 {
			for _, p := range s.pairsOf[i] {
				s.pairs[p].deadEnds++
			}
			return false
		}
		for _, p := range s.pairsOf[i] {
			old := state[p]
			state[p] = bounds{max(old.low, old.high-spare), min(old.high, old.low+lacking)}
			if state[p] != old {
				changed = append(changed, s.pairs[p].a, s.pairs[p].b)
			}
			for _, q := range s.pairs[p].crossing {
				if state[p].low == 0 || state[q].high == 0 {
					continue
				}
				if state[q].low > 0 {
					return false
				}
				state[q].high = 0
				changed = append(changed, s.pairs[q].a, s.pairs[q].b)
			}
		}
	}
	return true
}

// connectable reports whether the pairs that may still get a bridge join all islands.
func (s *solver) connectable(state []bounds) bool {
	seen := make([]bool, len(s.islands))
	seen[0] = true
	reached := []int{0}
	for next := 0; next < len(reached); next++ {
		i := reached[next]
		for _, p := range s.pairsOf[i] {
			if other := s.pairs[p].a + s.pairs[p].b - i; state[p].high > 0 && !seen[other] {
				seen[other] = true
				reached = append(reached, other)
			}
		}
	}
	return len(reached) == len(s.islands)
}
