package sokoslide

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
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
	mostLayouts = 400
	// patience is the number of changes without gain after which it starts anew.
	patience = 25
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
	var (
		survey         survey
		kept           layout
		depth, longest int
		stale          = patience
	)
	for range layouts {
		var plan layout
		if stale < patience {
			plan = kept.varied(random)
		} else {
			plan, depth = newLayout(random), 0
		}
		record, err := survey.furnish(ctx, random, plan.walls(), wanted)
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

// A survey lists the states that a start leads to, nearest first. It is blind to
// colour, which leaves a sixth of the states: the first to occupy three cells
// stands for all six, and its distance is exact.
type survey struct {
	seen   []uint64
	states []state
	// layers[n] is the index of the first state that takes n moves.
	layers []int
}

// furnish puts pieces and targets between walls, as many moves apart as it can
// up to wanted. The answer is 0 if the walls allow no level.
func (s *survey) furnish(ctx context.Context, random *rand.Rand, level Level, wanted int) (Record, error) {
	free := level.ice()
	random.Shuffle(len(free), func(i, j int) { free[i], free[j] = free[j], free[i] })
	start := state(free[:pieces])
	if err := s.explore(ctx, &level, start, wanted); err != nil {
		return Record{}, err
	}
	for moves := len(s.layers) - 2; moves > 0; moves-- {
		goal, ok := pickGoal(random, s.states[s.layers[moves]:s.layers[moves+1]], start)
		if !ok {
			continue
		}
		for piece := range pieces {
			level.set(start[piece], pieceLetters[piece])
			level.set(goal[piece], targetLetters[piece])
		}
		return Record{Level: level, Answer: moves}, nil
	}
	return Record{}, nil
}

// pickGoal draws a state that shares no cell with the start, since a cell holds one letter.
func pickGoal(random *rand.Rand, layer []state, start state) (state, bool) {
	first := random.IntN(len(layer))
	for i := range layer {
		goal := layer[(first+i)%len(layer)]
		if !slices.ContainsFunc(goal[:], func(c cell) bool { return slices.Contains(start[:], c) }) {
			return goal, true
		}
	}
	return state{}, false
}

func (s *survey) explore(ctx context.Context, level *Level, start state, depth int) error {
	if s.seen == nil {
		s.seen = make([]uint64, cells*cells*cells/64)
	}
	clear(s.seen)
	s.states, s.layers = s.states[:0], append(s.layers[:0], 0, 1)
	s.add(start)
	for moves := range depth {
		if err := ctx.Err(); err != nil {
			return err
		}
		for _, from := range s.states[s.layers[moves]:] {
			for piece := range pieces {
				for d := range Direction(directions) {
					s.add(level.push(from, piece, d))
				}
			}
		}
		if len(s.states) == s.layers[moves+1] {
			break
		}
		s.layers = append(s.layers, len(s.states))
	}
	return nil
}

func (s *survey) add(next state) {
	a, b, c := uint(next[0]), uint(next[1]), uint(next[2])
	low, high := min(a, b, c), max(a, b, c)
	index := low<<16 | (a+b+c-low-high)<<8 | high
	if bit := uint64(1) << (index % 64); s.seen[index/64]&bit == 0 {
		s.seen[index/64] |= bit
		s.states = append(s.states, next)
	}
}
