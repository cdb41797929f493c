package mazeedit

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/podium/podium/judge/internal/tui"
	"github.com/podium/podium/judge/internal/tui/mazeview"
	"github.com/podium/podium/reference/hamster"
)

var legend = []string{
	"Click a field to go there. Click a wall, or its place, to switch it; drag for a row of them. The wheel scrolls; with Ctrl or Alt, sideways.",
	mazeview.Legend + " ░ a field out of reach, ! corn out of reach.",
}

func (e *Editor) title() string {
	title := filepath.Base(e.file.path)
	switch {
	case e.changed():
		return title + " (changed)"
	case e.file.data == nil:
		return title + " (new)"
	}
	return title
}

func (e *Editor) status() string {
	m, analysis := e.draft.maze(), e.draft.analysis()
	width, height := m.Floors[e.draft.cursor.Floor].Size()
	status := fmt.Sprintf("floor %d of 0-%d · %dx%d · corn %d", e.draft.cursor.Floor, len(m.Floors)-1, width, height, analysis.corn)
	if analysis.unreachableCorn > 0 {
		status += fmt.Sprintf(", %d out of reach", analysis.unreachableCorn)
	}
	return status
}

// note describes the field under the cursor.
func (e *Editor) note() tui.Message {
	m, at := e.draft.maze(), e.draft.cursor
	if e.firstEnd != nil {
		return tui.Message{Style: tui.Notice, Text: fmt.Sprintf("Go to the beamer's second end, on any floor, and press b. The cursor is at %s.",
			mazeview.FormatPlace(at))}
	}
	facts := []string{fmt.Sprintf("x %d, y %d", at.X, at.Y)}
	switch steps, reachable := e.draft.analysis().distances.To(at); {
	case at == m.Home:
		facts = append(facts, fmt.Sprintf("home, heading %v", m.Heading))
	case reachable:
		facts = append(facts, fmt.Sprintf("%d from home", steps))
	default:
		facts = append(facts, "out of reach")
	}
	if pile := m.Corn[at]; pile.Total() > 0 {
		facts = append(facts, "corn: "+mazeview.FormatGrains(pile))
	}
	if partner, found := m.Beamers[at]; found {
		facts = append(facts, "beamer to "+mazeview.FormatPlace(partner))
	}
	return tui.Message{Text: strings.Join(facts, " · ")}
}

func (e *Editor) draw(c tui.Canvas) {
	m := e.draft.maze()
	mazeview.Picture{
		Maze: m, Floor: e.draft.cursor.Floor, Grid: true, Field: e.field,
		Wall: func(hamster.Place, hamster.Heading) mazeview.Stroke { return mazeview.Solid },
	}.Draw(c, &e.view, mazeview.Box(m, e.draft.cursor))
}

func (e *Editor) field(p hamster.Place) mazeview.Field {
	m, analysis := e.draft.maze(), e.draft.analysis()
	field := analysis.marks.Field(p, m.Corn[p])
	switch _, reachable := analysis.distances.To(p); {
	case p == m.Home:
		field[mazeview.MiddleSlot] = mazeview.Mark{Text: mazeview.Arrow(m.Heading), Style: tui.Good}
	case reachable:
	case m.Corn[p].Total() > 0:
		field[mazeview.MiddleSlot], field[mazeview.CornSlot].Style = mazeview.Mark{Text: "!", Style: tui.Bad}, tui.Bad
	default:
		field[mazeview.MiddleSlot] = mazeview.Mark{Text: "░", Style: tui.Faint}
	}
	if e.firstEnd != nil && p == *e.firstEnd {
		field[mazeview.BeamerSlot] = mazeview.Mark{Text: "?", Style: tui.Notice}
	}
	if p == e.draft.cursor {
		for i := range field {
			field[i].Style = tui.Accent.Reverse(true)
		}
	}
	return field
}
