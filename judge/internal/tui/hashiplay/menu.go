package hashiplay

import (
	"fmt"
	"strings"

	"github.com/podium/podium/judge/internal/tui"
)

func (p *program) menu() tui.Page {
	const pageRows = 15
	solved := 0
	for _, t := range p.boards {
		if t.game.solved() {
			solved++
		}
	}
	return tui.Page{
		Title: "Hashi", Status: fmt.Sprintf("%d of %d solved", solved, len(p.Levels)),
		Note: tui.Message{Text: "Choose a puzzle."},
		Draw: p.drawMenu, Mouse: p.menuMouse,
		Keys: []tui.Key{
			{Names: "Up Down", Label: "Up Down", Brief: "choose", DoNamed: func(name string) { p.choose(tui.Direction(name).Y) }},
			{Names: "PgUp PgDn Home End", Label: "PgUp PgDn", Help: "choose further away (Home and End too)", DoNamed: func(name string) {
				p.choose(map[string]int{"PgUp": -pageRows, "PgDn": pageRows, "Home": -len(p.Levels), "End": len(p.Levels)}[name])
			}},
			{Names: "Enter Space", Brief: "play", Do: p.open},
		},
	}
}

func (p *program) choose(step int) { p.current = max(min(p.current+step, len(p.Levels)-1), 0) }

func (p *program) menuMouse(m tui.Mouse) {
	if row := p.menuTop + m.At.Y; m.Action == tui.Press && row < len(p.Levels) {
		p.current = row
		p.open()
	}
	p.choose(m.Turn.Y)
}

func (p *program) drawMenu(c tui.Canvas) {
	size, nameWidth := c.Size(), 0
	for _, level := range p.Levels {
		nameWidth = max(nameWidth, min(tui.Width(level.Name), size.X/2))
	}
	p.menuTop = max(min(p.menuTop, p.current, len(p.Levels)-size.Y), p.current-size.Y+1, 0)
	for y, level := range p.Levels[p.menuTop:min(p.menuTop+size.Y, len(p.Levels))] {
		style, progress := tui.Normal, ""
		if t := p.boards[p.menuTop+y]; t != nil && t.game.solved() {
			style, progress = p.Colors.style(completePart), "✓ solved"
		} else if t != nil && len(t.game.moves) > 0 {
			progress = "begun"
		}
		if p.menuTop+y == p.current {
			style = tui.Accent
			c.Text(1, y, style, "►")
		}
		width, height := level.Puzzle.Size()
		c.Text(3, y, style, level.Name+strings.Repeat(" ", nameWidth))
		c.Text(3+nameWidth, y, style, fmt.Sprintf("  %4dx%-4d %12s  %s", width, height, counted(len(level.Puzzle.Islands()), "island"), progress))
	}
}
