package main

import "slices"

// maxDistance is the distance from home at which a full load just pays for its way.
const maxDistance = pointsPerSize * cheekCapacity / 2

// A field is one that the hamster has seen, and so can reach.
type field struct {
	place
	// beyond holds the field behind each exit that is known to be open.
	beyond [exits]*field
	// known marks the exits that are known to be open or closed.
	known    [exits]bool
	distance int // the steps from home by the ways known so far
	visited  bool
	seenCorn bool   // from next door, which does not tell how much
	corn     grains // once visited
	// givenUp marks corn that costs more than it pays.
	givenUp bool
	// wanted is the size of its corn, unless that is given up.
	wanted int
	branch

	// The last search that came here, and how.
	search int
	route
}

// A route is the end of a shortest way from where a search began.
type route struct {
	from   *field
	exit   int // of from
	steps  int
	lowest int // the least distance from home on the way
}

// A mazeMap is all that the hamster knows of the maze.
type mazeMap struct {
	home   *field
	fields map[place]*field
	// wantedAt sums the wanted corn by its distance from home, up to maxDistance.
	wantedAt [maxDistance + 1]int
	// hasLoops says that two ways to one field were found.
	hasLoops bool

	searches int
	queue    []*field
}

func newMazeMap(home place) *mazeMap {
	a := &mazeMap{fields: map[place]*field{}}
	a.home = a.add(home, 0)
	return a
}

func (a *mazeMap) add(p place, distance int) *field {
	f := &field{place: p, distance: distance}
	a.fields[p] = f
	return f
}

// update makes a change to a field, and keeps the sums right.
func (a *mazeMap) update(f *field, change func()) {
	a.wantedAt[min(f.distance, maxDistance)] -= f.wanted
	change()
	if f.wanted = f.corn.total(); f.givenUp {
		f.wanted = 0
	}
	a.wantedAt[min(f.distance, maxDistance)] += f.wanted
}

func (a *mazeMap) setCorn(f *field, corn grains) { a.update(f, func() { f.corn = corn }) }

func opposite(exit int) int {
	if exit == beam {
		return beam
	}
	return (exit + 2) % headings
}

// noteAhead records what is seen from a field in one heading.
func (a *mazeMap) noteAhead(f *field, heading, sight int) {
	if sight == seesWall {
		f.known[heading] = true
		if behind := a.fields[f.next(heading)]; behind != nil {
			behind.known[opposite(heading)] = true
		}
		return
	}
	if next := a.link(f, heading, f.next(heading)); !next.visited {
		next.seenCorn = sight&seesCorn != 0
		next.known[beam] = sight&seesBeamer == 0
	}
}

// link records an open exit, and returns the field behind it.
func (a *mazeMap) link(f *field, exit int, to place) *field {
	next := a.fields[to]
	if next == nil {
		next = a.add(to, f.distance+1)
		for heading := range headings {
			if neighbour := a.fields[to.next(heading)]; neighbour != nil {
				next.known[heading] = neighbour.known[opposite(heading)]
			}
		}
	} else if !f.known[exit] {
		a.hasLoops = true
	}
	f.beyond[exit], next.beyond[opposite(exit)] = next, f
	f.known[exit], next.known[opposite(exit)] = true, true
	a.shorten(f, next)
	return next
}

// shorten updates the distances for a new way between two fields.
func (a *mazeMap) shorten(one, other *field) {
	for queue := []*field{one, other}; len(queue) > 0; queue = queue[1:] {
		f := queue[0]
		for _, next := range f.beyond {
			if next != nil && next.distance > f.distance+1 {
				a.update(next, func() { next.distance = f.distance + 1 })
				queue = append(queue, next)
			}
		}
	}
}

// A searchStep tells a search how to go on from a field.
type searchStep int

const (
	goOn searchStep = iota
	notThrough
	found
)

// searchFrom offers the fields to judge, nearest first, each with its route set.
// Of equally short routes it tends to take the straightest.
func (a *mazeMap) searchFrom(start *field, heading int, judge func(*field) searchStep) {
	a.searches++
	start.search, start.route = a.searches, route{exit: heading, lowest: start.distance}
	a.queue = append(a.queue[:0], start)
	for i := 0; i < len(a.queue); i++ {
		f := a.queue[i]
		switch judge(f) {
		case found:
			return
		case notThrough:
			continue
		}
		for turn := range exits {
			exit := (f.exit + turn) % exits
			if next := f.beyond[exit]; next != nil && next.search != a.searches {
				next.search, next.route = a.searches, route{f, exit, f.steps + 1, min(f.lowest, next.distance)}
				a.queue = append(a.queue, next)
			}
		}
	}
}

// wayTo returns the exits that lead to a field that the last search reached.
func wayTo(goal *field) []int {
	way := make([]int, goal.steps)
	for f := goal; f.from != nil; f = f.from {
		way[f.steps-1] = f.exit
	}
	return way
}

// inward returns an exit that leads nearer to home: straight on, if that does.
func (f *field) inward(heading int) int {
	for turn := range exits {
		if exit := (heading + turn) % exits; f.beyond[exit] != nil && f.beyond[exit].distance < f.distance {
			return exit
		}
	}
	panic("only home has no way inward")
}

// wayHome returns the exits of a shortest way home.
func wayHome(f *field, heading int) []int {
	var way []int
	for ; f.distance > 0; f = f.beyond[heading] {
		heading = f.inward(heading)
		way = append(way, heading)
	}
	return way
}

// wayFromHome returns the exits of a shortest way from home.
func wayFromHome(f *field) []int {
	way := wayHome(f, 0)
	slices.Reverse(way)
	for i, exit := range way {
		way[i] = opposite(exit)
	}
	return way
}
