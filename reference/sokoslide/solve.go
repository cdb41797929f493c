package sokoslide

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"sync"
)

// searches keeps the memory of the tables, 1 to 3 MB, from one call to the next.
var searches = sync.Pool{New: func() any { return new(search) }}

// Solve returns a shortest solution, or [ErrUnsolvable].
func Solve(ctx context.Context, level Level) ([]Move, error) {
	if err := level.validate(); err != nil {
		return nil, err
	}
	s := searches.Get().(*search)
	defer searches.Put(s)
	return s.solve(ctx, &level)
}

// A side is one of the two ends that a search works from.
type side uint8

const (
	fromStart side = iota
	fromGoal
	sides
)

// A search solves one level after the other.
type search struct {
	// layers holds the states that each side has found, by their distance from its end.
	layers [sides][][]bundle
	table
	geometry
}

func (s *search) frontier(of side) []bundle { return s.layers[of][len(s.layers[of])-1] }

func (s *search) solve(ctx context.Context, level *Level) ([]Move, error) {
	start, goal := level.ends()
	s.measure(level, start)
	s.reset(s.free)
	blue := s.pieceToBundle(goal)
	s.begin(fromStart, start.asBlue(blue))
	s.begin(fromGoal, goal.asBlue(blue))
	for {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		from := fromStart
		if len(s.frontier(fromGoal)) < len(s.frontier(fromStart)) {
			from = fromGoal
		}
		if len(s.frontier(from)) == 0 {
			return nil, ErrUnsolvable
		}
		if meeting, met := s.step(from); met {
			path := s.path(level, from, meeting)
			for i := range path {
				path[i] = path[i].asBlue(blue)
			}
			return movesAlong(path), nil
		}
	}
}

// step gives a side its next layer, unless it meets the other side's frontier.
// It cannot meet an older layer, or the sides would have met before.
func (s *search) step(from side) (meeting state, met bool) {
	move, other := s.forward, s.frontier(from^1)
	if from == fromGoal {
		move = s.backward
	}
	// Smaller parts would end the last step sooner, but each costs a pass over the other frontier.
	for part := range slices.Chunk(s.frontier(from), 16+len(other)/3) {
		move(part)
		if b, met := s.firstReached(other); met {
			red, green, word := s.split(b.key)
			return state{s.cellOf[red], s.cellOf[green], s.cellOf[firstRank(word, b.blue)]}, true
		}
	}
	s.layers[from] = append(s.layers[from], s.nextLayer())
	return state{}, false
}

// asBlue exchanges a piece with the blue one.
func (s state) asBlue(piece int) state {
	s[piece], s[2] = s[2], s[piece]
	return s
}

// pieceToBundle picks the piece that spreads fastest in the search from the goal.
// With that one as blue, the same states make fewer bundles.
func (s *search) pieceToBundle(goal state) (best int) {
	most := 0
	for piece, target := range goal {
		if n := s.spread(s.rankOf[target]); n > most {
			best, most = piece, n
		}
	}
	return best
}

func (s *search) begin(from side, end state) {
	b := s.bundleOf(end)
	s.add(b.key, b.blue)
	s.layers[from] = append(s.layers[from][:0], s.nextLayer())
}

func (s *search) bundleOf(one state) bundle {
	blue := s.rankOf[one[2]]
	return bundle{key: s.keyOf(s.rankOf[one[0]], s.rankOf[one[1]], blue/wordBits), blue: 1 << (blue % wordBits)}
}

// path lists the states from the start to the goal, through the one at which a
// side's step has met the other's frontier.
func (s *search) path(level *Level, stepped side, meeting state) []state {
	nearer := s.layers
	nearer[stepped^1] = nearer[stepped^1][:len(nearer[stepped^1])-1]
	path := s.trace(meeting, nearer[fromStart], level.before)
	slices.Reverse(path)
	return append(path, s.trace(meeting, nearer[fromGoal], level.after)[1:]...)
}

// trace lists the states from one that lies just beyond a side's layers to that of the first layer.
func (s *search) trace(from state, layers [][]bundle, neighbours func(state) iter.Seq[state]) []state {
	path := append(make([]state, 0, len(layers)+1), from)
	for _, layer := range slices.Backward(layers) {
		for next := range neighbours(path[len(path)-1]) {
			if b := s.bundleOf(next); s.seen[b.key]&b.blue != 0 && holds(layer, b) {
				path = append(path, next)
				break
			}
		}
	}
	return path
}

func holds(layer []bundle, one bundle) bool {
	i, found := slices.BinarySearchFunc(layer, one.key, func(b bundle, k key) int { return cmp.Compare(b.key, k) })
	return found && layer[i].blue&one.blue != 0
}
