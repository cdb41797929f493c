package watch

import "github.com/podium/podium/reference/hamster"

// A seenMap holds what a hamster was told of its maze, each with the position at
// which it was first told, and so serves for every position.
type seenMap struct {
	upTo   int
	fields map[hamster.Place]int
	walls  map[wall]int
}

// A wall is named from the field to its south or east, even where there is none.
type wall struct {
	place hamster.Place
	side  hamster.Heading
}

func wallAt(p hamster.Place, side hamster.Heading) wall {
	if side == hamster.South || side == hamster.East {
		return wall{p.Next(side), side.Turn(2)}
	}
	return wall{p, side}
}

func newSeenMap() seenMap { return seenMap{fields: map[hamster.Place]int{}, walls: map[wall]int{}} }

// note takes the states of a run in their order.
func (s *seenMap) note(position int, state hamster.State) {
	s.upTo = position
	noteFirst(s.fields, state.Place, position)
	if state.Ahead == hamster.SeesWall {
		noteFirst(s.walls, wallAt(state.Place, state.Heading), position)
	} else {
		noteFirst(s.fields, state.Place.Next(state.Heading), position)
	}
}

func noteFirst[K comparable](first map[K]int, key K, position int) {
	if _, known := first[key]; !known {
		first[key] = position
	}
}

func seenBy[K comparable](first map[K]int, key K, position int) bool {
	when, known := first[key]
	return known && when <= position
}
