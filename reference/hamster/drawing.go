package hamster

import (
	"strings"
	"unicode/utf8"

	"github.com/podium/podium/reference/text"
)

// fieldWidth is the number of columns from one post of a drawing to the next.
const fieldWidth = 4

// A drawing collects the lines of one floor: rows of posts and rows of fields in turn.
type drawing struct {
	rows []text.Line
	// marks lists the letters that may stand in a field.
	marks string
}

func isDrawn(line string) bool {
	line = strings.TrimSpace(line)
	return strings.HasPrefix(line, "|") || len(line) > 1 && isPost(line[0]) && (line[1] == '-' || line[1] == ' ' || line[1] == '\t')
}

func isPost(b byte) bool { return b == '+' || b == 'o' || b == 'O' }

func (d *drawing) size() (width, height int) {
	return len(d.rows[0].Text) / fieldWidth, len(d.rows) / 2
}

// add checks one more line. Room is the number of fields that the floor may have.
func (d *drawing) add(line text.Line, room int) error {
	line.Text = strings.TrimSpace(line.Text)
	d.rows = append(d.rows, line)
	width, height := d.size()
	switch {
	case width > MaxSide || height > MaxSide:
		return line.Errorf("a floor may be at most %d fields wide and high", MaxSide)
	case width*height > room:
		return line.Errorf("a maze may have at most %d fields on all its floors", MaxFields)
	case strings.Contains(line.Text, "\t"):
		return line.Errorf("a tab in a drawing has no fixed width; use spaces")
	}
	if err := d.checkRow(line); err != nil {
		return err
	}
	switch first := d.rows[0]; {
	case width == 0 || len(first.Text)%fieldWidth != 1:
		return line.Errorf("the top of a floor must look like +---+---+, from post to post")
	case len(line.Text) != len(first.Text):
		return line.Errorf("this row is %d characters long, but the top one (line %d) is %d; each row runs from outer wall to outer wall",
			len(line.Text), first.Number, len(first.Text))
	case strings.HasSuffix(line.Text, "|") != strings.HasPrefix(line.Text, "|"):
		return line.Errorf("the wall around the floor has a gap; close it")
	}
	return nil
}

func (d *drawing) checkRow(line text.Line) error {
	posts := len(d.rows)%2 == 1
	for i := range len(line.Text) {
		b, want := line.Text[i], ""
		switch edge := i%fieldWidth == 0; {
		case posts && edge && !isPost(b):
			want = "a post, + or o,"
		case posts && !edge && (b != '-' && b != ' ' || b != line.Text[i-i%fieldWidth+1]):
			want = "a wall --- or three spaces between two posts"
		case !posts && edge && b != '|' && b != ' ':
			want = "a wall | or a space"
		case !posts && !edge && b != ' ' && strings.IndexByte(d.marks, b) < 0:
			want = "an empty field"
		default:
			continue
		}
		found, _ := utf8.DecodeRuneInString(line.Text[i:])
		return line.Errorf("column %d of the drawing has %q where %s must be", i+1, found, want)
	}
	return nil
}

// floor returns the finished drawing as a floor with its top left field at x and y.
func (d *drawing) floor(x, y int) (*Floor, error) {
	top, bottom := d.rows[0], d.rows[len(d.rows)-1]
	if len(d.rows) < 3 || len(d.rows)%2 == 0 {
		return nil, bottom.Errorf("the drawing ends here without its bottom wall; add a row like +---+---+")
	}
	for _, outer := range []text.Line{top, bottom} {
		if strings.Contains(outer.Text, " ") {
			return nil, outer.Errorf("the wall around the floor has a gap; close it, or add the rows that are missing")
		}
	}
	width, height := d.size()
	f := NewFloor(x, y, width, height)
	for row := range height {
		above, fields := d.rows[2*row].Text, d.rows[2*row+1].Text
		for column := range width {
			f.SetWall(x+column, y+row, North, above[fieldWidth*column+1] == '-')
			f.SetWall(x+column, y+row, West, fields[fieldWidth*column] == '|')
		}
	}
	return f, nil
}

// appendDrawing appends the floor as a file draws it.
func (f *Floor) appendDrawing(b []byte) []byte {
	row := func(y int, side Heading, wall, open, end string) {
		for x := f.X; x < f.X+f.width; x++ {
			if f.Wall(x, y, side) {
				b = append(b, wall...)
			} else {
				b = append(b, open...)
			}
		}
		b = append(b, end...)
	}
	for y := f.Y; y < f.Y+f.height; y++ {
		row(y, North, "+---", "+   ", "+\n")
		row(y, West, "|   ", "    ", "|\n")
	}
	row(f.Y+f.height-1, South, "+---", "+   ", "+\n")
	return b
}
