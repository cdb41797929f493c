package report

import (
	"bytes"
	"encoding/csv"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/results"
)

// byteOrderMark tells Excel that a file is UTF-8.
const byteOrderMark = "\ufeff"

var (
	plainNumber = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?$`)
	// formula matches the start of one, also after a semicolon, at which
	// spreadsheets in much of Europe split a line.
	formula = regexp.MustCompile(`(^|;)([\s"]*[=+\-@＝＋－＠])`)
	// mangled matches text that a spreadsheet would turn into another number or a date.
	mangled = regexp.MustCompile(`^(0\d+|\d+[eE]\d+|\d{1,2}[-/]\d{1,2})$`)
)

// WriteCSV writes rows as CSV for a spreadsheet. Plain numbers stay numbers, and an
// apostrophe goes before any text that would be taken for something else.
func WriteCSV(w io.Writer, rows [][]string) error {
	if _, err := io.WriteString(w, byteOrderMark); err != nil {
		return err
	}
	out := csv.NewWriter(w)
	out.UseCRLF = true
	cells := make([][]string, len(rows))
	for i, row := range rows {
		for _, text := range row {
			cells[i] = append(cells[i], csvCell(text))
		}
	}
	return out.WriteAll(cells)
}

func csvCell(text string) string {
	switch {
	case plainNumber.MatchString(text):
		return text
	case mangled.MatchString(text):
		return "'" + text
	}
	return formula.ReplaceAllString(human.SafeLine(text), "$1'$2")
}

// csvRound is the standings of all contests in one table. Programs read it from
// a pipe, so it has a byte order mark only where a spreadsheet needs one.
func csvRound(round results.Round) ([]byte, error) {
	var keys []string
	for _, contest := range round.Contests {
		keys = detailKeys(keys, contest)
	}
	rows := [][]string{append([]string{"contest"}, standingHeader(keys)...)}
	for _, contest := range round.Contests {
		for _, standing := range contest.Standings {
			rows = append(rows, append([]string{contest.Name}, standingRow(contest, standing, keys)...))
		}
	}
	data, err := csvBytes(rows)
	if bare := data[len(byteOrderMark):]; utf8.RuneCount(bare) == len(bare) {
		return bare, err
	}
	return data, err
}

func csvBytes(rows [][]string) ([]byte, error) {
	var out bytes.Buffer
	err := WriteCSV(&out, rows)
	return out.Bytes(), err
}

// contestRows is a contest's standings, with each run's score or verdict.
func contestRows(contest results.Contest) [][]string {
	keys := detailKeys(nil, contest)
	header := standingHeader(keys)
	for _, level := range contest.Levels {
		header = append(header, "level "+level.Name)
	}
	rows := [][]string{header}
	for _, standing := range contest.Standings {
		runs := map[string]string{}
		for _, run := range standing.Runs {
			runs[run.Level] = string(run.Verdict)
			failed := run.Verdict != results.OK && contest.Ranking.Lower // its 0 would look like the best score
			if contest.Ranking.Points && !failed && run.Verdict != results.Skipped && run.Verdict != results.JudgeError {
				runs[run.Level] = decimal(run.Score)
			}
		}
		row := standingRow(contest, standing, keys)
		for _, level := range contest.Levels {
			row = append(row, runs[level.Name])
		}
		rows = append(rows, row)
	}
	return rows
}

// overallRows is the ranking over all contests, with what each of them adds.
func overallRows(overall results.Overall) [][]string {
	icpc := overall.Method == results.ByICPC
	header := []string{"rank", "entry", "name", "score"}
	if icpc {
		header = append(header, "penalty")
	}
	for _, name := range overall.Contests {
		header = append(header, "score "+name)
		if icpc {
			header = append(header, "minute "+name, "rejected "+name)
		}
	}
	rows := [][]string{header}
	for _, s := range overall.Standings {
		row := []string{measured(float64(s.Rank)), s.Entry, s.Name, decimal(s.Score)}
		if icpc {
			row = append(row, strconv.Itoa(s.Penalty))
		}
		for i := range overall.Contests {
			part, score, minute := overallPart(s, i), "", ""
			if part.Entered {
				score = decimal(part.Score)
			}
			if part.Score > 0 {
				minute = strconv.Itoa(part.Minute)
			}
			if row = append(row, score); icpc {
				row = append(row, minute, strconv.Itoa(part.Rejected))
			}
		}
		rows = append(rows, row)
	}
	return rows
}

// unscoredKey heads a column that only a contest has in which the lower score is the better.
const unscoredKey = "unscored"

// detailKeys appends the keys of a contest's columns that are not among keys yet.
func detailKeys(keys []string, contest results.Contest) []string {
	if contest.Ranking.Lower && !slices.Contains(keys, unscoredKey) {
		keys = append(keys, unscoredKey)
	}
	for _, column := range contest.Columns {
		if !slices.Contains(keys, column.Key) {
			keys = append(keys, column.Key)
		}
	}
	return keys
}

func standingHeader(keys []string) []string {
	return slices.Concat(
		[]string{"rank", "entry", "name", "authors", "status", "score", "seconds", "seconds_low", "seconds_high", "ratio", "startup_seconds"},
		keys,
		[]string{"passed", "language", "kind", "compiler", "unchecked", "reason"})
}

func standingRow(contest results.Contest, s results.Standing, keys []string) []string {
	var speed results.Speed
	if s.Speed != nil {
		speed = *s.Speed
	}
	row := []string{
		measured(float64(s.Rank)), s.Entry, s.Name, strings.Join(s.Authors, ", "), string(s.Status), decimal(s.Score), rounded(s.Seconds),
		measured(speed.Low), measured(speed.High), measured(speed.Ratio), measured(speed.StartupSeconds),
	}
	own := detailKeys(nil, contest)
	for _, key := range keys {
		switch {
		case !slices.Contains(own, key):
			row = append(row, "")
		case key == unscoredKey:
			row = append(row, strconv.Itoa(s.Unscored))
		default:
			row = append(row, decimal(s.Details[key]))
		}
	}
	passed, unchecked := "", ""
	if s.Passed != nil {
		passed = map[bool]string{true: "yes", false: "no"}[*s.Passed]
	}
	if s.Unchecked {
		unchecked = "yes"
	}
	return append(row, passed, s.Language, s.Kind, s.Compiler, unchecked, shortReason(s))
}

func decimal(v float64) string {
	return strconv.FormatFloat(v, 'f', -1, 64)
}

// rounded drops the digits beyond a microsecond.
func rounded(v float64) string {
	return decimal(math.Round(v*1e6) / 1e6)
}

// measured is empty for a figure that is absent.
func measured(v float64) string {
	if v == 0 {
		return ""
	}
	return rounded(v)
}
