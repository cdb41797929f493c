package sokoslide

import (
	"context"
	"math/rand/v2"
	"slices"
)

// An explorer lists the states that a start leads to, nearest first. It is blind to
// colour, which leaves a sixth of the states: the first to occupy three cells
// stands for all six, and its distance is exact.
type explorer struct {
	slides
	seen   []uint64
	states []state
	// layers[n] is the index of the first state that takes n moves.
	layers []int
}

// placePieces puts pieces and targets between walls, as many moves apart as it can
// up to wanted. The answer is 0 if the walls allow no level.
func (s *explorer) placePieces(ctx context.Context, random *rand.Rand, level Level, wanted int) (Record, error) {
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

func (s *explorer) explore(ctx context.Context, level *Level, start state, depth int) error {
	if s.seen == nil {
		s.seen = make([]uint64, cells*cells*cells/wordBits)
	}
	clear(s.seen)
	s.measure(level)
	s.states, s.layers = s.states[:0], append(s.layers[:0], 0, 1)
	s.states = append(s.states, start)
	s.markNew(uint(start[0]), uint(min(start[1], start[2])), uint(max(start[1], start[2])))
	for moves := range depth {
		if err := ctx.Err(); err != nil {
			return err
		}
		for _, from := range s.states[s.layers[moves]:] {
			s.push(from, 0, from[1], from[2])
			s.push(from, 1, from[0], from[2])
			s.push(from, 2, from[0], from[1])
		}
		if len(s.states) == s.layers[moves+1] {
			break
		}
		s.layers = append(s.layers, len(s.states))
	}
	return nil
}

// push adds the new states that one piece's moves lead to.
func (s *explorer) push(from state, piece int, one, other cell) {
	p := from[piece]
	w := s.among(p, one, other)
	low, high := min(uint(one), uint(other)), max(uint(one), uint(other))
	for _, end := range [...]cell{w.end(p, Left), w.end(p, Right), w.end(p, Up), w.end(p, Down)} {
		if s.markNew(uint(end), low, high) {
			from[piece] = end
			s.states = append(s.states, from)
		}
	}
}

// markNew marks three cells, the last two in order, and reports whether they are new.
func (s *explorer) markNew(c, low, high uint) bool {
	index := min(c, low)<<16 | max(low, min(c, high))<<8 | max(c, high)
	word, bit := &s.seen[index/wordBits], uint64(1)<<(index%wordBits)
	first := *word&bit == 0
	*word |= bit
	return first
}
