package hashiplay

import (
	"fmt"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/tui"
	"github.com/podium/podium/reference/hashi"
)

// A border is an island's four corners, then its upper and its left side.
type border [6]string

var (
	usualBorder     = border{"╭", "╮", "╰", "╯", "─", "│"}
	pointerBorder   = border{"┏", "┓", "┗", "┛", "━", "┃"}
	highlightBorder = border{"╔", "╗", "╚", "╝", "═", "║"}
)

var legend = []string{
	"Click two islands, or drag between them, for one bridge, two, none. The wheel scrolls; with Ctrl or Alt, sideways.",
	"Marks: ✓ complete, ! too many bridges, ~ complete but cut off from the rest. A heavy border is the pointer, and a double one a highlight.",
}

func (t *board) draw(c tui.Canvas) {
	if t.replay != nil {
		c = t.replay.drawFaults(c)
	}
	picture := t.view.Frame(c, t.layout.size, t.layout.box(t.pointer))
	cells := t.layout.cellsIn(t.game.puzzle, picture.Bounds())
	for _, cell := range cells {
		centre := t.layout.centre(cell)
		picture.Text(centre.X, centre.Y, t.colors.style(waterPart), "·")
	}
	for _, cell := range cells {
		t.drawBridges(picture, cell)
	}
	for _, cell := range cells {
		if island, ok := t.game.puzzle.At(cell); ok {
			t.drawIsland(picture, island)
		}
	}
	t.view.MarkEdges(c, t.layout.size)
}

// drawBridges draws those that lead from a cell to the next on the right or below.
func (t *board) drawBridges(c tui.Canvas, cell hashi.Point) {
	centre, style := t.layout.centre(cell), t.colors.style(bridgePart)
	for _, b := range t.game.over[cell] {
		across, down := "─", "│"
		if t.game.shared(b) > 1 {
			across, down = "═", "║"
		}
		if b.To.X > cell.X {
			c.Text(centre.X, centre.Y, style, strings.Repeat(across, t.layout.pitch.X))
		}
		for y := 0; b.To.Y > cell.Y && y < t.layout.pitch.Y; y++ {
			c.Text(centre.X, centre.Y+y, style, down)
		}
	}
}

func (t *board) drawIsland(c tui.Canvas, island hashi.Island) {
	part, mark := t.appearance(island.Point)
	inside := t.colors.style(part).Bold(true)
	edge, b := t.colors.style(part), usualBorder
	if slices.Contains(t.highlights, island.Point) {
		edge, b = t.colors.style(highlightPart), highlightBorder
	}
	if island.Point == t.pointer {
		b = pointerBorder
	}
	if t.selected != nil && island.Point == *t.selected {
		edge = t.colors.style(selectedPart)
		inside = edge.Bold(true).Reverse(true)
	}
	corner, side := t.layout.box(island.Point).Min, strings.Repeat(b[4], islandSize.X-2)
	c.Text(corner.X, corner.Y, edge, b[0]+side+b[1])
	c.Text(corner.X, corner.Y+1, edge, b[5]+side+b[5])
	c.Text(corner.X, corner.Y+2, edge, b[2]+side+b[3])
	c.Text(corner.X+1, corner.Y+1, inside, fmt.Sprintf(" %d%s", island.Count, mark))
}

// appearance returns an island's colour, and the mark that says the same without colour.
func (t *board) appearance(cell hashi.Point) (part, mark string) {
	switch verdict := t.game.verdict(); {
	case verdict.counts[cell] == hashi.TooFewBridges:
		return islandPart, " "
	case verdict.counts[cell] == hashi.TooManyBridges:
		return overfullPart, "!"
	case verdict.apart[cell]:
		return completePart, "~"
	}
	return completePart, "✓"
}
