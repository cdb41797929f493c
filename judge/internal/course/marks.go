package course

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/reference/text"
)

// A Mark is a person's word on a part of a grade. It is for a whole entry, or for one person.
type Mark struct {
	Entry  string  `json:"entry,omitempty"`
	Person *Person `json:"person,omitempty"`
	// Part is a name under `points`, or total, days-late or excused.
	Part string `json:"part"`
	// Points is nil in a mark that takes the earlier ones back.
	Points *float64  `json:"points"`
	Why    string    `json:"why,omitempty"`
	At     time.Time `json:"at"`
	// Source is the hash of the files that were judged when it was given.
	Source string `json:"source,omitempty"`
}

// Who names the entry or the person that the mark is for.
func (m Mark) Who() string {
	if m.Person != nil {
		return m.Person.Label()
	}
	return m.Entry
}

func (m Mark) String() string {
	switch {
	case m.Points == nil:
		return m.Part + " taken back"
	case m.Part == config.ExcusedMark:
		return "excused: " + m.Why
	}
	return strings.TrimSuffix(fmt.Sprintf("%s set to %s: %s", m.Part, FormatPoints(*m.Points), m.Why), ": ")
}

// NewMark checks a mark that is yet to be added to the book. Who is an entry's name, or a
// person's id, mail address or name. The value is a number, yes for excused, or none.
func (g *Grades) NewMark(who, part, value, why string) (Mark, error) {
	row, whole, err := g.find(who)
	if err != nil {
		return Mark{}, err
	}
	return g.newMark(row, whole, part, value, why)
}

// Marks lists the contest's marks in the order in which they were given.
func (g *Grades) Marks() []Mark { return g.assignment.Book.Marks }

// AddMarks stores marks. They show in grades that are loaded afterwards.
func (g *Grades) AddMarks(ctx context.Context, marks ...Mark) error {
	a := g.assignment
	return changeBook(ctx, a.Contest.Event, a.Round, a.Contest.Name, func(book *Book) error {
		book.Marks = append(book.Marks, marks...)
		return nil
	})
}

// find returns the grade that a text names, and whether it names the whole entry.
func (g *Grades) find(who string) (row Grade, whole bool, err error) {
	var names []string
	for _, row := range g.Rows {
		if row.Entry != "" && disk.Fold(row.Entry) == disk.Fold(who) {
			return row, true, nil
		}
		names = append(names, cmp.Or(row.Entry, row.Person.Label()))
	}
	switch matches := g.class.lookup(who); len(matches) {
	case 0:
		// A group's entry is called group-a, and tutors write Group A.
		spelled := slices.DeleteFunc(slices.Clone(g.Rows), func(row Grade) bool { return row.Entry == "" || !slices.Equal(nameWords(row.Entry), nameWords(who)) })
		if len(spelled) > 0 && !slices.ContainsFunc(spelled, func(row Grade) bool { return row.Entry != spelled[0].Entry }) {
			return spelled[0], true, nil
		}
		return Grade{}, false, fmt.Errorf("%s has no entry or person %s; %s", g.Name, text.Quote(who), human.Suggest(who, slices.Compact(names)))
	case 1:
		return g.byPerson()[matches[0]], false, nil
	default:
		return Grade{}, false, fmt.Errorf("%d people are called %s; give an id, a mail address or the entry's name", len(matches), text.Quote(who))
	}
}

// markable lists the names that a mark can have.
func (g *Grades) markable() (names []string) {
	for _, part := range g.assignment.Contest.Parts() {
		names = append(names, part.Name)
	}
	return append(names, config.TotalMark, config.LateMark, config.ExcusedMark)
}

func (g *Grades) newMark(row Grade, whole bool, part, value, why string) (Mark, error) {
	mark := Mark{Entry: row.Entry, Part: strings.ToLower(part), Why: strings.TrimSpace(why), At: time.Now().Truncate(time.Second), Source: g.sources[row.Entry]}
	if !whole {
		mark.Entry, mark.Person = "", &row.Person
	}
	at := slices.Index(g.markable(), mark.Part)
	if at < 0 {
		return Mark{}, fmt.Errorf("%s is no part of the grade; %s", text.Quote(part), human.Suggest(part, g.markable()))
	}
	value = strings.ToLower(strings.TrimSpace(value))
	if value == "none" || mark.Part == config.ExcusedMark && value == "no" {
		return mark, nil
	}
	if mark.Why == "" && (at >= len(row.Parts) || !g.assignment.Contest.Marked(mark.Part)) {
		return Mark{}, fmt.Errorf("a mark for %s overrides the judge, and so needs its reason, under `why`", mark.Part)
	}
	if mark.Part == config.ExcusedMark {
		if mark.Points = new(1.0); value != "yes" {
			return Mark{}, errors.New("excused takes yes or no")
		}
		return mark, nil
	}
	points, err := parsePoints(value)
	switch most := row.Maximum; {
	case err != nil:
		return Mark{}, err
	case mark.Part == config.LateMark && row.Status == statusLate:
		return Mark{}, fmt.Errorf("%s came too late to be judged, so %s changes nothing; give it a `deadline` under `entries` in contests.yaml, and run again", row.Entry, config.LateMark)
	case mark.Part == config.LateMark && points != math.Trunc(points):
		return Mark{}, fmt.Errorf("%s takes a whole number of days", config.LateMark)
	case at < len(row.Parts) && points > row.Parts[at].Maximum:
		most = row.Parts[at].Maximum
		fallthrough
	case mark.Part == config.TotalMark && points > most:
		return Mark{}, fmt.Errorf("%s is more than the %s points of %s", value, FormatPoints(most), mark.Part)
	}
	mark.Points = new(hundredths(points))
	return mark, nil
}

// ReadMarks reads a CSV file with a column for the entry or the person, one for each
// part that is marked, and perhaps one for the reason. It passes over empty cells, and
// over those that say what the grade says already, so that the file of grades can come
// back filled in. The error names every bad row.
func (g *Grades) ReadMarks(file string) ([]Mark, error) {
	t, err := readTable(file, slices.Concat([]string{"entry", "author"}, personHeadings, groupHeadings), "entry,"+g.markable()[0])
	if err != nil {
		return nil, err
	}
	parts := slices.DeleteFunc(g.markable(), func(name string) bool { return t.column(heading(name)) < 0 })
	if len(parts) == 0 {
		return nil, t.errorf(t.header, "no column is named for a part of the grade: %s", strings.Join(g.markable(), ", "))
	}
	var marks []Mark
	var refusals []error
	readPerson, given := personReader(t, platformOf(t)), map[[3]string]row{}
	for _, r := range t.rows {
		if !slices.ContainsFunc(parts, func(part string) bool { return r.cell(t.column(heading(part))) != "" }) {
			continue
		}
		grade, whole, err := g.findRow(readPerson(r), r.cell(t.column("author")), r.cell(t.column("entry")))
		if err != nil {
			refusals = append(refusals, t.errorf(r, "%v", err))
			continue
		}
		for _, part := range parts {
			column, key := t.column(heading(part)), [3]string{part, grade.Entry, fmt.Sprint(whole, grade.person)}
			value := r.cell(column)
			if first, twice := given[key]; twice && value != "" && first.cell(column) != value {
				refusals = append(refusals, t.errorf(r, "line %d gives another mark for the same %s; keep one of them", first.line, part))
			}
			if value == "" {
				continue
			}
			if given[key] = r; grade.says(part, value) {
				continue
			}
			mark, err := g.newMark(grade, whole, part, value, r.cell(t.column("why", "reason", "comment", "kommentar")))
			if marks = append(marks, mark); err != nil {
				refusals = append(refusals, t.errorf(r, "%v", err))
			}
		}
	}
	if len(refusals) > 0 {
		return nil, fmt.Errorf("%w\nNothing was marked", errors.Join(refusals...))
	}
	return marks, nil
}

// findRow prefers the person whom a row names to its entry.
func (g *Grades) findRow(p Person, author, entry string) (Grade, bool, error) {
	p.Name = cmp.Or(p.Name, author)
	if at := g.class.find(p); at >= 0 {
		if own := slices.IndexFunc(g.Rows, func(row Grade) bool { return row.person == at && row.Entry == entry }); own >= 0 {
			return g.Rows[own], false, nil
		}
		return g.byPerson()[at], false, nil
	}
	return g.find(cmp.Or(entry, p.ID(), p.Group))
}

// says reports whether a part already has this value.
func (g Grade) says(part, value string) bool {
	points, err := parsePoints(value)
	if part == config.LateMark {
		return err == nil && points == float64(g.DaysLate)
	}
	return err == nil && slices.ContainsFunc(g.Parts, func(p PartGrade) bool { return p.Name == part && p.Open == "" && p.Points == points })
}
