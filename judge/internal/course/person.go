// Package course grades a class. It reads the lists of people and the hand-ins that
// learning platforms give out, turns a judged round and a person's marks into points,
// and writes them back in the platforms' own forms. Ids and mail addresses stay under
// private/: an entry knows its authors only by name.
package course

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/podium/podium/judge/internal/disk"
)

// A Platform is where a list of people or a set of hand-ins comes from.
type Platform string

// The platforms. Plain stands for a list or for folders of the organizer's own.
const (
	Plain  Platform = ""
	Moodle Platform = "Moodle"
	Canvas Platform = "Canvas"
	ILIAS  Platform = "ILIAS"
)

// A Person is a member of a course. Any field may be empty.
type Person struct {
	Name string `json:"name,omitempty"`
	// Number is a student number, or the id of a plain list.
	Number string `json:"number,omitempty"`
	Email  string `json:"email,omitempty"`
	Login  string `json:"login,omitempty"`
	Group  string `json:"group,omitempty"`
	// CanvasID holds across assignments. Participant is Moodle's number, which does not.
	CanvasID    string `json:"canvas_id,omitempty"`
	Participant string `json:"participant,omitempty"`
}

// ID is the same in every assignment, where a list has anything that is. It must never be published.
func (p Person) ID() string {
	return cmp.Or(p.Number, strings.ToLower(p.Email), p.Login, p.CanvasID, p.Name, p.Participant)
}

// Label names a person to the organizer.
func (p Person) Label() string {
	if p.Participant != "" && p.ID() == p.Participant {
		return "Participant " + p.Participant
	}
	return cmp.Or(p.Name, p.ID())
}

// idKey is the same for an id in any case, and after a spreadsheet dropped its leading zeros.
func idKey(id string) string {
	return cmp.Or(strings.TrimLeft(disk.Fold(strings.TrimPrefix(id, "'")), "0"), id)
}

var umlauts = strings.NewReplacer("ä", "ae", "ö", "oe", "ü", "ue")

// nameWords splits a name into words without case or accents. An umlaut becomes two
// letters, as in the names of ILIAS's folders.
func nameWords(name string) []string {
	bare := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) || r == '\'' || r == '’' {
			return -1
		}
		return r
	}, norm.NFD.String(umlauts.Replace(disk.Fold(name))))
	return strings.FieldsFunc(bare, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// nameKey is the same for the ways to write one name, with the family name first or last.
func nameKey(name string) string {
	return strings.Join(slices.Sorted(slices.Values(nameWords(name))), " ")
}

// keys lists what a person can be found by, the surest first.
func (p Person) keys() (keys []string) {
	for _, key := range [][2]string{
		{"id:", idKey(p.Number)}, {"id:", idKey(p.Email)}, {"id:", idKey(p.Login)},
		{"canvas:", p.CanvasID}, {"moodle:", p.Participant}, {"name:", nameKey(p.Name)},
	} {
		if key[1] != "" {
			keys = append(keys, key[0]+key[1])
		}
	}
	return keys
}

// contradicts says that two records with a key in common are of different people all the same.
func (p Person) contradicts(other Person, common string) bool {
	differ := func(a, b string) bool { return a != "" && b != "" && idKey(a) != idKey(b) }
	switch {
	case strings.HasPrefix(common, "id:"):
		return false
	case differ(p.Number, other.Number) && differ(p.Email, other.Email), differ(p.CanvasID, other.CanvasID):
		return true
	case strings.HasPrefix(common, "moodle:"): // the number may be another assignment's
		return differ(nameKey(p.Name), nameKey(other.Name))
	case strings.HasPrefix(common, "name:"):
		return differ(p.Number, other.Number) || differ(p.Email, other.Email)
	}
	return false
}

// People is a list that finds a person again in another platform's or assignment's words.
type People struct {
	List  []Person
	index map[string][]int
	// listed counts those at the start of a class who are in a roster.
	listed int
}

// add appends a person, and returns the index.
func (people *People) add(p Person) int {
	people.List = append(people.List, p)
	at := len(people.List) - 1
	people.learn(at, p)
	if group := heading(p.Group); group != "" {
		people.index["group:"+group] = append(people.index["group:"+group], at)
	}
	return at
}

// learn lets a person be found by the keys of another record too.
func (people *People) learn(at int, p Person) {
	if people.index == nil {
		people.index = map[string][]int{}
	}
	keys, words := p.keys(), nameWords(p.Name)
	for i := range words { // Canvas joins the family name and the given name
		keys = append(keys, "joined:"+strings.Join(slices.Concat(words[i:], words[:i]), ""))
	}
	for _, key := range keys {
		if !slices.Contains(people.index[key], at) {
			people.index[key] = append(people.index[key], at)
		}
	}
}

// find returns the index of the one person that a record can be of, or -1.
func (people *People) find(p Person) int {
	for _, key := range p.keys() {
		if matches := people.matches(p, key); len(matches) == 1 {
			return matches[0]
		}
	}
	return -1
}

func (people *People) matches(p Person, key string) []int {
	return slices.DeleteFunc(slices.Clone(people.index[key]), func(at int) bool { return people.List[at].contradicts(p, key) })
}

// lookup returns the indexes of those whom a text names: by id, mail address, login or name.
func (people *People) lookup(who string) []int {
	if name, address, ok := strings.Cut(strings.TrimSuffix(who, ">"), "<"); ok {
		if matches := people.lookup(address); len(matches) > 0 {
			return matches
		}
		who = name
	}
	who = strings.TrimSpace(who)
	for _, key := range []string{"id:" + idKey(who), "canvas:" + who, "name:" + nameKey(who), "joined:" + strings.Join(nameWords(who), "")} {
		if matches := people.index[key]; len(matches) > 0 {
			return matches
		}
	}
	if match := participantCell.FindStringSubmatch(who); match != nil {
		return people.index["moodle:"+match[1]]
	}
	return nil
}

// Find returns the one person whom a text names: by id, mail address, login or name.
func (people *People) Find(who string) (Person, bool) {
	if matches := people.lookup(who); len(matches) == 1 {
		return people.List[matches[0]], true
	}
	return Person{}, false
}

// inGroup returns the indexes of a group's members.
func (people *People) inGroup(group string) []int { return people.index["group:"+heading(group)] }
