package report

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/podium/podium/judge/results"
	"github.com/podium/podium/reference/text"
)

// The lines between which [Splice] writes.
const (
	beginMarker = "<!-- podium:begin -->"
	endMarker   = "<!-- podium:end -->"
)

var (
	markerLine = regexp.MustCompile(`(?i)^\x{feff}? {0,3}<!--\s*podium:(begin|end)\s*-->\s*$`)
	fenceLine  = regexp.MustCompile("^ {0,3}(```+|~~~+)([^`]*)$")
)

// Splice returns a Markdown file with the round's standings between its two
// markers, and every other byte as it was. linkBase is the path, with slashes,
// from the file's folder to the round's. A fault in one line is a
// [*text.Error] without a file's name.
func Splice(existing []byte, round results.Round, linkBase string) ([]byte, error) {
	from, to, err := markedSection(existing)
	if err != nil {
		return nil, err
	}
	link := func(file string) string { return escapePath(path.Join(linkBase, file)) }
	var d document
	d.overall(3, round.Overall)
	for _, contest := range round.Contests {
		d.standings(3, contest, link)
	}
	d.block("All results: [" + escape(Title(round)) + "](" + link("README.md") + ")")
	section := "\n" + d.out.String() + "\n"
	if bytes.HasSuffix(existing[:from], []byte("\r\n")) {
		section = strings.ReplaceAll(section, "\n", "\r\n")
	}
	return slices.Concat(existing[:from], []byte(section), existing[to:]), nil
}

// markedSection returns the offsets of what lies between the markers' lines.
// Markers in a code fence are examples, and do not count.
func markedSection(file []byte) (from, to int, err error) {
	if bytes.HasPrefix(file, []byte("\xff\xfe")) || bytes.HasPrefix(file, []byte("\xfe\xff")) {
		return 0, 0, errors.New("the file is saved as UTF-16, which GitHub does not show as Markdown; save it as UTF-8")
	}
	var offset, number, seen int
	var fence []byte
	for line := range bytes.Lines(file) {
		number++
		offset += len(line)
		fence = fenceAfter(line, fence)
		marker := markerLine.FindSubmatch(line)
		if marker == nil || fence != nil {
			continue
		}
		switch begins := bytes.EqualFold(marker[1], []byte("begin")); {
		case begins && seen == 0:
			from = offset
		case !begins && seen == 1:
			to = offset - len(line)
		default:
			return 0, 0, text.Errorf("", number, "this marker is out of place; keep one %s and, after it, one %s", beginMarker, endMarker)
		}
		seen++
	}
	switch seen {
	case 0:
		return 0, 0, fmt.Errorf("no section is marked for the results; where they belong, add a line %s and a line %s", beginMarker, endMarker)
	case 1:
		return 0, 0, fmt.Errorf("the marked section has no end; add a line %s after %s", endMarker, beginMarker)
	}
	return from, to, nil
}

// fenceAfter returns the code fence that is open after a line, or nil.
func fenceAfter(line, open []byte) []byte {
	match := fenceLine.FindSubmatch(line)
	switch {
	case match == nil:
		return open
	case open == nil:
		return match[1]
	case bytes.HasPrefix(match[1], open) && len(bytes.TrimSpace(match[2])) == 0:
		return nil
	}
	return open
}
