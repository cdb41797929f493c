package search

import (
	"cmp"
	"math/bits"
	"slices"
)

// Connectivity is watched through heights. Every island but one, the sink, has a
// lower neighbour over an edge that is not ruled out, so all have a way down to the sink.
// Ruling out an edge matters only if it was an island's last way down, and
// backtracking costs nothing, since it only brings edges back.

// heightGap leaves room to put islands between two others.
const heightGap = 1 << 40

// A visit is an island that a flood has reached, and the index of the visit that led there.
type visit struct{ island, from int32 }

// setHeights gives each island its first height, and reports whether all have a way down to the sink.
func (s *Search) setHeights() bool {
	s.flood(int32(len(s.height) - 1))
	for i, v := range s.visits {
		s.height[v.island] = int64(i) * heightGap
	}
	return len(s.visits) == len(s.height)
}

// connected reports whether the edges that are not ruled out still join all
// islands. If not, those around a part that is cut off are the conflict.
func (s *Search) connected() bool {
	for _, l := range s.trail[s.linked:] {
		if l&3 != none {
			continue
		}
		edge := &s.graph.Edges[l>>2]
		upper := edge.A
		if s.height[edge.B] > s.height[upper] {
			upper = edge.B
		}
		if s.height[upper] > 0 && !s.hasLowerNeighbour(upper) && !s.findWayDown(upper) {
			s.cut()
			return false
		}
	}
	s.linked = len(s.trail)
	return true
}

// hasLowerNeighbour spares most floods. It has no branch that is hard to guess.
func (s *Search) hasLowerNeighbour(island int32) bool {
	heights, beside := s.height, &s.graph.Beside[island]
	level := heights[island]
	// A direction without a neighbour is ruled out, so it may look at any island.
	lower := func(direction int) uint16 {
		return uint16(oneIf(heights[max(beside[direction], 0)] < level)) << (4*direction + none)
	}
	return (lower(Right)|lower(Left)|lower(Down)|lower(Up))&^s.claims[island] != 0
}

// findWayDown finds a way from an island to a lower one, and lowers the islands on that way.
func (s *Search) findWayDown(island int32) bool {
	last, lower := s.flood(island)
	if last <= 0 {
		return last == 0
	}
	length := int64(1)
	for i := last; i > 0; i = s.visits[i].from {
		length++
	}
	if s.height[island]-s.height[lower] < length {
		s.respace()
	}
	height := s.height[lower]
	step := (s.height[island] - height) / length
	for i := last; i > 0; i = s.visits[i].from {
		height += step
		s.height[s.visits[i].island] = height
	}
	return true
}

// flood visits the islands that one can reach, nearest first, until it meets a
// lower one. It returns the visit that met it and that island, or None.
func (s *Search) flood(island int32) (last, lower int32) {
	s.stamp++
	s.reached[island] = s.stamp
	s.visits = append(s.visits[:0], visit{island, None})
	level := s.height[island]
	for next := int32(0); int(next) < len(s.visits); next++ {
		at := s.visits[next].island
		for ways := ^s.claims[at] & noneBits; ways != 0; ways &= ways - 1 {
			to := s.graph.Beside[at][bits.TrailingZeros16(ways)>>2&3]
			if s.height[to] < level {
				return next, to
			}
			if s.reached[to] != s.stamp {
				s.reached[to] = s.stamp
				s.visits = append(s.visits, visit{to, next})
			}
		}
	}
	return None, None
}

// respace restores the gaps between the heights, and keeps their order.
func (s *Search) respace() {
	islands := make([]int32, len(s.height))
	for i := range islands {
		islands[i] = int32(i)
	}
	slices.SortStableFunc(islands, func(a, b int32) int { return cmp.Compare(s.height[a], s.height[b]) })
	for i, island := range islands {
		s.height[island] = int64(i) * heightGap
	}
}

// cut makes the edges around the latest flood the conflict.
func (s *Search) cut() {
	s.conflict = s.conflict[:0]
	for _, v := range s.visits {
		for direction, to := range &s.graph.Beside[v.island] {
			if to != None && s.reached[to] != s.stamp {
				s.conflict = append(s.conflict, s.graph.Around[v.island][direction]<<2|none)
			}
		}
	}
}
