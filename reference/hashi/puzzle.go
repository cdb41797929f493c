package hashi

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// The limits of a puzzle.
const (
	MaxSide    = 1000
	maxIslands = 100_000
	// maxCount is the largest digit. No island can have more than 8 bridges, so a
	// 9 makes a puzzle unsolvable.
	maxCount = 9
	// maxParallel is the number of bridges that a pair of islands may share.
	maxParallel = 2
)

// A Point is a cell: X is its column and Y its row, from 0 at the top left.
type Point struct{ X, Y int }

func (p Point) String() string { return string(p.appendTo(nil)) }

func (p Point) compare(q Point) int {
	if p.X != q.X {
		return cmp.Compare(p.X, q.X)
	}
	return cmp.Compare(p.Y, q.Y)
}

// An Island is a cell with the number of bridges that it needs.
type Island struct {
	Point
	Count int
}

// String names the island in a sentence, as in "the 3 at 0,6".
func (i Island) String() string { return fmt.Sprintf("the %d at %v", i.Count, i.Point) }

// A Bridge is a single bridge, with its ends in either order. A double bridge is two of them.
type Bridge struct {
	From, To Point
	// Line is the line of the file that it was read from, or 0.
	Line int
}

// String is the bridge's line in a .xy.solution file.
func (b Bridge) String() string { return fmt.Sprintf("%v,%v", b.From, b.To) }

// ends returns the left or upper end first.
func (b Bridge) ends() (Point, Point) {
	if b.From.compare(b.To) > 0 {
		return b.To, b.From
	}
	return b.From, b.To
}

// A Puzzle is a grid with at least one island. It never changes.
type Puzzle struct {
	width, height int
	islands       []Island // sorted by x, then y
	nextInRow     []int32  // by island: the nearest to its right, or 0
	top           int      // the first row with an island
	line          int
}

// NewPuzzle returns the puzzle with these islands, given in any order.
func NewPuzzle(width, height int, islands []Island) (*Puzzle, error) {
	if err := checkSize(width, height); err != nil {
		return nil, err
	}
	if len(islands) == 0 {
		return nil, errors.New("the puzzle has no islands")
	}
	if len(islands) > maxIslands {
		return nil, errTooManyIslands
	}
	top := height
	for _, island := range islands {
		if err := checkIsland(island, width, height); err != nil {
			return nil, err
		}
		top = min(top, island.Y)
	}
	sorted := byColumn(islands, width)
	inOrder := func(a, b Island) int { return a.compare(b.Point) }
	// Islands that came row by row, as from a grid, are in order by now.
	if !slices.IsSortedFunc(sorted, inOrder) {
		slices.SortFunc(sorted, inOrder)
	}
	for i, island := range sorted[1:] {
		if island.Point == sorted[i].Point {
			return nil, fmt.Errorf("there are two islands at %v", island.Point)
		}
	}
	return &Puzzle{width: width, height: height, islands: sorted, nextInRow: linkRows(sorted, height), top: top}, nil
}

// byColumn returns a copy that is sorted by x, in which each column keeps its order.
func byColumn(islands []Island, width int) []Island {
	starts := make([]int32, width+1)
	for _, island := range islands {
		starts[island.X+1]++
	}
	for x := range width {
		starts[x+1] += starts[x]
	}
	sorted := make([]Island, len(islands))
	for _, island := range islands {
		sorted[starts[island.X]] = island
		starts[island.X]++
	}
	return sorted
}

func linkRows(sorted []Island, height int) []int32 {
	next, nearest := make([]int32, len(sorted)), make([]int32, height)
	for i, island := range slices.Backward(sorted) {
		next[i], nearest[island.Y] = nearest[island.Y], int32(i)
	}
	return next
}

var errTooManyIslands = fmt.Errorf("the puzzle has more than the limit of %d islands", maxIslands)

func checkSize(width, height int) error {
	if min(width, height) < 1 || max(width, height) > MaxSide {
		return fmt.Errorf("a grid of %dx%d is not possible: each side must be 1 to %d", width, height, MaxSide)
	}
	return nil
}

func checkIsland(island Island, width, height int) error {
	if island.X < 0 || island.X >= width || island.Y < 0 || island.Y >= height {
		return fmt.Errorf("the island at %v is outside the grid (x 0..%d, y 0..%d)", island.Point, width-1, height-1)
	}
	if island.Count < 1 || island.Count > maxCount {
		return fmt.Errorf("the island at %v has the number %d; it must be 1 to %d", island.Point, island.Count, maxCount)
	}
	return nil
}

// Size returns the number of columns and rows.
func (p *Puzzle) Size() (width, height int) { return p.width, p.height }

// Line is the line on which the puzzle stood in a file of game IDs, or 0.
func (p *Puzzle) Line() int { return p.line }

// Islands returns a copy of the islands, sorted by x, then y.
func (p *Puzzle) Islands() []Island { return slices.Clone(p.islands) }

// At returns the island on a cell, if there is one.
func (p *Puzzle) At(cell Point) (Island, bool) {
	if i, ok := p.index(cell); ok {
		return p.islands[i], true
	}
	return Island{}, false
}

func (p *Puzzle) index(cell Point) (int, bool) {
	return slices.BinarySearchFunc(p.islands, cell, func(i Island, cell Point) int { return i.compare(cell) })
}

// Neighbours returns the nearest island in each direction from a cell, whatever
// bridges may lie between.
func (p *Puzzle) Neighbours(cell Point) []Island {
	var neighbours []Island
	for _, step := range steps {
		for at := cell.plus(step); p.contains(at); at = at.plus(step) {
			if island, ok := p.At(at); ok {
				neighbours = append(neighbours, island)
				break
			}
		}
	}
	return neighbours
}

// steps lead right, left, down and up.
var steps = [4]Point{{1, 0}, {-1, 0}, {0, 1}, {0, -1}}

func (p Point) plus(q Point) Point { return Point{p.X + q.X, p.Y + q.Y} }

// toward returns the step that leads from p to another cell of its row or column.
func (p Point) toward(q Point) Point { return Point{cmp.Compare(q.X, p.X), cmp.Compare(q.Y, p.Y)} }

func (p *Puzzle) contains(cell Point) bool {
	return cell.X >= 0 && cell.X < p.width && cell.Y >= 0 && cell.Y < p.height
}
