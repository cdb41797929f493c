package similarity

import (
	"cmp"
	"slices"
	"strings"
)

// A match is a passage that two entries share, apart from names and small edits.
type match struct {
	A, B span
	// tokens counts those that are alike.
	tokens int
}

// A span is some lines of a file, counted from 1.
type span struct {
	file        *scannedFile
	first, last int
	// alike has the lines with tokens that the other side has too.
	alike map[int]bool
}

type scannedFile struct {
	path  string
	lines []string
	// lineOf has the line of each token, and keys the long run that starts there.
	lineOf []int
	keys   []runKey
}

func scanFiles(files []File) []*scannedFile {
	var scanned []*scannedFile
	for _, file := range files {
		l := file.language()
		if l == nil {
			continue
		}
		tokens := l.scan(file.Text)
		s := &scannedFile{path: file.Path, lines: strings.Split(file.Text, "\n"), keys: l.appendRuns(nil, tokens, longRun)}
		line, offset := 1, int32(0)
		for _, t := range tokens {
			line += strings.Count(file.Text[offset:t.start], "\n")
			s.lineOf, offset = append(s.lineOf, line), t.start
		}
		scanned = append(scanned, s)
	}
	return scanned
}

// A position is the start of a long run.
type position struct {
	file *scannedFile
	at   int
}

// matches returns the passages that two entries share, longest first. Each token of a is in at most one.
func (x *Index) matches(a, b []*scannedFile) []match {
	// A run that a table repeats without end is looked for at its first places only.
	const mostPlaces = 16
	places := map[runKey][]position{}
	for _, file := range b {
		for at, key := range file.keys {
			if !x.ignored[key] && len(places[key]) < mostPlaces {
				places[key] = append(places[key], position{file, at})
			}
		}
	}
	var matches []match
	for _, file := range a {
		for at := 0; at < len(file.keys); at++ {
			here, there, runs := position{file, at}, position{}, 0
			for _, place := range places[file.keys[at]] {
				if n := x.commonRuns(here, place); n > runs {
					there, runs = place, n
				}
			}
			if runs == 0 {
				continue
			}
			tokens := runs + longRun - 1
			next := match{A: here.span(tokens), B: there.span(tokens), tokens: tokens}
			if len(matches) == 0 || !matches[len(matches)-1].join(next) {
				matches = append(matches, next)
			}
			at += tokens - 1
		}
	}
	slices.SortStableFunc(matches, func(m, n match) int { return cmp.Compare(n.tokens, m.tokens) })
	return matches
}

// commonRuns counts the runs that follow each other at both positions, up to the last that counts.
func (x *Index) commonRuns(p, q position) (count int) {
	a, b := p.file.keys[p.at:], q.file.keys[q.at:]
	// A few ignored runs are an idiom within the passage. More are starter code.
	for i := 0; i < min(len(a), len(b)) && a[i] == b[i] && i-count < longRun; i++ {
		if !x.ignored[a[i]] {
			count = i + 1
		}
	}
	return count
}

func (p position) span(tokens int) span {
	lines := p.file.lineOf[p.at : p.at+tokens]
	s := span{file: p.file, first: lines[0], last: lines[len(lines)-1], alike: map[int]bool{}}
	for line := s.first; line <= s.last; line++ {
		s.alike[line] = true
	}
	return s
}

// join extends a match by one that follows it closely on both sides.
func (m *match) join(next match) bool {
	if !m.A.precedes(next.A) || !m.B.precedes(next.B) {
		return false
	}
	m.A.extend(next.A)
	m.B.extend(next.B)
	m.tokens += next.tokens
	return true
}

func (s *span) precedes(next span) bool {
	const largestGap = 8
	return s.file == next.file && s.last <= next.first && next.first <= s.last+largestGap
}

func (s *span) extend(next span) {
	s.last = next.last
	for line := range next.alike {
		s.alike[line] = true
	}
}
