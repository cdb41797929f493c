package search

import (
	"context"
	"errors"
	"slices"
	"sync"
)

// ErrBudget ends a search that has used up its [Search.Budget].
var ErrBudget = errors.New("the search has used up its budget")

// A Search yields the solutions of one graph, each once.
type Search struct {
	// Budget, if not zero, is the number of conflicts at which it gives up.
	Budget int
	// Conflicts counts the dead ends so far.
	Conflicts int

	graph *Graph
	// allowed is how many lower and upper bounds an island's sum allows.
	allowed [][2]int8
	claims  []uint16 // by island
	height  []int64  // by island
	holds   []bool   // by literal

	variables []variable
	phase     []uint8 // by variable: 1 where it is to be tried as false first
	order     order
	beliefs   beliefs
	// These are in conflicts.
	restartAt, believeAt, beliefSpan int
	trail                            []literal
	decisions                        []decision
	// propagated and linked are how much of the trail the local rules, and the
	// test of connectivity, have seen.
	propagated, linked int
	// floor is the level of the last flipped decision. No jump goes below it, or
	// solutions would be found twice.
	floor            int32
	found, exhausted bool

	arena    []int32
	watches  []watch
	watching []int32 // by literal
	capacity int     // of watches, at which clauses are forgotten

	// Scratch space. A slot is marked by giving it the current stamp.
	conflict, learnt     []literal
	marks                []uint8
	marked               []int32
	stamp                int64
	levelStamps, reached []int64
	visits               []visit
}

// released holds searches whose memory is free. Most puzzles are solved so
// quickly that allocating it anew would be a tenth of the work.
var released = sync.Pool{New: func() any { return new(Search) }}

// New prepares the search of a graph with at least one island, and no island of 0.
func New(g *Graph) *Search {
	n, m := len(g.Need), len(g.Edges)
	s := released.Get().(*Search)
	*s = Search{
		graph: g, allowed: zeros(s.allowed, n), claims: zeros(s.claims, n), height: zeros(s.height, n), holds: zeros(s.holds, 4*m),

		variables: zeros(s.variables, 2*m), phase: zeros(s.phase, 2*m), trail: slices.Grow(s.trail[:0], 2*m), decisions: s.decisions[:0],
		order:   order{edges: zeros(s.order.edges, m), listed: zeros(s.order.listed, m), heap: s.order.heap[:0]},
		beliefs: s.beliefs, beliefSpan: 56 + m/256,

		arena: s.arena[:0], watches: zeros(s.watches, 1), watching: zeros(s.watching, 4*m), capacity: 4000,

		conflict: s.conflict[:0], learnt: s.learnt[:0], marks: zeros(s.marks, 2*m), marked: s.marked[:0],
		levelStamps: zeros(s.levelStamps, 1), reached: zeros(s.reached, n), visits: s.visits[:0],
	}
	s.exhausted = !s.start()
	return s
}

// Release hands the search's memory to a later one. The search must not be used again.
func (s *Search) Release() { released.Put(s) }

// zeros returns n zero values, in old's memory if they fit.
func zeros[T any](old []T, n int) []T {
	fresh := slices.Grow(old[:0], n)[:n]
	clear(fresh)
	return fresh
}

// start makes the deductions that need no decision, and reports whether a solution may exist.
func (s *Search) start() bool {
	sum := 0
	for island, need := range s.graph.Need {
		sum += int(need)
		s.allowed[island] = [2]int8{need, 8 - need}
		for direction, e := range s.graph.Around[island] {
			if e == None {
				s.claims[island] |= upperBounds & (0xF << (4 * direction))
			}
		}
	}
	// Each bridge has two ends, and it takes one bridge less than there are islands to join them.
	n := int32(len(s.graph.Need))
	if sum%2 != 0 || sum/2 < int(n)-1 {
		return false
	}
	for e, edge := range s.graph.Edges {
		// A pair that serves each other in full is cut off.
		if need := s.graph.Need[edge.A]; n > 2 && need <= 2 && need == s.graph.Need[edge.B] {
			s.assign(literal(e)<<2|literal(2*need-1), decided)
		}
	}
	for island := range n {
		if !s.balance(island, 0) || !s.balance(island, 1) {
			return false
		}
	}
	return s.setHeights()
}

// Require demands at least one or two bridges on an edge. It comes before the first [Search.Next].
func (s *Search) Require(e int32, bridges int8) {
	l := e<<2 | literal(2*bridges-2)
	if s.open(l) {
		s.assign(l, decided)
	}
	s.exhausted = s.exhausted || !s.holds[l]
}

// Next finds another solution, if there is one. [Search.Bridges] then tells it.
func (s *Search) Next(ctx context.Context) (bool, error) {
	if s.found {
		s.found = false
		s.flip()
	}
	if err := ctx.Err(); err != nil {
		return false, err
	}
	for !s.exhausted {
		switch {
		case !s.propagate():
			s.resolve()
			if s.Conflicts++; s.Conflicts == s.Budget {
				return false, ErrBudget
			}
			if err := ctx.Err(); err != nil {
				return false, err
			}
		case len(s.trail) == len(s.variables):
			s.found = true
			return true, nil
		case s.Conflicts >= s.restartAt:
			s.restart()
		default:
			s.decide(s.choose(), false)
		}
	}
	return false, nil
}

// Bridges returns the number of bridges on an edge, in the latest solution.
func (s *Search) Bridges(e int32) int8 {
	return int8(oneIf(s.holds[claim(e, some)]) + oneIf(s.holds[claim(e, double)]))
}

func (s *Search) choose() literal {
	for {
		e := s.order.first()
		for v := 2 * e; v < 2*e+2; v++ {
			if s.open(2 * v) {
				return 2*v | literal(s.phase[v])
			}
		}
		s.order.drop()
	}
}

// resolve leaves a conflict behind.
func (s *Search) resolve() {
	var level int32
	for _, l := range s.conflict {
		level = max(level, s.variables[l>>1].level)
	}
	s.backtrack(level)
	if level > s.floor {
		s.learn()
	} else {
		s.flip()
	}
}

// flip moves on from a branch that has no further solution, by reversing the last
// decision that has not been reversed yet.
func (s *Search) flip() {
	for level := int32(len(s.decisions)); level > 0; level-- {
		if d := s.decisions[level-1]; !d.flipped {
			l := s.trail[d.position]
			s.backtrack(level - 1)
			s.decide(l^1, true)
			s.floor = level
			return
		}
	}
	s.exhausted = true
}

// restart takes back the decisions, and at ever longer intervals starts again from
// fresh beliefs. Both cost time in proportion to the edges, and so come less often
// in a large puzzle.
func (s *Search) restart() {
	s.backtrack(s.floor)
	if len(s.watches) > s.capacity {
		s.forget()
		s.capacity += s.capacity / 16
	}
	if s.Conflicts >= s.believeAt {
		s.believe()
		s.believeAt = s.Conflicts + s.beliefSpan
		s.beliefSpan += s.beliefSpan / 4
	}
	s.restartAt = min(s.Conflicts+64+len(s.graph.Edges)/16, s.believeAt)
}
