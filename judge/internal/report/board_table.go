package report

import (
	"slices"
	"strconv"

	"github.com/podium/podium/judge/results"
)

// A Table has one cell for each column in each row.
type Table struct {
	Columns []Column
	Rows    [][]Cell
}

// A Column heads the cells of one kind.
type Column struct {
	Title   string
	Numeric bool
	// Wraps marks text of any length, such as names, which a page breaks into lines.
	Wraps bool
	// Optional is above 0 for a column that a narrow page may leave out, highest first.
	Optional int
}

// Class names the column's kind in the style sheets.
func (c Column) Class() string {
	switch {
	case c.Numeric && c.Optional > 0:
		return "number optional"
	case c.Numeric:
		return "number"
	case c.Wraps:
		return "wraps"
	case c.Optional > 0:
		return "optional"
	}
	return ""
}

// A Cell is a text, with the number that it sorts by in a numeric column.
type Cell struct {
	Text  string
	Value float64
	Tone  Tone
	// Medal is 1, 2 or 3 in the rank of an entry that stands on the podium.
	Medal int
	// Remark is set small beside the text, on a page only.
	Remark string
	// Whole is the text before it was shortened. A page shows it as a tooltip, and searches it.
	Whole string
}

// A Tone is the emphasis of a cell.
type Tone string

// The tones besides the plain one, which is empty.
const (
	Best  Tone = "best"
	Good  Tone = "good"
	Bad   Tone = "bad"
	Faint Tone = "faint"
)

// add appends a column with the cell of each row, unless all of them are empty.
func (t *Table) add(column Column, cell func(row int) Cell) {
	cells := make([]Cell, len(t.Rows))
	for row := range cells {
		cells[row] = cell(row)
	}
	if !slices.ContainsFunc(cells, func(c Cell) bool { return c.Text != "" }) {
		return
	}
	t.Columns = append(t.Columns, column)
	for row := range cells {
		t.Rows[row] = append(t.Rows[row], cells[row])
	}
}

// narrower returns the table without the optional column that matters least, if it has one.
func (t Table) narrower() (Table, bool) {
	drop, highest := 0, 0
	for i, column := range t.Columns {
		if column.Optional > 0 && column.Optional >= highest {
			drop, highest = i, column.Optional
		}
	}
	if highest == 0 {
		return t, false
	}
	narrow := Table{Columns: slices.Delete(slices.Clone(t.Columns), drop, drop+1)}
	for _, row := range t.Rows {
		narrow.Rows = append(narrow.Rows, slices.Delete(slices.Clone(row), drop, drop+1))
	}
	return narrow, true
}

// transposed swaps the rows and columns of a table of figures whose first column
// names its rows. The corner is the title of the new first column.
func (t Table) transposed(corner string) Table {
	turned := Table{Columns: []Column{{Title: corner}}}
	for _, row := range t.Rows {
		turned.Columns = append(turned.Columns, Column{Title: row[0].Text, Numeric: true})
	}
	for i := 1; i < len(t.Columns); i++ {
		cells := []Cell{{Text: t.Columns[i].Title}}
		for _, row := range t.Rows {
			cells = append(cells, row[i])
		}
		turned.Rows = append(turned.Rows, cells)
	}
	return turned
}

// numbered returns the table with a first column that counts its rows from 1.
func (t Table) numbered() Table {
	numbered := Table{Columns: append([]Column{{Title: "No.", Numeric: true}}, t.Columns...)}
	for i, row := range t.Rows {
		numbered.Rows = append(numbered.Rows, append([]Cell{{Text: strconv.Itoa(i + 1)}}, row...))
	}
	return numbered
}

func where(standings []results.Standing, keep func(results.Standing) bool) []results.Standing {
	return slices.DeleteFunc(slices.Clone(standings), func(s results.Standing) bool { return !keep(s) })
}

func each[T, U any](items []T, of func(T) U) []U {
	mapped := make([]U, len(items))
	for i, item := range items {
		mapped[i] = of(item)
	}
	return mapped
}
