package sokoslide

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/reference/sokoslide"
)

// movesPerLine keeps a solution within 80 columns.
const movesPerLine = 8

// Explain implements [game.Game]. It draws the level as the entry got it, so
// that it can be pasted into a file.
func (*Game) Explain(ctx context.Context, level game.Level, _ game.RunResult) string {
	grid, err := gridOf(level)
	if err != nil {
		return err.Error() + "\n"
	}
	moves, err := sokoslide.Solve(ctx, grid)
	if err != nil {
		return fmt.Sprintf("%v\nNo solution can be shown: %v\n", grid, err)
	}
	var out strings.Builder
	fmt.Fprintf(&out, "%v\nA shortest solution has %d moves:\n", grid, len(moves))
	number := 1
	for line := range slices.Chunk(moves, movesPerLine) {
		words := fmt.Sprintf("%4d.", number)
		for _, move := range line {
			words += fmt.Sprintf(" %-7v", move)
		}
		fmt.Fprintln(&out, strings.TrimRight(words, " "))
		number += len(line)
	}
	return out.String()
}
