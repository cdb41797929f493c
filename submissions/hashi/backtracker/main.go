// Backtracker is a program that tries two, one and no bridges on each pair of
// islands in turn, and deduces nothing. That is enough for small puzzles. On a
// large one it runs out of patience, and guesses that there is no solution.
package main

import (
	"bufio"
	"fmt"
	"os"
)

const patience = 2_000_000

type island struct {
	x, y, lacks int
	// untried counts the pairs of this island that the search has yet to reach.
	untried int
	pairs   []*pair
}

type pair struct {
	a, b    *island
	bridges int
	// crossing lists the earlier pairs that cross this one.
	crossing []*pair
}

type solver struct {
	islands []*island
	pairs   []*pair
	tries   int
}

func main() {
	var s solver
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		var next island
		if _, err := fmt.Sscanf(lines.Text(), "%d,%d,%d", &next.x, &next.y, &next.lacks); err == nil {
			s.add(&next)
		}
	}
	if !s.search(0) {
		fmt.Println("unsolvable")
		return
	}
	var answer []byte
	for _, p := range s.pairs {
		for range p.bridges {
			answer = fmt.Appendf(answer, "%d,%d,%d,%d\n", p.a.x, p.a.y, p.b.x, p.b.y)
		}
	}
	fmt.Print(string(answer))
}

// add pairs an island with its neighbours to the left and above, which came before it.
func (s *solver) add(next *island) {
	var left, above *island
	for _, old := range s.islands {
		if old.y == next.y {
			left = old
		} else if old.x == next.x {
			above = old
		}
	}
	s.islands = append(s.islands, next)
	for _, neighbour := range []*island{left, above} {
		if neighbour == nil {
			continue
		}
		p := &pair{a: neighbour, b: next}
		for _, q := range s.pairs {
			if p.a.x < q.b.x && q.a.x < p.b.x && p.a.y < q.b.y && q.a.y < p.b.y {
				p.crossing = append(p.crossing, q)
			}
		}
		s.pairs = append(s.pairs, p)
		for _, end := range []*island{neighbour, next} {
			end.untried++
			end.pairs = append(end.pairs, p)
		}
	}
}

func (s *solver) search(next int) bool {
	if next == len(s.pairs) {
		return s.solved()
	}
	p, most := s.pairs[next], 2
	for _, q := range p.crossing {
		if q.bridges > 0 {
			most = 0
		}
	}
	p.a.untried, p.b.untried = p.a.untried-1, p.b.untried-1
	for n := min(most, p.a.lacks, p.b.lacks); n >= 0 && s.tries < patience; n-- {
		s.tries++
		p.set(n)
		if p.a.lacks <= 2*p.a.untried && p.b.lacks <= 2*p.b.untried && s.search(next+1) {
			return true
		}
	}
	p.set(0)
	p.a.untried, p.b.untried = p.a.untried+1, p.b.untried+1
	return false
}

func (p *pair) set(bridges int) {
	p.a.lacks += p.bridges - bridges
	p.b.lacks += p.bridges - bridges
	p.bridges = bridges
}

func (s *solver) solved() bool {
	seen := map[*island]bool{}
	var visit func(*island)
	visit = func(at *island) {
		if seen[at] || at.lacks != 0 {
			return
		}
		seen[at] = true
		for _, p := range at.pairs {
			if p.bridges > 0 {
				visit(p.a)
				visit(p.b)
			}
		}
	}
	visit(s.islands[0])
	s.tries += len(seen)
	return len(seen) == len(s.islands)
}
