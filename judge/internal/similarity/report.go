package similarity

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"strings"

	"github.com/podium/podium/judge/internal/human"
)

// These keep a report small enough for a browser.
const (
	mostPairs     = 100
	mostMatches   = 30  // of a pair
	mostLines     = 300 // of a match
	mostLineBytes = 400
)

//go:embed report.html
var reportTemplate string

type reportPair struct {
	Number      int
	A, B, Score string
	Matches     []reportMatch
	// Tokens counts those in all matches, and More the matches that are not shown.
	Tokens, More int
}

type reportMatch struct {
	Sides [2]excerpt
}

type excerpt struct {
	Entry, Path string
	First, Last int
	Lines       []excerptLine
	// More counts the lines that are not shown.
	More int
}

type excerptLine struct {
	Number int
	Text   string
	Alike  bool
}

// Percent is the score as people read it.
func (p Pair) Percent() string { return fmt.Sprintf("%.0f%%", 100*p.Score) }

// WriteReport writes one HTML page, with the matches of the first pairs side by side.
func (x *Index) WriteReport(w io.Writer, contest string, pairs []Pair) error {
	page, err := template.New("report").Funcs(template.FuncMap{"safe": human.SafeLine}).Parse(reportTemplate)
	if err != nil {
		return err
	}
	scanned := map[*Entry][]*scannedFile{}
	var shown []reportPair
	for i, pair := range pairs[:min(len(pairs), mostPairs)] {
		for _, entry := range []*Entry{pair.A, pair.B} {
			if scanned[entry] == nil {
				scanned[entry] = scanFiles(entry.Files)
			}
		}
		p := reportPair{Number: i + 1, A: pair.A.Name, B: pair.B.Name, Score: pair.Percent()}
		for _, m := range x.matches(scanned[pair.A], scanned[pair.B]) {
			if p.Tokens += m.tokens; len(p.Matches) == mostMatches {
				p.More++
				continue
			}
			p.Matches = append(p.Matches, reportMatch{Sides: [2]excerpt{m.A.excerpt(p.A), m.B.excerpt(p.B)}})
		}
		shown = append(shown, p)
	}
	return page.Execute(w, map[string]any{"Contest": contest, "Entries": len(x.entries), "Pairs": shown, "More": len(pairs) - len(shown)})
}

func (s *span) excerpt(entry string) excerpt {
	last := min(s.last, s.first+mostLines-1)
	e := excerpt{Entry: entry, Path: s.file.path, First: s.first, Last: s.last, More: s.last - last}
	for number := s.first; number <= last; number++ {
		line := strings.TrimSuffix(s.file.lines[number-1], "\r")
		if len(line) > mostLineBytes {
			line = strings.ToValidUTF8(line[:mostLineBytes], "") + "…"
		}
		e.Lines = append(e.Lines, excerptLine{Number: number, Text: human.SafeText(line), Alike: s.alike[number]})
	}
	return e
}
