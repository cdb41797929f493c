package mazeedit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/tui"
	"github.com/podium/podium/judge/internal/tui/mazeview"
	"github.com/podium/podium/reference/hamster"
	"github.com/podium/podium/reference/text"
)

// An Editor is a [tui.Program] for one maze file.
type Editor struct {
	tui.Dialog
	file  file
	draft *draft
	view  tui.View

	firstEnd *hamster.Place // of a beamer pair whose second end is being chosen
	wallDrag *wallDrag      // while the mouse is dragged from a wall
}

// A wallDrag repeats a click on the walls that run the same way.
type wallDrag struct {
	side hamster.Heading
	wall bool
}

// Page implements [tui.Program].
func (e *Editor) Page() tui.Page {
	page := tui.Page{
		Title: e.title(), Describe: func() (string, tui.Message) { return e.status(), e.note() }, Legend: legend,
		Draw: e.draw, Mouse: e.mouse, Interrupt: e.quit,
		Keys: []tui.Key{{Names: "q", Brief: "quit", Do: e.quit}},
	}
	// While a pair is open the maze cannot change, so that its first end stays a free field.
	if e.firstEnd != nil {
		page.Keys = slices.Concat(page.Keys, []tui.Key{
			{Names: "b Enter", Brief: "second end here", Do: e.closePair},
			{Names: "Esc", Brief: "cancel", Do: func() { e.firstEnd = nil }},
		}, e.movingKeys())
	} else {
		page.Keys = slices.Concat(page.Keys, e.fileKeys(), e.movingKeys(), e.fieldKeys(), e.floorKeys())
	}
	return page
}

func (e *Editor) movingKeys() []tui.Key {
	d := e.draft
	return []tui.Key{
		{Names: tui.Arrows, Label: "arrows", Brief: "move", DoNamed: func(name string) { e.move(tui.Direction(name), 1) }},
		{Names: tui.ShiftArrows, Label: "Shift+arrows", Help: "move by ten fields", DoNamed: func(name string) { e.move(tui.Direction(name), 10) }},
		{Names: "[ PgUp ] PgDn", Label: "[ ]", Brief: "floor", Help: "go to the floor before, after (PgUp and PgDn too)", DoNamed: func(name string) {
			step := map[string]int{"[": -1, "PgUp": -1, "]": 1, "PgDn": 1}[name]
			d.moveTo(hamster.Place{Floor: d.cursor.Floor + step, X: d.cursor.X, Y: d.cursor.Y})
		}},
		{Names: "g", Help: "go to a field by its coordinates", Do: e.askPlace},
		{Names: "j", Help: "jump to the other end of this beamer", Do: e.jump},
		{Names: "!", Help: "jump to the next corn that is out of reach", Do: e.jumpToUnreachable},
	}
}

func (e *Editor) fieldKeys() []tui.Key {
	m, at := e.draft.maze(), e.draft.cursor
	return []tui.Key{
		{Names: "w d s a", Label: "wasd", Brief: "wall", Help: "put up or take down the wall in the north, west, south, east", DoNamed: func(name string) {
			side := hamster.Heading(strings.Index("wdsa", name))
			e.apply(setWall(side, !m.Wall(at, side)))
		}},
		{Names: "1 2 3 4 5 6 7", Label: "1-7", Brief: "corn", Help: "add a grain of that size", DoNamed: func(name string) {
			size := int(name[0] - '0')
			e.apply(setCorn(size, m.Corn[at][size-1]+1))
		}},
		{Names: "c", Help: "set the number of grains of one size", Do: func() { e.askPair("SIZE COUNT", "", setCorn) }},
		{Names: "h", Brief: "home", Help: "put the home here; again, turn the heading", Do: func() { e.apply(setHome) }},
		{Names: "b", Brief: "beamer", Help: "put one end of a beamer pair here, then the other", Do: e.openPair},
		{Names: "x Delete Backspace", Brief: "clear", Help: "remove this field's corn; again, its beamer pair", Do: func() { e.apply(clearField) }},
	}
}

func (e *Editor) floorKeys() []tui.Key {
	floor := e.draft.maze().Floors[e.draft.cursor.Floor]
	width, height := floor.Size()
	size := fmt.Sprint(width, height)
	return []tui.Key{
		{Names: "n", Brief: "new floor", Do: func() { e.askPair("New floor's WIDTH HEIGHT", size, addFloor) }},
		{Names: "r", Brief: "resize", Help: "resize this floor, at its east and south", Do: func() { e.askPair("WIDTH HEIGHT", size, resizeFloor) }},
		{Names: "o", Brief: "origin", Help: "set the coordinates of this floor's top left field", Do: func() {
			e.askPair("Top left field's X Y", fmt.Sprint(floor.X, floor.Y), moveFloor)
		}},
		{Names: "X", Help: "delete this floor", Do: func() {
			e.Confirm(fmt.Sprintf("Delete floor %d, with its corn and beamer pairs?", e.draft.cursor.Floor), func() { e.apply(deleteFloor) })
		}},
	}
}

func (e *Editor) fileKeys() []tui.Key {
	return []tui.Key{
		{Names: "Ctrl+S", Brief: "save", Do: func() { e.save(func() {}) }},
		{Names: "S", Help: "save under another name", Do: e.saveAs},
		{Names: "u Ctrl+Z", Brief: "undo", Do: func() { e.report(e.draft.undo()) }},
		{Names: "U Ctrl+Y", Help: "redo", Do: func() { e.report(e.draft.redo()) }},
	}
}

func (e *Editor) apply(change edit) { e.report(e.draft.apply(change)) }

func (e *Editor) report(err error) {
	if err != nil {
		e.Say(tui.Bad, "Refused: %v.", err)
	}
}

func (e *Editor) move(direction tui.Point, fields int) {
	to := e.draft.cursor
	to.X, to.Y = to.X+fields*direction.X, to.Y+fields*direction.Y
	e.draft.moveTo(to)
}

func (e *Editor) jump() {
	if partner, found := e.draft.maze().Beamers[e.draft.cursor]; found {
		e.draft.moveTo(partner)
	} else {
		e.Say(tui.Notice, "This field has no beamer.")
	}
}

func (e *Editor) jumpToUnreachable() {
	unreachable := e.draft.analysis().unreachable
	if len(unreachable) == 0 {
		e.Say(tui.Good, "All corn is in reach.")
		return
	}
	next, here := slices.BinarySearchFunc(unreachable, e.draft.cursor, mazeview.Compare)
	if here {
		next++
	}
	e.draft.moveTo(unreachable[next%len(unreachable)])
}

func (e *Editor) openPair() {
	if _, taken := e.draft.maze().Beamers[e.draft.cursor]; taken {
		e.report(errSecondBeamer)
	} else {
		e.firstEnd = new(e.draft.cursor)
	}
}

func (e *Editor) closePair() {
	err := e.draft.apply(pairWith(*e.firstEnd))
	if e.report(err); err == nil {
		e.firstEnd = nil
	}
}

// askPair asks for the two numbers of an edit. It says what that took away, which may be far off the screen.
func (e *Editor) askPair(label, suggestion string, editOf func(a, b int) edit) {
	e.Ask(label, suggestion, func(answer string) error {
		n, err := numbers(answer, 2)
		if err != nil {
			return err
		}
		old := e.draft.maze()
		err = e.draft.apply(editOf(n[0], n[1]))
		m := e.draft.maze()
		if piles, pairs := len(old.Corn)-len(m.Corn), (len(old.Beamers)-len(m.Beamers))/2; piles > 0 || pairs > 0 {
			e.Say(tui.Notice, "Piles of corn removed: %d. Beamer pairs removed: %d. u brings them back.", piles, pairs)
		}
		return err
	})
}

func (e *Editor) askPlace() {
	e.Ask("Go to FLOOR X Y", e.draft.cursor.String(), func(answer string) error {
		n, err := numbers(answer, 3)
		if err == nil {
			e.draft.moveTo(hamster.Place{Floor: n[0], X: n[1], Y: n[2]})
		}
		return err
	})
}

// numbers reads an answer such as "20 10", "20,10" or "20x10".
func numbers(answer string, count int) ([]int, error) {
	line := text.Line{Text: strings.ReplaceAll(strings.ToLower(answer), "x", " ")}
	n, err := line.Ints(line.Fields())
	if err != nil || len(n) != count {
		return nil, fmt.Errorf("type %d whole numbers, with spaces between them", count)
	}
	return n, nil
}

func (e *Editor) mouse(m tui.Mouse) {
	e.view.Scroll(m.Turn)
	if m.Action == tui.Press {
		e.wallDrag = nil
	}
	maze := e.draft.maze()
	spot, found := mazeview.Locate(maze, e.draft.cursor.Floor, e.view.Locate(m.At))
	if !found || m.Action != tui.Press && m.Action != tui.Drag {
		return
	}
	if m.Action == tui.Press && spot.OnWall && e.firstEnd == nil {
		e.wallDrag = &wallDrag{spot.Side, !maze.Wall(spot.Place, spot.Side)}
	}
	e.draft.moveTo(spot.Place)
	e.view.Hold(mazeview.Box(maze, spot.Place))
	if b := e.wallDrag; b != nil && spot.OnWall && spot.Side == b.side && maze.Wall(spot.Place, b.side) != b.wall {
		e.apply(setWall(b.side, b.wall))
	}
}
