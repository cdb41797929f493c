package report

import (
	"slices"

	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/results"
)

// A StandingsView is a contest's leaderboard, with the entries that it has no row for and its legend.
type StandingsView struct {
	Name, Size       string
	Headline         Sentence
	Warnings, Legend []string
	// PassRule stands above the table, since a long one puts its legend out of sight.
	PassRule string
	Table    TableView
	Seal     []Sentence
	Unranked []UnrankedView
}

// An UnrankedView says why an entry has no row in the leaderboard.
type UnrankedView struct {
	LinkedSentence
	Authors string
}

// A LinkedSentence has a subject that may lead to another page.
type LinkedSentence struct {
	Sentence
	Href string
}

// NewStandingsView takes a function that gives the address of an entry's page, or none.
func NewStandingsView(contest results.Contest, href func(results.Standing) string) StandingsView {
	listed := Listed(contest)
	view := StandingsView{
		Name: Line(contest.Name), Size: contestSize(contest),
		Headline: Headline(contest), Warnings: contestWarnings(contest), PassRule: passRule(contest), Seal: sealSentences(contest),
	}
	view.Legend = slices.DeleteFunc(Legend(contest), func(line string) bool { return line == view.PassRule })
	view.Table = TableView{Table: remarksByNames(Leaderboard(contest, listed)), Label: "Standings of " + view.Name, Hrefs: each(listed, href), LinkColumn: nameColumn}
	for _, s := range unranked(contest) {
		view.Unranked = append(view.Unranked, UnrankedView{LinkedSentence{whyUnranked(contest, s), href(s)}, authorsOf(s)})
	}
	return view
}

// NewOverallView is the ranking over all contests. href may give the address of an entry's page.
func NewOverallView(overall results.Overall, href func(results.Standing) string) StandingsView {
	view := StandingsView{Name: overallTitle, Size: overallSize(overall), Headline: overallHeadline(overall), Legend: overallLegend(overall)}
	view.Table = TableView{
		Table: remarksByNames(overallTable(overall)), Label: overallTitle,
		Hrefs: each(overallContest(overall).Standings, href), LinkColumn: nameColumn,
	}
	// No other page has an entry's parts, so a phone shows them too.
	for i := range view.Table.Columns {
		view.Table.Columns[i].Optional = 0
	}
	return view
}

// remarksByNames moves a leaderboard's last column, if it holds remarks, to the few names that have one.
func remarksByNames(t Table) Table {
	last := len(t.Columns) - 1
	if last < 0 || t.Columns[last] != (Column{Title: remarkTitle}) {
		return t
	}
	t.Columns = t.Columns[:last]
	for i, row := range t.Rows {
		row[nameColumn].Remark, t.Rows[i] = row[last].Text, row[:last]
	}
	return t
}

type frontView struct {
	Overall  *StandingsView
	Contests []frontContest
}

type frontContest struct {
	StandingsView
	Href       string
	HasReplays bool
	Podium     []podiumStep
	// Omitted counts the entries that share a rank on the podium and find no room on it.
	Omitted int
}

type podiumStep struct {
	Link
	Rank   int
	Figure string
}

func newFrontContest(contest results.Contest, hasReplays bool) frontContest {
	href := entryHrefs(contestFolder(contest))
	view := frontContest{StandingsView: NewStandingsView(contest, href), Href: contestFolder(contest) + "/index.html", HasReplays: hasReplays}
	for _, s := range contest.Standings {
		switch {
		case medal(contest, s) == 0:
		case len(view.Podium) < podiumSteps:
			view.Podium = append(view.Podium, podiumStep{Link{Text: Name(contest, s), Href: href(s)}, s.Rank, Brief(contest, s)})
		default:
			view.Omitted++
		}
	}
	return view
}

type contestView struct {
	Standings       StandingsView
	Chart           barChart
	ChartNames      []Link
	Heat            *heatView
	Replays         []Link
	Remarks, Method []Sentence
}

func newContestView(round results.Round, grid runGrid, replays replaySet) contestView {
	contest := grid.Contest
	view := contestView{
		Standings: NewStandingsView(contest, entryHrefs("")),
		Chart:     topChart(contest),
		Heat:      newHeatView(grid, replays),
		Remarks:   append(lateSentences(contest), noteSentences(contest)...),
		Method:    methodSentences(round, contest),
	}
	for _, bar := range view.Chart.Bars {
		view.ChartNames = append(view.ChartNames, Link{Text: Name(contest, bar.Standing), Href: entryPage(bar.Standing)})
	}
	for _, level := range contest.Levels {
		if replays[level.Name] != nil {
			view.Replays = append(view.Replays, Link{Text: Line(level.Name), Href: replayPage(level.Name)})
		}
	}
	return view
}

type entryView struct {
	Name, Contest, Authors string
	// Status is empty for a ranked entry.
	Status, Reason string
	// PassRule is set where the entry is said to pass or fail.
	PassRule   string
	Facts      []fact
	Notes      []string
	Runs       TableView
	HasReplays bool
	// Messages are only in the results of a self-test.
	Messages []Sentence
}

type fact struct {
	Title string
	Cell
}

func newEntryView(contest results.Contest, standing results.Standing, replays replaySet) entryView {
	view := entryView{
		Name: Name(contest, standing), Contest: Line(contest.Name),
		Authors: authorsOf(standing), Reason: human.SafeText(standing.Reason),
		Runs: TableView{Table: RunsTable(contest, standing), Label: "Runs"},
	}
	if standing.Status != results.Ranked {
		view.Status = Status(standing.Status)
	}
	if standing.Passed != nil {
		view.PassRule = passRule(contest)
	}
	if len(standing.Runs) > 0 {
		figures := Figures(contest, standing)
		for i, column := range figures.Columns {
			if cell := figures.Rows[0][i]; cell.Text != view.Status {
				view.Facts = append(view.Facts, fact{column.Title, cell})
			}
		}
	}
	for _, note := range standing.Notes {
		view.Notes = append(view.Notes, Line(note))
	}
	for _, run := range standing.Runs {
		href := replays.href(run.Level, standing.Entry)
		view.Runs.Hrefs = append(view.Runs.Hrefs, href)
		view.HasReplays = view.HasReplays || href != ""
		if run.Message != "" {
			view.Messages = append(view.Messages, Sentence{Subject: Line(run.Level), Rest: ": " + Line(run.Message)})
		}
	}
	return view
}
