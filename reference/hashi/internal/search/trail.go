package search

// A literal is four times an edge, plus one of the claims below. Its negation
// differs in the lowest bit, and half of it is its variable.
type literal = int32

// The claims about an edge's bridges. The even ones are lower bounds.
const (
	some = iota
	none
	double
	notDouble
)

func claim(edge, kind int32) literal { return edge<<2 | kind }

// An island's claims hold a nibble for each direction, with a bit for each true
// claim about that edge. These masks pick one claim, or two, from every nibble.
const (
	someBits    = 0x1111 << some
	noneBits    = 0x1111 << none
	lowerBounds = 0x5555
	upperBounds = 0xAAAA
)

// A reason is four times an index, plus the kind of thing that it indexes.
type reason = int32

// The kinds of reason.
const (
	decided   = iota // no index
	byLiteral        // the one literal that implies it
	byIsland         // the island whose sum implies it
	byClause         // the learnt clause
)

// A variable records how it came by its value.
type variable struct {
	level, position int32
	reason          reason
}

// A decision opens a level.
type decision struct {
	position int32
	// flipped says that all solutions with the opposite choice have been seen.
	flipped bool
}

// assign makes an open literal true, and keeps its edge's two variables consistent.
func (s *Search) assign(l literal, why reason) {
	s.push(l, why)
	// double implies some, and none implies notDouble.
	if kind := l & 3; (kind == double || kind == none) && !s.holds[l^2] {
		s.push(l^2, l<<2|byLiteral)
	}
}

func (s *Search) push(l literal, why reason) {
	s.holds[l] = true
	s.variables[l>>1] = variable{int32(len(s.decisions)), int32(len(s.trail)), why}
	s.trail = append(s.trail, l)
	edge := &s.graph.Edges[l>>2]
	bit := (edge.Direction<<2 | l&3) & 15
	s.claims[edge.A] |= 1 << bit
	s.claims[edge.B] |= 1 << (bit ^ 4)
}

func (s *Search) open(l literal) bool {
	return !s.holds[l] && !s.holds[l^1]
}

func (s *Search) decide(l literal, flipped bool) {
	s.decisions = append(s.decisions, decision{int32(len(s.trail)), flipped})
	if len(s.levelStamps) == len(s.decisions) {
		s.levelStamps = append(s.levelStamps, 0)
	}
	s.assign(l, decided)
}

// backtrack undoes all levels above the given one, and saves their values as phases.
func (s *Search) backtrack(level int32) {
	if int(level) >= len(s.decisions) {
		return
	}
	keep := int(s.decisions[level].position)
	for _, l := range s.trail[keep:] {
		s.holds[l] = false
		s.phase[l>>1] = uint8(l & 1)
		edge := &s.graph.Edges[l>>2]
		bit := (edge.Direction<<2 | l&3) & 15
		s.claims[edge.A] &^= 1 << bit
		s.claims[edge.B] &^= 1 << (bit ^ 4)
		s.order.release(l >> 2)
	}
	s.trail, s.decisions = s.trail[:keep], s.decisions[:level]
	s.propagated, s.linked = keep, min(s.linked, keep)
}
