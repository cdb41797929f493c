package submission

import (
	"encoding/csv"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/podium/podium/reference/text"
)

// The columns of a list, in their order where it has no header.
const (
	pathColumn = iota
	nameColumn
	timeColumn
)

var headings = map[string]int{
	"path": pathColumn, "file": pathColumn,
	"name": nameColumn, "as": nameColumn, "entry": nameColumn,
	"at": timeColumn, "time": timeColumn, "date": timeColumn,
}

// ReadList reads a CSV file with a path, a name and a time on each line. A
// header may name the columns in any order, among others. Paths are relative to the file.
func ReadList(file string, data []byte) ([]Upload, error) {
	var submissions []Upload
	order, width, headed := []int{0, 1, 2}, 3, false
	for line := range text.Lines(file, data) {
		cells, err := split(line)
		if err != nil {
			return nil, err
		}
		first := len(submissions) == 0 && !headed
		filled := len(slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return cell == "" }))
		if filled == 0 || strings.HasPrefix(line.Text, "#") || first && filled == 1 && filepath.Ext(cells[0]) == "" { // a title
			continue
		}
		if named := header(cells); first && named != nil {
			if one, other := rivals(cells); other != "" {
				return nil, line.Errorf("the columns %q and %q could both be meant; rename one, or join a date and its time in one column", one, other)
			}
			// A column of times under another heading must not be lost.
			if named[timeColumn] < 0 && filled > 2 {
				return nil, line.Errorf(`no column is called "at" or "time"; rename the one with the times, or add an empty one`)
			}
			order, width, headed = named, len(cells), true
			continue
		}
		cell := func(column int) string {
			if at := order[column]; at >= 0 && at < len(cells) {
				return cells[at]
			}
			return ""
		}
		s := Upload{Path: cell(pathColumn), Name: cell(nameColumn), At: cell(timeColumn), Line: line}
		if s.Path == "" || s.Name == "" || strings.Join(cells[min(width, len(cells)):], "") != "" {
			return nil, line.Errorf(`expected a path, a name and a time, as in: mail/solver.zip,greedy,"2027-03-03 21:15"`)
		}
		if s.Path = filepath.FromSlash(strings.ReplaceAll(s.Path, `\`, "/")); !filepath.IsAbs(s.Path) {
			s.Path = filepath.Join(filepath.Dir(file), s.Path)
		}
		submissions = append(submissions, s)
	}
	if len(submissions) == 0 {
		return nil, text.Errorf(file, 0, "the list is empty; give a path, a name and a time on each line")
	}
	return submissions, nil
}

// split takes the first of tab, semicolon and comma that the line has outside quotes.
func split(line text.Line) ([]string, error) {
	reader := csv.NewReader(strings.NewReader(line.Text + "\n"))
	var unquoted string
	for i, part := range strings.Split(line.Text, `"`) {
		if i%2 == 0 {
			unquoted += part
		}
	}
	for _, separator := range ";\t" {
		if strings.ContainsRune(unquoted, separator) {
			reader.Comma = separator
		}
	}
	reader.TrimLeadingSpace = reader.Comma != '\t'
	cells, err := reader.Read()
	if fault, ok := errors.AsType[*csv.ParseError](err); ok {
		return nil, line.Errorf("%v; put a whole cell in quotes, and double any quote within it", fault.Err)
	}
	for i := range cells {
		cells[i] = strings.TrimSpace(cells[i])
	}
	return cells, nil
}

// header returns the place of each column, -1 for a missing time, or nil if the cells are no header.
func header(cells []string) []int {
	order := []int{-1, -1, -1}
	for at, cell := range cells {
		if column, known := headings[strings.ToLower(cell)]; known {
			order[column] = at
		}
	}
	if order[pathColumn] < 0 || order[nameColumn] < 0 {
		return nil
	}
	return order
}

// rivals returns two headings that stand for the same column, if there are any.
func rivals(cells []string) (one, other string) {
	seen := map[int]string{}
	for _, cell := range cells {
		if column, known := headings[strings.ToLower(cell)]; known {
			if seen[column] != "" {
				return seen[column], cell
			}
			seen[column] = cell
		}
	}
	return "", ""
}
