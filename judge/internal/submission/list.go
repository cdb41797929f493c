package submission

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/reference/text"
)

// The columns of a list, in their order where it has no header.
const (
	pathColumn = iota
	nameColumn
	timeColumn
	authorsColumn
)

var headings = map[string]int{
	"path": pathColumn, "file": pathColumn,
	"name": nameColumn, "as": nameColumn, "entry": nameColumn,
	"at": timeColumn, "time": timeColumn, "date": timeColumn,
	"authors": authorsColumn, "author": authorsColumn,
}

// ReadList reads a CSV file with a path, a name and a time in each row. A header may
// name the columns in any order, among others, and add `authors`. Paths are relative to the file.
func ReadList(file string, data []byte) ([]Upload, error) {
	rows, err := readRows(file, data)
	if err != nil {
		return nil, err
	}
	order, width := []int{0, 1, 2, -1}, 3
	if len(rows) > 0 && header(rows[0].cells) != nil {
		if order, err = columnsOf(rows[0]); err != nil {
			return nil, err
		}
		width, rows = len(rows[0].cells), rows[1:]
	}
	if len(rows) == 0 {
		return nil, text.Errorf(file, 0, "the list is empty; give a path, a name and a time on each line")
	}
	var uploads []Upload
	for _, r := range rows {
		cell := func(column int) string {
			if at := order[column]; at >= 0 && at < len(r.cells) {
				return r.cells[at]
			}
			return ""
		}
		u := Upload{Path: cell(pathColumn), Name: cell(nameColumn), At: cell(timeColumn), Line: r.Line}
		u.Authors, u.AuthorsInDoubt = config.ParseAuthors(cell(authorsColumn))
		if u.Path == "" || u.Name == "" || filled(r.cells[min(width, len(r.cells)):]) > 0 {
			return nil, r.Errorf(`expected a path, a name and a time, as in: mail/solver.zip,greedy,"2027-03-03 21:15"`)
		}
		if u.Path = filepath.FromSlash(strings.ReplaceAll(u.Path, `\`, "/")); !filepath.IsAbs(u.Path) {
			u.Path = filepath.Join(filepath.Dir(file), u.Path)
		}
		uploads = append(uploads, u)
	}
	return uploads, nil
}

type row struct {
	text.Line
	cells []string
}

// readRows returns the rows of a list, less a title, comments and empty rows.
func readRows(file string, data []byte) (rows []row, err error) {
	if err := human.CheckEncoding(file, data); err != nil {
		return nil, err
	}
	var lines []string
	quotes := 0
	for line := range text.Lines(file, data) {
		// A name may start with #, but not with a space after it.
		if quotes%2 == 0 && strings.HasPrefix(line.Text+" ", "# ") {
			line.Text = ""
		}
		quotes += strings.Count(line.Text, `"`)
		lines = append(lines, line.Text)
	}
	_, separator := human.FindSeparator(lines, fit)
	reader := human.NewCSVReader(strings.Join(lines, "\n")+"\n", separator)
	for {
		cells, err := reader.Read()
		if err != nil {
			return rows, human.CSVError(file, 0, err)
		}
		for i := range cells {
			cells[i] = strings.TrimSpace(cells[i])
		}
		isTitle := filled(cells) == 1 && (len(rows) == 0 && filepath.Ext(cells[0]) == "" || strings.HasPrefix(cells[0], "#"))
		if number, _ := reader.FieldPos(0); filled(cells) > 0 && !isTitle {
			rows = append(rows, row{text.Line{File: file, Number: number}, cells})
		}
	}
}

// fit is highest for a header, and else grows with the cells, up to a path, a name and a time.
func fit(cells []string) int {
	if header(cells) != nil {
		return 3
	}
	return min(filled(cells), 3) - 1
}

func filled(cells []string) int {
	return len(slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return strings.TrimSpace(cell) == "" }))
}

// columnsOf refuses a header that leaves a doubt.
func columnsOf(head row) ([]int, error) {
	order := header(head.cells)
	if one, other := sameColumn(head.cells); other != "" {
		return nil, head.Errorf("the columns %q and %q could both be meant; rename one, or join a date and its time in one column", one, other)
	}
	// A column of times under another heading must not be lost.
	known := len(slices.DeleteFunc(slices.Clone(order), func(at int) bool { return at < 0 }))
	if order[timeColumn] < 0 && filled(head.cells) > known {
		return nil, head.Errorf(`no column is called "at" or "time"; rename the one with the times, or add an empty one`)
	}
	return order, nil
}

// header returns the place of each column, -1 for a missing one, or nil if the cells are no header.
func header(cells []string) []int {
	order := []int{-1, -1, -1, -1}
	for at, cell := range cells {
		if column, known := headings[strings.ToLower(strings.TrimSpace(cell))]; known {
			order[column] = at
		}
	}
	if order[pathColumn] < 0 || order[nameColumn] < 0 {
		return nil
	}
	return order
}

// sameColumn returns two headings that stand for the same column, if there are any.
func sameColumn(cells []string) (one, other string) {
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
