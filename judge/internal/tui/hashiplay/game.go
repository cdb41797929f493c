// Package hashiplay is Hashi as a game in the terminal. A game is a list of moves,
// each a pair of clicks; what is legal, complete or solved is asked of the
// reference's checker.
package hashiplay

import (
	"fmt"
	"iter"
	"slices"

	"github.com/podium/podium/reference/hashi"
)

// A game is a puzzle under way.
type game struct {
	puzzle *hashi.Puzzle
	// over holds the bridges that touch a cell, each with its left or upper end
	// first. It spares a move and a frame from looking at all bridges.
	over  map[hashi.Point][]hashi.Bridge
	moves []move

	undoLimit, undoable int
	judged              *verdict // nil after a move
}

// A move is a pair of clicks that was legal.
type move struct {
	hashi.Bridge
	before int // the bridges that the two islands shared
}

// A verdict is the checker's word on the bridges of the moment.
type verdict struct {
	// counts has [hashi.TooFewBridges] or [hashi.TooManyBridges] for each island that is not complete.
	counts map[hashi.Point]hashi.Rule
	// apart holds the islands of groups that are complete and cut off.
	apart map[hashi.Point]bool
}

func newGame(p *hashi.Puzzle, undoLimit int) *game {
	return &game{puzzle: p, over: map[hashi.Point][]hashi.Bridge{}, undoLimit: undoLimit}
}

// play adds a bridge, or removes both where there are two. It returns the rule
// that refuses the move, if one does.
func (g *game) play(b hashi.Bridge) *hashi.Fault {
	before := g.shared(b)
	switch fault := g.check(b); {
	case fault == nil:
		g.set(b, before+1)
	case fault.Rule == hashi.ThirdBridge:
		g.set(b, 0)
	default:
		return fault
	}
	g.moves = append(g.moves, move{b, before})
	g.undoable = min(g.undoable+1, g.undoLimit)
	return nil
}

// undo takes back the last move, unless that is past the limit.
func (g *game) undo() bool {
	if g.undoable == 0 {
		return false
	}
	last := g.moves[len(g.moves)-1]
	g.set(last.Bridge, last.before)
	g.moves, g.undoable = g.moves[:len(g.moves)-1], g.undoable-1
	return true
}

// check asks the rules about a further bridge, among those that it could meet.
func (g *game) check(b hashi.Bridge) *hashi.Fault {
	_, starts := g.puzzle.At(b.From)
	if _, ends := g.puzzle.At(b.To); !starts || !ends {
		return hashi.CheckBridge(g.puzzle, nil, b) // its cells may lie anywhere, and be without number
	}
	var near []hashi.Bridge
	for cell := range cellsOf(b) {
		known := near
		for _, other := range g.over[cell] {
			if !slices.Contains(known, other) {
				near = append(near, other)
			}
		}
	}
	return hashi.CheckBridge(g.puzzle, near, b)
}

func (g *game) set(b hashi.Bridge, count int) {
	b = ordered(b)
	for cell := range cellsOf(b) {
		others := slices.DeleteFunc(g.over[cell], func(other hashi.Bridge) bool { return other == b })
		g.over[cell] = append(others, slices.Repeat([]hashi.Bridge{b}, count)...)
	}
	g.judged = nil
}

// shared returns the number of bridges between the ends of b.
func (g *game) shared(b hashi.Bridge) (count int) {
	for _, other := range g.over[b.From] {
		if other == ordered(b) {
			count++
		}
	}
	return count
}

func (g *game) bridges() (all []hashi.Bridge) {
	for _, island := range g.puzzle.Islands() {
		for _, b := range g.over[island.Point] {
			if b.From == island.Point {
				all = append(all, b)
			}
		}
	}
	return all
}

// clicks returns the moves as the lines of a .xy.solution.
func (g *game) clicks() (clicks []hashi.Bridge) {
	for _, m := range g.moves {
		clicks = append(clicks, m.Bridge)
	}
	return clicks
}

// neighbours returns the islands to which one more bridge is legal.
func (g *game) neighbours(from hashi.Point) (cells []hashi.Point) {
	for _, island := range g.puzzle.Neighbours(from) {
		if g.check(hashi.Bridge{From: from, To: island.Point}) == nil {
			cells = append(cells, island.Point)
		}
	}
	return cells
}

func (g *game) verdict() *verdict {
	if g.judged != nil {
		return g.judged
	}
	g.judged = &verdict{map[hashi.Point]hashi.Rule{}, map[hashi.Point]bool{}}
	for _, fault := range hashi.Check(g.puzzle, g.bridges()) {
		for _, cell := range fault.Cells {
			if fault.Rule == hashi.Disconnected {
				g.judged.apart[cell] = true
			} else {
				g.judged.counts[cell] = fault.Rule
			}
		}
	}
	return g.judged
}

func (g *game) numbersFit() bool { return len(g.verdict().counts) == 0 }

func (g *game) solved() bool { return g.numbersFit() && len(g.verdict().apart) == 0 }

// summary says how the game stands. Moves are minimal if each built a bridge that stayed.
func (g *game) summary() string {
	switch {
	case !g.numbersFit():
		return "not finished: the bridges do not fit the number on " + counted(len(g.verdict().counts), "island")
	case !g.solved():
		return "the numbers fit, but the islands are not connected"
	}
	if needed := len(g.bridges()); needed < len(g.moves) {
		return fmt.Sprintf("solved in %d moves, which is not minimal: %d would do", len(g.moves), needed)
	}
	return fmt.Sprintf("solved in %s, which is minimal", counted(len(g.moves), "move"))
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// ordered returns a bridge in the form in which a game keeps it.
func ordered(b hashi.Bridge) hashi.Bridge {
	if b.To.X < b.From.X || b.To.Y < b.From.Y {
		return hashi.Bridge{From: b.To, To: b.From}
	}
	return hashi.Bridge{From: b.From, To: b.To}
}

// cellsOf yields the cells of a bridge, with both ends. One that is not straight has none.
func cellsOf(b hashi.Bridge) iter.Seq[hashi.Point] {
	b = ordered(b)
	return func(yield func(hashi.Point) bool) {
		if b.From.X != b.To.X && b.From.Y != b.To.Y {
			return
		}
		for y := b.From.Y; y <= b.To.Y; y++ {
			for x := b.From.X; x <= b.To.X; x++ {
				if !yield(hashi.Point{X: x, Y: y}) {
					return
				}
			}
		}
	}
}
