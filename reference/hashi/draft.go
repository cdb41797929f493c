package hashi

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/podium/podium/reference/hashi/internal/search"
)

// A draft is a puzzle in the making, whose numbers follow from a known solution.
// Chance alone hardly ever makes a large puzzle unique, so a draft is repaired: its
// solution changes at the places that are still in doubt.
type draft struct {
	random
	puzzle  *Puzzle
	graph   *search.Graph
	bridges []int8 // by edge
}

// maxRepairs bounds the rounds of repair before a draft is dropped.
const maxRepairs = 200

// newDraft adds loops and double bridges to a connected layout.
func newDraft(d random, p *Puzzle, bridges []Bridge) *draft {
	g := p.graph()
	t := &draft{random: d, puzzle: p, graph: g, bridges: make([]int8, len(g.Edges))}
	clear(g.Need)
	counts, _ := p.countsOf(g, bridges)
	for e, count := range counts {
		t.set(int32(e), count)
	}
	for e := range int32(len(counts)) {
		if t.bridges[e] == 0 && !t.crossed(e) && d.below(3) == 0 {
			t.set(e, 1)
		}
		if t.bridges[e] == 1 && d.below(3) == 0 {
			t.set(e, 2)
		}
	}
	return t
}

func (t *draft) set(e int32, bridges int8) {
	t.add(t.graph.Edges[e].A, bridges-t.bridges[e])
	t.add(t.graph.Edges[e].B, bridges-t.bridges[e])
	t.bridges[e] = bridges
}

func (t *draft) add(island int32, bridges int8) {
	t.graph.Need[island] += bridges
	t.puzzle.islands[island].Count = int(t.graph.Need[island])
}

func (t *draft) crossed(e int32) bool {
	return slices.ContainsFunc(t.graph.Crossing(e), func(f int32) bool { return t.bridges[f] > 0 })
}

// shape reports whether it could make the draft fit the options.
func (t *draft) shape(ctx context.Context, o Options) (bool, error) {
	fits, err := true, error(nil)
	switch {
	case o.Difficulty == Easy || o.Difficulty == Medium:
		fits, err = t.repair(ctx, func() ([]int32, error) { return t.undeduced(o.Difficulty == Medium), nil })
	case o.Unique:
		fits, err = t.repair(ctx, func() ([]int32, error) { return t.ambiguous(ctx) })
	}
	if fits && o.Unsolvable {
		fits, err = t.makeUnsolvable(ctx, o.Difficulty)
	}
	if errors.Is(err, search.ErrBudget) {
		return false, nil
	}
	return fits && t.is(o.Difficulty), err
}

func (t *draft) is(wanted Difficulty) bool {
	return wanted == AnyDifficulty || gradeOf(t.puzzle) == wanted
}

// repair changes a few of the edges in doubt, again and again, until there are
// none. It takes no pair's last bridge, so the solution stays connected.
func (t *draft) repair(ctx context.Context, inDoubt func() ([]int32, error)) (bool, error) {
	for range maxRepairs {
		edges, err := inDoubt()
		if err = cmp.Or(err, ctx.Err()); err != nil || len(edges) == 0 {
			return err == nil, err
		}
		for range 1 + len(edges)/8 {
			switch e := edges[t.below(len(edges))]; {
			case t.bridges[e] == 2 && t.below(2) == 0:
				t.set(e, 1)
			case t.bridges[e] < 2 && !t.crossed(e):
				t.set(e, t.bridges[e]+1)
			}
		}
	}
	return false, nil
}

// undeduced returns the edges that the techniques leave open.
func (t *draft) undeduced(isolation bool) []int32 {
	pos := newPosition(t.puzzle, t.graph)
	for range pos.deductions(isolation) {
		continue // only the position that they reach matters
	}
	var open []int32
	for e, edge := range t.graph.Edges {
		if pos.lacks[edge.A] > 0 && pos.room(edge.A)[edge.Direction] > 0 {
			open = append(open, int32(e))
		}
	}
	return open
}

// search is bounded by conflicts, not by time, so that a seed always gives the same puzzle.
func (t *draft) search() *search.Search {
	s := search.New(t.graph)
	s.Budget = 20_000 + 10*len(t.graph.Need)
	return s
}

// ambiguous returns the edges on which some other solution differs from the draft's.
func (t *draft) ambiguous(ctx context.Context) ([]int32, error) {
	var differing []int32
	for s := t.search(); len(differing) == 0; {
		if found, err := s.Next(ctx); !found {
			return nil, err
		}
		for e := range int32(len(t.bridges)) {
			if s.Bridges(e) != t.bridges[e] {
				differing = append(differing, e)
			}
		}
	}
	return differing, nil
}

// makeUnsolvable makes the draft unsolvable by moving one unit of an island's number to a
// neighbour. The sum stays even, and each number stays one that its neighbours could serve.
func (t *draft) makeUnsolvable(ctx context.Context, wanted Difficulty) (bool, error) {
	tried := map[[2]int32]bool{} // a small draft has far fewer moves than rounds
	for range maxRepairs {
		edge := t.graph.Edges[t.below(len(t.bridges))]
		from, to := edge.A, edge.B
		if t.below(2) == 0 {
			from, to = to, from
		}
		if t.graph.Need[from] == 1 || tried[[2]int32{from, to}] {
			continue
		}
		if err := ctx.Err(); err != nil {
			return false, err
		}
		tried[[2]int32{from, to}] = true
		t.add(from, -1)
		t.add(to, 1)
		if t.looksSolvable() && t.is(wanted) {
			if found, err := t.search().Next(ctx); !found {
				return err == nil, err
			}
		}
		t.add(from, 1)
		t.add(to, -1)
	}
	return false, nil
}

func (t *draft) looksSolvable() bool {
	pos := newPosition(t.puzzle, t.graph)
	for island, lacks := range pos.lacks {
		if pos.room(int32(island)).sum() < lacks {
			return false
		}
	}
	return true
}
