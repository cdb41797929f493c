package hashiplay

import (
	"github.com/podium/podium/judge/internal/tui"
	"github.com/podium/podium/reference/hashi"
)

// islandSize looks about square, since a character is twice as high as wide.
var islandSize = tui.Point{X: 5, Y: 3}

// A layout places a puzzle's cells in its picture.
type layout struct {
	// pitch is the distance between cells. An island may reach into the rows of
	// water around it, unless islands stand side by side and a bridge needs the room.
	pitch tui.Point
	size  tui.Point
}

func newLayout(p *hashi.Puzzle) layout {
	l := layout{pitch: tui.Point{X: islandSize.X, Y: islandSize.Y - 1}}
	for _, island := range p.Islands() {
		if _, ok := p.At(hashi.Point{X: island.X + 1, Y: island.Y}); ok {
			l.pitch.X = islandSize.X + 2
		}
		if _, ok := p.At(hashi.Point{X: island.X, Y: island.Y + 1}); ok {
			l.pitch.Y = islandSize.Y + 1
		}
	}
	width, height := p.Size()
	l.size = l.box(hashi.Point{X: width - 1, Y: height - 1}).Max
	return l
}

// box returns the block that an island on a cell fills.
func (l layout) box(cell hashi.Point) tui.Rect {
	corner := tui.Point{X: cell.X * l.pitch.X, Y: cell.Y * l.pitch.Y}
	return tui.Rect{Min: corner, Max: corner.Add(islandSize)}
}

func (l layout) centre(cell hashi.Point) tui.Point { return l.box(cell).Min.Add(islandSize.Div(2)) }

// cellsIn returns the cells of a puzzle whose boxes or bridges may show in a block of its picture.
func (l layout) cellsIn(p *hashi.Puzzle, block tui.Rect) (cells []hashi.Point) {
	width, height := p.Size()
	for y := max(block.Min.Y/l.pitch.Y-1, 0); y <= min(block.Max.Y/l.pitch.Y, height-1); y++ {
		for x := max(block.Min.X/l.pitch.X-1, 0); x <= min(block.Max.X/l.pitch.X, width-1); x++ {
			cells = append(cells, hashi.Point{X: x, Y: y})
		}
	}
	return cells
}

// islandAt returns the island that is drawn at a point of the picture.
func (l layout) islandAt(p *hashi.Puzzle, at tui.Point) (hashi.Point, bool) {
	for _, cell := range l.cellsIn(p, tui.Rect{Min: at, Max: at}) {
		if _, ok := p.At(cell); ok && at.In(l.box(cell)) {
			return cell, true
		}
	}
	return hashi.Point{}, false
}
