package course

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/reference/text"
)

// A FilledSheet is a platform's file with grades in it.
type FilledSheet struct {
	Data []byte
	// Column is the heading of the grades, and Rows the number of them.
	Column   string
	Rows     int
	Warnings []string
}

// Fill puts grades into the roster's own file, and changes no other byte. The roster
// must have been part of the grades' class.
func (r *Roster) Fill(grades *Grades) (FilledSheet, error) {
	at, err := r.gradeColumn(grades.Name, grades.assignment)
	if err != nil {
		return FilledSheet{}, err
	}
	sheet, values := FilledSheet{Column: r.table.header.cells[at]}, map[int]string{}
	warn := func(format string, args ...any) {
		if warning := fmt.Sprintf(format, args...); !slices.Contains(sheet.Warnings, warning) {
			sheet.Warnings = append(sheet.Warnings, warning)
		}
	}
	best, listed, replaced := grades.byPerson(), map[int]bool{}, 0
	for i, person := range grades.class.includeAll(r.List) {
		row, g := r.rowOf(i), best[person]
		listed[person] = true
		old, locked := row.cell(at), heading(row.cell(r.table.column("gradecanbechanged", "bewertungkanngeändertwerden")))
		conflict := r.conflict(i, g, grades.assignment)
		switch {
		case r.excuses(i, at):
		case r.Platform == Canvas && g.Excused:
			values[r.rows[i]] = "EX"
		case !g.Final() || g.Maximum == 0:
		case conflict != "":
			warn("no grade for %s: %s", r.List[i].Label(), conflict)
		case locked == "no" || locked == "nein":
			warn("Moodle has locked the grade of %s, so it is left as it is", r.List[i].Label())
		default:
			if values[r.rows[i]], err = r.gradeCell(row, at, g, warn); err != nil {
				return FilledSheet{}, err
			}
			if old != "" && old != values[r.rows[i]] {
				replaced++
			}
		}
	}
	for _, g := range grades.Rows {
		if g.needed() && !listed[g.person] && g.Entry != "" {
			warn("%s has no row for %s, so those points are not in it", r.table.file, strings.TrimPrefix(g.Person.Label()+" of the entry "+g.Entry, " of "))
		}
	}
	if replaced > 0 {
		warn("%d of the grades replace different ones in %s", replaced, r.table.file)
	}
	sheet.Rows = len(values)
	sheet.Data, err = r.table.withColumn(at, values)
	return sheet, err
}

// conflict says how a person's row in a Moodle worksheet contradicts what was graded, or is empty.
func (r *Roster) conflict(person int, g Grade, a assignment) string {
	marked := func(part string) bool {
		return slices.ContainsFunc(g.Overrides, func(m Mark) bool { return m.Part == part })
	}
	if r.Platform != Moodle || a.Book == nil || marked(config.TotalMark) { // a total has no book
		return ""
	}
	const again = "import a new download with --roster, or mark the total"
	s, err := r.latestStamp([]int{person}, a.Contest.Zone())
	if err != nil { // the status tells enough without a time
		s.status = r.rowOf(person).cell(r.table.column("status"))
	}
	if g.Status == statusMissing && submittedStatus.MatchString(s.status) {
		return "the worksheet has a hand-in that was not imported; " + again
	}
	record := a.Book.record(g.Entry)
	if record == nil || len(record.Versions) == 0 || a.Book.Platform != Moodle {
		return ""
	}
	latest, deadline := record.Versions[len(record.Versions)-1], a.Contest.DeadlineOf(g.Entry)
	late := !deadline.IsZero() && (!s.at.Start.Before(deadline.End) || s.at.IsZero() && lateStatus.MatchString(s.status))
	switch {
	case absentStatus.MatchString(s.status) && strings.HasPrefix(record.Owner, "person ") && !strings.HasSuffix(record.Label, " "+r.List[person].Participant):
		return "the worksheet has no hand-in, so " + g.Entry + " may be a namesake's; " + again
	case extendedStatus.MatchString(s.status) && late && (g.DaysLate > 0 || g.Status == statusLate) && a.Contest.Override(g.Entry).Deadline.IsZero() && !marked(config.LateMark):
		return "the worksheet grants an extension; give " + g.Entry + " that `deadline` under `entries` in contests.yaml, and run again"
	case latest.Assumed && late && !latest.MarkedLate && !marked(config.LateMark):
		return "the worksheet says that the work was late, and it was imported without a time; import it again with --roster " + r.table.file
	case !latest.Assumed && s.at.Start.After(latest.At):
		return "the worksheet has a newer hand-in than was imported; " + again
	}
	return ""
}

// gradeColumn finds the column for a contest's grades, or with the zero assignment for the total.
func (r *Roster) gradeColumn(contest string, a assignment) (int, error) {
	t, wanted := r.table, r.Column
	var assignments []string
	for _, at := range r.assignments() {
		assignments = append(assignments, t.header.cells[at])
	}
	named := func(name string) []string {
		return slices.DeleteFunc(slices.Clone(t.header.cells), func(cell string) bool {
			return heading(cell) != heading(name) && heading(canvasAssignment.ReplaceAllString(cell, "$1")) != heading(name)
		})
	}
	var matches []string
	switch {
	case wanted != "":
		if matches = named(wanted); len(matches) != 1 {
			return 0, t.errorf(t.header, "no column, or more than one, is called %s; %s", text.Quote(wanted), human.Suggest(wanted, t.header.cells))
		}
	case a.Book != nil && r.columnOf(a) >= 0:
		return r.columnOf(a), nil
	case r.Platform == Canvas:
		if matches = named(contest); len(matches) == 0 && len(assignments) == 1 {
			// One of another name is taken only if no grade can be lost.
			at := slices.Index(t.header.cells, assignments[0])
			if !slices.ContainsFunc(r.rows, func(i int) bool { return pointsCell.MatchString(t.rows[i].cell(at)) }) {
				matches = assignments
			}
		}
		if len(matches) != 1 {
			return 0, t.errorf(t.header, "it is not clear which assignment is meant; name one with --column: %s", strings.Join(assignments, ", "))
		}
	default:
		if at := t.column("grade", "bewertung", heading(contest), "points", "punkte", "note"); at >= 0 {
			return at, nil
		}
		return 0, t.errorf(t.header, "no column is called Grade, Bewertung or Points; add one, or name one with --column")
	}
	return slices.Index(t.header.cells, matches[0]), nil
}

// gradeCell spells a grade as the platform reads it back: Moodle skips, without a word, what is out of range.
func (r *Roster) gradeCell(row row, column int, g Grade, warn func(string, ...any)) (string, error) {
	t := r.table
	if scale := row.cell(t.column("scale", "skala")); r.Platform == Moodle && scale != "" {
		labels := strings.FieldsFunc(scale, func(r rune) bool { return r == '\n' || r == '\r' })
		if at := slices.IndexFunc(labels, func(label string) bool { return strings.EqualFold(strings.TrimSpace(label), g.Label) }); at >= 0 {
			return strings.TrimSpace(labels[at]), nil
		}
		return "", t.errorf(row, "this assignment takes a grade from a scale; give `scale` under `grading` with these grades: %s", strings.Join(labels, ", "))
	}
	stated := row.cell(t.column("maximumgrade", "bestwertung"))
	if r.Platform == Canvas {
		if at := r.pointsPossible(column); at >= 0 {
			row, stated = t.rows[at], t.rows[at].cell(column)
		} else {
			warn("%s gives no Points Possible, so the points are out of %s", t.file, FormatPoints(g.Maximum))
		}
	}
	points := g.Points
	if stated != "" {
		maximum, err := parsePoints(stated)
		if err != nil || maximum <= 0 {
			return "", t.errorf(row, "%s is not a valid maximum of points; set them in the platform, and download the file again", text.Quote(stated))
		}
		if points = min(hundredths(points/g.Maximum*maximum), maximum); maximum != g.Maximum {
			warn("%s has a maximum of %s, and the grading one of %s; the points are scaled to it", t.file, FormatPoints(maximum), FormatPoints(g.Maximum))
		}
	}
	cell := FormatPoints(points)
	if r.Platform == Moodle {
		cell = strconv.FormatFloat(points, 'f', 2, 64)
	}
	// Moodle reads numbers in the language of its headings, whatever a spreadsheet made of the others.
	comma := strings.LastIndex(stated, ",") > strings.LastIndex(stated, ".") || t.separator == ';' && !strings.Contains(stated, ".")
	if r.Platform == Moodle {
		comma = t.column("bewertung") >= 0 || strings.Contains(stated, ",") && t.column("grade") < 0
	}
	if comma {
		cell = strings.Replace(cell, ".", ",", 1)
	}
	return cell, nil
}

// pointsPossible returns the row of Canvas's maximum, or -1. It has no id, and may follow one that says "Manual Posting".
func (r *Roster) pointsPossible(column int) int {
	return slices.IndexFunc(r.table.rows, func(candidate row) bool {
		return candidate.cell(r.table.column(idHeadings...)) == "" && strings.ContainsAny(candidate.cell(column), "0123456789")
	})
}

var pointsCell = regexp.MustCompile(`^(\d{1,9}(?:[.,]\d+)?|\d{1,3}(?:,\d{3})+\.\d+|\d{1,3}(?:\.\d{3})+,\d+)$`)

// parsePoints reads a number with a decimal point or comma.
func parsePoints(written string) (float64, error) {
	if !pointsCell.MatchString(written) {
		return 0, fmt.Errorf("%s is not a number of points; write it like 12.5", text.Quote(written))
	}
	digits := strings.NewReplacer(",", "", ".", "")
	if at := strings.LastIndexAny(written, ".,"); at >= 0 {
		written = digits.Replace(written[:at]) + "." + written[at+1:]
	}
	return strconv.ParseFloat(written, 64)
}
