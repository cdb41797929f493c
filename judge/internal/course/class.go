package course

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/results"
)

// Grades has a row for each person of each entry, and for each who handed in nothing.
type Grades struct {
	// Name is the contest's, or total.
	Name string
	Rows []Grade
	// Warnings are what the organizer should look at before the grades go out.
	Warnings []string

	// Graded says that there is more to show than the standings: a roster, marks, or the key `grading`.
	Graded bool

	class      *People
	assignment assignment
	// sources has the hash of each entry's judged files.
	sources map[string]string
	// doubts has an entry that each of some people may be an author of.
	doubts map[int]string
	// marked has the person of each of the book's marks, or -1, and excused those whom Canvas excuses.
	marked, excused []int
}

// includeAll returns the index of each person of one list, and adds those who are
// new. Namesakes within the list stay apart.
func (people *People) includeAll(list []Person) []int {
	indexes, seen := make([]int, len(list)), map[int]Person{}
	for i, p := range list {
		at := people.find(p)
		if other, twice := seen[at]; at < 0 || twice && (other.ID() != p.ID() || other.Participant != p.Participant) {
			at = people.add(p)
		}
		known := &people.List[at]
		known.Name, known.Number, known.Email = cmp.Or(known.Name, p.Name), cmp.Or(known.Number, p.Number), cmp.Or(known.Email, p.Email)
		known.Login, known.CanvasID = cmp.Or(known.Login, p.Login), cmp.Or(known.CanvasID, p.CanvasID)
		people.learn(at, p)
		indexes[i], seen[at] = at, p
	}
	return indexes
}

// classOf gathers everybody who is in a roster or in the book of an assignment.
func classOf(assignments []assignment, rosters []*Roster) *People {
	class := &People{}
	for _, roster := range rosters {
		class.includeAll(roster.List)
	}
	for _, a := range assignments {
		class.includeAll(a.Book.People)
	}
	class.listed = len(class.List)
	for _, a := range assignments {
		var recorded []Person
		for _, record := range a.Book.Records {
			recorded = append(recorded, record.People...)
		}
		class.includeAll(recorded)
	}
	return class
}

func (a assignment) gradeClass(class *People) *Grades {
	g := &Grades{Name: a.Contest.Name, class: class, assignment: a, sources: map[string]string{}, doubts: map[int]string{}}
	listed, entries := len(class.List) > 0, map[int][]string{}
	g.Graded = listed || len(a.Book.Marks) > 0 || a.Contest.HasGrading()
	works := a.works()
	teams := make([][]int, len(works))
	for i, w := range works { // this completes the class
		g.sources[w.entry], teams[i] = w.source, g.membersOf(w, listed)
	}
	g.findMarked()
	for i, w := range works {
		members := teams[i]
		for _, person := range members {
			g.addRow(w, person)
			entries[person] = append(entries[person], w.entry)
		}
		if len(members) == 0 {
			g.addRow(w, -1)
		}
		g.warnOf(w, len(members))
	}
	unplaced := g.unplaced()
	for person, p := range class.List {
		if own := entries[person]; len(own) == 0 {
			w := work{status: statusMissing}
			if entry := g.doubts[person]; entry != "" {
				w.unclear = "it is not clear which of several namesakes wrote " + entry
			} else if unplaced(p) {
				w.unclear = partialAdvice
			}
			g.addRow(w, person)
		} else if len(own) > 1 {
			g.warn("%s is in %d teams: %s", p.Label(), len(own), strings.Join(own, ", "))
		}
	}
	return g
}

func (g *Grades) warn(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(g.Warnings, warning) {
		g.Warnings = append(g.Warnings, warning)
	}
}

func (g *Grades) warnOf(w work, members int) {
	record := g.assignment.Book.record(w.entry)
	switch {
	case w.status == statusLate:
		g.warn("%s has only late submissions, so its authors have no points; extend its deadline to have it judged", w.entry)
	case record != nil && record.Problem != "":
		g.warn("the latest hand-in of %s could not be read (%s); import or submit a good copy to have it judged", w.entry, g.Problem(w.entry))
	case members == 0 && w.status != string(results.OutOfCompetition):
		g.warn("%s names no authors; they go under `authors` in its entry.yaml, or under `entries` in contests.yaml", w.entry)
	}
	if record != nil && len(record.Versions) > 0 && w.daysLate > 0 && record.Versions[len(record.Versions)-1].Assumed {
		g.warn("%s is late by an unknown time, which counts as one day; `podium mark` sets its %s", w.entry, config.LateMark)
	}
}

// membersOf returns the people of an entry. Those who handed it in count, whatever its
// entry.yaml says, unless the organizer names its authors. The book tells namesakes apart.
func (g *Grades) membersOf(w work, listed bool) (members []int) {
	var recorded, authors = []Person(nil), []string(nil)
	if record := g.assignment.Book.record(w.entry); record != nil {
		recorded = record.People
	}
	overridden := g.assignment.Contest.Override(w.entry).SetsAuthors()
	if w.standing != nil && (overridden || len(recorded) == 0 || len(w.submission.Authors) > 0) {
		authors = w.standing.Authors
	}
	join := func(person int) {
		if person >= 0 && !slices.Contains(members, person) {
			members = append(members, person)
		}
	}
	named := func(p Person) bool {
		return slices.ContainsFunc(authors, func(author string) bool { return nameKey(author) == nameKey(publicName(p.Name)) })
	}
	for _, p := range recorded {
		if !overridden || named(p) || len(authors) == 0 {
			at := g.class.find(p)
			if join(at); g.class.listed > 0 && at >= g.class.listed {
				g.warn("%s, who handed in %s, is not in the roster; if that is someone who seems to have handed in nothing, correct the roster and import again", p.Label(), w.entry)
			}
		}
		if namesakes := g.class.lookup(p.Name); len(namesakes) > 1 && !slices.Contains(g.assignment.Book.People, p) {
			g.doubt(namesakes, w.entry)
		}
	}
	for i, author := range authors {
		if slices.ContainsFunc(recorded, func(p Person) bool { return nameKey(publicName(p.Name)) == nameKey(author) }) {
			continue
		}
		matches := g.class.lookup(author)
		if s := w.submission; len(s.People) == len(s.Authors) && i < len(s.Authors) && s.Authors[i] == author && s.People[i] != "" {
			if byID := g.class.lookup(s.People[i]); len(byID) == 1 {
				matches = byID
			}
		}
		switch {
		case len(matches) == 1:
			join(matches[0])
		case len(matches) > 1:
			g.doubt(matches, w.entry)
			g.warn("%d people are called %s, who is an author of %s; name the author by id under `entries` in contests.yaml", len(matches), author, w.entry)
		default:
			if join(g.class.add(Person{Name: author})); listed {
				g.warn("%s, an author of %s, is not in the roster", author, w.entry)
			}
		}
	}
	if matches := g.class.lookup(w.entry); len(members) == 0 && len(authors) == 0 && len(matches) == 1 {
		return matches
	}
	return members
}

// doubt notes people of whom one, and it is not known which, is an author of an entry.
func (g *Grades) doubt(people []int, entry string) {
	for _, person := range people {
		g.doubts[person] = entry
	}
}

func (g *Grades) findMarked() {
	for _, mark := range g.assignment.Book.Marks {
		g.marked = append(g.marked, g.class.find(*cmp.Or(mark.Person, &Person{})))
	}
	for _, p := range cmp.Or(g.assignment.gradebook, &Gradebook{}).Excused {
		g.excused = append(g.excused, g.class.find(p))
	}
}

func (g *Grades) addRow(w work, person int) {
	marks := map[string]Mark{}
	for i, mark := range g.assignment.Book.Marks {
		if mark.Person == nil && mark.Entry != w.entry || mark.Person != nil && (person < 0 || g.marked[i] != person) {
			continue
		}
		if marks[mark.Part] = mark; mark.Points == nil {
			delete(marks, mark.Part)
		}
	}
	if person >= 0 && marks[config.ExcusedMark].Points == nil && slices.Contains(g.excused, person) {
		marks[config.ExcusedMark] = canvasExcuse
	}
	for _, part := range slices.Sorted(maps.Keys(marks)) {
		if !slices.Contains(g.markable(), part) {
			g.warn("there are marks for %s, which is no longer under `points`; they do not count", part)
		} else if mark := marks[part]; mark.Source != w.source && w.source != "" && mark.Source != "" {
			g.warn("the mark for %s of %s was given to other files than those now judged; it still counts", part, w.entry)
		}
	}
	row := g.assignment.grade(w, marks)
	if row.person = person; person >= 0 {
		row.Person = g.class.List[person]
	}
	if !g.Graded && w.standing != nil { // without a roster, a name is spelled as each entry spells it
		if at := slices.IndexFunc(w.standing.Authors, func(author string) bool { return nameKey(author) == nameKey(row.Person.Name) }); at >= 0 {
			row.Person.Name = w.standing.Authors[at]
		}
	}
	g.Rows = append(g.Rows, row)
}

// byPerson maps each person to their grade. Of two teams the better counts, once both are final.
func (g *Grades) byPerson() map[int]Grade {
	best := map[int]Grade{}
	for _, row := range g.Rows {
		if other, twice := best[row.person]; !twice || !row.Final() || other.Final() && row.Points > other.Points {
			best[row.person] = row
		}
	}
	return best
}

// Unfinished says in a line for each cause how many people have no grade yet.
func (g *Grades) Unfinished() (lines []string) {
	const named = 3
	var causes []string
	who := map[string][]string{}
	for _, row := range g.Rows {
		if !row.needed() {
			continue
		}
		for _, cause := range row.Open {
			if who[cause] == nil {
				causes = append(causes, cause)
			}
			if name := cmp.Or(row.Entry, row.Person.Label()); !slices.Contains(who[cause], name) {
				who[cause] = append(who[cause], name)
			}
		}
	}
	for _, cause := range causes {
		names := strings.Join(who[cause][:min(len(who[cause]), named)], ", ")
		if more := len(who[cause]) - named; more > 0 {
			names += fmt.Sprintf(" and %d more", more)
		}
		lines = append(lines, fmt.Sprintf("no grade for %s: %s", names, cause))
	}
	return lines
}
