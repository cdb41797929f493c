package server

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/podium/podium/judge/internal/report"
	"github.com/podium/podium/judge/results"
)

// A boardTable is a leaderboard whose rows a page's script can follow from one update to the next.
type boardTable struct {
	Label   string
	Columns []report.Column
	Rows    []boardRow
	Sparks  bool
}

type boardRow struct {
	Entry, Href, Class string
	Cells              []report.Cell
	// Spark is the path of its progress.
	Spark string

	rank int
}

const (
	nameColumn               = 1
	waitingTone  report.Tone = "waiting"
	accentedTone report.Tone = "accent"
)

func contestTable(contest results.Contest) boardTable {
	table := report.Leaderboard(contest, contest.Standings)
	board := boardTable{Label: "Standings of " + contest.Name, Columns: table.Columns}
	for i, s := range contest.Standings {
		board.Rows = append(board.Rows, boardRow{Entry: s.Entry, Cells: table.Rows[i], rank: s.Rank})
	}
	return board
}

func overallTable(overall results.Overall) (boardTable, []string) {
	view := report.NewOverallView(overall, func(results.Standing) string { return "" })
	board := boardTable{Label: view.Name, Columns: view.Table.Columns}
	for i, s := range overall.Standings {
		board.Rows = append(board.Rows, boardRow{Entry: s.Entry, Cells: view.Table.Rows[i], rank: s.Rank})
	}
	return board, view.Legend
}

// resultTable returns a board of a judged round, if it has one of that name.
func resultTable(round *results.Round, name string) (table boardTable, legend []string, found bool) {
	if round == nil {
		return table, nil, false
	}
	if name == overallName && round.Overall != nil {
		table, legend = overallTable(*round.Overall)
		return table, legend, true
	}
	for _, contest := range round.Contests {
		if contest.Name == name {
			return contestTable(contest), report.Legend(contest), true
		}
	}
	return table, nil, false
}

// table has a row for each entry that has handed in, also for one that has no result to show yet.
func (c *contestBoard) table(now time.Time) (boardTable, *chart) {
	table := contestTable(c.results)
	if len(table.Columns) == 0 {
		table.Columns = []report.Column{{Title: "Rank", Numeric: true}, {Title: "Entry", Wraps: true}}
	}
	var histories [][]point
	for _, entry := range slices.Sorted(maps.Keys(c.versions)) {
		if histories = append(histories, c.history(entry)); c.waiting(entry) == len(c.versions[entry]) {
			cells := make([]report.Cell, len(table.Columns))
			cells[0], cells[nameColumn] = report.Cell{Text: "–", Tone: report.Faint, Value: float64(len(c.versions) + 1)}, report.Cell{Text: report.Line(entry)}
			table.Rows = append(table.Rows, boardRow{Entry: entry, Cells: cells})
		}
	}
	waits := slices.ContainsFunc(table.Rows, func(row boardRow) bool { return c.waiting(row.Entry) > 0 })
	if waits {
		table.Columns = append(table.Columns, report.Column{Title: "Pending"})
	}
	sparks := newChart(onSpeed(c.Ranking), now, histories...)
	for i := range table.Rows {
		row := &table.Rows[i]
		if row.Href, table.Sparks = href("board", c.Name, row.Entry), sparks != nil; table.Sparks {
			row.Spark = sparks.line("", c.history(row.Entry)).Path
		}
		if count := c.waiting(row.Entry); count > 0 {
			row.Cells = append(row.Cells, report.Cell{Text: fmt.Sprint(count, " pending"), Tone: waitingTone})
		} else if waits {
			row.Cells = append(row.Cells, report.Cell{})
		}
	}
	return table, c.leaders(now)
}

// leaders is the chart of the first entries, once one of them has a second version to show.
func (c *contestBoard) leaders(now time.Time) *chart {
	const most = 6
	var names []string
	var histories [][]point
	for _, s := range c.results.Standings {
		if history := c.history(s.Entry); s.Rank > 0 && len(history) > 0 && len(names) < most {
			names, histories = append(names, report.Name(c.results, s)), append(histories, history)
		}
	}
	if !slices.ContainsFunc(histories, func(history []point) bool { return len(history) > 1 }) {
		return nil
	}
	leaders := newChart(onSpeed(c.Ranking), now, histories...)
	for i, history := range histories {
		leaders.Lines = append(leaders.Lines, leaders.line(names[i], history))
	}
	return leaders
}

// chartEnd is where a contest's time axis ends.
func (b *boards) chartEnd(t *task) time.Time {
	if !t.Deadline.IsZero() && t.Deadline.End.Before(b.at) {
		return t.Deadline.End
	}
	return b.at
}

// A boardView is the part of a board's page that is the same for all of its readers.
type boardView struct {
	// Source is where a page fetches it again.
	Source  string
	State   report.Cell
	About   string
	Since   time.Time
	Results string
	Chart   *chart
	Table   boardTable
	Legend  []string
}

func boardHref(name string) string {
	if name == overallName {
		return "/board"
	}
	return href("board", name)
}

func (b *boards) view(name string) boardView {
	view := boardView{Source: boardHref(name) + "?part=1"}
	if b.staff {
		view.Source += "&view=all"
	}
	if table, legend, found := resultTable(b.published, name); found && !b.staff {
		view.State, view.About, view.Results = report.Cell{Text: "Final", Tone: report.Good}, "These are the published results.", "/results/"
		view.Table, view.Legend = table, legend
		return view
	}
	b.fillLive(&view, name)
	outcome := b.final
	if b.staff {
		outcome = b.whole
	}
	final, legend, judged := resultTable(outcome, name)
	switch steps := b.stage.Steps[name]; {
	case !judged:
	case b.staff, !b.stage.Thawed.IsZero() && (steps == 0 || steps < len(final.Rows)):
		view = boardView{Source: view.Source, Table: final, Legend: legend, State: report.Cell{Text: "Final", Tone: report.Good}, About: "These are the results of the final judging."}
	case steps >= len(final.Rows) && steps > 0:
		view = boardView{Source: view.Source, Table: thawed(view.Table, final, steps), State: report.Cell{Text: "Final", Tone: report.Good}, About: "All places are thawed."}
	case steps > 0:
		view = boardView{Source: view.Source, Table: thawed(view.Table, final, steps), State: report.Cell{Text: "Thawing", Tone: accentedTone}}
		view.About = fmt.Sprintf("%d of %d places are final. The pale rows are as they were before.", steps, len(final.Rows))
	}
	return view
}

func (b *boards) fillLive(view *boardView, name string) {
	contests := b.contests
	if c := b.contest(name); c != nil {
		contests = []*contestBoard{c}
		view.Table, view.Chart = c.table(b.chartEnd(c.task))
		view.About = c.basis()
		if c.Ranking.Timed {
			view.Legend = []string{"Times are provisional: each entry is timed in turn with one fixed program. The final judging times the entries against each other."}
		}
	} else {
		view.Table, view.Legend = overallTable(*b.overall)
		view.About = "Over all contests."
	}
	view.State = report.Cell{Text: "Live", Tone: report.Good}
	if !b.takesEntries() {
		view.State = report.Cell{Text: "Provisional", Tone: waitingTone}
	}
	for _, c := range contests {
		if freeze := c.Live.Freeze; !freeze.IsZero() && !freeze.After(b.at) && !b.staff && b.stage.Thawed.IsZero() {
			view.State, view.Since = report.Cell{Text: "Frozen", Tone: accentedTone}, freeze
		}
	}
	if !view.Since.IsZero() {
		view.About += " Results are held back since"
	}
}

// basis says what a contest's live board is scored on.
func (t *task) basis() string {
	live, err := t.prepared()
	switch {
	case err != nil:
		return "The judge cannot score uploads at the moment. They are kept, and the organizer can see the cause."
	case live == nil:
		return "The judge is loading the levels."
	case t.Live.Hidden:
		return "Scored on all " + report.Count(len(live.Board.Levels), "level", "levels") + " of the round."
	case len(t.Live.Sources) > 0:
		return "Scored on " + report.Count(len(live.Board.Levels), "secret level", "secret levels") + ". The final judging uses others."
	case len(t.Hidden) == 0:
		return "Scored on " + report.Count(len(live.Board.Levels), "public level", "public levels") + "."
	}
	return "Scored on " + report.Count(len(live.Board.Levels), "public level", "public levels") + ". The final judging adds the hidden ones."
}

// A boardPart is a [boardView], rendered.
type boardPart struct {
	html    []byte
	gzipped []byte
	rows    int
}

func (b *boards) part(name string) (*boardPart, error) {
	once, _ := b.parts.LoadOrStore(name, sync.OnceValues(func() (*boardPart, error) {
		var plain, packed bytes.Buffer
		view := b.view(name)
		err := templates().ExecuteTemplate(&plain, "board-part", view)
		packer := gzip.NewWriter(&packed)
		_, packErr := packer.Write(plain.Bytes())
		err = errors.Join(err, packErr, packer.Close())
		return &boardPart{plain.Bytes(), packed.Bytes(), len(view.Table.Rows)}, err
	}))
	return once.(func() (*boardPart, error))()
}
