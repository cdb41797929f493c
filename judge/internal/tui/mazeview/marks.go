package mazeview

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/gdamore/tcell/v2"

	"github.com/podium/podium/judge/internal/tui"
	"github.com/podium/podium/reference/hamster"
)

// Legend explains the marks of [Marks.Field].
const Legend = "Marks: ⌂ home, a to z the two ends of a beamer pair, 1 to 7 corn, by its largest grain."

// A Mark is one character.
type Mark struct {
	Text  string
	Style tcell.Style
}

// A Field is drawn as three marks, from left to right.
type Field [3]Mark

// The places in a [Field].
const (
	BeamerSlot = iota
	MiddleSlot
	CornSlot
)

// Marks knows how the fields of a maze are marked.
type Marks struct {
	home    hamster.Place
	letters map[hamster.Place]byte
}

// NewMarks gives the beamer pairs their letters, which repeat after z.
func NewMarks(m *hamster.Maze) Marks {
	letters := make(map[hamster.Place]byte, len(m.Beamers))
	for _, end := range slices.SortedFunc(maps.Keys(m.Beamers), Compare) {
		if letters[end] == 0 {
			letter := 'a' + byte(len(letters)/2%26)
			letters[end], letters[m.Beamers[end]] = letter, letter
		}
	}
	return Marks{m.Home, letters}
}

// Compare orders places as they are read: by floor, row and column.
func Compare(p, q hamster.Place) int {
	return cmp.Or(cmp.Compare(p.Floor, q.Floor), cmp.Compare(p.Y, q.Y), cmp.Compare(p.X, q.X))
}

// Field returns the marks of a field on which some corn lies. The middle is left free.
func (m Marks) Field(p hamster.Place, corn hamster.Grains) Field {
	field := Field{{Text: " "}, {Text: " "}, {Text: " "}}
	homeSlot := BeamerSlot
	if letter, found := m.letters[p]; found {
		field[BeamerSlot], homeSlot = Mark{string(rune(letter)), tui.Strong.Foreground(tcell.ColorFuchsia)}, MiddleSlot
	}
	if p == m.home {
		field[homeSlot] = Mark{"⌂", tui.Good}
	}
	for i, count := range corn {
		if count > 0 {
			field[CornSlot] = Mark{strconv.Itoa(i + 1), tui.Notice}
		}
	}
	return field
}

// Arrow returns the sign of a heading.
func Arrow(h hamster.Heading) string {
	return [...]string{hamster.North: "▲", hamster.East: "►", hamster.South: "▼", hamster.West: "◄"}[h]
}

// FormatGrains returns words such as "8 of size 3, 2 of size 7".
func FormatGrains(grains hamster.Grains) string {
	var kinds []string
	for i, count := range grains {
		if count > 0 {
			kinds = append(kinds, fmt.Sprintf("%d of size %d", count, i+1))
		}
	}
	return strings.Join(kinds, ", ")
}

// FormatPlace returns words such as "x 3, y -1 on floor 0".
func FormatPlace(p hamster.Place) string {
	return fmt.Sprintf("x %d, y %d on floor %d", p.X, p.Y, p.Floor)
}
