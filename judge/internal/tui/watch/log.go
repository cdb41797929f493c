package watch

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/podium/podium/judge/internal/tui"
)

// A logPane shows the entry's debug lines, the latest at the bottom.
type logPane struct {
	back     int // rows by which it is scrolled up
	large    bool
	stepless bool // it is not known at which commands the lines were printed
}

// height returns its share of the body's rows. A silent entry leaves them all to the floor.
func (l *logPane) height(rows int, needed bool) int {
	switch {
	case l.large:
		return rows
	case !needed || rows < 6:
		return 0
	}
	return max(rows/4+1, 2)
}

type logRow struct {
	label, text string
	current     bool
}

func (l *logPane) draw(c tui.Canvas, lines []logLine, dropped bool, position int) {
	height, labelWidth := c.Size().Y-1, len(strconv.Itoa(position))
	if height < 1 {
		return
	}
	title := "Debug lines, by the command before them"
	if l.stepless {
		title, labelWidth = "The stored log, without command numbers", 0
	}
	c.Rule(0, title)
	var rows []logRow // from the last upwards
	for i := len(lines) - 1; i >= 0 && len(rows) < height+max(l.back, 0); i-- {
		rows = append(rows, l.rowsOf(lines[i], c.Size().X-labelWidth-4, position)...)
	}
	if dropped && len(rows) < height+l.back {
		rows = append(rows, logRow{text: "[older lines are no longer kept]"})
	}
	l.back = max(min(l.back, len(rows)-height), 0)
	rows = rows[l.back:min(l.back+height, len(rows))]
	for i, row := range rows {
		// The edge keeps an entry's lines from passing for the viewer's own.
		y, edge, edgeStyle, style := len(rows)-i, "│", tui.Faint, tui.Normal
		if row.current {
			edge, edgeStyle, style = "►", tui.Accent, tui.Strong
		}
		c.Text(c.Text(1, y, edgeStyle, fmt.Sprintf("%*s%s ", labelWidth, row.label, edge)), y, style, row.text)
	}
}

// rowsOf returns the rows of a line, the last first.
func (l *logPane) rowsOf(line logLine, width, position int) (rows []logRow) {
	current := !l.stepless && line.after == position
	for _, text := range slices.Backward(tui.Wrap(strings.ReplaceAll(line.text, "\t", "    "), width)) {
		rows = append(rows, logRow{text: text, current: current})
	}
	if !l.stepless {
		rows[len(rows)-1].label = strconv.Itoa(line.after)
	}
	return rows
}
