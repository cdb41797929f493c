package hashi

import (
	"context"
	"iter"

	"github.com/podium/podium/reference/hashi/internal/search"
)

// Solve returns a solution, or proves that there is none. The only error is the context's.
func Solve(ctx context.Context, p *Puzzle) (bridges []Bridge, solvable bool, err error) {
	return Complete(ctx, p, nil)
}

// Complete is [Solve] for a game under way: the solution includes the placed bridges.
func Complete(ctx context.Context, p *Puzzle, placed []Bridge) (bridges []Bridge, solvable bool, err error) {
	g := p.graph()
	s := search.New(g)
	defer s.Release()
	if len(placed) > 0 {
		counts, legal := p.countsOf(g, placed)
		if !legal {
			return nil, false, nil
		}
		for e, count := range counts {
			if count > 0 {
				s.Require(int32(e), count)
			}
		}
	}
	if found, err := s.Next(ctx); !found {
		return nil, false, err
	}
	return p.bridgesOf(g, s), true, nil
}

// Solutions yields every solution once. If the context ends, its error comes last.
func Solutions(ctx context.Context, p *Puzzle) iter.Seq2[[]Bridge, error] {
	return func(yield func([]Bridge, error) bool) {
		g := p.graph()
		s := search.New(g)
		defer s.Release()
		for {
			found, err := s.Next(ctx)
			if err != nil {
				yield(nil, err)
			}
			if !found || !yield(p.bridgesOf(g, s), nil) {
				return
			}
		}
	}
}

// Count returns the number of solutions, by visiting each. It stops at the limit, unless that is 0.
func Count(ctx context.Context, p *Puzzle, limit int) (int, error) {
	count := 0
	s := search.New(p.graph())
	defer s.Release()
	for ; limit == 0 || count < limit; count++ {
		if found, err := s.Next(ctx); !found {
			return count, err
		}
	}
	return count, nil
}

func (p *Puzzle) graph() *search.Graph {
	islands := make([]search.Island, len(p.islands))
	for i, island := range p.islands {
		islands[i] = search.Island{X: island.X, Y: island.Y, Count: island.Count}
	}
	return search.NewGraph(islands, p.height)
}

func (p *Puzzle) bridgeOn(edge search.Edge) Bridge {
	return Bridge{From: p.islands[edge.A].Point, To: p.islands[edge.B].Point}
}

func (p *Puzzle) bridgesOf(g *search.Graph, s *search.Search) []Bridge {
	ends := 0
	for _, need := range g.Need {
		ends += int(need)
	}
	// Each edge is written twice, and kept as often as it has bridges: a loop over them would be guessed wrong.
	bridges, n := make([]Bridge, ends/2+maxParallel), 0
	for _, around := range g.Around {
		for _, e := range [...]int32{around[search.Down], around[search.Right]} {
			if e != search.None {
				bridge := p.bridgeOn(g.Edges[e])
				bridges[n], bridges[n+1] = bridge, bridge
				n += int(s.Bridges(e))
			}
		}
	}
	return bridges[:n:n]
}

// countsOf returns the number of bridges on each edge, and whether all found a place.
func (p *Puzzle) countsOf(g *search.Graph, bridges []Bridge) (counts []int8, legal bool) {
	counts, legal = make([]int8, len(g.Edges)), true
	for _, bridge := range bridges {
		from, to := bridge.ends()
		e := int32(search.None)
		if a, ok := p.index(from); ok && from.X == to.X {
			e = g.Around[a][search.Down]
		} else if ok {
			e = g.Around[a][search.Right]
		}
		if e == search.None || p.islands[g.Edges[e].B].Point != to || counts[e] == maxParallel {
			legal = false
		} else {
			counts[e]++
		}
	}
	return counts, legal
}
