package report

import (
	"bytes"
	"regexp"
	"strings"
	"unicode"
)

// A document collects blocks of GitHub-flavoured Markdown.
type document struct {
	out bytes.Buffer
}

// block adds lines that are Markdown already.
func (d *document) block(lines ...string) {
	if len(lines) == 0 {
		return
	}
	if d.out.Len() > 0 {
		d.out.WriteByte('\n')
	}
	d.out.WriteString(strings.Join(lines, "\n") + "\n")
}

func (d *document) heading(depth int, title string) {
	d.block(strings.Repeat("#", depth) + " " + escape(title))
}

// list adds a titled list, unless it is empty.
func (d *document) list(depth int, title string, sentences []Sentence) {
	if len(sentences) == 0 {
		return
	}
	d.heading(depth, title)
	items := make([]string, len(sentences))
	for i, s := range sentences {
		items[i] = "- " + sentence(s)
	}
	d.block(items...)
}

// code adds lines as they are, in a fence that none of them can close.
func (d *document) code(lines []string) {
	text, fence := strings.Join(lines, "\n"), "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	d.block(fence+"text", text, fence)
}

// folded adds blocks that a reader opens with a click.
func (d *document) folded(summary string, blocks func()) {
	d.block("<details>", "<summary>"+summary+"</summary>")
	blocks()
	d.block("</details>")
}

func (d *document) table(t Table) {
	rows := make([][]string, len(t.Rows))
	for r, row := range t.Rows {
		for _, cell := range row {
			text := escape(cell.Text)
			if cell.Tone == Best {
				text = "**" + text + "**"
			}
			rows[r] = append(rows[r], text)
		}
	}
	d.grid(t.Columns, rows)
}

// grid adds a table of cells that are Markdown already, padded to line up as text too.
func (d *document) grid(columns []Column, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	lines := make([]string, len(rows)+2)
	for i, column := range columns {
		cells := []string{escape(column.Title), "---"}
		for _, row := range rows {
			cells = append(cells, row[i])
		}
		widest := 0
		for _, cell := range cells {
			widest = max(widest, textWidth(cell))
		}
		cells[1] = strings.Repeat("-", widest)
		if column.Numeric {
			cells[1] = cells[1][1:] + ":"
		}
		for r, cell := range cells {
			if column.Numeric {
				cell = pad("", widest-textWidth(cell)) + cell
			}
			lines[r] += "| " + pad(cell, widest) + " "
		}
	}
	for r := range lines {
		lines[r] += "|"
	}
	d.block(lines...)
}

func sentence(s Sentence) string {
	if s.Subject == "" {
		return paragraph(s.Rest)
	}
	return "**" + escape(s.Subject) + "**" + escape(s.Rest)
}

var listMarker = regexp.MustCompile(`^(\d*)([-+]|[.)](?: |$))`)

// paragraph is [escape] for text that starts a line.
func paragraph(text string) string {
	return listMarker.ReplaceAllString(escape(text), `$1\$2`)
}

// linkable matches what GitHub turns into a link or an emoji whatever is
// escaped in it. Only a code span keeps that as text.
var linkable = regexp.MustCompile(`(?i)(?:[\w.+-]*(?:://|www\.|@)[\w./@:+-]*|:[a-z][\w+-]*:)+`)

// escape keeps one line of text from being read as Markdown or HTML.
func escape(text string) string {
	var out strings.Builder
	done := 0
	for _, span := range linkable.FindAllStringIndex(text, -1) {
		out.WriteString(backslashed(text[done:span[0]]) + "`" + text[span[0]:span[1]] + "`")
		done = span[1]
	}
	return out.String() + backslashed(text[done:])
}

func backslashed(text string) string {
	runes := []rune(text)
	inWord := func(i int) bool {
		return i >= 0 && i < len(runes) && (unicode.IsLetter(runes[i]) || unicode.IsDigit(runes[i]))
	}
	var out strings.Builder
	for i, r := range runes {
		if strings.ContainsRune("\\`*[]<>|&~#$", r) || r == '_' && (!inWord(i-1) || !inWord(i+1)) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}
