package hamster

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func mustBound(t testing.TB, m *Maze) int {
	t.Helper()
	bound, err := Bound(t.Context(), m)
	if err != nil {
		t.Fatal(err)
	}
	return bound
}

func TestBoundByHand(t *testing.T) {
	walledIn := corridor(t, 3, "corn 0 2 0 5 4")
	walledIn.Floors[0].SetWall(1, 0, East, true)
	for name, test := range map[string]struct {
		maze *Maze
		want int
	}{
		"no corn":               {corridor(t, 5, ""), 0},
		"corn out of reach":     {walledIn, 0},
		"corn at home":          {corridor(t, 5, "corn 0 0 0 7 100"), 30 * 700},
		"a load and a bit":      {corridor(t, 11, "corn 0 10 0 1 21"), 30*21 - 2*20},
		"a bit that never pays": {corridor(t, 21, "corn 0 20 0 1 21"), 30*20 - 40},
		"too far":               {corridor(t, 302, "corn 0 301 0 1 20"), 0},
		"through a beamer":      {corridor(t, 302, "corn 0 301 0 1 20\nbeamer 0 1 0 0 300 0"), 30*20 - 6},
		"two sevens a load":     {corridor(t, 11, "corn 0 10 0 7 20"), 30*140 - 10*20},
	} {
		if got := mustBound(t, test.maze); got != test.want {
			t.Errorf("%s: the bound is %d, want %d", name, got, test.want)
		}
	}
}

const tinyGrains = 5

// A position is all that matters in a tiny maze, where the first energy is plenty.
type position struct {
	at     int8             // a field number
	grains [tinyGrains]int8 // each one's field number, or -1 in the cheeks
}

// bestScore tries every position, relays too, in the order of the steps that it takes.
func bestScore(m *Maze, sizes [tinyGrains]int, start position) int {
	distances, seen, best := m.Distances(), map[position]bool{}, 0
	sizeAt := func(p position, field int8) (total int) {
		for i, where := range p.grains {
			if where == field {
				total += sizes[i]
			}
		}
		return total
	}
	for steps, now := 0, []position{start}; len(now) > 0; steps++ {
		var later []position
		for len(now) > 0 {
			p := pop(&now)
			if seen[p] || sizeAt(p, -1) > CheekCapacity {
				continue
			}
			seen[p] = true
			if p.at == start.at {
				best = max(best, pointsPerSize*sizeAt(p, p.at)-steps)
			}
			for i, where := range p.grains {
				if moved := p; where == p.at || where == -1 {
					moved.grains[i] = p.at - 1 - where
					now = append(now, moved)
				}
			}
			for next := range distances.neighbours(int32(p.at)) {
				later = append(later, position{int8(next), p.grains})
			}
		}
		now = later
	}
	return best
}

func TestBoundHoldsAgainstEveryRunOfATinyMaze(t *testing.T) {
	for seed := range uint64(16) {
		// On a tree, with grains that pack without a gap, the bound is the best score.
		exact, options := seed%2 == 0, Options{Width: 3, Height: 2, Floors: 1}
		if exact {
			options.Style = Corridors
		}
		m := mustGenerate(t, seed, options)
		if exact {
			clear(m.Beamers)
		}
		clear(m.Corn)
		distances, random := m.Distances(), newGenerator(m, seed)
		start, sizes := position{at: int8(distances.order[0])}, [tinyGrains]int{}
		for i := range sizes {
			field := distances.order[random.IntN(len(distances.order))]
			if sizes[i] = 5; !exact {
				sizes[i] = max(random.between(1, MaxGrain), random.between(1, MaxGrain))
			}
			start.grains[i] = int8(field)
			m.addCorn(distances.place(field), sizes[i], 1)
		}
		if best, bound := bestScore(m, sizes, start), mustBound(t, m); best > bound || exact && best != bound {
			t.Errorf("the best score is %d and the bound %d in\n%s", best, bound, m.Format())
		}
	}
}

// Hauling a hoard along a corridor takes much food, and the best way to do it is plain.
func TestBoundCountsFoodClosely(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		distance, grains := rapid.IntRange(1, 200).Draw(rt, "distance"), rapid.IntRange(200, 600).Draw(rt, "grains")
		m := corridor(t, distance+1, fmt.Sprintf("corn 0 %d 0 1 %d", distance, grains))
		way := strings.Repeat("forward,", distance) + "left,left"
		run, best := NewRun(m), 0
		do := func(commands string) {
			for line := range strings.SplitSeq(commands, ",") {
				c, _ := ParseCommand([]byte(line))
				run.Do(c)
			}
		}
		for hoard := (Place{0, distance, 0}); run.Corn(hoard).Total() > 0 && !run.Starved(); {
			do(way)
			for run.energy < 8*distance+8 && run.Corn(hoard).Total() > 0 && !run.Starved() {
				do("take 1 1,eat 1 1")
			}
			do("take 1 20," + way + ",drop 1 20")
			best = max(best, run.Score(false).Points())
		}
		if bound := mustBound(t, m); best > bound || best < bound*85/100 {
			rt.Fatalf("the run scores %d, and the bound is %d", best, bound)
		}
	})
}
