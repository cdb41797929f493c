package report

import (
	"fmt"
	"math"

	"github.com/podium/podium/judge/results"
)

const (
	// darkest is the shade of the best run on a level. The style sheet has 0 to this.
	darkest = 9
	// mostFigures is the number of levels up to which cells are wide enough for their figure.
	mostFigures = 15
)

// A heatView has a row for each entry and a cell for each level.
type heatView struct {
	Levels []string
	Rows   []heatRow
	Wide   bool
	// Mixed says that only some levels have replays, so that their cells need a mark.
	Mixed bool
	// Worst labels the light end of the scale.
	Worst  string
	Faults []string
}

type heatRow struct {
	Link
	Cells []heatCell
}

type heatCell struct {
	Link
	Class, Title string
}

func newHeatView(grid runGrid, replays replaySet) *heatView {
	if grid.Empty() {
		return nil
	}
	contest := grid.Contest
	view := &heatView{Wide: len(contest.Levels) <= mostFigures, Worst: "slower", Faults: grid.FaultKey()}
	view.Mixed = len(replays) > 0 && len(replays) < len(contest.Levels)
	if contest.Ranking.Points {
		view.Worst = "no points"
	}
	for _, level := range contest.Levels {
		view.Levels = append(view.Levels, Line(level.Name))
	}
	for entry, standing := range grid.Entries {
		row := heatRow{Link: Link{Text: Name(contest, standing), Href: entryPage(standing)}}
		for i, level := range contest.Levels {
			figure := grid.Cell(entry, i).Text
			cell := heatCell{Class: shade(grid, entry, i), Title: view.Levels[i] + ": " + figure}
			cell.Href = replays.href(level.Name, standing.Entry)
			if grid.Run(entry, i).Verdict != results.OK {
				cell.Text = grid.Mark(entry, i).Text
			} else if view.Wide {
				cell.Text = figure
			}
			row.Cells = append(row.Cells, cell)
		}
		view.Rows = append(view.Rows, row)
	}
	return view
}

// shade returns the class of a run's cell. Times spread over decades, so their shades are logarithmic.
func shade(grid runGrid, entry, level int) string {
	if grid.Run(entry, level).Verdict != results.OK {
		return string(grid.Mark(entry, level).Tone)
	}
	share := grid.Share(entry, level)
	if grid.Contest.Ranking.Points {
		return fmt.Sprint("shade-", int(darkest*share))
	}
	return fmt.Sprint("shade-", int(max(0, darkest+math.Log2(share))))
}
