package report

import (
	"net/url"
	"strings"

	"github.com/podium/podium/judge/results"
)

// A linker returns the address of one of a round's files. It is nil for
// Markdown that has no files beside it.
type linker func(file string) string

func markdownRound(round results.Round, link linker) []byte {
	var d document
	d.heading(1, Title(round))
	if len(round.Contests) > 1 {
		d.overview(round)
	}
	d.overall(2, round.Overall)
	for _, contest := range round.Contests {
		d.standings(2, contest, link)
		d.list(3, "Late submissions", lateSentences(contest))
		d.list(3, "Notes", noteSentences(contest))
		d.byLevel(newRunGrid(contest))
		d.list(3, "Method", methodSentences(round, contest))
	}
	if link != nil {
		d.data(round, link)
	}
	return d.out.Bytes()
}

func (d *document) overview(round results.Round) {
	t := Table{Columns: []Column{{Title: "Contest"}, {Title: "Winner"}, {Title: "Result"}, {Title: "Field"}}}
	for _, contest := range round.Contests {
		winner, result := Cell{Text: "none"}, Cell{}
		if winners := winnersOf(contest); len(winners) > 0 {
			winner, result = Cell{Text: nameList(contest, winners), Tone: Best}, Cell{Text: describeResult(contest, contest.Standings[0])}
		}
		t.Rows = append(t.Rows, []Cell{{Text: Line(contest.Name)}, winner, result, {Text: contestSize(contest)}})
	}
	d.table(t)
}

func (d *document) overall(depth int, overall *results.Overall) {
	if overall == nil {
		return
	}
	d.heading(depth, overallTitle)
	d.block(sentence(overallHeadline(*overall)))
	d.table(overallTable(*overall))
	d.block(each(overallLegend(*overall), paragraph)...)
}

// standings adds what every reader wants: the winner, the leaderboard, and who is out.
func (d *document) standings(depth int, contest results.Contest, link linker) {
	d.heading(depth, Line(contest.Name))
	d.block(sentence(Headline(contest)))
	for _, warning := range contestWarnings(contest) {
		d.block("> **Warning:** " + escape(warning))
	}
	if listed := Listed(contest); len(listed) > 0 {
		d.table(Leaderboard(contest, listed))
		d.block(each(Legend(contest), paragraph)...)
		if link != nil {
			d.block("![" + topChart(contest).Title() + "](" + link(chartFile(contest)) + ")")
		}
	}
	d.list(depth+1, "Seal and amendments", sealSentences(contest))
	d.list(depth+1, "Not ranked", unrankedSentences(contest))
}

// byLevel adds each run's figure where a page is wide enough for them, else its mark.
func (d *document) byLevel(grid runGrid) {
	const mostColumns, mostUnfolded, stripWidth = 8, 20, 100
	if grid.Empty() {
		return
	}
	d.heading(3, "By level")
	levels := len(grid.Contest.Levels)
	caption := "The time of each run; the best on each level is bold."
	if grid.Contest.Ranking.Points {
		caption = "The score of each run; the best on each level is bold."
	}
	switch {
	case len(grid.Entries) <= mostColumns && levels <= mostUnfolded:
		d.block(caption)
		d.table(grid.Figures())
	case levels <= mostColumns:
		d.block(caption)
		d.table(grid.Figures().transposed("Entry"))
	default:
		d.code(markLines(grid, stripWidth, func(_ Tone, text string) string { return text }))
		d.folded("All "+Count(levels, "level", "levels"), func() {
			if len(grid.Entries) > mostColumns {
				d.table(grid.Levels().numbered())
				return
			}
			d.block(caption)
			d.table(grid.Figures().numbered())
		})
	}
}

func (d *document) data(round results.Round, link linker) {
	d.heading(2, "Data")
	files := []string{"[results.json](" + link("results.json") + ")"}
	for _, contest := range round.Contests {
		files = append(files, "["+escape(csvFile(contest))+"]("+link(csvFile(contest))+")")
	}
	d.block("Every run is in " + joinWords(files) + ".")
	if round.Overall != nil {
		d.block("The overall standings are in [" + overallFile(round) + "](" + link(overallFile(round)) + ").")
	}
	if round.Revealed {
		d.block("The hidden levels are in [revealed/](" + link("revealed/") + "); `podium verify` checks this round against them.")
	}
}

// Index returns the page that lists the rounds, in the order given, with their winners.
func Index(rounds []results.Round) []byte {
	var d document
	d.heading(1, "Results")
	if len(rounds) == 0 {
		d.block("No round has been published yet.")
	}
	var rows [][]string
	for _, round := range rounds {
		name := "[" + escape(Title(round)) + "](" + escapePath(round.Round+"/README.md") + ")"
		if len(round.Contests) == 0 {
			rows = append(rows, []string{name, "", ""})
		}
		if round.Overall != nil {
			rows = append(rows, []string{name, overallTitle, sentence(overallHeadline(*round.Overall))})
			name = ""
		}
		for _, contest := range round.Contests {
			rows = append(rows, []string{name, escape(Line(contest.Name)), sentence(Headline(contest))})
			name = ""
		}
	}
	d.grid([]Column{{Title: "Round"}, {Title: "Contest"}, {Title: "Result"}}, rows)
	return d.out.Bytes()
}

// escapePath makes a relative path with slashes fit for a Markdown link.
func escapePath(path string) string {
	parts := strings.Split(path, "/")
	for i, part := range parts {
		parts[i] = strings.ReplaceAll(url.QueryEscape(part), "+", "%20")
	}
	return strings.Join(parts, "/")
}
