// Package hamster is the judge's side of the Hamster contest. Its referee answers
// each command of a running entry with the state that the rules give, holds the
// clocks, and writes a transcript from which the run can be played again.
package hamster

import (
	"context"
	"embed"
	"fmt"
	"time"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/results"
	"github.com/podium/podium/reference/hamster"
)

//go:embed samples
var samples embed.FS

// Extension is the ending of a maze file.
const Extension = ".maze"

// Game is the Hamster contest. It has no contest keys of its own.
type Game struct{}

// New returns the game.
func New() game.Game { return &Game{} }

// Rules implements [game.Game].
func (*Game) Rules() game.Rules {
	return game.Rules{
		Revision: 1,
		Ranking:  results.Ranking{Points: true},
		Columns: []results.Column{
			{Key: cornKey, Title: "Corn"}, {Key: stepsKey, Title: "Steps"},
			{Key: collisionsKey, Title: "Collisions"}, {Key: penaltiesKey, Title: "Penalties"},
		},
		Limits: game.Limits{
			Step: 3 * time.Minute, Total: 120 * time.Minute, Commands: 100_000_000,
			Memory: game.DefaultMemory, Output: game.DefaultOutput, Stack: game.DefaultStack,
		},
		Extensions:   []string{Extension},
		Build:        Interface,
		NewGenerator: func() game.Generator { return &Generator{} },
		Reference:    playReference,
	}
}

// Samples implements [game.Game].
func (g *Game) Samples() ([]game.Level, error) { return game.ReadSamples(g, samples) }

// Read implements [game.Game].
func (*Game) Read(path string, data []byte) ([]game.Level, error) {
	maze, err := hamster.Parse(path, data)
	if err != nil {
		return nil, err
	}
	// A new comment must not make a new level, whose runs would be redone.
	maze.Comments = nil
	return []game.Level{{Origin: path, Data: maze.Format()}}, nil
}

// Solve implements [game.Game].
func (*Game) Solve(ctx context.Context, level game.Level) (game.Answer, error) {
	maze, err := mazeOf(level)
	if err != nil {
		return game.Answer{}, err
	}
	bound, err := hamster.Bound(ctx, maze)
	if err != nil {
		return game.Answer{}, err
	}
	return game.Answer{Text: fmt.Sprintf("at most %d points", bound), Bound: float64(bound)}, nil
}

func mazeOf(level game.Level) (*hamster.Maze, error) {
	return hamster.Parse(level.Location(), level.Data)
}
