package search

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"
)

// planted returns a crowded graph whose numbers come from random bridges that do not cross.
func planted(seed uint64, side int) *Graph {
	r := rand.New(rand.NewPCG(seed, 0))
	var islands []Island
	for cell := range side * side {
		if r.IntN(4) > 0 {
			islands = append(islands, Island{X: cell / side, Y: cell % side})
		}
	}
	g := NewGraph(islands, side)
	built := make([]bool, len(g.Edges))
	for e, edge := range g.Edges {
		if r.IntN(6) > 0 && !slices.ContainsFunc(g.Crossing(int32(e)), func(f int32) bool { return built[f] }) {
			bridges := int8(1 + r.IntN(2))
			built[e] = true
			g.Need[edge.A] += bridges
			g.Need[edge.B] += bridges
		}
	}
	for island, need := range g.Need {
		g.Need[island] = max(need, 1)
	}
	return g
}

// Forgetting clauses and spreading heights are rare in a normal search, so here they are forced.
func TestUpkeepKeepsTheCount(t *testing.T) {
	count := func(s *Search, between func()) (n int) {
		for {
			found, err := s.Next(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			if !found {
				return n
			}
			n++
			between()
		}
	}
	conflicts := 0
	for seed := range uint64(60) {
		g := planted(seed, 6)
		want := count(New(g), func() {})
		s := New(g)
		got := count(s, func() {
			if len(s.arena) > 0 {
				s.forget()
			}
			s.respace()
			for island := range s.height {
				s.height[island] /= heightGap
			}
		})
		if conflicts += s.Conflicts; got != want {
			t.Errorf("seed %d: %d solutions, want %d", seed, got, want)
		}
	}
	if conflicts < 1000 {
		t.Errorf("only %d conflicts: the puzzles are too easy to test anything", conflicts)
	}
}

func TestBudget(t *testing.T) {
	s := New(planted(1, 12))
	s.Budget = 5
	for {
		found, err := s.Next(t.Context())
		if errors.Is(err, ErrBudget) && s.Conflicts == 5 {
			return
		}
		if !found {
			t.Fatalf("ended after %d conflicts with %v", s.Conflicts, err)
		}
	}
}
