package config

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/podium/podium/judge/internal/strictyaml"
)

// Authors are the names of a team.
type Authors []string

// UnmarshalNode reads a list, or names in one line.
func (a *Authors) UnmarshalNode(node strictyaml.Node) error {
	line, isLine := node.Scalar()
	if !isLine {
		return node.Decode((*[]string)(a))
	}
	*a, _ = ParseAuthors(line) // [Contest.Entry] passes the doubt on
	return nil
}

// AuthorsDoubt is the message for a line that [ParseAuthors] is in doubt about.
const AuthorsDoubt = `a comma in its authors is read as in "Family, Given", which is one person; put a semicolon after each person`

var betweenAuthors = regexp.MustCompile(`[;\n]|\s(and|und|[&+/])\s`)

// ParseAuthors splits a line at semicolons, words such as "and", and commas. One comma after a
// single word stands between a family name and the given names, as in "Student, First". Those
// may also be two people, which is in doubt unless a semicolon or a second such name settles it.
func ParseAuthors(line string) (authors Authors, inDoubt bool) {
	line = strings.ReplaceAll(line, "\u00a0", " ")
	parts, settled, inverted := betweenAuthors.Split(line, -1), strings.Contains(line, ";"), 0
	isEnumeration := !settled && len(strings.Fields(parts[len(parts)-1])) == 1 && len(parts) > 1 && !strings.Contains(parts[len(parts)-1], ",")
	for _, part := range parts {
		names := strings.Split(strings.Trim(part, " ,"), ",")
		if len(names) == 2 && isFamilyName(names[0]) && !isNickname(names[1]) && !isEnumeration {
			names = []string{part}
			inverted++
		}
		for _, name := range names {
			if name = strings.Trim(name, " \t\r,"); name != "" {
				authors = append(authors, name)
			}
		}
	}
	return authors, inverted == 1 && !settled
}

// isFamilyName says that a name is one capitalized word, after any particles such as "van der".
func isFamilyName(name string) bool {
	return len(slices.DeleteFunc(strings.Fields(name), isNickname)) == 1
}

func isNickname(name string) bool {
	first, _ := utf8.DecodeRuneInString(strings.TrimSpace(name))
	return unicode.IsLower(first)
}
