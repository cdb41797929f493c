package server

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/podium/podium/judge/internal/report"
)

// thawed returns the board after some steps of a thaw. Each step fills the lowest
// open place with the entry that ends there. Above these, the other entries stay as
// they were frozen, so neither their figures nor their order tells how they end.
func thawed(frozen, final boardTable, steps int) boardTable {
	open := max(len(final.Rows)-steps, 0)
	board := boardTable{Label: final.Label, Columns: append(slices.Clone(final.Columns), report.Column{Title: "Move", Numeric: true})}
	before := map[string]boardRow{}
	place := map[string]int{}
	for i, row := range frozen.Rows {
		before[row.Entry], place[row.Entry] = row, i-len(frozen.Rows)
	}
	for _, row := range final.Rows[:open] {
		kept := boardRow{Entry: row.Entry, Class: "frozen", Cells: make([]report.Cell, len(board.Columns))}
		kept.Cells[nameColumn].Text = row.Cells[nameColumn].Text
		for i, cell := range before[row.Entry].Cells {
			if at := slices.IndexFunc(final.Columns, func(c report.Column) bool { return c.Title == frozen.Columns[i].Title }); at >= 0 {
				kept.Cells[at] = report.Cell{Text: cell.Text, Value: cell.Value, Tone: cell.Tone}
			}
		}
		board.Rows = append(board.Rows, kept)
	}
	slices.SortFunc(board.Rows, func(a, b boardRow) int { return cmp.Or(place[a.Entry]-place[b.Entry], cmp.Compare(a.Entry, b.Entry)) })
	for i, row := range final.Rows[open:] {
		row.Cells = append(slices.Clone(row.Cells), move(before[row.Entry].rank, row.rank))
		if i == 0 {
			row.Class = "latest"
		}
		board.Rows = append(board.Rows, row)
	}
	return board
}

func move(from, to int) report.Cell {
	switch {
	case from == 0 || to == 0 || from == to:
		return report.Cell{}
	case to < from:
		return report.Cell{Text: fmt.Sprint("▲ ", from-to), Value: float64(from - to), Tone: report.Good}
	}
	return report.Cell{Text: fmt.Sprint("▼ ", to-from), Value: float64(from - to), Tone: report.Bad}
}
