package hashiplay

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/tui"
	"github.com/podium/podium/reference/hashi"
)

// A board is one game with what its player points at.
type board struct {
	*tui.Dialog
	level  Level
	game   *game
	replay *replay // nil unless the level has clicks

	pointer    hashi.Point // always an island
	selected   *hashi.Point
	highlights []hashi.Point

	islands []hashi.Island // in reading order
	layout  layout
	colors  Colors
	view    tui.View
}

func newBoard(d *tui.Dialog, level Level, options Options) *board {
	t := &board{Dialog: d, level: level, islands: level.Puzzle.Islands(), layout: newLayout(level.Puzzle), colors: options.Colors}
	slices.SortStableFunc(t.islands, func(a, b hashi.Island) int { return a.Y - b.Y })
	t.start(options.Undo)
	return t
}

func (t *board) start(undoLimit int) {
	t.game, t.pointer, t.selected, t.highlights = newGame(t.level.Puzzle, undoLimit), t.islands[0].Point, nil, nil
	if t.level.Solution != "" {
		t.replay = &replay{board: t}
	}
}

func (t *board) page(ctx context.Context) tui.Page {
	page := tui.Page{Title: "Hashi: " + t.level.Name, Draw: t.draw, Legend: legend}
	if t.replay != nil && !t.replay.done() {
		return t.replay.page(page)
	}
	page.Status = fmt.Sprintf("%d of %d complete · %s · %d to undo",
		len(t.islands)-len(t.game.verdict().counts), len(t.islands), counted(len(t.game.moves), "move"), t.game.undoable)
	page.Note, page.Mouse = t.note(), t.mouse
	page.Keys = []tui.Key{
		{Names: tui.Arrows, Label: "arrows", Brief: "move", Help: "move the pointer to the next island that way",
			DoNamed: func(name string) { t.pointer = t.nextIsland(tui.Direction(name)) }},
		{Names: "Tab Backtab", Help: "move the pointer through all islands; with Shift, backwards", DoNamed: t.tab},
		{Names: "Space Enter", Brief: "click", Help: "click the island under the pointer (Enter too)", Do: t.click},
		{Names: tui.ShiftArrows, Label: "Shift+arrows", Brief: "bridge", Help: "click this island and its neighbour that way", DoNamed: t.bridge},
		{Names: "Esc", Help: "drop the selection and the highlights", Do: func() { t.selected, t.highlights = nil, nil }},
		{Names: "u Ctrl+Z", Brief: "undo", Help: "take back a move, up to " + fmt.Sprint(t.game.undoLimit) + " in a row", Do: t.undo},
		{Names: "h", Brief: "neighbours", Help: "highlight the possible neighbours of the island under the pointer", Do: t.highlight},
		{Names: "t", Brief: "hint", Help: "name the next deduction", Do: func() { t.hint(ctx) }},
		{Names: "s", Brief: "save", Help: "save the moves as a .xy.solution", Do: t.save},
		{Names: "r", Brief: "restart", Help: "start this puzzle again", Do: t.restart},
	}
	return page
}

func (t *board) note() tui.Message {
	switch {
	case t.game.solved():
		return tui.Message{Style: tui.Good, Text: "The puzzle is " + t.game.summary() + "."}
	case t.game.numbersFit():
		return tui.Message{Style: tui.Bad, Text: sentence(t.game.summary())}
	case t.selected != nil:
		return tui.Message{Text: fmt.Sprintf("From %v: now click a second island.", t.island(*t.selected))}
	case t.replay != nil && len(t.game.moves) == t.replay.moves:
		return tui.Message{Style: tui.Bad, Text: "The solution has been played, and the puzzle is " + t.game.summary() + "."}
	case len(t.game.moves) == 0:
		return tui.Message{Text: "Click two islands to build a bridge."}
	}
	return tui.Message{Text: sentence(fmt.Sprintf("%v has %s", t.island(t.pointer), counted(len(t.game.over[t.pointer]), "bridge")))}
}

func sentence(text string) string { return strings.ToUpper(text[:1]) + text[1:] + "." }

func (t *board) island(cell hashi.Point) hashi.Island {
	island, _ := t.game.puzzle.At(cell)
	return island
}

func (t *board) mouse(m tui.Mouse) {
	cell, onIsland := t.layout.islandAt(t.game.puzzle, t.view.Locate(m.At))
	if onIsland && m.Action != tui.Wheel {
		t.pointer = cell
		t.view.Hold(t.layout.box(cell))
	}
	switch {
	case m.Action == tui.Wheel:
		t.view.Scroll(m.Turn)
	case m.Action == tui.Press && !onIsland:
		t.selected = nil
	case m.Action == tui.Press, m.Action == tui.Release && onIsland && t.selected != nil && *t.selected != cell:
		t.click()
	}
}

// click selects the island under the pointer, or makes a move from the selected one.
func (t *board) click() {
	switch {
	case t.selected == nil:
		t.selected = new(t.pointer)
	case *t.selected == t.pointer:
		t.selected = nil
	default:
		t.play(hashi.Bridge{From: *t.selected, To: t.pointer})
	}
}

func (t *board) play(b hashi.Bridge) {
	t.selected, t.highlights = nil, nil
	if fault := t.game.play(b); fault != nil {
		t.Say(tui.Bad, "Refused: %s.", fault.Message)
	}
}

func (t *board) bridge(arrow string) {
	direction := tui.Direction(arrow)
	for _, island := range t.game.puzzle.Neighbours(t.pointer) {
		if ahead, _ := offset(t.pointer, island.Point, direction); ahead > 0 {
			t.play(hashi.Bridge{From: t.pointer, To: island.Point})
			return
		}
	}
	t.Say(tui.Bad, "Refused: there is no island that way from %v.", t.island(t.pointer))
}

// nextIsland returns the next in line, or failing that the nearest on that side.
func (t *board) nextIsland(direction tui.Point) hashi.Point {
	const outOfLine = 4 * hashi.MaxSide // more than any distance
	best, least := t.pointer, 2*outOfLine
	for _, island := range t.islands {
		ahead, aside := offset(t.pointer, island.Point, direction)
		if distance := ahead + 2*aside + outOfLine*min(aside, 1); ahead > 0 && distance < least {
			best, least = island.Point, distance
		}
	}
	return best
}

// offset returns how far one cell lies from another along a direction, and across it.
func offset(from, to hashi.Point, direction tui.Point) (ahead, aside int) {
	x, y := to.X-from.X, to.Y-from.Y
	aside = x*direction.Y - y*direction.X
	return x*direction.X + y*direction.Y, max(aside, -aside)
}

func (t *board) tab(name string) {
	step := 1
	if name == "Backtab" {
		step = len(t.islands) - 1
	}
	t.pointer = t.islands[(slices.Index(t.islands, t.island(t.pointer))+step)%len(t.islands)].Point
}

func (t *board) undo() {
	t.selected, t.highlights = nil, nil
	switch {
	case t.game.undo():
	case len(t.game.moves) == 0:
		t.Say(tui.Notice, "There is no move to undo.")
	default:
		t.Say(tui.Notice, "Undo goes back at most %s; --undo sets that.", counted(t.game.undoLimit, "move"))
	}
}

func (t *board) highlight() {
	neighbours := t.game.neighbours(t.pointer)
	if len(neighbours) > 0 && slices.Equal(neighbours, t.highlights) {
		t.highlights = nil
		return
	}
	t.highlights = neighbours
	t.Say(tui.Normal, "%s", sentence(fmt.Sprintf("%v has %s", t.island(t.pointer), counted(len(neighbours), "possible neighbour"))))
}

func (t *board) hint(ctx context.Context) {
	hint := t.game.hint(ctx)
	if t.selected, t.highlights = nil, hint.cells; len(hint.cells) > 0 {
		t.pointer = hint.cells[0]
	}
	t.Say(tui.Notice, "Hint: %s.", hint.text)
}

func (t *board) save() {
	if len(t.game.moves) == 0 {
		t.Say(tui.Notice, "There is no move to save.")
		return
	}
	t.AskFile("Save the moves as", t.level.Name+".xy.solution", func(path string) {
		if err := disk.WriteFile(path, hashi.XYSolution(t.game.clicks())); err != nil {
			t.Say(tui.Bad, "Not saved: %v", err)
		} else {
			t.Say(tui.Good, "Saved as %s. %s", path, sentence(t.game.summary()))
		}
	})
}

func (t *board) restart() {
	start := func() { t.start(t.game.undoLimit) }
	if len(t.game.moves) == 0 || t.replay != nil && len(t.game.moves) == t.replay.moves {
		start()
	} else {
		t.Confirm("Remove all bridges and start again?", start)
	}
}
