package report

import (
	"strings"

	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/results"
)

// A tableView is a sortable table whose rows may lead to other pages.
type tableView struct {
	Table
	Label string
	// Hrefs has an address, or none, for each row. The cell in LinkColumn carries it.
	Hrefs      []string
	LinkColumn int
}

// A standingsView is what the front page and a contest's own page have in common.
type standingsView struct {
	Name, Size, Href string
	Headline         Sentence
	Podium           []step
	Warnings, Legend []string
	Table            tableView
	Out              []outEntry
	HasReplays       bool
	// Crowded counts the entries that share a rank on the podium and find no room on it.
	Crowded int
}

// A step is a place on the podium.
type step struct {
	link
	Rank   int
	Figure string
}

type outEntry struct {
	Sentence
	Href string
}

// newStandingsView takes the way from the page to the contest's folder.
func newStandingsView(contest results.Contest, folder string) standingsView {
	const steps = 3
	listed := Listed(contest)
	view := standingsView{
		Name: Line(contest.Name), Size: Size(contest), Href: folder + "index.html",
		Headline: Headline(contest), Warnings: Warnings(contest), Legend: Legend(contest),
	}
	view.Table = tableView{Table: Leaderboard(contest, listed), Label: "Standings of " + view.Name, LinkColumn: NameColumn}
	for i, s := range listed {
		view.Table.Hrefs = append(view.Table.Hrefs, folder+entryPage(s))
		if i < steps && s.Rank > 0 {
			view.Podium = append(view.Podium, step{link{Text: Name(contest, s), Href: folder + entryPage(s)}, s.Rank, Brief(contest, s)})
		} else if s.Rank > 0 && s.Rank <= steps {
			view.Crowded++
		}
	}
	for _, s := range Unexplained(contest) {
		view.Out = append(view.Out, outEntry{WhyOut(contest, s), folder + entryPage(s)})
	}
	return view
}

type contestView struct {
	Standings       standingsView
	Chart           Chart
	ChartNames      []link
	Heat            *heatView
	Replays         []link
	Remarks, Method []Sentence
}

func newContestView(round results.Round, grid Grid, replays replaySet) contestView {
	contest := grid.Contest
	view := contestView{
		Standings: newStandingsView(contest, ""),
		Chart:     TopChart(contest),
		Heat:      newHeatView(grid, replays),
		Remarks:   append(Late(contest), Notes(contest)...),
		Method:    Method(round, contest),
	}
	for _, bar := range view.Chart.Bars {
		view.ChartNames = append(view.ChartNames, link{Text: Name(contest, bar.Standing), Href: entryPage(bar.Standing)})
	}
	for _, level := range contest.Levels {
		if replays[level.Name] != nil {
			view.Replays = append(view.Replays, link{Text: Line(level.Name), Href: replayPage(level.Name)})
		}
	}
	return view
}

type entryView struct {
	Name, Contest, Authors string
	// Status is empty for a ranked entry.
	Status, Reason string
	Facts          []fact
	Notes          []string
	Runs           tableView
	HasReplays     bool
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
		Authors: Line(strings.Join(standing.Authors, ", ")), Reason: human.SafeText(standing.Reason),
		Runs: tableView{Table: RunsTable(contest, standing), Label: "Runs"},
	}
	if standing.Status != results.Ranked {
		view.Status = Status(standing.Status)
	}
	if len(standing.Runs) > 0 {
		figures := Figures(contest, standing)
		for i, column := range figures.Columns {
			view.Facts = append(view.Facts, fact{column.Title, figures.Rows[0][i]})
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
