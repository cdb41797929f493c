package search

// The marks that analysis leaves on a variable.
const (
	unmarked = iota
	implied  // it is in the clause, or follows from it
	needed   // it does not follow from the clause
)

// learn turns the conflict, which has a literal of the current level, into a
// clause at the first unique implication point. It jumps back and applies it.
func (s *Search) learn() {
	s.analyze()
	s.minimize()
	c := s.learnt
	var level, glue int32
	s.stamp++
	for i := 1; i < len(c); i++ {
		at := s.variables[c[i]>>1].level
		if s.levelStamps[at] != s.stamp {
			s.levelStamps[at] = s.stamp
			glue++
		}
		if at > level {
			level, c[1], c[i] = at, c[i], c[1]
		}
	}
	s.backtrack(max(level, s.floor))
	why := reason(decided)
	if len(c) > 1 {
		why = s.store(c, glue)<<2 | byClause
	}
	s.assign(c[0]^1, why)
}

// analyze replaces literals of the current level by their causes until one is
// left, which becomes the first of s.learnt.
func (s *Search) analyze() {
	level := int32(len(s.decisions))
	s.learnt = append(s.learnt[:0], 0)
	pending, position := 0, len(s.trail)
	for {
		for _, l := range s.conflict {
			at := s.variables[l>>1].level
			if s.marks[l>>1] != unmarked || at == 0 {
				continue
			}
			s.mark(l, implied)
			s.order.bump(l >> 2)
			if at == level {
				pending++
			} else {
				s.learnt = append(s.learnt, l)
			}
		}
		for position--; s.marks[s.trail[position]>>1] == unmarked; {
			position--
		}
		if pending--; pending == 0 {
			s.learnt[0] = s.trail[position]
			s.order.decay()
			return
		}
		s.conflict = s.causes(s.conflict[:0], s.trail[position])
	}
}

func (s *Search) mark(l literal, mark uint8) {
	s.marks[l>>1] = mark
	s.marked = append(s.marked, l>>1)
}

// minimize drops the literals of s.learnt that follow from the others.
func (s *Search) minimize() {
	s.stamp++
	for _, l := range s.learnt {
		s.levelStamps[s.variables[l>>1].level] = s.stamp
	}
	kept := s.learnt[:1]
	for _, l := range s.learnt[1:] {
		if !s.follows(l, 0) {
			kept = append(kept, l)
		}
	}
	s.learnt = kept
	for _, v := range s.marked {
		s.marks[v] = unmarked
	}
	s.marked = s.marked[:0]
}

// follows reports whether all causes of l lead back to the clause. It uses
// s.conflict as its stack.
func (s *Search) follows(l literal, depth int) bool {
	const deepest = 30
	if s.variables[l>>1].reason == decided || depth > deepest {
		return false
	}
	base := len(s.conflict)
	s.conflict = s.causes(s.conflict, l)
	all := true
	for i := base; all && i < len(s.conflict); i++ {
		cause := s.conflict[i]
		level := s.variables[cause>>1].level
		switch mark := s.marks[cause>>1]; {
		case level == 0 || mark == implied:
		case mark == needed || s.levelStamps[level] != s.stamp:
			all = false
		case s.follows(cause, depth+1):
			s.mark(cause, implied)
		default:
			s.mark(cause, needed)
			all = false
		}
	}
	s.conflict = s.conflict[:base]
	return all
}
