package search

import "math/bits"

// propagate draws all consequences of the trail. On a conflict it returns
// false, and leaves in s.conflict true literals that cannot all hold.
func (s *Search) propagate() bool {
	for s.propagated < len(s.trail) {
		l := s.trail[s.propagated]
		s.propagated++
		// The islands have seen a literal that came with its edge's other one.
		if s.variables[l>>1].reason != (l^2)<<2|byLiteral {
			edge := &s.graph.Edges[l>>2]
			if s.spare(edge.A, l&1) < 2 && !s.balance(edge.A, l&1) || s.spare(edge.B, l&1) < 2 && !s.balance(edge.B, l&1) {
				return false
			}
		}
		if l&3 == some && !s.block(l) {
			return false
		}
		if s.watching[l] != 0 && !s.visitWatches(l) {
			return false
		}
	}
	return s.connected()
}

// spare returns how many more bounds an island can take: lower ones (side 0) or upper ones (side 1).
func (s *Search) spare(island, side int32) int {
	return int(s.allowed[island][side&1]) - bits.OnesCount32(uint32(s.claims[island])>>(side&1)&lowerBounds)
}

// balance holds an island to its sum after a bound of one side has tightened.
func (s *Search) balance(island, side int32) bool {
	claims, spare := uint32(s.claims[island]), s.spare(island, side)
	if spare > 1 {
		return true
	}
	if spare < 0 {
		s.conflict = s.bounds(s.conflict[:0], island, side, None, int32(len(s.trail)))
		return false
	}
	// Bit 0 of a nibble says that the first variable is open, and bit 2 the second.
	open := ^(claims | claims>>1) & lowerBounds
	untouched := open & (open >> 2) & someBits
	var forced uint32
	switch {
	case spare == 1 && side == 0:
		forced = untouched << notDouble
	case spare == 1:
		forced = untouched << some
	case side == 0:
		forced = (open &^ (untouched << 2)) << 1
	default:
		forced = open &^ untouched
	}
	for ; forced != 0; forced &= forced - 1 {
		bit := int32(bits.TrailingZeros32(forced))
		s.assign(s.graph.Around[island][bit>>2&3]<<2|bit&3, island<<2|byIsland)
	}
	return true
}

// bounds appends the tightest bound of a side on each edge of an island but
// one, as they stood before a position of the trail.
func (s *Search) bounds(to []literal, island, side, except, before int32) []literal {
	tight, loose := int32(double), int32(some)
	if side == 1 {
		tight, loose = none, notDouble
	}
	for _, e := range &s.graph.Around[island] {
		if e == None || e == except {
			continue
		}
		if l := e<<2 | tight; s.holds[l] && s.variables[l>>1].position < before {
			to = append(to, l)
		} else if l := e<<2 | loose; s.holds[l] && s.variables[l>>1].position < before {
			to = append(to, l)
		}
	}
	return to
}

// block rules out the edges that cross a new bridge.
func (s *Search) block(l literal) bool {
	for _, e := range s.graph.Crossing(l >> 2) {
		if s.holds[claim(e, some)] {
			s.conflict = append(s.conflict[:0], l, claim(e, some))
			return false
		}
		if !s.holds[claim(e, none)] {
			s.assign(claim(e, none), l<<2|byLiteral)
		}
	}
	return true
}

// causes appends the true literals that implied l.
func (s *Search) causes(to []literal, l literal) []literal {
	v := s.variables[l>>1]
	switch index := v.reason >> 2; v.reason & 3 {
	case byLiteral:
		return append(to, index)
	case byIsland:
		return s.bounds(to, index, l&1^1, l>>2, v.position)
	case byClause:
		return append(to, s.clause(index)[1:]...)
	}
	return to
}
