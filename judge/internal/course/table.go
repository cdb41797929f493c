package course

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"

	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/reference/text"
)

// mostTitleLines is how far down a header may stand.
const mostTitleLines = 20

// A table is a CSV file that knows where each cell lies, so that one can be
// replaced while every other byte stays.
type table struct {
	file      string
	data      []byte
	content   string
	separator rune
	header    row
	rows      []row
}

type row struct {
	line  int
	cells []string
	// spans holds the offsets of each cell's start and end in the table's content.
	spans [][2]int
}

// cell is empty for a column that the table or the row lacks.
func (r row) cell(column int) string {
	if column < 0 || column >= len(r.cells) {
		return ""
	}
	return r.cells[column]
}

// heading is the same for the ways to spell one: "E-Mail address" gives emailaddress.
func heading(cell string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, disk.Fold(cell))
}

// readTable reads a file whose header is its first line with one of the known headings.
func readTable(file string, known []string, example string) (*table, error) {
	data, err := text.ReadFile(file)
	if err != nil {
		return nil, err
	}
	return parseTable(file, data, known, example)
}

func parseTable(file string, data []byte, known []string, example string) (*table, error) {
	if bytes.HasPrefix(data, []byte("PK\x03\x04")) || bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")) {
		return nil, text.Errorf(file, 0, "this is a spreadsheet or an archive, and not text; save the table as CSV in UTF-8")
	}
	if err := human.CheckEncoding(file, data); err != nil {
		return nil, err
	}
	t := &table{file: file, data: data, content: text.Decode(data)}
	content := t.content
	if !strings.Contains(content, "\n") {
		content = strings.ReplaceAll(content, "\r", "\n")
	}
	lines := strings.SplitAfterN(content, "\n", mostTitleLines+1)
	at, separator := human.FindSeparator(lines[:min(len(lines), mostTitleLines)], func(cells []string) int {
		if n := len(slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return !slices.Contains(known, heading(cell)) })); n > 0 {
			return n + len(cells)
		}
		return 0
	})
	if at < 0 {
		return nil, text.Errorf(file, 0, "no line names the columns; start with a header such as %s", example)
	}
	t.separator = separator
	return t, t.parse(content, len(strings.Join(lines[:at], "")), at)
}

// parse reads the header at an offset, which so many lines come before, and all rows below.
func (t *table) parse(content string, offset, linesBefore int) error {
	starts := []int{offset}
	for line := range strings.Lines(content[offset:]) {
		starts = append(starts, starts[len(starts)-1]+len(line))
	}
	reader := human.NewCSVReader(content[offset:], t.separator)
	for {
		cells, err := reader.Read()
		if err != nil {
			return human.CSVError(t.file, linesBefore, err)
		}
		first, _ := reader.FieldPos(0)
		r := row{line: linesBefore + first}
		for i, cell := range cells {
			line, column := reader.FieldPos(i)
			start := starts[line-1] + column - 1
			if i > 0 && cell == "" && (start == len(content) || content[start] != '"') {
				start = r.spans[i-1][1] + 1 // the reader passes over a line's end as white space
			}
			r.cells, r.spans = append(r.cells, norm.NFC.String(strings.TrimSpace(cell))), append(r.spans, [2]int{start, t.cellEnd(content, start)})
		}
		switch width := len(t.header.cells); {
		case width == 0:
			t.header = r
		case len(r.cells) > width && strings.Join(r.cells[width:], "") != "":
			return text.Errorf(t.file, r.line, "this row has %d cells, and the header %d; put a cell that holds a %q in quotes", len(r.cells), width, t.separator)
		case heading(strings.Join(r.cells, "")) != "": // neither empty nor a rule
			t.rows = append(t.rows, r)
		}
	}
}

func (t *table) cellEnd(content string, start int) int {
	quoted := false
	for i, r := range content[start:] {
		if r == '"' {
			quoted = !quoted
		} else if !quoted && (r == t.separator || r == '\n' || r == '\r' && (start+i+1 == len(content) || content[start+i+1] == '\n')) {
			return start + i
		}
	}
	return len(content)
}

// column returns the column of the first of the headings that the table has, or -1.
func (t *table) column(headings ...string) int {
	for _, wanted := range headings {
		if at := slices.IndexFunc(t.header.cells, func(cell string) bool { return heading(cell) == wanted }); at >= 0 {
			return at
		}
	}
	return -1
}

func (t *table) errorf(r row, format string, args ...any) error {
	return text.Errorf(t.file, r.line, format, args...)
}

// withColumn returns the file with new values in a column, keyed by the index of their rows.
func (t *table) withColumn(column int, values map[int]string) ([]byte, error) {
	var out strings.Builder
	done := 0
	for i, r := range t.rows {
		value, changed := values[i]
		if !changed {
			continue
		}
		span, padding := r.spans[min(column, len(r.spans)-1)], ""
		if column >= len(r.spans) { // a spreadsheet may drop empty cells at the end of a row
			span[0], padding = span[1], strings.Repeat(string(t.separator), column-len(r.spans)+1)
		}
		if strings.ContainsAny(value, "\"\r\n"+string(t.separator)) || strings.HasPrefix(t.content[span[0]:], `"`) {
			value = `"` + strings.ReplaceAll(value, `"`, `""`) + `"`
		}
		out.WriteString(t.content[done:span[0]] + padding + value)
		done = span[1]
	}
	out.WriteString(t.content[done:])
	switch {
	case bytes.HasPrefix(t.data, []byte("\xff\xfe")):
		return textunicode.UTF16(textunicode.LittleEndian, textunicode.UseBOM).NewEncoder().Bytes([]byte(out.String()))
	case bytes.HasPrefix(t.data, []byte("\xfe\xff")):
		return textunicode.UTF16(textunicode.BigEndian, textunicode.UseBOM).NewEncoder().Bytes([]byte(out.String()))
	case bytes.HasPrefix(t.data, []byte("\uFEFF")):
		return []byte("\uFEFF" + out.String()), nil
	}
	return []byte(out.String()), nil
}
