package hashi

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/results"
	"github.com/podium/podium/reference/hashi"
)

// Draw implements [game.Drawer] with a picture of the entry's bridges, in which
// every broken rule is marked. Of several solutions it shows the first that is wrong.
func (*Game) Draw(_ context.Context, level game.Level, result game.RunResult) (game.Scene, error) {
	p, err := puzzleOf(level)
	if err != nil {
		return game.Scene{}, err
	}
	// An answer that cannot be read has no bridges to draw.
	answer, _ := hashi.ReadAnswer(p, "", result.Transcript)
	bridges, faults := firstWrong(p, answer)
	if len(faults) == 0 && len(answer.Solutions) > 0 {
		bridges = answer.Solutions[0]
	}
	width, height := p.Size()
	shapes := append(bridgeShapes(p, bridges, faults), islandShapes(p, faults)...)
	return game.Scene{
		Layers:   []game.Layer{{Width: width, Height: height, Shapes: shapes}},
		Legend:   "Red marks a broken rule. Places are column, then row. Choose a note to see its place.",
		Numbered: true,
		Notes:    sceneNotes(p, answer, faults, result.Verdict),
	}, nil
}

// drawnAt returns where a point is drawn: one far outside the grid lies just outside.
func drawnAt(p *hashi.Puzzle, at hashi.Point) hashi.Point {
	width, height := p.Size()
	return hashi.Point{X: min(max(at.X, -1), width), Y: min(max(at.Y, -1), height)}
}

// bridgeShapes has one shape for the bridges between each two cells.
func bridgeShapes(p *hashi.Puzzle, bridges []hashi.Bridge, faults []hashi.Fault) []game.Shape {
	ends := func(b hashi.Bridge) [2]hashi.Point {
		if cmp.Or(cmp.Compare(b.From.X, b.To.X), cmp.Compare(b.From.Y, b.To.Y)) > 0 {
			return [2]hashi.Point{drawnAt(p, b.To), drawnAt(p, b.From)}
		}
		return [2]hashi.Point{drawnAt(p, b.From), drawnAt(p, b.To)}
	}
	var shapes []game.Shape
	index := map[[2]hashi.Point]int{}
	for _, bridge := range bridges {
		pair := ends(bridge)
		if i, found := index[pair]; found {
			shapes[i].Kind = game.DoubleLink
			continue
		}
		index[pair] = len(shapes)
		from, to := pair[0], pair[1]
		shapes = append(shapes, game.Shape{Kind: game.Link, Color: game.Blue, X: from.X, Y: from.Y, DX: to.X - from.X, DY: to.Y - from.Y})
	}
	for _, fault := range faults {
		for _, bridge := range fault.Bridges {
			shapes[index[ends(bridge)]].Color = game.Fault
		}
	}
	return shapes
}

// islandShapes draws the islands, and a ring where a rule is broken in the water.
func islandShapes(p *hashi.Puzzle, faults []hashi.Fault) []game.Shape {
	var shapes []game.Shape
	marked := map[hashi.Point]bool{}
	for _, fault := range faults {
		for _, cell := range fault.Cells {
			if _, onIsland := p.At(cell); !onIsland && !marked[cell] {
				shapes = append(shapes, game.Shape{Kind: game.Ring, Color: game.Fault, X: cell.X, Y: cell.Y})
			}
			marked[cell] = true
		}
	}
	for _, island := range p.Islands() {
		shape := game.Shape{Kind: game.Badge, Color: game.Plain, X: island.X, Y: island.Y, Label: strconv.Itoa(island.Count)}
		if marked[island.Point] {
			shape.Color = game.Fault
		}
		shapes = append(shapes, shape)
	}
	return shapes
}

func sceneNotes(p *hashi.Puzzle, answer hashi.Answer, faults []hashi.Fault, verdict results.Verdict) []game.Note {
	switch {
	case answer.Unsolvable && verdict == results.WrongAnswer:
		return []game.Note{{Text: "The entry calls the puzzle unsolvable, but it has a solution.", Fault: true}}
	case answer.Unsolvable:
		return []game.Note{{Text: "The entry calls the puzzle unsolvable."}}
	case len(answer.Solutions) == 0:
		return []game.Note{{Text: "The entry gave no answer that can be drawn.", Fault: true}}
	case len(faults) == 0:
		return []game.Note{{Text: "The entry's bridges break no rule."}}
	}
	var notes []game.Note
	for _, fault := range faults[:min(len(faults), mostFaults)] {
		notes = append(notes, game.Note{Text: strings.ToUpper(fault.Message[:1]) + fault.Message[1:] + ".", Fault: true, Cells: faultCells(p, fault)})
	}
	if more := len(faults) - mostFaults; more > 0 {
		notes = append(notes, game.Note{Text: fmt.Sprintf("And %d more.", more), Fault: true})
	}
	return notes
}

// faultCells returns the cells of a fault, or else the ends of its bridge.
func faultCells(p *hashi.Puzzle, fault hashi.Fault) []game.Cell {
	points := fault.Cells
	if len(points) == 0 && len(fault.Bridges) > 0 {
		points = []hashi.Point{fault.Bridges[0].From, fault.Bridges[0].To}
	}
	var cells []game.Cell
	for _, point := range points {
		at := drawnAt(p, point)
		cells = append(cells, game.Cell{X: at.X, Y: at.Y})
	}
	return cells
}
