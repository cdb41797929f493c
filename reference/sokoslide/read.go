package sokoslide

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/podium/podium/reference/text"
)

// A Record is one level of a level file.
type Record struct {
	Level Level
	// Line is the number of the line that holds its first row.
	Line int
	// Answer is the number of moves that the file states, or 0 if it states none.
	Answer int
}

// Read returns the levels of a level file, all valid. The file's name is for
// errors, which are of type [*text.Error].
func Read(file string, data []byte) ([]Record, error) {
	var r reader
	for line := range text.Lines(file, data) {
		if err := r.take(line); err != nil {
			return nil, err
		}
	}
	switch {
	case len(r.rows) > 0:
		return nil, r.rows[0].Errorf("the level that starts here has %d of its %d rows when the file ends", len(r.rows), Size)
	case len(r.records) == 0:
		return nil, text.Errorf(file, 0, "no level found; a level is %d rows of %d cells, and %s", Size, Size, cellAdvice)
	case r.title != nil:
		return nil, r.title.Errorf("%s is neither an answer nor the title of a level; remove it", text.Quote(r.title.Text))
	}
	return r.records, nil
}

// longestLine bounds a line, in bytes, before it is split.
const longestLine = 4096

var (
	number = regexp.MustCompile(`^[-+]?[0-9]+(\.[0-9]*)?$`)
	// banner matches a title such as "###### Level 1 ######". No top row has a word in it.
	banner = regexp.MustCompile(`^\s*#+ +\pL{3}`)
)

// A reader sorts lines into rows, answers and titles. It takes text for a title
// only where it cannot be a mistyped answer or row.
type reader struct {
	records []Record
	level   Level
	rows    []text.Line // of the level that is being read
	lastRow int         // the line on which the latest level ended
	title   *text.Line  // the first since that level
}

func (r *reader) take(line text.Line) error {
	if len(line.Text) > longestLine {
		return line.Errorf("this line is too long for a row, an answer or a title; a level is %d rows of %d cells", Size, Size)
	}
	fields := line.Fields()
	// A spreadsheet puts separators between the cells.
	row := strings.Join(fields, "")
	switch {
	case row == "":
		return nil
	case resemblesRow(row) && (len(r.rows) > 0 || !banner.MatchString(line.Text)):
		return r.takeRow(line, row)
	case len(r.rows) > 0:
		return line.Errorf("%s stands where row %d of the level from line %d must come; a level is %d rows of %d cells",
			text.Quote(line.Text), len(r.rows)+1, r.rows[0].Number, Size, Size)
	case number.MatchString(row), len(r.records) > 0 && line.Number == r.lastRow+1:
		return r.takeAnswer(line, fields)
	case r.title == nil:
		r.title = &line
	}
	return nil
}

// resemblesRow is true of a row with a few typing errors too.
func resemblesRow(s string) bool {
	plain := strings.Count(s, string(wall)) + strings.Count(s, string(ice))
	return plain >= Size/2 && 2*plain >= len(s)
}

func (r *reader) takeRow(line text.Line, row string) error {
	for i, content := range row {
		if content != wall && content != ice && !strings.ContainsRune(letters, content) {
			return line.Errorf("column %d holds %q; %s", i+1, content, cellAdvice)
		}
	}
	if len(row) != Size {
		return line.Errorf("this row has %d cells; it must have %d", len(row), Size)
	}
	if len(r.rows) == 0 && strings.Trim(row, string(wall)) != "" {
		return line.Errorf("a level starts here, so this row must be all '#'; or has a level above more or fewer than %d rows?", Size)
	}
	copy(r.level[len(r.rows)][:], row)
	if r.rows = append(r.rows, line); len(r.rows) < Size {
		return nil
	}
	if f := r.level.flaw(); f != nil {
		return r.rows[f.row].Errorf("%s", f.cause)
	}
	r.records = append(r.records, Record{Level: r.level, Line: r.rows[0].Number})
	r.rows, r.lastRow, r.title = r.rows[:0], line.Number, nil
	return nil
}

func (r *reader) takeAnswer(line text.Line, fields []string) error {
	if len(r.records) == 0 || r.title != nil || r.records[len(r.records)-1].Answer != 0 {
		return line.Errorf("%s belongs to no level; one answer may stand below the rows of each", text.Quote(line.Text))
	}
	numbers, err := line.Ints(fields)
	if err != nil || len(numbers) != 1 || numbers[0] < 1 {
		return line.Errorf("%s is not an answer; write the number of moves alone, or an empty line before a title", text.Quote(line.Text))
	}
	r.records[len(r.records)-1].Answer = numbers[0]
	return nil
}

// String returns the record as a level file of its own.
func (r Record) String() string {
	if r.Answer == 0 {
		return r.Level.String()
	}
	return r.Level.String() + strconv.Itoa(r.Answer) + "\n"
}
