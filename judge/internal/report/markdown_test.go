package report

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"
	"pgregory.net/rapid"

	"github.com/podium/podium/judge/internal/report/sample"
	"github.com/podium/podium/judge/results"
)

type fataler interface{ Fatalf(string, ...any) }

// elements maps each tag of a document to the text of each such element.
func elements(t fataler, document []byte) map[string][]string {
	found := map[string][]string{}
	var open []string
	for decoder := xml.NewDecoder(bytes.NewReader(document)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return found
		}
		if err != nil {
			t.Fatalf("%v in\n%s", err, document)
		}
		switch token := token.(type) {
		case xml.StartElement:
			open = append(open, "")
		case xml.CharData:
			for i := range open {
				open[i] += string(token)
			}
		case xml.EndElement:
			found[token.Name.Local] = append(found[token.Name.Local], open[len(open)-1])
			open = open[:len(open)-1]
		}
	}
}

// rendered puts Markdown through a GFM parser that lets raw HTML pass.
func rendered(t fataler, markdown []byte) map[string][]string {
	var page bytes.Buffer
	gfm := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(html.WithUnsafe(), html.WithXHTML()))
	if err := gfm.Convert(markdown, &page); err != nil {
		t.Fatalf("%v", err)
	}
	return elements(t, page.Bytes())
}

func TestMarkdownRendersAsItsParts(t *testing.T) {
	page := rendered(t, published(t, sample.Round())["README.md"])
	for tag, want := range map[string]int{"h1": 1, "h2": 4, "table": 7, "img": 3, "details": 1, "pre": 1} {
		if len(page[tag]) != want {
			t.Errorf("%d elements %s, want %d", len(page[tag]), tag, want)
		}
	}
	for tag, want := range map[string]string{"td": "位棋盘", "li": "off-by-one is disqualified: wrong-answer on sample-2", "strong": "planner"} {
		if !slices.Contains(page[tag], want) {
			t.Errorf("no %s holds %q", tag, want)
		}
	}
}

func TestHostileTextStaysTextInMarkdown(t *testing.T) {
	page := rendered(t, []byte(written(t, "markdown", sample.Hostile(), Options{})))
	for _, text := range sample.HostileTexts {
		if !slices.Contains(page["td"], Line(text)) {
			t.Errorf("no cell holds %q", Line(text))
		}
	}
	for _, tag := range []string{"a", "img", "script", "em", "del", "b", "ol"} {
		if len(page[tag]) > 0 {
			t.Errorf("text became %s: %q", tag, page[tag])
		}
	}
}

func checkStaysText(t fataler, text string) {
	text = Line(text)
	if text == "" {
		return
	}
	var d document
	d.heading(1, text)
	d.table(Table{Columns: []Column{{Title: text}}, Rows: [][]Cell{{{Text: text}}, {{Text: text, Tone: Best}}}})
	d.block("- " + sentence(Sentence{Subject: text, Rest: ": " + text}))
	d.block(paragraph(text))
	page := rendered(t, d.out.Bytes())
	for tag, want := range map[string][]string{
		"h1": {text}, "th": {text}, "td": {text, text}, "strong": {text, text}, "li": {text + ": " + text}, "p": {text}, "a": nil,
	} {
		if !slices.Equal(page[tag], want) {
			t.Fatalf("%s holds %q, want %q, from\n%s", tag, page[tag], want, d.out.String())
		}
	}
}

func TestAnyTextStaysTextInMarkdown(t *testing.T) {
	pieces := append(strings.Split("\\`*_[]()<>|&~#$!:@.-+= 1aü\"", ""), "www.", "http://", "a.com", "amp;", "\n")
	rapid.Check(t, func(t *rapid.T) {
		checkStaysText(t, strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 12).Draw(t, "pieces"), ""))
	})
}

func FuzzMarkdownText(f *testing.F) {
	for _, text := range sample.HostileTexts {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) { checkStaysText(t, text) })
}

func TestALargeRoundStaysNarrow(t *testing.T) {
	round := sample.Large(80, 200)
	for format, width := range map[string]int{"table": 80, "markdown": 120} {
		text := written(t, format, round, Options{Width: width})
		for line := range strings.Lines(text) {
			if textWidth(line) > width {
				t.Fatalf("%s has a line wider than %d: %s", format, width, line)
			}
		}
		_, byLevel, _ := strings.Cut(text, "y level")
		marks, _, _ := strings.Cut(byLevel, "* the best")
		if crashes := strings.Count(marks, "C"); crashes != 80 {
			t.Errorf("%s marks %d crashes, want one for each entry", format, crashes)
		}
	}
}

func TestChartsAreWellFormedWhateverTheyShow(t *testing.T) {
	empty := results.Round{Contests: []results.Contest{{Name: "empty"}, {Name: "idle", Ranking: results.Ranking{Strict: true, Timed: true}, Standings: []results.Standing{
		{Rank: 1, Entry: "instant", Status: results.Ranked},
	}}}}
	for _, round := range []results.Round{sample.Round(), sample.Hostile(), sample.Large(80, 3), empty} {
		for _, contest := range round.Contests {
			svg := svgChart(contest)
			found := elements(t, svg)
			if bars := len(found["rect"]) - 1; bars != min(len(Listed(contest)), 25) || len(found["script"]) > 0 || bytes.Contains(svg, []byte("NaN")) {
				t.Errorf("the chart of %q has %d bars:\n%s", contest.Name, bars, svg)
			}
		}
	}
}

func TestIndexLinksToARoundOfAnyName(t *testing.T) {
	index := Index([]results.Round{{Round: "final (2) #ü|"}})
	if links := rendered(t, index)["a"]; !slices.Equal(links, []string{"final (2) #ü|"}) || !bytes.Contains(index, []byte("(final%20%282%29%20%23%C3%BC%7C/README.md)")) {
		t.Errorf("links %q in\n%s", links, index)
	}
}
