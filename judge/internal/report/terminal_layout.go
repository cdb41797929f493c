package report

import (
	"bytes"
	"cmp"
	"io"
	"strings"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"
)

const (
	// pipeWidth shapes the table by level where no terminal gives a width.
	pipeWidth = 120
	columnGap = "  "
)

var escapeCodes = map[Tone]string{Best: "1", Good: "32", Bad: "31", Faint: "2"}

// A terminal collects output for a terminal, and keeps its first error.
type terminal struct {
	Options
	out bytes.Buffer
	err error
}

func (s *terminal) width() int {
	return cmp.Or(s.Width, pipeWidth)
}

func (s *terminal) paint(tone Tone, text string) string {
	if !s.Color || tone == "" || text == "" {
		return text
	}
	return "\x1b[" + escapeCodes[tone] + "m" + text + "\x1b[0m"
}

func (s *terminal) line(text string) {
	s.out.WriteString(strings.TrimRight(text, " ") + "\n")
}

func (s *terminal) flush(w io.Writer) error {
	if s.err != nil {
		return s.err
	}
	_, err := s.out.WriteTo(w)
	return err
}

// fitted prints a table, without as many optional columns as the terminal has no room for.
func (s *terminal) fitted(t Table) {
	for narrowed := true; narrowed && s.Width > 0 && tableWidth(t) > s.Width; {
		t, narrowed = t.narrower()
	}
	s.table(t)
}

func (s *terminal) table(t Table) {
	if len(t.Columns) == 0 {
		return
	}
	var header []string
	var align tw.CellAlignment
	for _, column := range t.Columns {
		header = append(header, s.paint(Best, column.Title))
		side := tw.AlignLeft
		if column.Numeric {
			side = tw.AlignRight
		}
		align.PerColumn = append(align.PerColumn, side)
	}
	var drawn strings.Builder
	table := newTable(&drawn, align)
	table.Header(header)
	for _, row := range t.Rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = s.paint(cell.Tone, cell.Text)
		}
		s.err = cmp.Or(s.err, table.Append(cells))
	}
	s.err = cmp.Or(s.err, table.Render())
	for line := range strings.Lines(drawn.String()) {
		s.line(strings.TrimSuffix(line, "\n"))
	}
}

// newTable returns a table with a rule under its header and no other lines,
// which changes nothing in its cells.
func newTable(w io.Writer, align tw.CellAlignment) *tablewriter.Table {
	return tablewriter.NewTable(w,
		tablewriter.WithRenderer(renderer.NewBlueprint(tw.Rendition{
			Borders: tw.BorderNone,
			Symbols: tw.NewSymbolCustom("rule").WithRow("─").WithColumn(columnGap).WithCenter(columnGap),
			Settings: tw.Settings{
				Lines:      tw.Lines{ShowTop: tw.Off, ShowBottom: tw.Off, ShowHeaderLine: tw.On},
				Separators: tw.Separators{BetweenColumns: tw.On, BetweenRows: tw.Off},
			},
		})),
		tablewriter.WithPadding(tw.PaddingNone),
		tablewriter.WithEastAsian(tw.Off),
		tablewriter.WithHeaderAutoFormat(tw.Off),
		tablewriter.WithHeaderAutoWrap(tw.WrapNone),
		tablewriter.WithRowAutoWrap(tw.WrapNone),
		tablewriter.WithHeaderAlignmentConfig(align),
		tablewriter.WithRowAlignmentConfig(align),
	)
}

func tableWidth(t Table) int {
	total := 0
	for i, column := range t.Columns {
		widest := textWidth(column.Title)
		for _, row := range t.Rows {
			widest = max(widest, textWidth(row[i].Text))
		}
		total += widest + len(columnGap)
	}
	return total - len(columnGap)
}

// pad fills a text with spaces up to a width.
func pad(text string, width int) string {
	return text + strings.Repeat(" ", max(0, width-textWidth(text)))
}

// wrap joins items with a separator into lines of a width. It never cuts an item.
func wrap(items []string, separator string, width int) []string {
	var lines []string
	for _, item := range items {
		if last := len(lines) - 1; last >= 0 && textWidth(lines[last]+separator+item) <= width {
			lines[last] += separator + item
		} else {
			lines = append(lines, item)
		}
	}
	return lines
}
