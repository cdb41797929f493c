package hamster

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

// The limits of a maze. [Parse] refuses a file past any of them.
const (
	maxFloors     = 1000
	MaxSide       = 10_000    // fields along one side of a floor
	MaxFields     = 4_000_000 // on all floors together
	maxCoordinate = 1_000_000 // of a floor's top left field, in either direction
	MaxCount      = 1_000_000 // grains of one size on one field
	maxStatements = 1_000_000 // lines with corn, a beamer or a comment
)

// MaxGrain is the size of the largest grain. The smallest has size 1.
const MaxGrain = 7

// A Heading is one of the four directions. x grows to the east and y to the south.
type Heading uint8

// The headings, clockwise.
const (
	North Heading = iota
	East
	South
	West
)

const headingLetters = "NESW"

// Turn returns the heading after quarter turns to the right, or to the left if negative.
func (h Heading) Turn(quarters int) Heading { return Heading((int(h) + quarters) & 3) }

// String returns N, E, S or W.
func (h Heading) String() string { return headingLetters[h : h+1] }

// A Place names one field. Floors count from 0.
type Place struct{ Floor, X, Y int }

// Next returns the neighbouring place, whether or not there is a wall or a field.
func (p Place) Next(h Heading) Place {
	p.X += [...]int{0, 1, 0, -1}[h]
	p.Y += [...]int{-1, 0, 1, 0}[h]
	return p
}

// String returns FLOOR X Y, as a maze file has it.
func (p Place) String() string { return fmt.Sprintf("%d %d %d", p.Floor, p.X, p.Y) }

// compare orders places as a file draws them.
func (p Place) compare(q Place) int {
	return cmp.Or(cmp.Compare(p.Floor, q.Floor), cmp.Compare(p.Y, q.Y), cmp.Compare(p.X, q.X))
}

// Grains counts grains by size: element 0 is for size 1.
type Grains [MaxGrain]int

// Total returns the sum of the grains' sizes.
func (g Grains) Total() int {
	total := 0
	for i, count := range g {
		total += (i + 1) * count
	}
	return total
}

// A Floor is a rectangle of fields with a wall around it.
type Floor struct {
	// X and Y are the coordinates of the top left field.
	X, Y int

	width, height int
	walls         []uint8 // by row and column; a bit for each heading
}

// NewFloor returns a floor with no wall but the one around it. Its sides must be at least 1.
func NewFloor(x, y, width, height int) *Floor {
	f := &Floor{X: x, Y: y, width: width, height: height, walls: make([]uint8, width*height)}
	for column := range width {
		f.walls[column] |= 1 << North
		f.walls[(height-1)*width+column] |= 1 << South
	}
	for row := range height {
		f.walls[row*width] |= 1 << West
		f.walls[row*width+width-1] |= 1 << East
	}
	return f
}

// Size returns the number of fields from west to east and from north to south.
func (f *Floor) Size() (width, height int) { return f.width, f.height }

// Contains reports whether the floor has a field at x and y.
func (f *Floor) Contains(x, y int) bool {
	return x >= f.X && x < f.X+f.width && y >= f.Y && y < f.Y+f.height
}

// Wall reports whether a wall stands on one side of a field of this floor.
func (f *Floor) Wall(x, y int, side Heading) bool {
	return f.walls[f.index(x, y)]&(1<<side) != 0
}

// SetWall puts up or takes down the wall between a field and its neighbour. The
// wall around the floor stays.
func (f *Floor) SetWall(x, y int, side Heading, wall bool) {
	next := Place{X: x, Y: y}.Next(side)
	if !f.Contains(x, y) || !f.Contains(next.X, next.Y) {
		return
	}
	here, there := &f.walls[f.index(x, y)], &f.walls[f.index(next.X, next.Y)]
	if wall {
		*here |= 1 << side
		*there |= 1 << side.Turn(2)
	} else {
		*here &^= 1 << side
		*there &^= 1 << side.Turn(2)
	}
}

func (f *Floor) index(x, y int) int { return (y-f.Y)*f.width + x - f.X }

// A Maze is a level of the contest. Every place in it must lie on one of its
// floors; to check a maze that was changed, [Parse] its [Maze.Format].
type Maze struct {
	Floors []*Floor
	// Home is where the hamster starts, facing Heading.
	Home    Place
	Heading Heading
	Corn    map[Place]Grains
	// Beamers holds each pair in both directions.
	Beamers map[Place]Place
	// Comments are those of its file, which [Maze.Format] writes back.
	Comments []Comment
}

// A Comment is a remark in a maze file.
type Comment struct {
	// Text is one line, which starts with #.
	Text string

	// anchor names the statement that the comment stands above. A comment with no
	// anchor stands at the top, and one whose statement is gone at the end.
	anchor string
}

// Contains reports whether the maze has a field at p.
func (m *Maze) Contains(p Place) bool {
	return p.Floor >= 0 && p.Floor < len(m.Floors) && m.Floors[p.Floor].Contains(p.X, p.Y)
}

// Wall reports whether a wall stands on one side of a field.
func (m *Maze) Wall(p Place, side Heading) bool { return m.Floors[p.Floor].Wall(p.X, p.Y, side) }

// Clone returns a copy that shares nothing with m.
func (m *Maze) Clone() *Maze {
	clone := *m
	clone.Floors = make([]*Floor, len(m.Floors))
	for i, f := range m.Floors {
		floor := *f
		floor.walls = slices.Clone(f.walls)
		clone.Floors[i] = &floor
	}
	clone.Corn, clone.Beamers, clone.Comments = maps.Clone(m.Corn), maps.Clone(m.Beamers), slices.Clone(m.Comments)
	return &clone
}

func newMaze() *Maze {
	return &Maze{Corn: map[Place]Grains{}, Beamers: map[Place]Place{}}
}

func (m *Maze) addCorn(p Place, size, count int) {
	pile := m.Corn[p]
	pile[size-1] += count
	m.Corn[p] = pile
}

func (m *Maze) hasBeamer(p Place) bool {
	_, found := m.Beamers[p]
	return found
}

func sortedPlaces[V any](byPlace map[Place]V) []Place {
	return slices.SortedFunc(maps.Keys(byPlace), Place.compare)
}
