package report

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	markdownhtml "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"
)

// The columns of what a page does not set as a table.
var (
	winnerColumns = []string{"Entry", "Result"}
	podiumColumns = []string{"Rank", "Entry", "Result"}
	chartColumns  = []string{"Entry", "Result"}
)

// markdown reads README.md as GitHub shows it. Each contest has a heading of
// depth 2, then its winner and its leaderboard; deeper headings lead to its runs.
func (r *statedReader) markdown(data []byte) error {
	var rendered bytes.Buffer
	parser := goldmark.New(goldmark.WithExtensions(extension.Table), goldmark.WithRendererOptions(markdownhtml.WithUnsafe()))
	if err := parser.Convert(data, &rendered); err != nil {
		return err
	}
	page, err := html.Parse(&rendered)
	if err != nil {
		return err
	}
	previous, kind, seen := "", StatedLeaderboard, map[string]bool{}
	for _, block := range find(page, "h2", "h3", "p", "table") {
		switch {
		case block.Data == "h2":
			r.contest, kind = textOf(block), StatedLeaderboard
		case block.Data == "h3":
			kind = StatedRuns
		case block.Data == "table" && r.contest == "":
			r.overview(block)
		case block.Data == "table":
			r.table(kind, block)
		case previous == "h2" && !seen[r.contest]: // a contest may be named like a later section
			seen[r.contest] = true
			r.winners(block)
		}
		previous = block.Data
	}
	return nil
}

// overview reads the table with a row for each contest: its name, its winners and their result.
func (r *statedReader) overview(table *html.Node) {
	for _, row := range find(table, "tr") {
		if cells := find(row, "td"); len(cells) >= 3 {
			r.contest = textOf(cells[0])
			r.add(StatedWinners, winnerColumns, []string{firstText(cells[1], "strong"), textOf(cells[2])})
		}
	}
	r.contest = ""
}

// winners reads a sentence whose subject is bold.
func (r *statedReader) winners(sentence *html.Node) {
	subject := firstText(sentence, "b", "strong")
	r.add(StatedWinners, winnerColumns, []string{subject, strings.TrimPrefix(textOf(sentence), subject)})
}

func (r *statedReader) table(kind StatedKind, table *html.Node) {
	var rows [][]string
	for _, row := range find(table, "tr") {
		rows = append(rows, each(find(row, "th", "td"), textOf))
	}
	if len(rows) > 0 {
		r.add(kind, rows[0], rows[1:]...)
	}
}

// frontPage reads the sections of index.html, each of which is headed by a contest's name.
func (r *statedReader) frontPage(data []byte) error {
	page, err := html.Parse(bytes.NewReader(data))
	if err != nil {
		return err
	}
	for _, section := range find(page, "section") {
		r.contest = firstText(section, "h2")
		r.standings(section)
	}
	return nil
}

func (r *statedReader) contestPage(data []byte) error {
	page, err := html.Parse(bytes.NewReader(data))
	if err != nil {
		return err
	}
	if firstText(page, "h1") != squeeze(r.contest) {
		return errors.New("it is the page of another contest")
	}
	r.standings(page)
	return nil
}

func (r *statedReader) standings(within *html.Node) {
	if leads := find(within, ".lead"); len(leads) > 0 {
		r.winners(leads[0])
	}
	for _, table := range find(within, "table") {
		if !matches(table, ".heat") {
			r.table(StatedLeaderboard, table)
		}
	}
	for _, podium := range find(within, ".podium") {
		r.add(StatedPodium, podiumColumns, each(find(podium, "li"), func(step *html.Node) []string {
			return []string{firstText(step, ".step"), firstText(step, "a"), firstText(step, ".figure")}
		})...)
	}
	for _, chart := range find(within, ".chart") {
		r.chart(find(chart, "a", ".number"))
	}
}

// chart takes each bar's name and label in turn.
func (r *statedReader) chart(texts []*html.Node) {
	r.add(StatedChart, chartColumns, slices.Collect(slices.Chunk(each(texts, textOf), len(chartColumns)))...)
}

// svg reads a chart: after its title, the texts without a class are those of the bars.
func (r *statedReader) svg(data []byte) error {
	page, err := html.Parse(bytes.NewReader(data))
	if err != nil {
		return err
	}
	r.chart(slices.DeleteFunc(find(page, "text"), func(text *html.Node) bool {
		return matches(text, ".faint") || len(find(text, "tspan")) > 0
	}))
	return nil
}

func (r *statedReader) entryPage(data []byte) error {
	page, err := html.Parse(bytes.NewReader(data))
	if err != nil {
		return err
	}
	columns, row := []string{"Entry"}, []string{firstText(page, "h1")}
	for _, facts := range find(page, ".facts") {
		for _, fact := range find(facts, "div") {
			columns, row = append(columns, firstText(fact, "dt")), append(row, firstText(fact, "dd"))
		}
	}
	r.add(StatedEntry, columns, row)
	return nil
}

// find returns the elements within one that match any of the selectors, in the order of the page.
func find(within *html.Node, selectors ...string) []*html.Node {
	var found []*html.Node
	for node := range within.Descendants() {
		if slices.ContainsFunc(selectors, func(selector string) bool { return matches(node, selector) }) {
			found = append(found, node)
		}
	}
	return found
}

// matches takes a tag, or a class after a dot.
func matches(node *html.Node, selector string) bool {
	class, isClass := strings.CutPrefix(selector, ".")
	if !isClass {
		return node.Type == html.ElementNode && node.Data == selector
	}
	return slices.ContainsFunc(node.Attr, func(a html.Attribute) bool {
		return a.Key == "class" && slices.Contains(strings.Fields(a.Val), class)
	})
}

// textOf returns an element's text, without the remarks that are set small in it.
func textOf(element *html.Node) string {
	var text strings.Builder
	for node := range element.Descendants() {
		if node.Type == html.TextNode && !matches(node.Parent, "small") {
			text.WriteString(node.Data)
		}
	}
	return squeeze(text.String())
}

func firstText(within *html.Node, selectors ...string) string {
	if found := find(within, selectors...); len(found) > 0 {
		return textOf(found[0])
	}
	return ""
}
