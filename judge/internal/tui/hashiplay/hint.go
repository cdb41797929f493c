package hashiplay

import (
	"context"
	"fmt"
	"time"

	"github.com/podium/podium/reference/hashi"
)

// hintTimeout bounds the search behind a hint, during which the game stands still.
const hintTimeout = 2 * time.Second

// A hint is a sentence and the islands that it is about, the chief one first.
type hint struct {
	text  string
	cells []hashi.Point
}

// hint names the next deduction. A deduction from wrong bridges would lead
// astray, so it first looks whether they are part of a solution.
func (g *game) hint(ctx context.Context) hint {
	if g.solved() {
		return hint{text: "there is nothing left to do"}
	}
	ctx, cancel := context.WithTimeout(ctx, hintTimeout)
	defer cancel()
	placed := g.bridges()
	solution, solvable, gaveUp := hashi.Complete(ctx, g.puzzle, placed)
	stuck := gaveUp == nil && !solvable
	if stuck {
		if _, solvable, err := hashi.Solve(ctx, g.puzzle); err == nil && !solvable {
			return hint{text: "this puzzle has no solution"}
		}
	}
	for step := range hashi.Deduce(g.puzzle, placed) {
		if len(step.Bridges) == 0 {
			return hint{"a bridge must be wrong: " + step.Reason, []hashi.Point{step.Island.Point}}
		}
		if stuck {
			break
		}
		cells := []hashi.Point{step.Island.Point}
		for _, b := range step.Bridges {
			cells = append(cells, b.To)
		}
		return hint{fmt.Sprintf("%s (%s)", step.Reason, step.Technique), cells}
	}
	if stuck {
		return hint{text: "a bridge must be wrong: no solution has all of these"}
	}
	return g.guess(solution)
}

// guess names a bridge of a solution that is not built yet.
func (g *game) guess(solution []hashi.Bridge) hint {
	wanted := map[hashi.Bridge]int{}
	for _, b := range solution {
		if wanted[ordered(b)]++; wanted[ordered(b)] > g.shared(b) {
			return hint{fmt.Sprintf("no deduction is left; a search finds a solution with a further bridge from %v to %v", b.From, b.To),
				[]hashi.Point{b.From, b.To}}
		}
	}
	return hint{text: "no deduction is left, and a short search found no solution; try a bridge"}
}
