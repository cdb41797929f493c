package course

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// ILIAS gives out ASSIGNMENT/Submissions/[Team 12/]Last_First_login_ID/FILE, in the language of whoever downloads.
var (
	iliasName   = regexp.MustCompile(`^(.+_.+_.+)_(\d+)$`)
	iliasTeam   = regexp.MustCompile(`^(?:Team|Équipe|Equipe|Equipo|Gruppo) (\d+)$`)
	iliasParent = regexp.MustCompile(`(^|/)(Submissions|Abgaben)$`)
	// iliasReview matches the files of a peer review, whose folders are named like hand-ins.
	iliasReview = regexp.MustCompile(`(^|/)Feedback_files/to_`)
	// iliasLate is the prefix of a late file, in the languages of most sites.
	iliasLate = regexp.MustCompile(`(?i)^[\pL ]*\b(late|versp\pL+|retard|tard\pL+|ritardo|laat)\b[\pL ]* - `)
	// iliasCopy matches a file that was sent again: "main (2).c", or " (2)Makefile".
	iliasCopy = regexp.MustCompile(`^(.+) \(([2-9]|\d\d)\)(\.[^.]+)$|^ \((\d+)\)([^.]+)$`)
)

// iliasLayout has the folders of people and teams at one depth.
func iliasLayout(depth int) layout {
	return func(names []string) (handIn, part, bool) {
		isTeam := func(at int) bool {
			return at >= 0 && at < len(names) && iliasTeam.MatchString(norm.NFC.String(names[at]))
		}
		at := depth
		if isTeam(at) {
			at++
		}
		if at >= len(names)-1 || !iliasName.MatchString(names[at]) {
			return handIn{}, part{}, false
		}
		if isTeam(at - 1) {
			return handIn{label: names[at-1], team: true}, partAt(names, at), true
		}
		match := iliasName.FindStringSubmatch(names[at])
		return handIn{label: match[1], number: match[2]}, partAt(names, at), true
	}
}

// iliasDepth is the deepest at which one folder holds all hand-ins. An assignment's
// title, or a folder in a student's project, may be named like a hand-in too.
func (d *download) iliasDepth() int {
	const deepest = 3
	for depth := deepest; depth > 0; depth-- {
		var parents []string
		codeElsewhere := false
		for _, item := range d.items {
			names := strings.Split(item.name, "/")
			if _, _, ok := iliasLayout(depth)(names); ok {
				parents = append(parents, path.Join(names[:depth]...))
			} else if len(names) > 1 && (isCode(item.name) || isArchive(item.name)) {
				codeElsewhere = true
			}
		}
		if parents = slices.Compact(parents); len(parents) == 1 && (!codeElsewhere || iliasParent.MatchString(parents[0])) {
			return depth
		}
	}
	return 0
}

// restoreILIAS takes the marks of lateness and of repetition off the names of one person's uploads.
func restoreILIAS(uploads []upload) {
	names := map[string]bool{}
	for i, u := range uploads {
		if prefix := iliasLate.FindString(u.Path); prefix != "" && prefix != u.Path {
			uploads[i].Path, uploads[i].late = u.Path[len(prefix):], true
		}
		names[uploads[i].Path] = true
	}
	for i, u := range uploads {
		if match := iliasCopy.FindStringSubmatch(u.Path); match != nil && names[match[1]+match[3]+match[5]] {
			uploads[i].Path = match[1] + match[3] + match[5]
			uploads[i].order, _ = strconv.Atoi(match[2] + match[4])
		}
		if u.late {
			uploads[i].order += 100 // past every number of a copy
		}
	}
}

// matchILIAS adds the person of a folder Last_First_login_ID, in which names and logins may hold underscores.
func (o *owner) matchILIAS(folder string, roster *People) {
	fields := strings.Split(folder, "_")
	fields, id := fields[:len(fields)-1], fields[len(fields)-1]
	var candidates [][]int
	for i := 2; i < len(fields); i++ {
		candidates = append(candidates, roster.index["id:"+idKey(strings.Join(fields[i:], "_"))])
	}
	for i := len(fields) - 1; i >= 2; i-- {
		candidates = append(candidates, roster.index["name:"+nameKey(strings.Join(fields[:i], " "))])
	}
	found := firstUnique(candidates...)
	if byID := firstUnique(roster.index["id:"+idKey(id)]); found == nil && byID != nil {
		if found = byID; !isNamedFor(folder, roster.List[byID[0]]) {
			o.doubts = append(o.doubts, fmt.Sprintf("the folder %s is taken for that of %s by its number alone; if it is someone else's, add them to the roster", folder, roster.List[byID[0]].Label()))
		}
	}
	person := Person{Name: publicName(fields[1] + " " + fields[0]), Login: strings.Join(fields[2:], "_")}
	if found != nil {
		person = roster.List[found[0]]
		o.join(roster, found...)
	} else {
		o.addStranger(person, folder, roster)
	}
	o.ilias[person] = folder
}

// iliasFeedback is where ILIAS looks for a person's file: directly in their folder, which
// lies in one whose name starts with multi_feedback. It passes over all else without a word.
func iliasFeedback(folder, file string) string {
	return path.Join("multi_feedback", path.Base(folder), path.Base(file))
}
