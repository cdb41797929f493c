package hashi

import (
	"context"
	"fmt"
	"regexp"
	"strconv"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/reference/hashi"
)

// A set that asks for no size takes these sides in turn.
var mixedSides = []int{7, 10, 15, 20, 25, 50}

// unsolvableEvery shares no factor with the number of mixed sides, so each size gets its turn.
const unsolvableEvery = 5

// A Generator holds the keys of `generate:`, which are the flags of `podium hashi generate`.
type Generator struct {
	// Size is as in 25x20, width first, or the side of a square.
	Size       string           `yaml:"size" json:"size,omitempty"`
	Islands    int              `yaml:"islands" json:"islands,omitempty"`
	Difficulty hashi.Difficulty `yaml:"difficulty" json:"difficulty,omitempty"`
	Unique     bool             `yaml:"unique" json:"unique,omitempty"`
	// Unsolvable, if left out, holds for some puzzles of a set that is not unique.
	Unsolvable *bool `yaml:"unsolvable" json:"unsolvable,omitempty"`
}

var sizePattern = regexp.MustCompile(`^\s*0*([1-9]\d{0,8})\s*(?:[xX×:]\s*0*([1-9]\d{0,8})\s*)?$`)

// Options returns what the keys ask of a single puzzle.
func (g *Generator) Options() (hashi.Options, error) {
	o := hashi.Options{Islands: g.Islands, Difficulty: g.Difficulty, Unique: g.Unique, Unsolvable: g.Unsolvable != nil && *g.Unsolvable}
	if g.Size != "" {
		match := sizePattern.FindStringSubmatch(g.Size)
		if match == nil {
			return o, fmt.Errorf("the size %q is not valid; write it as 25x20, width first, or as 25 for a square", g.Size)
		}
		// The pattern lets only numbers through. A height that is left out is 0, the default.
		o.Width, _ = strconv.Atoi(match[1])
		o.Height, _ = strconv.Atoi(match[2])
	}
	return o, o.Validate()
}

// Validate refuses keys that no puzzle can meet.
func (g *Generator) Validate() error {
	_, err := g.Options()
	return err
}

// Generate makes one puzzle of a set, which mixes what the keys leave open.
func (g *Generator) Generate(ctx context.Context, seed uint64, index int) (game.Level, error) {
	o, err := g.Options()
	if err != nil {
		return game.Level{}, err
	}
	if g.Size == "" && g.Islands == 0 {
		o.Width = mixedSides[index%len(mixedSides)]
	}
	if g.Unsolvable == nil && !g.Unique {
		o.Unsolvable = index%unsolvableEvery == 2
	}
	p, err := hashi.Generate(ctx, o, seed)
	if err != nil {
		return game.Level{}, err
	}
	return game.Level{Data: p.XY()}, nil
}
