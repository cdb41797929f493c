package human

import (
	"encoding/csv"
	"errors"
	"strings"

	"github.com/podium/podium/reference/text"
)

// FindSeparator returns the first line that fits under a tab, a semicolon or a comma, and the
// separator under which it fits best. A fit of 0 is none. Without such a line it returns -1 and a comma.
func FindSeparator(lines []string, fit func(cells []string) int) (line int, separator rune) {
	for i, line := range lines {
		best := 0
		for _, candidate := range "\t;," { // a cell is most likely to hold a comma
			cells, _ := NewCSVReader(line, candidate).Read() // what is no CSV has no cells
			if n := fit(cells); n > best && (len(cells) > 1 || candidate == ',') {
				separator, best = candidate, n
			}
		}
		if best > 0 {
			return i, separator
		}
	}
	return -1, ','
}

// NewCSVReader takes rows of any length, and spaces before a cell.
func NewCSVReader(content string, separator rune) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(content))
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = separator, -1, separator != '\t'
	return reader
}

// CSVError explains the error of a reader that started after so many lines of a file. It is nil at the end of the file.
func CSVError(file string, linesBefore int, err error) error {
	if fault, ok := errors.AsType[*csv.ParseError](err); ok {
		return text.Errorf(file, linesBefore+fault.StartLine, "%v; put a whole cell in quotes, and double any quote within it", fault.Err)
	}
	return nil // a string cannot fail to be read
}
