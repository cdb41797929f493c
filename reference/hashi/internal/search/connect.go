package search

import "math/bits"

// connected reports whether the edges that are not ruled out still join all
// islands. They did at s.linked, so it is enough that the ends of each edge that
// was ruled out since then reach each other.
func (s *Search) connected() bool {
	for _, l := range s.trail[s.linked:] {
		if edge := &s.graph.Edges[l>>2]; l&3 == none && !s.meet(edge.A, edge.B) {
			return false
		}
	}
	s.linked = len(s.trail)
	return true
}

// meet searches from two islands in turn, so that it costs no more than the
// smaller side if they are apart. The edges around that side are then the conflict.
func (s *Search) meet(a, b int32) bool {
	s.stamp += 2
	stamps := [2]int64{s.stamp - 1, s.stamp}
	s.reached[a], s.reached[b] = stamps[0], stamps[1]
	s.sides[0], s.sides[1] = append(s.sides[0][:0], a), append(s.sides[1][:0], b)
	for next := 0; ; next++ {
		for side, stamp := range stamps {
			if next == len(s.sides[side]) {
				s.cut(s.sides[side], stamp)
				return false
			}
			island := s.sides[side][next]
			for ways := ^s.claims[island] & noneBits; ways != 0; ways &= ways - 1 {
				to := s.graph.Beside[island][bits.TrailingZeros16(ways)>>2&3]
				if s.reached[to] == stamps[1-side] {
					return true
				}
				if s.reached[to] != stamp {
					s.reached[to] = stamp
					s.sides[side] = append(s.sides[side], to)
				}
			}
		}
	}
}

func (s *Search) cut(side []int32, stamp int64) {
	s.conflict = s.conflict[:0]
	for _, island := range side {
		for direction, to := range &s.graph.Beside[island] {
			if to != None && s.reached[to] != stamp {
				s.conflict = append(s.conflict, s.graph.Around[island][direction]<<2|none)
			}
		}
	}
}
