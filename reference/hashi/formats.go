package hashi

import (
	"strings"

	"github.com/podium/podium/reference/text"
)

// The limits of a file of game IDs.
const (
	maxPuzzles     = 100_000
	maxFileIslands = 2_000_000
)

func readXY(h head, all lines) (*Puzzle, error) {
	var islands []Island
	seen := map[Point]int{}
	for line := range h.body(all) {
		n, err := numbers(line, "x", "y", "count")
		if err != nil {
			return nil, err
		}
		island := Island{Point{n[0], n[1]}, n[2]}
		if earlier, twice := seen[island.Point]; twice {
			return nil, line.Errorf("there is already an island at %v, on line %d; remove one", island.Point, earlier)
		}
		seen[island.Point] = line.Number
		if islands, err = h.add(islands, island, line); err != nil {
			return nil, err
		}
	}
	return h.puzzle(islands)
}

func readPlain(h head, all lines) (*Puzzle, error) {
	if h.titleLine > h.sizeLine && h.blankLine > h.titleLine {
		return nil, text.Errorf(h.first.File, h.blankLine,
			"cannot tell whether the empty lines below the title are rows of the grid; put the line `# W:H (plain)` right above the first row")
	}
	var islands []Island
	y := 0
	for line := range all {
		if line.Number <= max(h.sizeLine, h.titleLine) || isComment(line) {
			continue
		}
		row, err := readRow(line, "")
		if err != nil {
			return nil, err
		}
		for x, cell := range row {
			if cell == water {
				continue
			}
			if islands, err = h.add(islands, Island{Point{x, y}, int(cell - '0')}, line); err != nil {
				return nil, err
			}
		}
		y++
	}
	return h.puzzle(islands)
}

const water = ' '

// readRow returns the cells of a line of a grid: water, digits, and any of the signs.
func readRow(line text.Line, signs string) ([]byte, error) {
	var row []byte
	for _, r := range line.Text {
		switch {
		case len(row) == MaxSide:
			return nil, line.Errorf("the row is longer than the limit of %d cells", MaxSide)
		case r == water || r == '\u00a0':
			row = append(row, water)
		case r >= '1' && r <= '9' || strings.ContainsRune(signs, r):
			row = append(row, byte(r))
		case r == '\t':
			return nil, line.Errorf("the tab at x=%d could stand for any number of cells; use spaces", len(row))
		default:
			return nil, line.Errorf("%s at x=%d has no meaning in the grid: use 1 to 9 for an island and a space for water",
				text.Quote(string(r)), len(row))
		}
	}
	return row, nil
}

func readHas(h head, all lines) (*Puzzle, error) {
	stated, err := numbers(h.first, "rows", "columns", "islands")
	if err != nil {
		return nil, err
	}
	h.height, h.width, h.sizeLine = stated[0], stated[1], 0
	if err := checkSize(h.width, h.height); err != nil {
		return nil, at(h.first, err)
	}
	islands := make([]Island, 0, min(max(stated[2], 0), maxIslands))
	cell, cells := 0, h.width*h.height
	var row []int
	for line := range h.body(all) {
		if line.Number == h.first.Number {
			continue
		}
		if row, err = hasRow(row[:0], line); err != nil {
			return nil, err
		}
		if len(row)%h.width != 0 || cell+len(row) > cells {
			return nil, line.Errorf("these %d numbers do not fit the %d rows of %d columns that line %d states", len(row), h.height, h.width, h.first.Number)
		}
		for _, count := range row {
			if count != 0 {
				if islands, err = h.add(islands, Island{Point{cell % h.width, cell / h.width}, count}, line); err != nil {
					return nil, err
				}
			}
			cell++
		}
	}
	if cell != cells || len(islands) != stated[2] {
		return nil, h.first.Errorf("this line states %d rows and %d islands, but the grid has %d and %d; is the file cut short?",
			h.height, stated[2], cell/h.width, len(islands))
	}
	return h.puzzle(islands)
}

// hasRow appends the numbers of a line. Single digits between spaces, which is all
// that a clean file has, are taken without splitting the line.
func hasRow(row []int, line text.Line) ([]int, error) {
	if len(line.Text) > maxLineLength {
		return nil, line.Errorf("the line is too long; put each row on a line of its own")
	}
	for i, c := range []byte(line.Text) {
		if c == ' ' {
			continue
		}
		if c < '0' || c > '9' || i > 0 && line.Text[i-1] != ' ' {
			return line.Ints(line.Fields())
		}
		row = append(row, int(c-'0'))
	}
	return row, nil
}

// idParameters matches the start of an ID of Simon Tatham's Bridges, whose
// parameters may include those of its generator.
const idParameters = `(?i)^[\s"]*(\d+)x(\d+)([a-z0-9]*):`

var (
	gameIDStart   = pattern(idParameters)
	gameID        = pattern(idParameters + `(\w*)[\s,;"]*$`)
	parallelLimit = pattern(`m\d+`)
)

func readIDs(body lines) ([]*Puzzle, error) {
	var puzzles []*Puzzle
	islands := 0
	for line := range body {
		if len(puzzles) == maxPuzzles {
			return nil, line.Errorf("the file has more than the limit of %d puzzles; split it", maxPuzzles)
		}
		p, err := readID(line)
		if err != nil {
			return nil, err
		}
		if islands += len(p.islands); islands > maxFileIslands {
			return nil, line.Errorf("the file's puzzles together have more than the limit of %d islands; split it", maxFileIslands)
		}
		p.line = line.Number
		puzzles = append(puzzles, p)
	}
	return puzzles, nil
}

func readID(line text.Line) (*Puzzle, error) {
	if len(line.Text) > maxIDLength {
		return nil, at(line, errLongLine)
	}
	match := gameID().FindStringSubmatch(line.Text)
	if match == nil {
		return nil, line.Errorf("expected a game ID such as 3x1m2:1a1, found %s", text.Quote(line.Text))
	}
	size, err := line.Ints(match[1:3])
	if err != nil {
		return nil, err
	}
	h := head{width: size[0], height: size[1], first: line}
	if err := checkSize(h.width, h.height); err != nil {
		return nil, at(line, err)
	}
	parameters := strings.ToLower(match[3])
	if m := parallelLimit().FindString(parameters); m != "" && m != "m2" || strings.Contains(parameters, "l") {
		return nil, line.Errorf("the parameters %s ask for other rules; only m2, with loops allowed, is Hashi", text.Quote(match[3]))
	}
	var islands []Island
	cell := 0
	// Only an ID that is all in capitals has them for water: otherwise they are islands above 9.
	description := match[4]
	if line.Text == strings.ToUpper(line.Text) {
		description = strings.ToLower(description)
	}
	for _, r := range description {
		switch {
		case r >= 'a' && r <= 'z':
			cell += int(r-'a') + 1
		case r >= '1' && r <= '9':
			if islands, err = h.add(islands, Island{Point{cell % h.width, cell / h.width}, int(r - '0')}, line); err != nil {
				return nil, err
			}
			cell++
		default:
			return nil, line.Errorf("%q has no meaning in a game ID: use 1 to 9 for an island and a to z for water", r)
		}
	}
	if cell != h.width*h.height {
		return nil, line.Errorf("the ID describes %d cells, but a grid of %dx%d has %d", cell, h.width, h.height, h.width*h.height)
	}
	p, err := NewPuzzle(h.width, h.height, islands)
	return p, at(line, err)
}
