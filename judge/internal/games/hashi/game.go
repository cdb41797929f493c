// Package hashi is the Hashi solver contest. An entry gets one puzzle and answers
// with bridges, which are checked by the rules, or claims that there is no
// solution, which is checked against the reference's proof.
package hashi

import (
	"context"
	"embed"
	"fmt"
	"slices"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/results"
	"github.com/podium/podium/reference/hashi"
)

// solvable is the reference's answer where it is not [hashi.Unsolvable].
const solvable = "solvable"

//go:embed samples
var samples embed.FS

// Game holds the contest's own keys.
type Game struct {
	// Inputs are the formats in which each puzzle is set. With none, each entry picks its own.
	Inputs []Format `yaml:"inputs" json:"inputs,omitempty"`
}

// New returns the game with its defaults.
func New() game.Game { return &Game{} }

// Validate refuses a format that is listed twice.
func (g *Game) Validate() error {
	for i, format := range g.Inputs {
		if slices.Contains(g.Inputs[:i], format) {
			return fmt.Errorf("inputs lists %s twice; remove one", format)
		}
	}
	return nil
}

// Rules returns the game's fixed facts.
func (g *Game) Rules() game.Rules {
	rules := game.Rules{
		Revision: 1,
		Ranking:  results.Ranking{Timed: true},
		Limits: game.Limits{
			Time: game.DefaultTime, Startup: game.DefaultStartup,
			Memory: game.DefaultMemory, Output: game.DefaultOutput, Stack: game.DefaultStack,
		},
		Extensions:   hashi.Extensions(),
		Build:        Interface,
		NewEntryKeys: func() any { return &EntryKeys{} },
		NewGenerator: func() game.Generator { return &Generator{} },
	}
	if len(g.Inputs) > 1 {
		for _, format := range g.Inputs {
			rules.Forms = append(rules.Forms, string(format))
		}
	}
	return rules
}

// Samples returns the built-in puzzles, each named for its file.
func (g *Game) Samples() ([]game.Level, error) { return game.ReadSamples(g, samples) }

// Read returns the puzzles of a file in any of the formats.
func (g *Game) Read(path string, data []byte) ([]game.Level, error) {
	puzzles, err := hashi.ReadPuzzles(path, data)
	if err != nil {
		return nil, err
	}
	levels := make([]game.Level, len(puzzles))
	for i, p := range puzzles {
		levels[i] = game.Level{Origin: path, Data: p.XY()}
		if p.Line() != 0 {
			levels[i].Origin = fmt.Sprintf("%s:%d", path, p.Line())
		}
	}
	return levels, nil
}

// Solve says whether the puzzle is solvable. The checker confirms the solution first.
func (g *Game) Solve(ctx context.Context, level game.Level) (game.Answer, error) {
	p, err := puzzleOf(level)
	if err != nil {
		return game.Answer{}, err
	}
	bridges, found, err := hashi.Solve(ctx, p)
	if err != nil {
		return game.Answer{}, err
	}
	if !found {
		return game.Answer{Text: hashi.Unsolvable}, nil
	}
	if faults := hashi.Check(p, bridges); len(faults) > 0 {
		return game.Answer{}, fmt.Errorf("the reference's own solution of %s is wrong: %s", level.Name, faults[0].Message)
	}
	return game.Answer{Text: solvable}, nil
}

func puzzleOf(level game.Level) (*hashi.Puzzle, error) {
	puzzles, err := hashi.ReadPuzzles(level.Name+".xy", level.Data)
	if err != nil {
		return nil, err
	}
	return puzzles[0], nil
}
