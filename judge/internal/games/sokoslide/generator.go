package sokoslide

import (
	"context"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/reference/sokoslide"
)

// A Generator holds the keys of `generate:`. One that is left out takes the
// default of [sokoslide.Range].
type Generator struct {
	MinMoves int `yaml:"min-moves" json:"min_moves,omitempty"`
	MaxMoves int `yaml:"max-moves" json:"max_moves,omitempty"`
}

// Validate reports a range of moves that no level may have.
func (g *Generator) Validate() error { return g.moves().Validate() }

// Generate implements [game.Generator].
func (g *Generator) Generate(ctx context.Context, seed uint64, _ int) (game.Level, error) {
	record, err := sokoslide.Generate(ctx, seed, g.moves())
	if err != nil {
		return game.Level{}, err
	}
	return levelOf(record), nil
}

func (g *Generator) moves() sokoslide.Range {
	return sokoslide.Range{Min: g.MinMoves, Max: g.MaxMoves}
}
