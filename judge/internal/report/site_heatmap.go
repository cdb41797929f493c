package report

import (
	"fmt"
	"math"

	"github.com/podium/podium/judge/results"
)

const (
	// darkest is the shade of the best run on a level. The style sheet has 0 to this.
	darkest = 9
	// mostWideLevels is the number of levels up to which their names fit side by side.
	mostWideLevels = 15
)

// A heatView has a row for each entry and a cell for each level.
type heatView struct {
	Levels []string
	Rows   []heatRow
	Wide   bool
	// Mixed says that only some levels have replays, so that their cells need a mark.
	Mixed bool
	// Figure says what the cells hold, and Worst labels the light end of the scale.
	Figure, Worst string
	// BestFirst is the order that puts a level's best run at the top.
	BestFirst string
	Faults    []string
}

type heatRow struct {
	Link
	Cells []heatCell
}

type heatCell struct {
	Link
	// Value is what the cell sorts by. It is empty for a run that has no figure.
	Class, Title, Value string
}

func newHeatView(grid runGrid, replays replaySet) *heatView {
	if grid.Empty() {
		return nil
	}
	contest := grid.Contest
	view := &heatView{
		Wide: len(contest.Levels) <= mostWideLevels, Mixed: len(replays) > 0 && len(replays) < len(contest.Levels),
		Figure: "The time of each run in " + grid.clock.unit, Worst: "slower", BestFirst: "ascending", Faults: grid.FaultKey(),
	}
	if contest.Ranking.Points {
		view.Figure, view.Worst, view.BestFirst = "The score of each run", "no points", "descending"
	}
	if contest.Ranking.Lower {
		view.Worst, view.BestFirst = "higher", "ascending"
	}
	for _, level := range contest.Levels {
		view.Levels = append(view.Levels, Line(level.Name))
	}
	for entry, standing := range grid.Entries {
		row := heatRow{Link: Link{Text: Name(contest, standing), Href: entryPage(standing)}}
		for i, level := range contest.Levels {
			cell := newHeatCell(grid, entry, i)
			cell.Href = replays.href(level.Name, standing.Entry)
			row.Cells = append(row.Cells, cell)
		}
		view.Rows = append(view.Rows, row)
	}
	return view
}

func newHeatCell(grid runGrid, entry, level int) heatCell {
	run, full := grid.Run(entry, level), grid.Cell(entry, level)
	cell := heatCell{Link: Link{Text: full.Text}, Title: Line(grid.Contest.Levels[level].Name) + ": " + full.Text}
	if run.Verdict != results.OK {
		mark := grid.Mark(entry, level)
		cell.Text, cell.Class = mark.Text, string(mark.Tone)
		return cell
	}
	cell.Value = decimal(full.Value)
	share := grid.Share(entry, level)
	if grid.Contest.Ranking.Points {
		cell.Class = fmt.Sprint("shade-", int(darkest*share))
		return cell
	}
	// Times spread over decades, so their shades are logarithmic, and each has three digits of its own.
	cell.Class = fmt.Sprint("shade-", int(max(0, darkest+math.Log2(share))))
	if figure := run.Seconds * grid.clock.perSecond; figure > 0 {
		cell.Text = fixed(figure, min(grid.clock.decimals, max(0, 2-int(math.Floor(math.Log10(figure))))))
	}
	return cell
}
