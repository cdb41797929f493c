// Package report writes results for people: to a terminal, and as Markdown, CSV,
// JSON, SVG and a site. The same results always give the same bytes.
//
// The board files turn results into tables and sentences that belong to no format,
// so the formats never disagree. Text leaves them on one line and without control
// characters. The terminal, markdown, csv, svg, html and site files each know one
// format, and how to keep entrants' text as text in it. The stated files read a
// published folder back.
package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/podium/podium/judge/results"
)

// Formats lists what [Write] can write. The first is the default.
var Formats = []string{"table", "markdown", "csv", "json"}

// Options describe the terminal. The zero value suits a pipe.
type Options struct {
	Color bool
	// Width is the number of cells in a line. With 0, no column is left out.
	Width int
}

// Write prints a round in one of [Formats].
func Write(w io.Writer, format string, round results.Round, opts Options) error {
	var data []byte
	var err error
	switch format {
	case "table":
		data, err = terminalRound(round, opts)
	case "markdown":
		data = markdownRound(round, nil)
	case "csv":
		data, err = csvRound(round)
	case "json":
		data, err = jsonRound(round)
	default:
		err = fmt.Errorf("unknown format %q; use one of %s", format, strings.Join(Formats, ", "))
	}
	if err != nil {
		return err
	}
	_, err = w.Write(data)
	return err
}

// Files returns the files of a published round, by their path in its folder.
func Files(round results.Round) (map[string][]byte, error) {
	data, err := jsonRound(round)
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{
		"results.json": data,
		"README.md":    markdownRound(round, func(file string) string { return file }),
	}
	for _, contest := range round.Contests {
		if files[csvFile(contest)], err = csvBytes(contestRows(contest)); err != nil {
			return nil, err
		}
		files[chartFile(contest)] = svgChart(contest)
	}
	if round.Overall != nil {
		files[overallFile(round)], err = csvBytes(overallRows(*round.Overall))
	}
	return files, err
}

// overallFile gives way to a contest that is named overall.
func overallFile(round results.Round) string {
	if slices.ContainsFunc(round.Contests, func(c results.Contest) bool { return c.Name == "overall" }) {
		return "overall.standings.csv"
	}
	return "overall.csv"
}

func csvFile(contest results.Contest) string   { return Slug(contest.Name) + ".csv" }
func chartFile(contest results.Contest) string { return Slug(contest.Name) + ".svg" }

func jsonRound(round results.Round) ([]byte, error) {
	data, err := json.MarshalIndent(round, "", "  ")
	if err != nil {
		return nil, fmt.Errorf("writing the results as JSON: %w", err)
	}
	return append(escapeControls(data), '\n'), nil
}

// escapeControls escapes the characters that JSON allows in a string and a terminal acts on.
func escapeControls(data []byte) []byte {
	// The pattern is slow on megabytes, so it sees only the lines that are not plain ASCII.
	escaped := make([]byte, 0, len(data)+1)
	for line := range bytes.Lines(data) {
		if slices.ContainsFunc(line, func(b byte) bool { return b >= 0x7f }) {
			line = terminalControl.ReplaceAllFunc(line, func(char []byte) []byte {
				return fmt.Appendf(nil, `\u%04x`, []rune(string(char))[0])
			})
		}
		escaped = append(escaped, line...)
	}
	return escaped
}

var terminalControl = regexp.MustCompile(`[\x{7f}-\x{9f}\x{61c}\x{200e}\x{200f}\x{202a}-\x{202e}\x{2066}-\x{2069}]`)
