package course

import (
	"slices"
	"strings"
)

// partialAdvice explains why someone who is in no hand-in may yet be in a team.
const partialAdvice = "the platform names only the members of a team who uploaded; import with a roster whose column `group` has the teams, or mark the total"

// isNamedFor says that a platform's label may be made of a person's name. Canvas labels a group's work with the group's.
func isNamedFor(label string, p Person) bool {
	joined, words := strings.Join(nameWords(label), ""), nameWords(p.Name)
	within := func(word string) bool { return strings.Contains(joined, word) }
	return !slices.ContainsFunc(words, func(word string) bool { return !within(word) }) ||
		slices.ContainsFunc(words, func(word string) bool { return len(word) > 2 && within(word) })
}

// completeTeams adds to each partial team the rest of its group in the roster. Groups that
// are not the teams, such as those of tutorials, show by being spread over several hand-ins.
func completeTeams(owners []owner, roster *People) {
	handIns := map[string]int{}
	for _, o := range owners {
		for _, group := range o.groups() {
			handIns[group]++
		}
	}
	partial, fitting := 0, []int(nil)
	for i, o := range owners {
		if o.partial {
			partial++
			if groups := o.groups(); len(groups) == 1 && groups[0] != "" && handIns[groups[0]] == 1 {
				fitting = append(fitting, i)
			}
		}
	}
	for i := range owners {
		switch o := &owners[i]; {
		case !o.partial:
		case o.team == "" && 2*partial <= len(owners): // most labels are names, so this is an odd one
			o.partial = false
		case 2*len(fitting) > partial && slices.Contains(fitting, i):
			if o.team == "" {
				o.team, o.doubts = o.people[0].Group, nil
			}
			o.join(roster, roster.inGroup(o.people[0].Group)...)
			o.partial = false
		}
	}
}

// groups lists those of the owner's people, with "" for none.
func (o owner) groups() (groups []string) {
	for _, p := range o.people {
		groups = append(groups, heading(p.Group))
	}
	return slices.Compact(slices.Sorted(slices.Values(groups)))
}

// unplaced returns a test of whether someone who is in no entry may be in one of its teams all the same.
func (g *Grades) unplaced() func(Person) bool {
	book, partial, unnamed := g.assignment.Book, false, 0
	present := map[string]bool{"": true}
	for _, record := range book.Records {
		partial = partial || record.Partial
		for _, p := range record.People {
			present[heading(p.Group)] = true
			// An import without a roster could not tell a group's name from a person's.
			if at := g.class.find(p); book.Platform == Canvas && len(book.People) == 0 && at >= 0 && !isNamedFor(p.Name, g.class.List[at]) {
				unnamed++
			}
		}
	}
	return func(p Person) bool { return (partial || 2*unnamed > len(book.Records)) && present[heading(p.Group)] }
}
