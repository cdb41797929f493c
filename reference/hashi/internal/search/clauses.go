package search

import "slices"

// A learnt clause is stored as a set of literals that cannot all be true. In the
// arena it is its size, its glue (the number of levels that it spanned) and its
// literals. The first two are watched; of a reason, the first is the negation of
// what it implied.
const clauseHeader = 2

// A watch is a node in the list of clauses to visit when a literal comes true.
// Node 0 ends every list.
type watch struct {
	next, clause int32
	// blocker is a literal that, when true, makes the visit needless.
	blocker literal
}

func (s *Search) clause(at int32) []literal {
	return s.arena[at+clauseHeader:][:s.arena[at]]
}

// store adds a clause of at least two literals.
func (s *Search) store(literals []literal, glue int32) int32 {
	at := int32(len(s.arena))
	s.arena = append(append(s.arena, int32(len(literals)), glue), literals...)
	for i, l := range literals[:2] {
		s.watches = append(s.watches, watch{s.watching[l], at, literals[1-i] ^ 1})
		s.watching[l] = int32(len(s.watches) - 1)
	}
	return at
}

// visitWatches goes through the clauses that watch a literal which has come true.
func (s *Search) visitWatches(l literal) bool {
	holds := s.holds
	link := &s.watching[l]
clauses:
	for *link != 0 {
		node := *link
		w := &s.watches[node]
		if holds[w.blocker] {
			link = &w.next
			continue
		}
		c := s.clause(w.clause)
		other := c[0] ^ c[1] ^ l
		w.blocker = other ^ 1
		if holds[other^1] {
			link = &w.next
			continue
		}
		c[0], c[1] = other, l
		for i := 2; i < len(c); i++ {
			if next := c[i]; !holds[next] {
				c[1], c[i] = next, l
				*link, w.next, s.watching[next] = w.next, s.watching[next], node
				continue clauses
			}
		}
		if holds[other] {
			s.conflict = append(s.conflict[:0], c...)
			return false
		}
		s.assign(other^1, w.clause<<2|byClause)
		link = &w.next
	}
	return true
}

// forget drops the half of the clauses with the most glue, but none that is a reason.
func (s *Search) forget() {
	old := slices.Clone(s.arena)
	var glues []int32
	for at := int32(0); int(at) < len(old); at += clauseHeader + old[at] {
		glues = append(glues, old[at+1])
	}
	slices.Sort(glues)
	median := glues[len(glues)/2]
	s.arena, s.watches = s.arena[:0], s.watches[:1]
	clear(s.watching)
	for at := int32(0); int(at) < len(old); at += clauseHeader + old[at] {
		c, glue := old[at+clauseHeader:][:old[at]], old[at+1]
		v := &s.variables[c[0]>>1]
		recent := int(at) > len(old)*3/4
		if s.holds[c[0]^1] && v.reason == at<<2|byClause {
			v.reason = s.store(c, glue)<<2 | byClause
		} else if glue < median || glue == median && recent {
			s.store(c, glue)
		}
	}
}
