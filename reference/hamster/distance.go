package hamster

import (
	"iter"
	"slices"
)

// Distances holds the least number of steps from home to each field.
type Distances struct {
	maze  *Maze
	first []int   // the number of each floor's first field
	steps []int32 // by field number; -1 where out of reach
	order []int32 // the fields in reach, nearest first
}

// Distances searches the maze from home, through its beamers too. The result
// holds until the maze is changed.
func (m *Maze) Distances() *Distances {
	d := &Distances{maze: m}
	fields := 0
	for _, floor := range m.Floors {
		d.first = append(d.first, fields)
		fields += len(floor.walls)
	}
	d.steps = slices.Repeat([]int32{-1}, fields)
	d.order = append(d.order, d.number(m.Home))
	d.steps[d.order[0]] = 0
	for i := 0; i < len(d.order); i++ {
		for next := range d.neighbours(d.order[i]) {
			if d.steps[next] < 0 {
				d.steps[next] = d.steps[d.order[i]] + 1
				d.order = append(d.order, next)
			}
		}
	}
	return d
}

// To returns the steps from home to a field, and whether it can be reached at all.
func (d *Distances) To(p Place) (steps int, reachable bool) {
	if !d.maze.Contains(p) {
		return -1, false
	}
	steps = int(d.steps[d.number(p)])
	return steps, steps >= 0
}

func (d *Distances) number(p Place) int32 {
	return int32(d.first[p.Floor] + d.maze.Floors[p.Floor].index(p.X, p.Y))
}

func (d *Distances) place(number int32) Place {
	after, _ := slices.BinarySearch(d.first, int(number)+1)
	floor, index := d.maze.Floors[after-1], int(number)-d.first[after-1]
	return Place{after - 1, floor.X + index%floor.width, floor.Y + index/floor.width}
}

// neighbours yields the fields that are one step from a field.
func (d *Distances) neighbours(number int32) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		p := d.place(number)
		for side := North; side <= West; side++ {
			if !d.maze.Wall(p, side) && !yield(d.number(p.Next(side))) {
				return
			}
		}
		if partner, found := d.maze.Beamers[p]; found {
			yield(d.number(partner))
		}
	}
}
