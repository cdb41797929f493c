package hashi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
)

// A Difficulty grades a puzzle by what it takes to solve it, or to prove it unsolvable.
type Difficulty string

// The difficulties. An easy or medium puzzle never has several solutions.
const (
	AnyDifficulty Difficulty = "any"
	// Easy takes only the techniques on single islands.
	Easy Difficulty = "easy"
	// Medium takes [Isolation] too.
	Medium Difficulty = "medium"
	// Hard takes search.
	Hard Difficulty = "hard"
)

// Choices lists the difficulties.
func (Difficulty) Choices() []string {
	return []string{string(AnyDifficulty), string(Easy), string(Medium), string(Hard)}
}

// gradeOf returns a puzzle's difficulty.
func gradeOf(p *Puzzle) Difficulty {
	pos := newPosition(p, p.graph())
	if _, impossible := pos.refute(); impossible {
		return Easy
	}
	grade := Easy
	for d := range pos.deductions(true) {
		if d.isolation {
			grade = Medium
		}
		if d.bridges.sum() == 0 {
			return grade
		}
	}
	if pos.groupLacks[pos.group(0)] > 0 {
		return Hard
	}
	return grade
}

// Options say what [Generate] makes.
type Options struct {
	// Width and Height are by default those of a square that suits the islands, or 10.
	Width, Height int
	// Islands is by default a sixth of the cells.
	Islands int
	// Difficulty is by default [AnyDifficulty].
	Difficulty Difficulty
	// Unique asks for exactly one solution. Unsolvable asks for none, with an even sum.
	Unique, Unsolvable bool
}

const (
	cellsPerIsland = 6
	// fewestCellsPerIsland is about where a layout gets stuck.
	fewestCellsPerIsland = 4
	defaultSide          = 10
	minSide              = 3
)

func (o Options) withDefaults() Options {
	side := defaultSide
	if o.Islands > 0 {
		for side = minSide; side < MaxSide && side*side/cellsPerIsland < o.Islands; {
			side++
		}
	}
	o.Width, o.Height = cmp.Or(o.Width, o.Height, side), cmp.Or(o.Height, o.Width, side)
	o.Islands = cmp.Or(o.Islands, min(max(o.Width*o.Height/cellsPerIsland, 2), maxIslands))
	o.Difficulty = cmp.Or(o.Difficulty, AnyDifficulty)
	return o
}

// Validate reports options that no puzzle can meet.
func (o Options) Validate() error {
	o = o.withDefaults()
	switch most := min((o.Width+1)*(o.Height+1)/fewestCellsPerIsland, maxIslands); {
	case min(o.Width, o.Height) < minSide || max(o.Width, o.Height) > MaxSide:
		return fmt.Errorf("a size of %dx%d cannot be generated: each side must be %d to %d", o.Width, o.Height, minSide, MaxSide)
	case o.Islands < 2 || o.Islands > most:
		return fmt.Errorf("a grid of %dx%d takes 2 to %d islands, not %d; change the size or the islands", o.Width, o.Height, most, o.Islands)
	case o.Unique && o.Unsolvable:
		return errors.New("a puzzle cannot be both unique and unsolvable; ask for one of the two")
	case !slices.Contains(o.Difficulty.Choices(), string(o.Difficulty)):
		return fmt.Errorf("there is no difficulty %q; choose from %s", o.Difficulty, list(o.Difficulty.Choices()))
	}
	return nil
}

// Generate makes a puzzle in which no islands are side by side. The same options
// and seed give the same puzzle on every platform. It is an error if a bounded
// number of attempts meets none that fits.
func Generate(ctx context.Context, o Options, seed uint64) (*Puzzle, error) {
	if err := o.Validate(); err != nil {
		return nil, err
	}
	o = o.withDefaults()
	d := random{rand.NewPCG(seed, 0x4861736869)}
	advice := "ask for fewer islands or a larger size"
	// A small puzzle is quick to make and seldom hard, so it gets more attempts.
	for range 5 + 400_000/(o.Islands+o.Width*o.Height/100) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		islands, bridges, ok := layOut(d, o.Width, o.Height, o.Islands)
		if !ok {
			continue
		}
		advice = "ask for more islands or another difficulty"
		p, err := NewPuzzle(o.Width, o.Height, islands)
		if err != nil {
			return nil, err
		}
		if fits, err := newDraft(d, p, bridges).shape(ctx, o); err != nil {
			return nil, err
		} else if fits {
			return p, nil
		}
	}
	return nil, fmt.Errorf("found no such puzzle of %dx%d with %d islands; %s", o.Width, o.Height, o.Islands, advice)
}
