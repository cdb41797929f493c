package hashi

import (
	"fmt"
	"iter"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/podium/podium/reference/text"
)

// A format is a kind of puzzle file, named for its extension.
type format string

const (
	formatXY    format = "xy"
	formatPlain format = "plain"
	formatHas   format = "has"
	formatIDs   format = "txt"
)

type lines = iter.Seq[text.Line]

// Extensions returns the endings of puzzle files, that of [Puzzle.XY] first.
func Extensions() []string { return []string{".xy", ".plain", ".has", ".txt"} }

// ReadPuzzles returns the puzzles of a file: one, or several from a list of game
// IDs. The format is told by the line `# W:H (xy)` or `# W:H (plain)`, else by the
// path's extension, else by the first line of data. An error is a [*text.Error].
func ReadPuzzles(path string, data []byte) ([]*Puzzle, error) {
	all := text.Lines(path, data)
	h, err := readHead(path, all)
	if err != nil {
		return nil, err
	}
	if h.format == formatIDs {
		return readIDs(h.body(all))
	}
	if err := h.checkSingle(all); err != nil {
		return nil, err
	}
	var p *Puzzle
	switch h.format {
	case formatXY:
		p, err = readXY(h, all)
	case formatPlain:
		p, err = readPlain(h, all)
	case formatHas:
		p, err = readHas(h, all)
	}
	if err != nil {
		return nil, err
	}
	return []*Puzzle{p}, nil
}

// A head is all that stands above a file's data.
type head struct {
	format        format
	width, height int // 0 where no line states them
	// These are the last lines of each kind, or 0.
	sizeLine, titleLine, blankLine int
	first                          text.Line // of the data
}

// pattern compiles an expression at its first use, so that a program starts without that cost.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

var sizeComment = pattern(`(?i)^\s*"?#[\s,;"]*(\d+)\s*:\s*(\d+)[\s,;"]*(?:\(\s*(xy|plain)\s*\))?[\s,;"]*$`)

func readHead(path string, all lines) (head, error) {
	var h head
	for line := range all {
		switch {
		case len(line.Text) > maxIDLength:
			return h, at(line, errLongLine)
		case isComment(line):
			if err := h.readSize(line); err != nil {
				return h, err
			}
		case isBlank(line):
			h.blankLine = line.Number
		case isTitle(line) || underlines(line, h.titleLine):
			h.titleLine = line.Number
		default:
			h.first = line
			return h, h.chooseFormat()
		}
	}
	return h, text.Errorf(path, 0, "the file holds no puzzle: expected lines of x,y,count, a grid of digits, or game IDs")
}

func (h *head) readSize(line text.Line) error {
	match := sizeComment().FindStringSubmatch(line.Text)
	// A bare `# 12:30` below the size is a comment like any other.
	if match == nil || h.sizeLine != 0 && match[3] == "" {
		return nil
	}
	size, err := line.Ints(match[1:3])
	if err != nil {
		return err
	}
	h.width, h.height, h.sizeLine, h.format = size[0], size[1], line.Number, format(strings.ToLower(match[3]))
	return at(line, checkSize(h.width, h.height))
}

func (h *head) chooseFormat() error {
	name := strings.ToLower(h.first.File)
	named := format(strings.TrimPrefix(filepath.Ext(name), "."))
	switch {
	case named == "solution":
		return text.Errorf(h.first.File, 0, "this is a solution, where a puzzle is expected")
	case h.format != "":
	case named == formatXY || named == formatPlain || named == formatHas:
		h.format = named
	case gameIDStart().MatchString(h.first.Text):
		h.format = formatIDs
	case strings.ContainsAny(h.first.Text, ",;"):
		h.format = formatXY
	default:
		return h.first.Errorf("cannot tell the format from %s: name the file .xy, .plain or .has, or list game IDs such as 3x1m2:1a1",
			text.Quote(h.first.Text))
	}
	return nil
}

// checkSingle refuses files that were joined, whose islands would mix.
func (h head) checkSingle(all lines) error {
	if h.sizeLine == 0 {
		return nil
	}
	for line := range all {
		if line.Number > h.first.Number && isComment(line) {
			if match := sizeComment().FindStringSubmatch(line.Text); match != nil && match[3] != "" {
				return line.Errorf("a second puzzle starts here; give each a file of its own")
			}
		}
	}
	return nil
}

// body yields the lines of data, without comments and empty lines.
func (h head) body(all lines) lines {
	return func(yield func(text.Line) bool) {
		for line := range all {
			if line.Number >= h.first.Number && !isComment(line) && !isBlank(line) && !yield(line) {
				return
			}
		}
	}
}

// puzzle takes the islands' extent for the size, where the head states none.
func (h head) puzzle(islands []Island) (*Puzzle, error) {
	width, height := h.width, h.height
	for _, island := range islands {
		width, height = max(width, island.X+1), max(height, island.Y+1)
	}
	p, err := NewPuzzle(max(width, 1), max(height, 1), islands)
	return p, at(text.Line{File: h.first.File}, err)
}

// add appends an island from a line of the file, if it fits the grid.
func (h *head) add(islands []Island, island Island, line text.Line) ([]Island, error) {
	if len(islands) == maxIslands {
		return nil, at(line, errTooManyIslands)
	}
	width, height, advice := MaxSide, MaxSide, ""
	if h.width != 0 {
		width, height = h.width, h.height
	}
	if err := checkIsland(island, width, height); err != nil {
		if h.sizeLine != 0 && (island.X >= width || island.Y >= height) {
			advice = "; line " + strconv.Itoa(h.sizeLine) + " gives the size, width first"
			if h.format == formatPlain && island.Y >= height {
				advice += ", and each empty line below it is a row"
			}
		}
		return nil, line.Errorf("%v%s", err, advice)
	}
	return append(islands, island), nil
}

// at gives an error its place.
func at(line text.Line, err error) error {
	if err == nil {
		return nil
	}
	return line.Errorf("%v", err)
}

// spreadsheetError matches a first cell such as #N/A or #DIV/0!, which is damaged data.
var spreadsheetError = pattern(`^#(N/A|[A-Z/0]+[!?])"?[,;\t]`)

func isComment(line text.Line) bool {
	content := strings.TrimLeft(line.Text, " \t\"")
	return strings.HasPrefix(content, "#") && !spreadsheetError().MatchString(content)
}

// isBlank holds for a spreadsheet's empty row too.
func isBlank(line text.Line) bool {
	return strings.TrimLeft(line.Text, " \t,;\"") == ""
}

var (
	word = pattern(`\pL{3}`)
	// dataLike matches a line that starts with a number, or ends in two.
	dataLike = pattern(`^[\s"]*\d|([\s,;"]+\d+){2}[,;"]*$`)
	// numberedTitle matches words after a number, a size or a date, as in "7x7 easy".
	numberedTitle = pattern(`^[\s"]*\d[\dx./-]*\s+\pL{3}\D*$`)
	// columnNames matches a table's head, such as "x1,y1,x2,y2".
	columnNames = pattern(`^([\s,;"]*\pL+_?\d?\b){4}[,;"]*$`)
	underline   = pattern(`^\s*[-=_*~]{3,}$`)
)

// isTitle tells words above the data from data with a slip in it, which must not
// be passed over.
func isTitle(line text.Line) bool {
	s := line.Text
	if len(s) > maxLineLength || !strings.ContainsFunc(s, unicode.IsLetter) {
		return false
	}
	return !strings.ContainsFunc(s, unicode.IsDigit) || word().MatchString(s) && !dataLike().MatchString(s) ||
		numberedTitle().MatchString(s) || columnNames().MatchString(s)
}

// underlines holds for a row of dashes or the like right below a title, whose line is 0 if there is none.
func underlines(line text.Line, titleLine int) bool {
	return titleLine != 0 && line.Number == titleLine+1 && len(line.Text) <= maxLineLength && underline().MatchString(line.Text)
}

// numbers reads a line with one number for each of the names, and perhaps a comment.
func numbers(line text.Line, names ...string) ([]int, error) {
	data := line
	if data.Text, _, _ = strings.Cut(line.Text, "#"); len(data.Text) <= maxLineLength {
		if fields := data.Fields(); len(fields) == len(names) {
			return line.Ints(fields)
		}
	}
	return nil, line.Errorf("expected the %d numbers %s, found %s", len(names), strings.Join(names, ","), text.Quote(line.Text))
}

// These bound a line, in bytes, before it is split or matched.
const (
	maxLineLength = 64 * MaxSide // of numbers, or a title
	maxIDLength   = 2 * MaxSide * MaxSide
)

var errLongLine = fmt.Errorf("the line is too long for a grid of at most %dx%d", MaxSide, MaxSide)
