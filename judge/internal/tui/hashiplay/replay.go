package hashiplay

import (
	"fmt"
	"time"

	"github.com/podium/podium/judge/internal/tui"
	"github.com/podium/podium/reference/text"
)

// A replay makes the clicks of a solution file on a board, two for each line.
type replay struct {
	board    *board
	pace     tui.Pace
	skipping bool     // to the end, whatever the pace
	clicks   int      // made so far
	moves    int      // that came of them
	faults   []string // one for each invalid line
}

func (r *replay) done() bool { return r.clicks == 2*len(r.board.level.Bridges) }

func (r *replay) tick(elapsed time.Duration) {
	const fullSpeed = 2000 // clicks a frame: keys still work while a huge solution is played
	if r.skipping {
		r.advance(fullSpeed)
	} else {
		r.advance(r.pace.Steps(elapsed))
	}
}

func (r *replay) advance(clicks int) {
	for t := r.board; clicks > 0 && !r.done(); clicks-- {
		b := t.level.Bridges[r.clicks/2]
		cell := b.From
		if r.clicks++; r.clicks%2 == 1 {
			t.selected = &b.From
		} else {
			cell, t.selected = b.To, nil
			if fault := t.game.play(b); fault != nil {
				r.faults = append(r.faults, fmt.Sprintf("line %d: %s", b.Line, fault.Message))
			}
			r.moves = len(t.game.moves)
		}
		if _, ok := t.game.puzzle.At(cell); ok {
			t.pointer = cell
		}
	}
}

func (r *replay) page(page tui.Page) tui.Page {
	t := r.board
	b := t.level.Bridges[max(r.clicks-1, 0)/2]
	page.Status = fmt.Sprintf("move %d of %d · %v", r.clicks/2, len(t.level.Bridges), &r.pace)
	page.Note.Text = fmt.Sprintf("%s, line %d: %v", t.level.Solution, b.Line, b)
	if moves := t.game.moves; t.selected == nil && len(moves) > 0 && moves[len(moves)-1].Bridge == b && t.game.shared(b) == 0 {
		page.Note.Text += " is a third click, which removes both bridges"
	}
	page.Tick = r.tick
	page.Mouse = func(m tui.Mouse) { t.view.Scroll(m.Turn) }
	page.Keys = []tui.Key{
		{Names: "Space", Brief: "play/pause", Do: func() { r.pace.Paused, r.skipping = !r.pace.Paused || r.skipping, false }},
		{Names: "Right", Brief: "step", Help: "pause, and make one move", Do: func() {
			r.pace.Paused, r.skipping = true, false
			r.advance(2 - r.clicks%2)
		}},
		r.pace.SpeedKey(),
		{Names: "End e", Brief: "to the end", Help: "make all moves at full speed", Do: func() { r.skipping = true }},
		{Names: "r", Brief: "restart", Do: t.restart},
	}
	return page
}

// drawFaults lists the latest invalid moves at the bottom, and returns the rest of the canvas.
func (r *replay) drawFaults(c tui.Canvas) tui.Canvas {
	size := c.Size()
	shown := min(len(r.faults), size.Y/4)
	if shown == 0 {
		return c
	}
	title, top := counted(len(r.faults), "invalid move"), size.Y-shown-1
	if shown < len(r.faults) {
		title += " (all are printed when you quit)"
	}
	c.Rule(top, title)
	for i, fault := range r.faults[len(r.faults)-shown:] {
		c.Text(1, top+1+i, tui.Bad, fault)
	}
	return c.Part(0, 0, size.X, top)
}

// Report makes all clicks of a level's solution. It returns a line for each
// invalid move and one on the result, and whether all is well.
func Report(level Level) (lines []string, valid bool) {
	g := newGame(level.Puzzle, 0)
	for _, b := range level.Bridges {
		if fault := g.play(b); fault != nil {
			lines = append(lines, text.Errorf(level.Solution, b.Line, "%s", fault.Message).Error())
		}
	}
	return append(lines, level.Name+": "+g.summary()), len(lines) == 0 && g.solved()
}
