package hashi

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"

	"github.com/podium/podium/reference/hashi"
)

const (
	// viewSide is the most cells each way that fit a terminal.
	viewSide = 25
	// cellWidth leaves room for a digit, a mark, and a bridge to the next cell.
	cellWidth = 3
)

// A view is the part of a grid that is drawn as text.
type view struct {
	origin        hashi.Point
	width, height int
	// cellHeight is 2 where islands lie right above each other, to show a bridge between them.
	cellHeight int
}

// viewOf centres on the first fault, or else on the first island.
func viewOf(p *hashi.Puzzle, faults []hashi.Fault) view {
	width, height := p.Size()
	v := view{width: min(width, viewSide), height: min(height, viewSide), cellHeight: 1}
	islands := p.Islands()
	centre := islands[0].Point
	if len(faults) > 0 {
		centre = faults[0].Cells[0]
	}
	v.origin.X = min(max(centre.X-v.width/2, 0), width-v.width)
	v.origin.Y = min(max(centre.Y-v.height/2, 0), height-v.height)
	for i, island := range islands[1:] {
		if island.X == islands[i].X && island.Y == islands[i].Y+1 {
			v.cellHeight = 2
		}
	}
	return v
}

func (v view) note(p *hashi.Puzzle) string {
	if width, height := p.Size(); width > v.width || height > v.height {
		return fmt.Sprintf(" (%dx%d of its %dx%d cells)", v.width, v.height, width, height)
	}
	return ""
}

// A canvas holds a view's characters.
type canvas [][]byte

// put ignores what is outside, and makes a sign double where it is put twice.
func (c canvas) put(at hashi.Point, sign byte) {
	if at.Y < 0 || at.Y >= len(c) || at.X < 0 || at.X >= len(c[at.Y]) {
		return
	}
	switch old := c[at.Y][at.X]; {
	case sign == '-' && (old == '-' || old == '='):
		sign = '='
	case sign == '|' && (old == '|' || old == 'H'):
		sign = 'H'
	}
	c[at.Y][at.X] = sign
}

// place returns a cell's character. A cell outside the view lands just outside the canvas.
func (v view) place(cell hashi.Point) hashi.Point {
	return hashi.Point{
		X: min(max(cell.X-v.origin.X, -1), v.width) * cellWidth,
		Y: min(max(cell.Y-v.origin.Y, -1), v.height) * v.cellHeight,
	}
}

func (v view) draw(p *hashi.Puzzle, bridges []hashi.Bridge, faults []hashi.Fault) string {
	c := make(canvas, (v.height-1)*v.cellHeight+1)
	for y := range c {
		c[y] = bytes.Repeat([]byte{' '}, v.width*cellWidth)
	}
	for _, bridge := range bridges {
		v.drawBridge(c, bridge)
	}
	for _, island := range p.Islands() {
		c.put(v.place(island.Point), byte('0'+island.Count))
	}
	for _, fault := range faults {
		for _, cell := range fault.Cells {
			at := v.place(cell)
			if _, onIsland := p.At(cell); onIsland {
				at.X++
			}
			c.put(at, '!')
		}
	}
	return v.withAxes(c)
}

func (v view) drawBridge(c canvas, bridge hashi.Bridge) {
	if bridge.From.X != bridge.To.X && bridge.From.Y != bridge.To.Y {
		return
	}
	from, to := v.place(bridge.From), v.place(bridge.To)
	sign := byte('-')
	if from.X == to.X {
		sign = '|'
	}
	for at := from; at != to; {
		at.X, at.Y = at.X+cmp.Compare(to.X, at.X), at.Y+cmp.Compare(to.Y, at.Y)
		if at != to {
			c.put(at, sign)
		}
	}
}

// withAxes numbers the rows, and the columns by their last two digits but for the first.
func (v view) withAxes(c canvas) string {
	top := fmt.Sprintf("%6d", v.origin.X)
	for x := v.origin.X + 1; x < v.origin.X+v.width; x++ {
		top += fmt.Sprintf("%*d", cellWidth, x%100)
	}
	lines := []string{top}
	for y, row := range c {
		label := ""
		if y%v.cellHeight == 0 {
			label = fmt.Sprint(v.origin.Y + y/v.cellHeight)
		}
		lines = append(lines, strings.TrimRight(fmt.Sprintf("%3s  %s", label, row), " "))
	}
	return strings.Join(lines, "\n") + "\n"
}
