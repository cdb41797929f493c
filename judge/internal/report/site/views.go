package site

import (
	"strings"

	"github.com/podium/podium/judge/internal/plain"
	"github.com/podium/podium/judge/internal/report/board"
	"github.com/podium/podium/judge/results"
)

// A tableView is a sortable table whose rows may lead to other pages.
type tableView struct {
	board.Table
	Label string
	// Hrefs has an address, or none, for each row. The cell in LinkColumn carries it.
	Hrefs      []string
	LinkColumn int
}

// A standingsView is what the front page and a contest's own page have in common.
type standingsView struct {
	Name, Size, Href string
	Headline         board.Sentence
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
	board.Sentence
	Href string
}

// newStandingsView takes the way from the page to the contest's folder.
func newStandingsView(contest results.Contest, folder string) standingsView {
	const steps = 3
	listed := board.Listed(contest)
	view := standingsView{
		Name: board.Line(contest.Name), Size: board.Size(contest), Href: folder + "index.html",
		Headline: board.Headline(contest), Warnings: board.Warnings(contest), Legend: board.Legend(contest),
	}
	view.Table = tableView{Table: board.Leaderboard(contest, listed), Label: "Standings of " + view.Name, LinkColumn: board.NameColumn}
	for i, s := range listed {
		view.Table.Hrefs = append(view.Table.Hrefs, folder+entryPage(s))
		if i < steps && s.Rank > 0 {
			view.Podium = append(view.Podium, step{link{Text: board.Name(contest, s), Href: folder + entryPage(s)}, s.Rank, board.Brief(contest, s)})
		} else if s.Rank > 0 && s.Rank <= steps {
			view.Crowded++
		}
	}
	for _, s := range board.Unexplained(contest) {
		view.Out = append(view.Out, outEntry{board.WhyOut(contest, s), folder + entryPage(s)})
	}
	return view
}

type contestView struct {
	Standings       standingsView
	Chart           board.Chart
	ChartNames      []link
	Heat            *heatView
	Replays         []link
	Remarks, Method []board.Sentence
}

func newContestView(round results.Round, grid board.Grid, replays replaySet) contestView {
	contest := grid.Contest
	view := contestView{
		Standings: newStandingsView(contest, ""),
		Chart:     board.TopChart(contest),
		Heat:      newHeatView(grid, replays),
		Remarks:   append(board.Late(contest), board.Notes(contest)...),
		Method:    board.Method(round, contest),
	}
	for _, bar := range view.Chart.Bars {
		view.ChartNames = append(view.ChartNames, link{Text: board.Name(contest, bar.Standing), Href: entryPage(bar.Standing)})
	}
	for _, level := range contest.Levels {
		if replays[level.Name] != nil {
			view.Replays = append(view.Replays, link{Text: board.Line(level.Name), Href: replayPage(level.Name)})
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
	Messages []board.Sentence
}

type fact struct {
	Title string
	board.Cell
}

func newEntryView(contest results.Contest, standing results.Standing, replays replaySet) entryView {
	view := entryView{
		Name: board.Name(contest, standing), Contest: board.Line(contest.Name),
		Authors: board.Line(strings.Join(standing.Authors, ", ")), Reason: plain.Text(standing.Reason),
		Runs: tableView{Table: board.Runs(contest, standing), Label: "Runs"},
	}
	if standing.Status != results.Ranked {
		view.Status = board.Status(standing.Status)
	}
	if len(standing.Runs) > 0 {
		figures := board.Figures(contest, standing)
		for i, column := range figures.Columns {
			view.Facts = append(view.Facts, fact{column.Title, figures.Rows[0][i]})
		}
	}
	for _, note := range standing.Notes {
		view.Notes = append(view.Notes, board.Line(note))
	}
	for _, run := range standing.Runs {
		href := replays.href(run.Level, standing.Entry)
		view.Runs.Hrefs = append(view.Runs.Hrefs, href)
		view.HasReplays = view.HasReplays || href != ""
		if run.Message != "" {
			view.Messages = append(view.Messages, board.Sentence{Subject: board.Line(run.Level), Rest: ": " + board.Line(run.Message)})
		}
	}
	return view
}
