package course

import (
	"slices"
	"strconv"
	"strings"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/results"
)

// A column is one of a table of grades.
type column struct {
	title string
	cell  func(Grade) string
}

var (
	authorColumn = column{"author", func(g Grade) string { return g.Person.Label() }}
	entryColumn  = column{"entry", func(g Grade) string { return g.Entry }}
	idColumns    = []column{{"id", func(g Grade) string { return g.Person.ID() }}, {"email", func(g Grade) string { return g.Person.Email }}}

	standingColumns = []column{
		{"score", ofStanding(func(s results.Standing) string {
			return map[bool]string{true: strconv.FormatFloat(s.Score, 'f', -1, 64)}[s.Status != results.Unjudged]
		})},
		{"passed", ofStanding(func(s results.Standing) string {
			if s.Passed == nil {
				return ""
			}
			return map[bool]string{true: "yes", false: "no"}[*s.Passed]
		})},
		{"missing files", func(g Grade) string { return strings.Join(g.work.missing, " ") }},
		{"status", func(g Grade) string { return g.Status }},
		{"rank", ofStanding(func(s results.Standing) string { return map[bool]string{true: strconv.Itoa(s.Rank)}[s.Rank > 0] })},
	}
	daysColumn    = column{config.LateMark, func(g Grade) string { return strconv.Itoa(g.DaysLate) }}
	penaltyColumn = column{"penalty", func(g Grade) string { return map[bool]string{true: FormatPoints(g.Penalty)}[g.Final()] }}
	pointsColumn  = column{"points", func(g Grade) string { return map[bool]string{true: FormatPoints(g.Points)}[g.Final()] }}
	labelColumn   = column{"grade", func(g Grade) string { return g.Label }}
	noteColumn    = column{"note", Grade.note}
)

func ofStanding(cell func(results.Standing) string) func(Grade) string {
	return func(g Grade) string {
		if g.work.standing == nil {
			return ""
		}
		return cell(*g.work.standing)
	}
}

func (g Grade) note() string {
	notes := slices.Clone(g.Open)
	for _, part := range g.Parts {
		if part.Reason == dropped || part.Reason == config.ExcusedMark {
			notes = append(notes, part.Name+" "+part.Reason)
		}
	}
	for _, mark := range g.Overrides {
		notes = append(notes, mark.String())
	}
	return strings.Join(notes, "; ")
}

// partColumns leave the points of a part empty while it is open.
func (g *Grades) partColumns() (columns []column) {
	for _, first := range g.Rows[:min(len(g.Rows), 1)] {
		for i, part := range first.Parts {
			columns = append(columns, column{part.Name, func(row Grade) string {
				if p := row.Parts[i]; p.Open == "" && p.Reason != config.ExcusedMark {
					return FormatPoints(p.Points)
				}
				return ""
			}})
		}
	}
	return columns
}

// Table returns a header and a row for each grade, with all that is known of it.
func (g *Grades) Table() [][]string {
	columns := append([]column{authorColumn, entryColumn}, standingColumns...)
	switch {
	case g.assignment.Judged == nil:
		columns = slices.Concat([]column{authorColumn}, idColumns, g.partColumns(), []column{pointsColumn, labelColumn, noteColumn})
	case g.Graded:
		columns = slices.Concat(columns, idColumns, g.partColumns(), []column{daysColumn, penaltyColumn, pointsColumn, labelColumn, noteColumn})
	}
	return g.table(columns)
}

// Overview is a narrower [Grades.Table], for a screen. A dropped result stands in brackets.
func (g *Grades) Overview() [][]string {
	parts := g.partColumns()
	for i, c := range parts {
		parts[i].cell = func(row Grade) string {
			if reason := row.Parts[i].Reason; reason == dropped {
				return "(" + c.cell(row) + ")"
			} else if reason == config.ExcusedMark {
				return reason
			}
			return c.cell(row)
		}
	}
	points := column{pointsColumn.title, func(row Grade) string {
		return map[bool]string{true: config.ExcusedMark, false: pointsColumn.cell(row)}[row.Excused]
	}}
	columns := slices.Concat([]column{authorColumn, entryColumn}, parts, []column{penaltyColumn, points, labelColumn})
	return g.table(slices.DeleteFunc(columns, func(c column) bool {
		optional := slices.Contains([]string{entryColumn.title, penaltyColumn.title, labelColumn.title}, c.title)
		return optional && !slices.ContainsFunc(g.Rows, func(row Grade) bool { return c.cell(row) != "" && c.cell(row) != "0" })
	}))
}

func (g *Grades) table(columns []column) [][]string {
	rows := make([][]string, 1+len(g.Rows))
	for _, c := range columns {
		rows[0] = append(rows[0], c.title)
		for i, row := range g.Rows {
			rows[1+i] = append(rows[1+i], c.cell(row))
		}
	}
	return rows
}
