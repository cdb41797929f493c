package watch

import (
	"fmt"
	"strings"

	"github.com/gdamore/tcell/v2"

	"github.com/podium/podium/judge/internal/tui"
	"github.com/podium/podium/judge/internal/tui/mazeview"
	"github.com/podium/podium/reference/hamster"
)

const panelWidth = 21

var legend = []string{
	mazeview.Legend + " ► is the hamster.",
	"A field that it has seen has a dot, and a wall that it has seen is solid. The score is that of a run that ends now.",
}

func (v *Viewer) draw(c tui.Canvas) {
	size := c.Size()
	lines, dropped := v.player.recording.linesUpTo(v.player.at)
	v.floorRows = size.Y - v.log.height(size.Y, len(lines) > 0 || dropped)
	v.log.draw(c.Part(0, v.floorRows, size.X, size.Y-v.floorRows), lines, dropped, v.player.at)
	if v.floorRows == 0 {
		return
	}
	if size.X >= 3*panelWidth && v.floorRows >= panelHeight {
		v.drawFloor(c.Part(0, 0, size.X-panelWidth-2, v.floorRows))
		v.drawPanel(c.Part(size.X-panelWidth, 0, panelWidth, v.floorRows))
		return
	}
	state := v.player.run.State()
	c.Text(1, 0, tui.Strong, fmt.Sprintf("score %d  energy %d  cheeks %d  floor %d", v.points(), state.Energy, state.Cheeks.Total(), v.floor))
	v.drawFloor(c.Part(0, 1, size.X, v.floorRows-1))
}

// points is the score if the run ended here, and at its end the referee's, which knows of faults.
func (v *Viewer) points() int {
	if p := v.player; p.over() && p.end.err == nil && !v.source.cut {
		return int(p.end.outcome.Score)
	}
	return v.player.run.Score(false).Points()
}

func (v *Viewer) drawFloor(c tui.Canvas) {
	state := v.player.run.State()
	var focus tui.Rect
	if state.Place.Floor == v.floor {
		focus = mazeview.Box(v.maze, state.Place)
	}
	mazeview.Picture{
		Maze: v.maze, Floor: v.floor, Wall: v.wall,
		Field: func(p hamster.Place) mazeview.Field { return v.field(p, &state) },
	}.Draw(c, &v.view, focus)
}

func (v *Viewer) wall(p hamster.Place, side hamster.Heading) mazeview.Stroke {
	switch {
	case seenBy(v.player.seen.walls, wallAt(p, side), v.player.at):
		return mazeview.Solid
	case v.onlySeen:
		return mazeview.Hidden
	}
	return mazeview.Dotted
}

func (v *Viewer) field(p hamster.Place, state *hamster.State) mazeview.Field {
	field := v.marks.Field(p, v.player.run.Corn(p))
	switch middle := &field[mazeview.MiddleSlot]; {
	case p == state.Place && (state.Result == hamster.Bump || state.Result == hamster.Dead):
		*middle = mazeview.Mark{Text: mazeview.Arrow(state.Heading), Style: tui.Bad.Reverse(true)}
	case p == state.Place:
		*middle = mazeview.Mark{Text: mazeview.Arrow(state.Heading), Style: tui.Accent.Reverse(true)}
	case seenBy(v.player.seen.fields, p, v.player.at):
		if middle.Text == " " {
			*middle = mazeview.Mark{Text: "•", Style: tui.Accent.Bold(false)}
		}
	case v.onlySeen:
		return mazeview.Field{}
	default:
		for i := range field {
			field[i].Style = tui.Faint
		}
	}
	return field
}

// panelHeight is the rows that the panel needs, less those that list the cheeks.
const panelHeight = 11

func (v *Viewer) drawPanel(c tui.Canvas) {
	state, score := v.player.run.State(), v.player.run.Score(false)
	figure := func(y int, style tcell.Style, name string, value any) {
		c.Text(0, y, style, fmt.Sprintf("%s%*v", name, panelWidth-1-len(name), value))
	}
	figure(0, tui.Normal, "Floor", fmt.Sprintf("%d of 0-%d", v.floor, len(v.maze.Floors)-1))
	figure(2, tui.Strong, "Score", v.points())
	figure(3, tui.Normal, " corn at home", score.Corn)
	figure(4, tui.Normal, " steps", score.Steps)
	figure(5, tui.Normal, " collisions", score.Collisions)
	figure(6, tui.Normal, " penalty", score.Penalty+score.Points()-v.points())
	figure(7, tui.Strong, "Energy", state.Energy)
	drawBar(c, 8, tui.Good, state.Energy, hamster.MaxEnergy)
	figure(9, tui.Strong, "Cheeks", fmt.Sprintf("%d of %d", state.Cheeks.Total(), hamster.CheekCapacity))
	drawBar(c, 10, tui.Notice, state.Cheeks.Total(), hamster.CheekCapacity)
	for i, kind := range strings.Split(mazeview.FormatGrains(state.Cheeks), ", ") {
		c.Text(1, panelHeight+i, tui.Normal, kind)
	}
}

func drawBar(c tui.Canvas, y int, style tcell.Style, value, most int) {
	const width = panelWidth - 2
	c.Text(1, y, tui.Faint, strings.Repeat("░", width))
	c.Text(1, y, style, strings.Repeat("█", (max(value, 0)*width+most-1)/most))
}
