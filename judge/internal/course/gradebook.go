package course

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/config"
)

// A Gradebook is what Canvas's file last said of one assignment.
type Gradebook struct {
	// Column is the assignment's heading, as in "Hashi (77)".
	Column  string   `json:"column"`
	Excused []Person `json:"excused,omitempty"`
}

var canvasAssignment = regexp.MustCompile(`^(.*) \((\d+)\)$`)

// canvasExcuse stands for the word of the gradebook among a person's marks.
var canvasExcuse = Mark{Part: config.ExcusedMark, Points: new(1.0), Why: "in Canvas"}

// assignments lists the columns that are Canvas's assignments.
func (r *Roster) assignments() (columns []int) {
	for at, cell := range r.table.header.cells {
		if r.Platform == Canvas && canvasAssignment.MatchString(cell) {
			columns = append(columns, at)
		}
	}
	return columns
}

// columnOf finds an assignment in a gradebook by the number that it had there before, or else by name. It returns -1 in doubt.
func (r *Roster) columnOf(a assignment) int {
	const title, number = "$1", "$2"
	keys := [][2]string{{title, a.Round + a.Contest.Name}, {title, a.Contest.Name + a.Round}, {title, a.Contest.Name}, {title, a.Round}}
	if known := a.Book.Gradebook; known != nil {
		keys = slices.Insert(keys, 0, [2]string{number, canvasAssignment.ReplaceAllString(known.Column, number)})
	}
	for _, key := range keys {
		if matches := slices.DeleteFunc(r.assignments(), func(at int) bool {
			return heading(canvasAssignment.ReplaceAllString(r.table.header.cells[at], key[0])) != heading(key[1])
		}); len(matches) == 1 {
			return matches[0]
		}
	}
	return -1
}

// excuses says that a person's cell is EX, or N/A for an assignment that was set for others
// only. While an anonymous assignment is not posted, it has N/A for everybody.
func (r *Roster) excuses(person, column int) bool {
	unset := func(i int) bool { return strings.EqualFold(r.table.rows[i].cell(column), "N/A") }
	return r.Platform == Canvas && (strings.EqualFold(r.rowOf(person).cell(column), "EX") ||
		unset(r.rows[person]) && slices.ContainsFunc(r.rows, func(i int) bool { return !unset(i) }))
}

// gradebook returns what a column says, or nil if it is no assignment of Canvas.
func (r *Roster) gradebook(column int) *Gradebook {
	if !slices.Contains(r.assignments(), column) {
		return nil
	}
	said := &Gradebook{Column: r.table.header.cells[column]}
	for i, p := range r.List {
		if r.excuses(i, column) {
			said.Excused = append(said.Excused, p)
		}
	}
	return said
}

// readGradebooks tells each assignment who is excused from it: by the sheet if that has its column,
// and else by the event's roster and by the last gradebook that it saw.
func readGradebooks(assignments []assignment, rosters, sheets []*Roster) {
	for i, a := range assignments {
		assignments[i].gradebook = a.Book.Gradebook
	}
	for _, r := range slices.Concat(rosters, sheets) {
		for i, a := range assignments {
			said := r.gradebook(r.columnOf(a))
			shared := func(other assignment) bool { return other.name() != a.name() && r.columnOf(other) == r.columnOf(a) }
			if said == nil || slices.ContainsFunc(assignments, shared) && (a.Book.Gradebook == nil || a.Book.Gradebook.Column != said.Column) {
				continue
			}
			if slices.Contains(rosters, r) && a.gradebook != nil {
				said.Excused = append(said.Excused, a.gradebook.Excused...)
			}
			assignments[i].gradebook = said
		}
	}
}

// KeepGradebook remembers whom the sheet of a contest excuses, for its feedback and for the total.
func (g *Grades) KeepGradebook(ctx context.Context) error {
	a := g.assignment
	if !a.fromSheet {
		return nil
	}
	return changeBook(ctx, a.Contest.Event, a.Round, a.Contest.Name, func(book *Book) error {
		book.Gradebook = a.gradebook
		return nil
	})
}

// excusedElsewhere maps people to a column that excuses them, and that no assignment is known to have.
func excusedElsewhere(assignments []assignment, rosters []*Roster, class *People) map[int]string {
	columns := map[int]string{}
	for _, r := range rosters {
		for _, at := range r.assignments() {
			said := r.gradebook(at)
			if slices.ContainsFunc(assignments, func(a assignment) bool { return a.gradebook != nil && a.gradebook.Column == said.Column }) {
				continue
			}
			for _, p := range said.Excused {
				columns[class.find(p)] = fmt.Sprintf("Canvas has an excuse for %s, which may be this assignment; fill in the gradebook for this one first, with --column", said.Column)
			}
		}
	}
	return columns
}
