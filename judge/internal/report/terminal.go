package report

import (
	"io"
	"regexp"
	"strings"

	"github.com/podium/podium/judge/results"
)

// WriteRuns prints one entry: its row of the leaderboard, the judge's remarks on it,
// and its runs without their messages.
func WriteRuns(w io.Writer, contest results.Contest, standing results.Standing, opts Options) error {
	s := terminal{Options: opts}
	contest.Standings = []results.Standing{standing}
	s.fitted(Leaderboard(contest, contest.Standings))
	for _, remark := range append(unrankedSentences(contest), noteSentences(contest)...) {
		s.line("")
		s.sentence("", Bad, remark)
	}
	if rule := passRule(contest); rule != "" && standing.Passed != nil {
		s.line("")
		s.sentence("", "", Sentence{Rest: rule})
	}
	if len(standing.Runs) > 0 {
		s.line("")
		s.fitted(RunsTable(contest, standing))
	}
	return s.flush(w)
}

// figure matches a number with its unit, or the dash that stands for none.
var figure = regexp.MustCompile(`^([-+]?\d[\d.,/]* ?\pL{0,3}[%×]?|[-–]?)$`)

// WriteTable prints rows of any text under a header. Columns of figures are set to the right.
func WriteTable(w io.Writer, header []string, rows [][]string) error {
	t := Table{Rows: make([][]Cell, len(rows))}
	for i, title := range header {
		column := Column{Title: Line(title), Numeric: len(rows) > 0}
		for r, row := range rows {
			var cell Cell
			if i < len(row) {
				cell.Text = Line(row[i])
			}
			column.Numeric = column.Numeric && figure.MatchString(cell.Text)
			t.Rows[r] = append(t.Rows[r], cell)
		}
		t.Columns = append(t.Columns, column)
	}
	var s terminal
	s.table(t)
	return s.flush(w)
}

func terminalRound(round results.Round, opts Options) ([]byte, error) {
	s := terminal{Options: opts}
	s.summary(round)
	if round.Overall != nil {
		s.overall(*round.Overall)
	}
	for _, contest := range round.Contests {
		s.leaderboard(contest)
	}
	for _, contest := range round.Contests {
		s.byLevel(newRunGrid(contest))
	}
	return s.out.Bytes(), s.err
}

// summary is the first screen: every winner, then who is out and why.
func (s *terminal) summary(round results.Round) {
	s.line(s.paint(Best, Title(round)) + s.paint(Faint, " (sandbox: "+Line(round.Sandbox)+")"))
	widest := 0
	for _, contest := range round.Contests {
		widest = max(widest, textWidth(Line(contest.Name)))
	}
	section := func(title string, tone Tone, sentences func(results.Contest) []Sentence) {
		titled := false
		for _, contest := range round.Contests {
			for _, sentence := range sentences(contest) {
				if !titled {
					s.heading(title, "")
					titled = true
				}
				s.sentence("  "+pad(Line(contest.Name), widest)+columnGap, tone, sentence)
			}
		}
	}
	section("Winners", Good, func(c results.Contest) []Sentence { return []Sentence{Headline(c)} })
	section("Not ranked", Bad, unrankedSentences)
	section("Seal and amendments", Best, sealSentences)
	section("Warnings", "", func(c results.Contest) (warnings []Sentence) {
		for _, warning := range contestWarnings(c) {
			warnings = append(warnings, Sentence{Rest: warning})
		}
		return warnings
	})
}

func (s *terminal) heading(title, aside string) {
	s.line("")
	s.line(s.paint(Best, title) + columnGap + s.paint(Faint, aside))
}

// sentence prints a sentence after a lead. In a terminal it wraps under its own start.
func (s *terminal) sentence(lead string, tone Tone, sentence Sentence) {
	lines := []string{sentence.String()}
	if s.Width > 0 {
		lines = wrap(strings.Split(sentence.String(), " "), " ", s.Width-textWidth(lead))
	}
	if rest, whole := strings.CutPrefix(lines[0], sentence.Subject); whole {
		lines[0] = s.paint(tone, sentence.Subject) + rest
	}
	for _, line := range lines {
		s.line(lead + line)
		lead = pad("", textWidth(lead))
	}
}

func (s *terminal) overall(overall results.Overall) {
	s.heading(overallTitle, overallSize(overall))
	s.line("")
	s.sentence("", Good, overallHeadline(overall))
	s.line("")
	s.fitted(overallTable(overall))
	s.line("")
	for _, line := range overallLegend(overall) {
		s.sentence("", "", Sentence{Rest: line})
	}
}

func (s *terminal) leaderboard(contest results.Contest) {
	s.heading(Line(contest.Name), contestSize(contest))
	listed := Listed(contest)
	if len(listed) == 0 {
		s.line(Headline(contest).String())
	} else {
		s.line("")
		s.fitted(Leaderboard(contest, listed))
	}
	var remarks []Sentence
	for _, line := range Legend(contest) {
		remarks = append(remarks, Sentence{Rest: line})
	}
	for i, remark := range append(append(remarks, lateSentences(contest)...), noteSentences(contest)...) {
		if i == 0 {
			s.line("")
		}
		s.sentence("", Best, remark)
	}
}

// byLevel prints each run's figure where they fit on about a screen, else its mark.
func (s *terminal) byLevel(grid runGrid) {
	const mostRows = 30
	if grid.Empty() {
		return
	}
	s.heading(Line(grid.Contest.Name)+" by level", "")
	s.line("")
	figures := grid.Figures()
	if turned := figures.transposed("Entry"); tableWidth(turned) <= s.width() {
		s.table(turned)
		return
	}
	if len(figures.Rows) <= mostRows && tableWidth(figures) <= s.width() {
		s.table(figures)
		return
	}
	for _, line := range markLines(grid, s.width(), s.paint) {
		s.line(line)
	}
	for _, line := range wrap(grid.Numbering(), "   ", s.width()) {
		s.line(s.paint(Faint, line))
	}
}
