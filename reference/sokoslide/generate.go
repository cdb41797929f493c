package sokoslide

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
)

// ErrOutOfReach says that the generator found no level as long as was asked for.
var ErrOutOfReach = errors.New("the range of moves is out of reach")

// A Range bounds the answer of a generated level. An end that is 0 takes its
// default, 10 or 30, which gives way if the other end lies beyond it.
type Range struct{ Min, Max int }

const defaultMin, defaultMax = 10, 30

// Validate reports a range that is empty or that no contest level may have.
func (r Range) Validate() error {
	for _, end := range []int{r.Min, r.Max} {
		if end != 0 && (end < MinMoves || end > MaxMoves) {
			return fmt.Errorf("a level cannot take %d moves; choose from %d to %d", end, MinMoves, MaxMoves)
		}
	}
	if r.Max != 0 && r.Min > r.Max {
		return fmt.Errorf("the least number of moves, %d, is above the greatest, %d; swap them", r.Min, r.Max)
	}
	return nil
}

func (r Range) withDefaults() Range {
	if r.Max == 0 {
		r.Max = defaultMax
		if r.Min > defaultMax {
			r.Max = min(r.Min+defaultMax-defaultMin, MaxMoves)
		}
	}
	if r.Min == 0 {
		r.Min = defaultMin
		if r.Max < defaultMin {
			r.Min = MinMoves
		}
	}
	return r
}

// The generator's effort is counted in layouts, not in time, so that a seed has
// one result everywhere.
const (
	mostLayouts = 600
	// maxStale is the number of changes without gain after which it starts anew.
	maxStale = 15
	// longestOnOpenIce is the number of moves that most open layouts allow.
	longestOnOpenIce = 45
)

// Generate returns a level whose answer lies in the range, with that answer. One
// seed gives the same level on every platform.
//
// It draws walls and a start, and puts the targets where a search from that
// start first gets after the wanted number of moves. If the search runs out of
// states too soon, it varies the walls and keeps each change that loses no depth.
func Generate(ctx context.Context, seed uint64, moves Range) (Record, error) {
	return generate(ctx, seed, moves, mostLayouts)
}

func generate(ctx context.Context, seed uint64, moves Range, layouts int) (Record, error) {
	if err := moves.Validate(); err != nil {
		return Record{}, err
	}
	moves = moves.withDefaults()
	random := rand.New(rand.NewPCG(seed, 0))
	wanted := between(random, moves.Min, moves.Max)
	fresh := openLayout
	if wanted > longestOnOpenIce {
		fresh = crowdedLayout
	}
	var (
		explorer       explorer
		kept           layout
		depth, longest int
		stale          = maxStale
	)
	for range layouts {
		var plan layout
		if stale < maxStale {
			plan = kept.varied(random)
		} else {
			plan, depth = fresh(random), 0
		}
		record, err := explorer.placePieces(ctx, random, plan.walls(), wanted)
		if err != nil || record.Answer >= moves.Min {
			return record, err
		}
		if stale++; record.Answer > depth {
			stale = 0
		}
		if record.Answer >= depth {
			kept, depth = plan, record.Answer
		}
		longest = max(longest, depth)
	}
	return Record{}, fmt.Errorf("%w: the longest level among %d layouts took %d moves, not %d; ask for fewer, or try another seed",
		ErrOutOfReach, layouts, longest, moves.Min)
}
