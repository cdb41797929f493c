package sokoslide

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"sync"
)

// searches keeps the tables, some 6 MB of which a level touches little, from one call to the next.
var searches = sync.Pool{New: func() any { return new(search) }}

// Solve returns a shortest solution, or [ErrUnsolvable]. It searches from the
// start and from the goal, always on the side with the smaller frontier, and
// moves whole bundles of states at once.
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

// A search has an empty inbox and has seen nothing between two levels.
type search struct {
	inbox
	seen [keys][sides]uint64
	chart
	trails [sides]trail
}

// A trail is the states that one side has found, by their distance from its end.
type trail struct {
	bundles []bundle
	// layers[n] is where the bundles at distance n begin, in the order of their
	// keys. The last element is where the frontier ends.
	layers []int
}

func (t *trail) depth() int { return len(t.layers) - 2 }

func (t *trail) layer(distance int) []bundle {
	return t.bundles[t.layers[distance]:t.layers[distance+1]]
}

func (t *trail) frontier() []bundle { return t.layer(t.depth()) }

func (s *search) solve(ctx context.Context, level *Level) ([]Move, error) {
	defer s.forget()
	start, goal := level.ends()
	s.draw(level, start)
	s.begin(fromStart, start)
	s.begin(fromGoal, goal)
	for ctx.Err() == nil {
		ahead, back := s.trails[fromStart].frontier(), s.trails[fromGoal].frontier()
		grown := fromStart
		switch {
		case len(ahead) == 0 || len(back) == 0:
			return nil, ErrUnsolvable
		case len(back) < len(ahead):
			grown = fromGoal
			s.backward(back)
		default:
			s.forward(ahead)
		}
		if s.settle(grown) {
			return s.solution(level), nil
		}
	}
	return nil, ctx.Err()
}

func (s *search) begin(from side, end state) {
	t := &s.trails[from]
	t.bundles, t.layers = t.bundles[:0], append(t.layers[:0], 0)
	b := s.bundleOf(end)
	s.add(b.key, b.blue)
	s.settle(from)
}

func (s *search) forget() {
	for _, t := range s.trails {
		for _, b := range t.bundles {
			s.seen[b.key%keys] = [sides]uint64{}
		}
	}
}

func (s *search) bundleOf(one state) bundle {
	blue := s.rankOf[one[2]]
	k := key(0).withRed(s.rankOf[one[0]]).withGreen(s.rankOf[one[1]]).withWord(blue / wordBits)
	return bundle{k, 1 << (blue % wordBits)}
}

// settle empties the inbox, makes its unseen states a side's frontier, and
// reports whether the other side has seen one of them.
func (s *search) settle(from side) (met bool) {
	t := &s.trails[from]
	old := len(t.bundles)
	t.bundles = s.appendKeys(t.bundles, s.free)
	met = s.collect(t.bundles[old:], from)
	t.bundles = t.bundles[:old+dropEmpty(t.bundles[old:])]
	t.layers = append(t.layers, len(t.bundles))
	return met
}

func (s *search) collect(bundles []bundle, from side) (met bool) {
	var both uint64
	from %= sides
	for i := range bundles {
		k := bundles[i].key % keys
		blue, seen := s.blue[k], &s.seen[k]
		s.blue[k] = 0
		bundles[i].blue = blue &^ seen[from]
		seen[from] |= blue
		both |= blue & seen[from^1]
	}
	return both != 0
}

// dropEmpty moves the bundles that have states to the front, and counts them.
// slices.DeleteFunc would branch on each, and guess wrong for half.
func dropEmpty(bundles []bundle) int {
	n := 0
	for _, b := range bundles {
		bundles[n] = b
		n += int(nonzero(b.blue))
	}
	return n
}

// solution traces a state that both sides have seen back to each end. The sides
// have only just met, so it lies on both frontiers.
func (s *search) solution(level *Level) []Move {
	var meeting state
	for _, b := range s.trails[fromStart].frontier() {
		if both := b.blue & s.seen[b.key][fromGoal]; both != 0 {
			meeting = state{s.cellOf[b.key.red()], s.cellOf[b.key.green()], s.cellOf[b.key.firstBlue(both)]}
			break
		}
	}
	path := s.trace(&s.trails[fromStart], meeting, level.before)
	slices.Reverse(path)
	return movesAlong(append(path, s.trace(&s.trails[fromGoal], meeting, level.after)[1:]...))
}

// trace lists the states from one on a trail's frontier to the trail's end.
func (s *search) trace(t *trail, from state, neighbours func(state) iter.Seq[state]) []state {
	path := []state{from}
	for distance := t.depth() - 1; distance >= 0; distance-- {
		for next := range neighbours(path[len(path)-1]) {
			if holds(t.layer(distance), s.bundleOf(next)) {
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
