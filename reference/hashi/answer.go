package hashi

import (
	"fmt"
	"strings"

	"github.com/podium/podium/reference/text"
)

// Unsolvable is the answer to a puzzle that has no solution.
const Unsolvable = "unsolvable"

const (
	// maxBridges is the limit of one solution: no puzzle needs more.
	maxBridges = 4 * maxIslands
	// maxAnswer is the limit of the bridges in all solutions of an answer.
	maxAnswer = 2_000_000
)

var errTooManyBridges = fmt.Errorf("the solution has more than the limit of %d bridges", maxBridges)

// An Answer is what a solver hands in: the claim that there is no solution, or at least one.
type Answer struct {
	Unsolvable bool
	Solutions  [][]Bridge
}

var solutionComment = pattern(`(?i)\(\s*(xy|plain)\.solution\s*\)`)

// ReadAnswer reads the word [Unsolvable], or solutions in either format, each
// after the first under its line `# (xy.solution)` or `# (plain.solution)`. It does
// not check the bridges, only that a grid shows the puzzle's islands. An error
// is a [*text.Error].
func ReadAnswer(p *Puzzle, path string, data []byte) (Answer, error) {
	r := answerReader{puzzle: p}
	for line := range text.Lines(path, data) {
		if err := r.read(line); err != nil {
			return Answer{}, err
		}
	}
	if err := r.finish(); err != nil {
		return Answer{}, err
	}
	switch {
	case r.claim.Number != 0 && r.hasData:
		return Answer{}, r.claim.Errorf("the answer says %q and gives bridges too; give one or the other", Unsolvable)
	case r.claim.Number != 0:
		return Answer{Unsolvable: true}, nil
	case !r.hasData && r.title.Number != 0:
		return Answer{}, r.title.Errorf("expected bridges or the word %q, found %s", Unsolvable, text.Quote(r.title.Text))
	case len(r.solutions) == 0:
		return Answer{}, text.Errorf(path, 0, "it is empty: expected bridges or the word %q", Unsolvable)
	}
	return Answer{Solutions: r.solutions}, nil
}

type answerReader struct {
	puzzle       *Puzzle
	solutions    [][]Bridge
	claim, title text.Line
	hasData      bool
	bridges      int // in all solutions

	// Of the solution under way:
	format format
	headed bool
	lines  []text.Line // those that are not empty
	rows   []int       // the row of each, were it a grid
	row    int
}

func (r *answerReader) read(line text.Line) error {
	switch {
	case isComment(line):
		if match := solutionComment().FindStringSubmatch(line.Text); match != nil {
			err := r.finish()
			r.format, r.headed = format(strings.ToLower(match[1])), true
			return err
		}
	case isBlank(line):
		r.row++
	case strings.EqualFold(strings.Trim(line.Text, " \t,;\""), Unsolvable):
		r.claim = line
	case !r.hasData && isTitle(line) && strings.Trim(line.Text, bridgeSigns+" ") != "":
		r.title, r.row = line, 0
	case !r.hasData && underlines(line, r.title.Number):
	case len(r.lines) == maxBridges:
		return at(line, errTooManyBridges)
	default:
		r.lines, r.rows, r.hasData = append(r.lines, line), append(r.rows, r.row), true
		r.row++
	}
	return nil
}

// finish ends the solution under way, if there is one.
func (r *answerReader) finish() error {
	lines, rows := r.lines, r.rows
	r.lines, r.rows, r.row = nil, nil, 0
	if len(lines) == 0 && !r.headed {
		return nil
	}
	var bridges []Bridge
	var err error
	if len(lines) > 0 && (r.format == formatPlain || r.format == "" && isDrawing(lines)) {
		bridges, err = readDrawing(r.puzzle, lines, rows)
	} else {
		bridges, err = readBridges(lines)
	}
	r.solutions = append(r.solutions, bridges)
	if r.bridges += len(bridges); r.bridges > maxAnswer {
		return lines[0].Errorf("the solutions together have more than the limit of %d bridges; give fewer", maxAnswer)
	}
	return err
}

func isDrawing(lines []text.Line) bool {
	drawn := strings.HasSuffix(strings.ToLower(lines[0].File), ".plain.solution")
	for _, line := range lines {
		if strings.ContainsAny(line.Text, ",;") {
			return false
		}
		drawn = drawn || strings.ContainsAny(line.Text, bridgeSigns)
	}
	return drawn
}

func readBridges(lines []text.Line) ([]Bridge, error) {
	bridges := make([]Bridge, len(lines))
	for i, line := range lines {
		n, err := numbers(line, "x1", "y1", "x2", "y2")
		if err != nil {
			return nil, err
		}
		bridges[i] = Bridge{Point{n[0], n[1]}, Point{n[2], n[3]}, line.Number}
	}
	return bridges, nil
}
