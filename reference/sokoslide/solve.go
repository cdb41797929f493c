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
	geometry
	table
	// layers holds the states that each side has found, by their distance from its end.
	layers [sides][][]bundle
}

func (s *search) frontier(of side) []bundle { return s.layers[of][len(s.layers[of])-1] }

func (s *search) solve(ctx context.Context, level *Level) ([]Move, error) {
	start, goal := level.ends()
	s.measure(level, start)
	s.reset(s.free)
	blue := s.pieceToBundle(goal)
	s.begin(fromStart, start.asBlue(blue))
	s.begin(fromGoal, goal.asBlue(blue))
	for !s.met() {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		ahead, back := s.frontier(fromStart), s.frontier(fromGoal)
		switch {
		case len(ahead) == 0 || len(back) == 0:
			return nil, ErrUnsolvable
		case len(back) < len(ahead):
			s.backward(back)
			s.endLayer(fromGoal)
		default:
			s.forward(ahead)
			s.endLayer(fromStart)
		}
	}
	path := s.path(level)
	for i := range path {
		path[i] = path[i].asBlue(blue)
	}
	return movesAlong(path), nil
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
	s.layers[from] = s.layers[from][:0]
	b := s.bundleOf(end)
	s.add(from, b.key, b.blue)
	s.endLayer(from)
}

// endLayer makes the new states a side's frontier. Once the sides have met, only the meeting is needed of them.
func (s *search) endLayer(from side) {
	var layer []bundle
	if !s.met() {
		layer = s.nextLayer(from)
	}
	s.layers[from] = append(s.layers[from], layer)
}

func (s *search) bundleOf(one state) bundle {
	blue := s.rankOf[one[2]]
	return bundle{key: s.keyOf(s.rankOf[one[0]], s.rankOf[one[1]], blue/wordBits), blue: 1 << (blue % wordBits)}
}

// path traces a state that both sides have seen back to each end. The sides
// have only just met, so it lies on both frontiers.
func (s *search) path(level *Level) []state {
	b := s.bundleAt(s.meeting.key, s.meeting.blue)
	meeting := state{s.cellOf[b.red], s.cellOf[b.green], s.cellOf[b.firstBlue(b.blue)]}
	path := s.trace(fromStart, meeting, level.before)
	slices.Reverse(path)
	return append(path, s.trace(fromGoal, meeting, level.after)[1:]...)
}

// trace lists the states from one in a side's last layer to that of its first.
func (s *search) trace(of side, from state, neighbours func(state) iter.Seq[state]) []state {
	layers := s.layers[of]
	path := append(make([]state, 0, len(layers)), from)
	for _, layer := range slices.Backward(layers[:len(layers)-1]) {
		for next := range neighbours(path[len(path)-1]) {
			if b := s.bundleOf(next); s.slots[b.key][of]&b.blue != 0 && holds(layer, b) {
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
