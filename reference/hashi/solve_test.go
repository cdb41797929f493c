package hashi

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// bruteForce is the solver's plain twin: it tries every way to meet the numbers, and asks the checker.
func bruteForce(p *Puzzle) (solutions [][]Bridge) {
	var pairs []Bridge
	lacks := map[Point]int{}
	for _, island := range p.islands {
		lacks[island.Point] = island.Count
		for _, neighbour := range p.Neighbours(island.Point) {
			if island.compare(neighbour.Point) < 0 {
				pairs = append(pairs, Bridge{From: island.Point, To: neighbour.Point})
			}
		}
	}
	var try func(pairs, built []Bridge)
	try = func(pairs, built []Bridge) {
		if len(pairs) == 0 {
			if len(Check(p, built)) == 0 {
				solutions = append(solutions, slices.Clone(built))
			}
			return
		}
		pair := pairs[0]
		for n := range min(2, lacks[pair.From], lacks[pair.To]) + 1 {
			lacks[pair.From], lacks[pair.To] = lacks[pair.From]-n, lacks[pair.To]-n
			if lacks[pair.From] == 0 || len(pairs) > 1 && pairs[1].From == pair.From {
				try(pairs[1:], append(built, slices.Repeat(pairs[:1], n)...))
			}
			lacks[pair.From], lacks[pair.To] = lacks[pair.From]+n, lacks[pair.To]+n
		}
	}
	try(pairs, nil)
	return solutions
}

// scatter makes a small puzzle whose numbers come from bridges that may cross or
// fall apart. Its islands may be side by side.
func scatter(t *testing.T, r *rand.Rand) *Puzzle {
	t.Helper()
	width, height := 2+r.IntN(5), 2+r.IntN(5)
	var islands []Island
	for _, cell := range r.Perm(width * height)[:min(width*height, 1+r.IntN(18))] {
		islands = append(islands, Island{Point{cell % width, cell / width}, 1})
	}
	p, err := NewPuzzle(width, height, islands)
	if err != nil {
		t.Fatal(err)
	}
	counts := make([]int, len(islands))
	for _, edge := range p.graph().Edges {
		n := []int{0, 1, 1, 2}[r.IntN(4)]
		counts[edge.A] += n
		counts[edge.B] += n
	}
	for i, count := range counts {
		p.islands[i].Count = max(count, 1)
	}
	return p
}

func includes(solution, bridges []Bridge) bool {
	left := slices.Clone(solution)
	for _, bridge := range bridges {
		from, to := bridge.ends()
		i := slices.Index(left, Bridge{From: from, To: to})
		if i < 0 {
			return false
		}
		left = slices.Delete(left, i, i+1)
	}
	return true
}

func TestSolverAgreesWithBruteForce(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	kinds := map[int]int{}
	for range 1500 {
		p := scatter(t, r)
		want := bruteForce(p)
		kinds[min(len(want), 2)]++
		if got := allSolutions(t, p); got != len(want) {
			t.Fatalf("%d solutions, want %d\n%s", got, len(want), p.Plain())
		}
		var deduced []Bridge
		for step := range Deduce(p, nil) {
			if deduced = append(deduced, step.Bridges...); len(step.Bridges) == 0 && len(want) > 0 {
				t.Fatalf("%q, but there is a solution\n%s", step.Reason, p.Plain())
			}
		}
		if slices.ContainsFunc(want, func(s []Bridge) bool { return !includes(s, deduced) }) {
			t.Fatalf("a solution lacks the deduced bridges %v\n%s", deduced, p.Plain())
		}
		if gradeOf(p) != Hard && len(want) > 1 {
			t.Fatalf("graded %s with %d solutions\n%s", gradeOf(p), len(want), p.Plain())
		}
		if edges := p.graph().Edges; len(edges) > 0 {
			placed := []Bridge{p.bridgeOn(edges[r.IntN(len(edges))]), p.bridgeOn(edges[r.IntN(len(edges))])}
			possible := slices.ContainsFunc(want, func(s []Bridge) bool { return includes(s, placed) })
			if got, ok, err := Complete(t.Context(), p, placed); err != nil || ok != possible || ok && !includes(got, placed) {
				t.Fatalf("completing %v: %v, %v; want %v\n%s", placed, ok, err, possible, p.Plain())
			}
		}
	}
	if min(kinds[0], kinds[1], kinds[2]) < 150 {
		t.Errorf("too few puzzles with no, one or several solutions: %v", kinds)
	}
}

// lattice is a square of 4s with 3s on its edges and 2s in its corners. It has countless solutions.
func lattice(t *testing.T, side int) *Puzzle {
	t.Helper()
	outer, inner := "2"+strings.Repeat("3", side-2)+"2", "3"+strings.Repeat("4", side-2)+"3"
	return grid(t, slices.Concat([]string{outer}, slices.Repeat([]string{inner}, side-2), []string{outer})...)
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	p := lattice(t, 12)
	var last error
	seen := 0
	for _, last = range Solutions(ctx, p) {
		if seen++; seen == 100 {
			cancel()
		}
	}
	_, _, solveErr := Solve(ctx, p)
	_, countErr := Count(ctx, p, 0)
	_, generateErr := Generate(ctx, Options{}, 1)
	for i, err := range []error{last, solveErr, countErr, generateErr} {
		if !errors.Is(err, context.Canceled) {
			t.Errorf("call %d: %v", i, err)
		}
	}
	if seen != 101 {
		t.Errorf("%d results, want 100 and the error", seen)
	}
}

func TestCountStopsAtItsLimit(t *testing.T) {
	if got, err := Count(t.Context(), lattice(t, 12), 1000); got != 1000 || err != nil {
		t.Errorf("got %d, %v", got, err)
	}
}

func TestTenThousandIslands(t *testing.T) {
	generated, err := Generate(t.Context(), Options{Islands: 10_000}, 1)
	if err != nil {
		t.Fatal(err)
	}
	for _, made := range []*Puzzle{generated, lattice(t, 100)} {
		puzzles, err := ReadPuzzles("large.xy", made.XY())
		if err != nil {
			t.Fatal(err)
		}
		p := puzzles[0]
		bridges, solvable, err := Solve(t.Context(), p)
		if err != nil || !solvable || len(p.islands) != 10_000 || len(Check(p, bridges)) > 0 {
			t.Errorf("%d islands: solvable %v, error %v", len(p.islands), solvable, err)
		}
	}
}

func TestTechniques(t *testing.T) {
	for _, c := range []struct {
		want    Technique
		bridges int
		rows    []string // the island in question is at 2,2
	}{
		{SingleNeighbour, 2, []string{"", "", "  2 4"}},
		{EveryNeighbour, 2, []string{"  2", "", "  3 2"}},
		{EveryNeighbour, 3, []string{"  2", "", "2 5 2"}},
		{EveryNeighbour, 4, []string{"  2", "", "2 7 2", "", "  2"}},
		{BesideOne, 3, []string{"  1", "", "  3 2"}},
		{BesideOne, 7, []string{"  1", "", "2 7 2", "", "  2"}},
		{FourBesideOnes, 4, []string{"  1", "", "1 4 2"}},
		{SixBesideOne, 3, []string{"  1", "", "2 6 2", "", "  2"}},
		{Counting, 4, []string{"  2", "", "  4 2"}},
		{Isolation, 1, []string{"  1", "", "  1 3"}},
		{Isolation, 1, []string{"  2", "", "  2 3"}},
		{Isolation, 1, []string{"  1", "", "1 2 3"}},
	} {
		p := grid(t, c.rows...)
		pos := newPosition(p, p.graph())
		i, _ := p.index(Point{2, 2})
		d := deduction{island: int32(i), isolation: c.want == Isolation}
		d.bridges, _ = pos.least(d.island, d.isolation)
		if step := pos.explain(d); step.Technique != c.want || len(step.Bridges) != c.bridges {
			t.Errorf("%q: got %s with %v, want %s with %d bridges", c.rows, step.Technique, step.Bridges, c.want, c.bridges)
		}
	}
}

func TestHintsAloneSolveAMediumPuzzle(t *testing.T) {
	p, err := Generate(t.Context(), Options{Width: 15, Difficulty: Medium}, 1)
	if err != nil {
		t.Fatal(err)
	}
	var placed []Bridge
	for before := -1; before < len(placed); {
		before = len(placed)
		for hint := range Deduce(p, placed) {
			placed = append(placed, hint.Bridges...)
			break
		}
	}
	if faults := Check(p, placed); len(faults) > 0 {
		t.Error(faults)
	}
}

func TestContradictions(t *testing.T) {
	for want, p := range map[string]*Puzzle{
		"add up to 3, which is odd":      grid(t, "1 2"),
		"no neighbour can take a bridge": grid(t, "1", " 1"),
		"which is not enough":            grid(t, "9 1"),
		"closes its group off":           grid(t, "1 1", "", "1 1"),
	} {
		if steps := slices.Collect(Deduce(p, nil)); len(steps) == 0 || !strings.Contains(steps[len(steps)-1].Reason, want) {
			t.Errorf("got %v, want %q", steps, want)
		}
	}
}
