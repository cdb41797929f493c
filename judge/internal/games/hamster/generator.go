package hamster

import (
	"context"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/reference/hamster"
)

// A Generator holds the keys of `generate:`, which are those of [hamster.Options].
type Generator struct {
	Width  int           `yaml:"width" json:"width,omitempty"`
	Height int           `yaml:"height" json:"height,omitempty"`
	Floors int           `yaml:"floors" json:"floors,omitempty"`
	Corn   int           `yaml:"corn" json:"corn,omitempty"`
	Style  hamster.Style `yaml:"style" json:"style,omitempty"`
}

// Validate reports keys with which no maze can be made.
func (g *Generator) Validate() error { return hamster.Options(*g).Validate() }

// Generate implements [game.Generator].
func (g *Generator) Generate(ctx context.Context, seed uint64, _ int) (game.Level, error) {
	maze, err := hamster.Generate(ctx, seed, hamster.Options(*g))
	if err != nil {
		return game.Level{}, err
	}
	return game.Level{Data: maze.Format()}, nil
}
