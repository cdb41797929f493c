package sokoslide

import (
	"fmt"
	"strings"
)

const (
	// Size is the number of rows and of columns of a level.
	Size = 16
	// MinMoves is the least answer of any level: each piece has to move.
	MinMoves = 3
	// MaxMoves is the greatest answer of a level that is fit for a contest.
	MaxMoves = 255
)

const (
	ice           = '.'
	wall          = '#'
	pieceLetters  = "rgb"
	targetLetters = "RGB"
	letters       = pieceLetters + targetLetters

	pieces = len(pieceLetters)
	cells  = Size * Size
)

// A Level is a grid, indexed [row][column], of '.' for ice, '#' for wall,
// 'r', 'g' and 'b' for the pieces and 'R', 'G' and 'B' for their targets.
type Level [Size][Size]byte

// A cell is row*Size + column.
type cell = uint8

// A state holds the cells of the red, green and blue piece.
type state [pieces]cell

// String returns the rows, each with its newline.
func (l Level) String() string {
	var rows strings.Builder
	for _, row := range l {
		rows.Write(row[:])
		rows.WriteByte('\n')
	}
	return rows.String()
}

func (l *Level) at(c cell) byte { return l[c/Size][c%Size] }

func (l *Level) set(c cell, content byte) { l[c/Size][c%Size] = content }

// ends returns where the pieces and the targets of a valid level are.
func (l *Level) ends() (start, goal state) {
	for c := range cells {
		content := l.at(cell(c))
		for piece := range pieces {
			switch content {
			case pieceLetters[piece]:
				start[piece] = cell(c)
			case targetLetters[piece]:
				goal[piece] = cell(c)
			}
		}
	}
	return start, goal
}

// A flaw is a broken rule of a level, in a row that counts from 0.
type flaw struct {
	row   int
	cause string
}

func flawAt(c cell, format string, args ...any) *flaw {
	place := fmt.Sprintf("row %d, column %d ", c/Size+1, c%Size+1)
	return &flaw{int(c / Size), place + fmt.Sprintf(format, args...)}
}

// validate reports the first rule that the grid breaks. It does not solve it.
func (l *Level) validate() error {
	if f := l.flaw(); f != nil {
		return fmt.Errorf("invalid level: %s", f.cause)
	}
	return nil
}

func (l *Level) flaw() *flaw {
	var found [len(letters)]bool
	for i := range cells {
		c := cell(i)
		content := l.at(c)
		switch {
		case content == wall:
		case onBorder(c):
			return flawAt(c, "is on the border, which must be all '#'")
		case content != ice:
			letter := strings.IndexByte(letters, content)
			if letter < 0 {
				return flawAt(c, "holds %q; %s", content, cellAdvice)
			}
			if found[letter] {
				return flawAt(c, "holds a second %q; %s", content, letterAdvice)
			}
			found[letter] = true
		}
	}
	for letter, ok := range found {
		if !ok {
			return &flaw{0, fmt.Sprintf("the level has no %q; %s", letters[letter], letterAdvice)}
		}
	}
	if c, ok := l.cutOff(); ok {
		return flawAt(c, "is walled off from the rest; open a way to it, or fill it with '#'")
	}
	return nil
}

const (
	cellAdvice   = "a cell is one of . # r g b R G B"
	letterAdvice = "each of r g b R G B occurs exactly once"
)

func onBorder(c cell) bool {
	row, column := c/Size, c%Size
	return row == 0 || row == Size-1 || column == 0 || column == Size-1
}

// cutOff returns a free cell outside the largest connected area, if there is one.
func (l *Level) cutOff() (cell, bool) {
	rest := *l
	var largest cell
	most := 0
	for i := range cells {
		c := cell(i)
		area := rest.fill(c)
		switch {
		case area == 0:
		case most == 0:
			largest, most = c, area
		case area > most:
			return largest, true
		default:
			return c, true
		}
	}
	return 0, false
}

// fill turns the free area around a cell into wall, and returns its size.
func (l *Level) fill(c cell) int {
	if l.at(c) == wall {
		return 0
	}
	l.set(c, wall)
	return 1 + l.fill(c-1) + l.fill(c+1) + l.fill(c-Size) + l.fill(c+Size)
}
