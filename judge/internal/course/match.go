package course

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/podium/podium/judge/internal/disk"
)

// An owner is the person or the team behind a hand-in.
type owner struct {
	people []Person
	// rows has the index in the roster of those who are in it.
	rows []int
	// team is empty for one person's own hand-in.
	team string
	// partial says that it is a team of which only those are known who uploaded.
	partial bool
	// byNumber says that Moodle's number matched, so that the roster is this assignment's worksheet.
	byNumber bool
	// ilias has the folder of each person's feedback there.
	ilias  map[Person]string
	doubts []string
}

func (o *owner) join(roster *People, rows ...int) {
	for _, at := range rows {
		if !slices.Contains(o.rows, at) {
			o.people, o.rows = append(o.people, roster.List[at]), append(o.rows, at)
		}
	}
}

func (o *owner) addStranger(p Person, label string, roster *People) {
	if o.people = append(o.people, p); len(roster.List) > 0 {
		o.doubts = append(o.doubts, fmt.Sprintf("the roster has nobody, or several people, for %s", label))
	}
}

// ownerOf finds a hand-in's people in a roster, which may be empty. Someone who is
// not in it is described as far as the platform tells.
func (d *download) ownerOf(h *handIn, roster *People) (o owner) {
	stranger := func(p Person) { o.addStranger(p, h.label, roster) }
	if h.team { // ILIAS's own number for it says nothing of a roster's groups
		o.team = h.label
	} else if members := roster.inGroup(h.label); len(members) > 0 {
		o.team = h.label
		o.join(roster, members...)
	}
	switch {
	case d.platform == ILIAS:
		o.ilias, o.partial = map[Person]string{}, h.team
		for _, p := range h.parts {
			o.matchILIAS(path.Base(p.path), roster)
		}
	case o.team != "":
	case d.platform == Moodle && h.number == "":
		o.team, o.doubts = cmp.Or(h.label, "Default group"), []string{"Moodle's default group holds the work of all who are in no group; name its `authors` under `entries`"}
	case d.platform == Moodle:
		if !o.matchMoodle(h, roster) {
			stranger(Person{Name: publicName(h.label), Participant: h.number})
		}
	case d.platform == Canvas:
		byNumber := roster.index["canvas:"+h.number]
		if matches := firstUnique(byNumber, roster.lookup(h.label), roster.lookup(h.number)); matches != nil && (len(byNumber) > 0 || roster.List[matches[0]].CanvasID == "") {
			o.join(roster, matches...)
			if o.partial = !isNamedFor(h.label, o.people[0]); o.partial {
				o.doubts = []string{"Canvas calls it " + h.label + ", which may be a group"}
			}
		} else {
			stranger(Person{Name: publicName(h.label), CanvasID: h.number})
		}
	case !o.matchFolder(h.label, roster, d.handIns):
		person := Person{Login: h.label}
		if len(roster.List) == 0 { // with a roster, folders are most likely named by ids
			person.Name = publicName(h.label)
		}
		stranger(person)
	}
	return o
}

// firstUnique returns the first of the lists that has exactly one element.
func firstUnique(lists ...[]int) []int {
	if at := slices.IndexFunc(lists, func(list []int) bool { return len(list) == 1 }); at >= 0 {
		return lists[at]
	}
	return nil
}

func (o *owner) matchMoodle(h *handIn, roster *People) bool {
	words := nameWords(h.label)
	blind := participantCell.MatchString(h.label + h.number)
	found := firstUnique(roster.index["moodle:"+h.number])
	if found != nil && !blind && slices.ContainsFunc(nameWords(roster.List[found[0]].Name), func(word string) bool { return !slices.Contains(words, word) }) {
		found = nil // the number is another assignment's, or a group's
	}
	o.byNumber = found != nil
	for i := 0; found == nil && !blind && i < max(len(words)-1, 1); i++ { // a site may put more in front of the name
		if named := firstUnique(roster.index["name:"+nameKey(strings.Join(words[i:], " "))]); named != nil && isPrefix(words[:i], roster.List[named[0]]) {
			found = named
		}
	}
	if found == nil {
		return false
	}
	// Before version 4.1, each member of a group has a folder GROUP-NAME with the same files.
	if group := roster.List[found[0]].Group; group != "" && strings.HasPrefix(disk.Fold(h.label), disk.Fold(group)+"-") {
		o.team, found = group, roster.inGroup(group)
	}
	o.join(roster, found...)
	return true
}

// isPrefix says that the words before a person's name are an id or a group, and no part of someone else's name.
func isPrefix(words []string, p Person) bool {
	joined := strings.Join(words, " ")
	return joined == "" || strings.ContainsFunc(words[len(words)-1], unicode.IsDigit) ||
		len(words) == 2 && slices.Contains(groupHeadings, words[0]) ||
		slices.ContainsFunc([]string{p.Group, p.Login, p.Email}, func(known string) bool { return nameKey(known) == nameKey(joined) })
}

// matchFolder finds the person or group that a folder is named for, also behind a
// prefix, as in sheet1-LOGIN, or before a suffix.
func (o *owner) matchFolder(label string, roster *People, all []*handIn) bool {
	// Any other rest than a number, or one that another folder has too, may be part of a stranger's name.
	doubtRest := func(name string) {
		rest, has := strings.TrimSuffix(label, name), strings.HasPrefix
		if rest == label {
			rest, has = strings.TrimPrefix(label, name), strings.HasSuffix
		}
		if strings.ContainsFunc(rest, unicode.IsLetter) && !strings.ContainsFunc(rest, unicode.IsDigit) &&
			!slices.ContainsFunc(all, func(h *handIn) bool { return h.label != label && has(h.label, rest) }) {
			o.doubts = append(o.doubts, fmt.Sprintf("the folder %s is taken for that of %s; if it is someone else's, add them to the roster", label, name))
		}
	}
	var ends, starts []string
	for i, r := range label {
		if strings.ContainsRune("-_ ", r) {
			ends, starts = append(ends, label[i+1:]), append([]string{label[:i]}, starts...)
		}
	}
	for _, name := range slices.Concat([]string{label}, ends, starts) {
		if members := roster.inGroup(name); len(members) > 0 {
			o.team = roster.List[members[0]].Group
			o.join(roster, members...)
			doubtRest(name)
			return true
		}
		// A short number is more likely that of a sheet than an id.
		if found := firstUnique(roster.lookup(name)); found != nil && (name == label || len(name) > 2 || strings.ContainsFunc(name, unicode.IsLetter)) {
			o.join(roster, found...)
			doubtRest(name)
			return true
		}
	}
	return false
}

var idWord = regexp.MustCompile(`\S*@\S*|[^\s_-]*\d{4,}[^\s_-]*`)

// publicName is a name without what looks like an id or a mail address.
func publicName(name string) string {
	if participantCell.MatchString(name + "0") {
		return ""
	}
	return strings.Trim(strings.Join(strings.Fields(idWord.ReplaceAllString(name, "")), " "), " _-")
}

// key is the same for an owner in every assignment.
func (o owner) key() string {
	if o.team != "" {
		return "team " + heading(o.team)
	}
	return "person " + idKey(o.people[0].ID())
}

// authors lists the names that may be published.
func (o owner) authors() (names []string) {
	for _, p := range o.people {
		if name := publicName(p.Name); name != "" {
			names = append(names, name)
		}
	}
	return names
}

// anonymous is the start of an entry's name where the owner's is not known.
const anonymous = "entry"

// entryName is the name of the owner's entry, before it is made unique.
func (o owner) entryName() string {
	const longest = 40
	name := publicName(o.team)
	if o.team == "" {
		name = publicName(o.people[0].Name)
	}
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) })
	slug := []rune(strings.Join(words, "-"))
	for name = string(slug); len(name) > longest; name = string(slug) {
		slug = slug[:len(slug)-1]
	}
	if name = strings.TrimSuffix(name, "-"); disk.CheckName(name) != nil {
		name = ""
	}
	return cmp.Or(name, anonymous)
}

// folders says for each of the owner's people where the platform expects their feedback, as far as that is known.
func (d *download) folders(h *handIn, o owner, ownSheet bool) []string {
	folders, end := make([]string, len(o.people)), ""
	if first := h.parts[0]; !first.isDir || strings.HasSuffix(first.path, "_") { // Moodle before 4.1 needs it, and later ones take it
		end = "_"
	}
	for i, p := range o.people {
		switch {
		case d.platform == ILIAS:
			folders[i] = o.ilias[p]
		case d.platform == Moodle && o.team == "":
			folders[i] = moodleFolder(h.label, h.number) + end
		case d.platform == Moodle && ownSheet && p.Participant != "":
			folders[i] = moodleFolder(p.Name, p.Participant) + end
		}
	}
	return folders
}

// moodleFolder has no underscore in the name, since Moodle splits at the first to find the number.
func moodleFolder(name, number string) string {
	name = strings.Map(func(r rune) rune {
		if strings.ContainsRune(`_/\:*?"<>|`, r) || !unicode.IsGraphic(r) {
			return ' '
		}
		return r
	}, cmp.Or(name, "Participant"))
	return name + "_" + number + "_assignsubmission_file"
}
