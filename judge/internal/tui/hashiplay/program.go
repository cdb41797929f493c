package hashiplay

import (
	"context"
	"fmt"

	"github.com/podium/podium/judge/internal/tui"
	"github.com/podium/podium/reference/hashi"
)

// A Level is a puzzle to play.
type Level struct {
	Name   string
	Puzzle *hashi.Puzzle
	// Solution, if set, is the file from which Bridges are played as clicks.
	Solution string
	Bridges  []hashi.Bridge
}

// Options say what is played, and how.
type Options struct {
	// Levels has at least one.
	Levels []Level
	// More, if set, makes a level to follow the last.
	More func() (Level, error)
	// Undo is the most moves that can be taken back in a row.
	Undo   int
	Colors Colors
}

type program struct {
	tui.Dialog
	ctx context.Context
	Options

	boards  map[int]*board // by level, for those that were opened
	current int
	inMenu  bool
	menuTop int
}

// New returns the game. It opens with a menu if there are several levels.
func New(ctx context.Context, options Options) tui.Program {
	p := &program{ctx: ctx, Options: options, boards: map[int]*board{}, inMenu: true}
	if len(p.Levels) == 1 {
		p.open()
	}
	return p
}

func (p *program) Page() tui.Page {
	view := p.playing
	if p.inMenu {
		view = p.menu
	}
	page := view()
	page.Keys = append([]tui.Key{{Names: "q", Brief: "quit", Do: p.Quit}}, page.Keys...)
	return page
}

// playing is the open board's page, with the ways to the others.
func (p *program) playing() tui.Page {
	t := p.boards[p.current]
	page := t.page(p.ctx)
	if p.current+1 < len(p.Levels) || p.More != nil {
		page.Keys = append(page.Keys, tui.Key{Names: "n", Brief: "next", Help: "go on to the next puzzle", Do: p.next})
		if t.game.solved() {
			page.Note.Text += " Press n for the next one."
		}
	}
	if len(p.Levels) > 1 {
		page.Title += fmt.Sprintf(" (%d of %d)", p.current+1, len(p.Levels))
		page.Keys = append(page.Keys, tui.Key{Names: "m", Brief: "menu", Help: "list the puzzles; each keeps its bridges", Do: func() { p.inMenu = true }})
	}
	return page
}

func (p *program) open() {
	if p.inMenu = false; p.boards[p.current] == nil {
		p.boards[p.current] = newBoard(&p.Dialog, p.Levels[p.current], p.Options)
	}
}

func (p *program) next() {
	if p.current+1 == len(p.Levels) {
		level, err := p.More()
		if err != nil {
			p.Say(tui.Bad, "%v", err)
			return
		}
		p.Levels = append(p.Levels, level)
	}
	p.current++
	p.open()
}
