package hamster

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/podium/podium/reference/text"
)

// statementForms gives the form of each statement that may follow the first.
var statementForms = map[string]string{
	"floor":  "floor X Y",
	"home":   "home FLOOR X Y HEADING",
	"corn":   "corn FLOOR X Y SIZE COUNT",
	"beamer": "beamer FLOOR X Y FLOOR X Y",
}

// Parse reads a maze file. An error is a [*text.Error] that names the file.
func Parse(file string, data []byte) (*Maze, error) {
	p := parser{file: file, maze: newMaze()}
	for line := range text.Lines(file, data) {
		if err := p.read(line); err != nil {
			return nil, err
		}
	}
	if err := p.finish(); err != nil {
		return nil, err
	}
	return p.maze, nil
}

type parser struct {
	file string
	maze *Maze

	header   text.Line // the last `maze N` before the first floor
	stray    text.Line // words below it, which are a title only if another header follows
	begun    bool      // the title and the header are behind
	anchored int       // the number of comments that have their statement
	homeLine int

	floorLine text.Line // the statement of the floor that is being drawn
	origin    []int
	drawing   *drawing
	fields    int

	statements int
	// mentions are checked at the end, so that statements may come in any order.
	mentions []mention
}

type mention struct {
	line    int
	keyword string
	place   Place
}

func (p *parser) read(line text.Line) error {
	content, remark, commented := strings.Cut(line.Text, "#")
	line.Text = content
	if commented {
		if err := p.comment(line, "#"+remark); err != nil {
			return err
		}
	}
	if isDrawn(content) && (p.begun || strings.Contains(content, "---")) {
		if p.stray.Number != 0 {
			return p.begin(line.Number)
		}
		if p.drawing == nil {
			return line.Errorf("a drawing needs the lines `maze %d` and `floor X Y` above it; `podium hamster import` reads a micromouse maze", formatVersion)
		}
		return p.drawing.add(line, MaxFields-p.fields)
	}
	// A statement is short. Splitting an endless line would take memory for nothing.
	const longestStatement = 4096
	if len(content) > longestStatement {
		return line.Errorf("this line is neither a row of a drawing nor a statement: %s", text.Quote(content))
	}
	switch fields := line.Fields(); {
	case len(fields) == 0:
		return nil
	case p.begun:
		return p.statement(line, fields)
	default:
		return p.preamble(line, fields)
	}
}

func (p *parser) comment(line text.Line, comment string) error {
	p.maze.Comments = append(p.maze.Comments, Comment{Text: comment})
	return p.count(line)
}

func (p *parser) count(line text.Line) error {
	if p.statements++; p.statements > maxStatements {
		return line.Errorf("a maze may have at most %d lines with corn, a beamer or a comment", maxStatements)
	}
	return nil
}

// anchor ties the comments since the last statement to the one just read.
func (p *parser) anchor(anchor string) {
	for ; p.anchored < len(p.maze.Comments); p.anchored++ {
		p.maze.Comments[p.anchored].anchor = anchor
	}
}

// preamble reads a line before the first statement: the header, or a title, which becomes a comment.
func (p *parser) preamble(line text.Line, fields []string) error {
	keyword := strings.ToLower(fields[0])
	// Any other number after "maze" may yet turn out to be a title's.
	sure := p.version() == strconv.Itoa(formatVersion)
	switch {
	case keyword == "maze" && len(fields) == 2 && areNumbers(fields[1:]):
		p.header, p.stray = line, text.Line{}
		p.anchor("")
		return nil
	case statementForms[keyword] != "" && (len(fields) > 2 && areNumbers(fields[1:3]) || sure):
		if err := p.begin(line.Number); err != nil {
			return err
		}
		return p.statement(line, fields)
	case sure && p.stray.Number == 0:
		p.stray = line
	}
	return p.comment(line, "# "+strings.TrimSpace(line.Text))
}

func areNumbers(fields []string) bool {
	_, err := text.Line{}.Ints(fields)
	return err == nil
}

func (p *parser) version() string {
	if p.header.Number == 0 {
		return ""
	}
	return p.header.Fields()[1]
}

func (p *parser) begin(line int) error {
	p.begun = true
	if p.header.Number == 0 {
		return text.Errorf(p.file, line, "a maze file must start with the line `maze %d`", formatVersion)
	}
	if version := p.version(); version != strconv.Itoa(formatVersion) {
		return p.header.Errorf("this is maze format %s, and only format %d is known; a newer podium may read it", version, formatVersion)
	}
	if p.stray.Number != 0 {
		return p.statement(p.stray, p.stray.Fields()) // which says what is wrong with it
	}
	return nil
}

func (p *parser) statement(line text.Line, fields []string) error {
	keyword, arguments := strings.ToLower(fields[0]), fields[1:]
	form := statementForms[keyword]
	switch {
	case keyword == "maze":
		return line.Errorf("a file holds one maze; move the one that starts here to a file of its own")
	case form == "":
		return line.Errorf("%s is not a statement; write floor, home, corn or beamer, or start a comment with #", text.Quote(fields[0]))
	case len(arguments) != strings.Count(form, " "):
		return line.Errorf("this line has %d values after %s; write `%s`", len(arguments), keyword, form)
	}
	if err := p.closeFloor(); err != nil {
		return err
	}
	if keyword == "home" {
		return p.home(line, arguments)
	}
	numbers, err := line.Ints(arguments)
	if err != nil {
		return err
	}
	switch keyword {
	case "floor":
		return p.floor(line, numbers)
	case "corn":
		return p.corn(line, p.mention(line, keyword, numbers), numbers[3], numbers[4])
	}
	return p.beamer(line, p.mention(line, keyword, numbers), p.mention(line, keyword, numbers[3:]))
}

func (p *parser) mention(line text.Line, keyword string, numbers []int) Place {
	place := Place{numbers[0], numbers[1], numbers[2]}
	p.mentions = append(p.mentions, mention{line.Number, keyword, place})
	return place
}

func (p *parser) floor(line text.Line, origin []int) error {
	if len(p.maze.Floors) == maxFloors {
		return line.Errorf("a maze may have at most %d floors", maxFloors)
	}
	if slices.Min(origin) < -maxCoordinate || slices.Max(origin) > maxCoordinate {
		return line.Errorf("a floor's X and Y must be from %d to %d", -maxCoordinate, maxCoordinate)
	}
	p.anchor(floorAnchor(len(p.maze.Floors)))
	p.floorLine, p.origin, p.drawing = line, origin, &drawing{}
	return nil
}

func (p *parser) closeFloor() error {
	if p.drawing == nil {
		return nil
	}
	if len(p.drawing.rows) == 0 {
		return p.floorLine.Errorf("this floor has no drawing; draw it right below, starting with +---+")
	}
	floor, err := p.drawing.floor(p.origin[0], p.origin[1])
	if err != nil {
		return err
	}
	p.maze.Floors, p.drawing = append(p.maze.Floors, floor), nil
	p.fields += len(floor.walls)
	return nil
}

func (p *parser) home(line text.Line, arguments []string) error {
	if p.homeLine != 0 {
		return line.Errorf("a maze has one home, and line %d gives it already", p.homeLine)
	}
	numbers, err := line.Ints(arguments[:3])
	if err != nil {
		return err
	}
	heading := slices.IndexFunc([]string{"north", "east", "south", "west"}, func(word string) bool {
		return strings.EqualFold(arguments[3], word) || strings.EqualFold(arguments[3], word[:1])
	})
	if heading < 0 {
		return line.Errorf("the heading %s is not N, E, S or W", text.Quote(arguments[3]))
	}
	p.anchor(homeAnchor)
	p.homeLine, p.maze.Home, p.maze.Heading = line.Number, p.mention(line, "home", numbers), Heading(heading)
	return nil
}

func (p *parser) corn(line text.Line, place Place, size, count int) error {
	switch {
	case size < 1 || size > MaxGrain:
		return line.Errorf("a grain's size is 1 to %d, not %d; write `%s`", MaxGrain, size, statementForms["corn"])
	case count < 0 || count > MaxCount-p.maze.Corn[place][size-1]:
		return line.Errorf("a field holds from 0 to %d grains of one size; change the count %d", MaxCount, count)
	case count > 0:
		p.maze.addCorn(place, size, count)
	}
	p.anchor(cornAnchor(place, size))
	return p.count(line)
}

func (p *parser) beamer(line text.Line, one, other Place) error {
	if one == other {
		return line.Errorf("both ends of this beamer are at %v; a pair needs two fields", one)
	}
	for _, end := range []Place{one, other} {
		if p.maze.hasBeamer(end) {
			return line.Errorf("the field %v has a beamer already; one line makes a pair that works both ways", end)
		}
	}
	p.maze.Beamers[one], p.maze.Beamers[other] = other, one
	p.anchor(beamerAnchor(one, other))
	return p.count(line)
}

func (p *parser) finish() error {
	if !p.begun {
		if err := p.begin(0); err != nil {
			return err
		}
	}
	if err := p.closeFloor(); err != nil {
		return err
	}
	p.anchor(endAnchor)
	if len(p.maze.Floors) == 0 {
		return text.Errorf(p.file, 0, "the maze has no floor; add `%s` and a drawing", statementForms["floor"])
	}
	for _, m := range p.mentions {
		if !p.maze.Contains(m.place) {
			return text.Errorf(p.file, m.line, "%s at %v is %s", m.keyword, m.place, p.maze.outside(m.place))
		}
	}
	if p.homeLine == 0 {
		return text.Errorf(p.file, 0, "the maze has no home; add `%s`", statementForms["home"])
	}
	return nil
}

// outside says how a place misses the maze.
func (m *Maze) outside(p Place) string {
	if p.Floor < 0 || p.Floor >= len(m.Floors) {
		return fmt.Sprintf("on no floor (the floors are 0..%d)", len(m.Floors)-1)
	}
	f := m.Floors[p.Floor]
	return fmt.Sprintf("outside floor %d (x %d..%d, y %d..%d)", p.Floor, f.X, f.X+f.width-1, f.Y, f.Y+f.height-1)
}
