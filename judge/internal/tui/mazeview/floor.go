// Package mazeview draws one floor of a Hamster maze, for the editor and the
// viewer. A field takes the room that it has in a maze file; the caller says how
// each field and wall is to look.
package mazeview

import (
	"strings"

	"github.com/gdamore/tcell/v2"

	"github.com/podium/podium/judge/internal/tui"
	"github.com/podium/podium/reference/hamster"
)

// The distance between fields, with the wall between them.
const (
	pitchX = 4
	pitchY = 2
)

// A Stroke says how a wall is drawn.
type Stroke int

// The strokes, faintest first.
const (
	Hidden Stroke = iota
	Dotted
	Solid
)

// A Picture is a floor of a maze as it is to be drawn.
type Picture struct {
	Maze  *hamster.Maze
	Floor int
	// Grid shows the posts that no wall touches.
	Grid  bool
	Field func(hamster.Place) Field
	// Wall is asked about each wall that stands, from one of the fields beside it.
	Wall func(hamster.Place, hamster.Heading) Stroke
}

// Box returns the block of a field, with its walls, in the picture of its floor.
func Box(m *hamster.Maze, p hamster.Place) tui.Rect {
	floor := m.Floors[p.Floor]
	corner := tui.Point{X: (p.X - floor.X) * pitchX, Y: (p.Y - floor.Y) * pitchY}
	return tui.Rect{Min: corner, Max: corner.Add(tui.Point{X: pitchX + 1, Y: pitchY + 1})}
}

// A Spot is what lies at a point of a picture: a field, or the place for a wall
// on one of its sides.
type Spot struct {
	Place  hamster.Place
	OnWall bool
	Side   hamster.Heading // North or West
}

// Locate returns the spot at a point of a floor's picture. A post is none, nor is what lies outside.
func Locate(m *hamster.Maze, floor int, at tui.Point) (Spot, bool) {
	f := m.Floors[floor]
	spot := Spot{Place: hamster.Place{Floor: floor, X: f.X + at.X/pitchX, Y: f.Y + at.Y/pitchY}}
	west, north := at.X%pitchX == 0, at.Y%pitchY == 0
	if spot.OnWall = west || north; west {
		spot.Side = hamster.West
	}
	return spot, at.X >= 0 && at.Y >= 0 && m.Contains(spot.Place) && (!west || !north)
}

// Draw draws the part of the floor that shows in a view, which follows a focus.
func (p Picture) Draw(c tui.Canvas, view *tui.View, focus tui.Rect) {
	floor := p.Maze.Floors[p.Floor]
	width, height := floor.Size()
	size := tui.Point{X: width*pitchX + 1, Y: height*pitchY + 1}
	picture := view.Frame(c, size, focus)
	shown := picture.Bounds()
	// The walls in the east and the south belong to a column and a row beyond the floor.
	for row := max(shown.Min.Y/pitchY, 0); row <= min(shown.Max.Y/pitchY, height); row++ {
		for column := max(shown.Min.X/pitchX, 0); column <= min(shown.Max.X/pitchX, width); column++ {
			place := hamster.Place{Floor: p.Floor, X: floor.X + column, Y: floor.Y + row}
			p.drawField(picture.Part(column*pitchX, row*pitchY, pitchX, pitchY), place)
		}
	}
	view.MarkEdges(c, size)
}

var (
	strokeStyles = [...]tcell.Style{Hidden: tui.Faint, Dotted: tui.Faint, Solid: tui.Normal}
	wallsAcross  = [...]string{Hidden: " ", Dotted: "┄", Solid: "─"}
	wallsDown    = [...]string{Hidden: " ", Dotted: "┆", Solid: "│"}
	// posts has a bit for each heading in which a wall leaves the post.
	posts = []rune("·╵╶└╷│┌├╴┘─┴┐┤┬┼")
)

// drawField draws a field with the walls in its north and west, and the post between them.
func (p Picture) drawField(c tui.Canvas, place hamster.Place) {
	north, west := p.stroke(place, hamster.North), p.stroke(place, hamster.West)
	arms := [...]Stroke{
		hamster.North: p.stroke(place.Next(hamster.North), hamster.West), hamster.East: north,
		hamster.South: west, hamster.West: p.stroke(place.Next(hamster.West), hamster.North),
	}
	post, strongest := 0, max(arms[0], arms[1], arms[2], arms[3])
	for heading, arm := range arms {
		if arm == strongest && arm != Hidden {
			post |= 1 << heading
		}
	}
	sign := string(posts[post])
	switch {
	case sign == wallsAcross[Solid]:
		sign = wallsAcross[strongest]
	case sign == wallsDown[Solid]:
		sign = wallsDown[strongest]
	case strongest == Hidden && !p.Grid:
		sign = ""
	}
	c.Text(0, 0, strokeStyles[strongest], sign)
	c.Text(1, 0, strokeStyles[north], strings.Repeat(wallsAcross[north], pitchX-1))
	c.Text(0, 1, strokeStyles[west], wallsDown[west])
	if p.Maze.Contains(place) {
		for i, mark := range p.Field(place) {
			c.Text(1+i, 1, mark.Style, mark.Text)
		}
	}
}

// stroke takes a place that may lie beside the floor.
func (p Picture) stroke(place hamster.Place, side hamster.Heading) Stroke {
	if !p.Maze.Contains(place) {
		place, side = place.Next(side), side.Turn(2)
	}
	if !p.Maze.Contains(place) || !p.Maze.Wall(place, side) {
		return Hidden
	}
	return p.Wall(place, side)
}
