package report

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/podium/podium/judge/results"
)

// CheckStated holds what was read from a round's folder against its results. It
// returns each difference, and the titles of the columns that this version does not know.
func CheckStated(round results.Round, all []Stated) (differences, unknown []string) {
	sources := map[string]statedSource{}
	for _, contest := range round.Contests {
		sources[squeeze(Line(contest.Name))] = statedSource{contest: contest}
	}
	if round.Overall != nil {
		sources[overallTitle] = statedSource{overallContest(*round.Overall), round.Overall}
	}
	for _, stated := range all {
		c := statedCheck{Stated: stated}
		if source, known := sources[stated.Contest]; known {
			c.statedSource = source
			c.run()
		} else if stated.Kind == StatedPodium || stated.Kind == StatedLeaderboard && slices.Contains(stated.Columns, "Rank") {
			c.differs("there is no such contest")
		} else if stated.Kind != StatedWinners {
			c.unknown = stated.Columns
		}
		differences, unknown = append(differences, c.differences...), append(unknown, c.unknown...)
	}
	slices.Sort(unknown)
	return differences, slices.Compact(unknown)
}

// A statedSource is a contest, or the overall ranking in the form of one.
type statedSource struct {
	contest results.Contest
	overall *results.Overall
}

// A statedCheck compares one stated table with the one that follows from the results.
type statedCheck struct {
	Stated
	statedSource
	differences, unknown []string
}

func (c *statedCheck) differs(format string, args ...any) {
	// One entry that is left out moves all that follow it.
	const most = 3
	if len(c.differences) < most {
		c.differences = append(c.differences, fmt.Sprintf("%s, the %s of %s: ", c.File, c.Kind, Line(c.Contest))+fmt.Sprintf(format, args...))
	}
}

func (c *statedCheck) run() {
	switch c.Kind {
	case StatedLeaderboard:
		c.leaderboard()
	case StatedCSV:
		c.csv()
	case StatedWinners:
		c.winners(c.Rows[0][0], c.Rows[0][1])
	case StatedPodium, StatedChart:
		c.firstEntries()
	case StatedEntry:
		c.entry()
	case StatedRuns:
		c.runs()
	}
}

func (c *statedCheck) leaderboard() {
	// These two are known by their place, whatever their titles.
	c.Columns = append([]string{"Rank", "Entry"}, c.Columns[min(2, len(c.Columns)):]...)
	if c.overall != nil {
		c.compare(overallTable(*c.overall), nameColumn)
		return
	}
	listed := Listed(c.contest)
	c.compare(c.withFormerColumns(Leaderboard(c.contest, listed), listed), nameColumn)
}

// withFormerColumns adds the columns that only earlier versions wrote.
func (c *statedCheck) withFormerColumns(t Table, standings []results.Standing) Table {
	b := leaderboard{t, c.contest, standings}
	b.column(Column{Title: "95% interval", Numeric: true}, func(s results.Standing) Cell {
		if s.Speed == nil {
			return Cell{}
		}
		return Cell{Text: fixed(s.Speed.Low, 9) + "–" + fixed(s.Speed.High, 9) + " s"}
	})
	return b.Table
}

func (c *statedCheck) csv() {
	rows := contestRows(c.contest)
	if c.overall != nil {
		rows = overallRows(*c.overall)
	}
	want := Table{Columns: each(rows[0], func(title string) Column { return Column{Title: csvCell(title), Wraps: true} })}
	for _, row := range rows[1:] {
		want.Rows = append(want.Rows, each(row, func(text string) Cell { return Cell{Text: csvCell(text)} }))
	}
	if !slices.Contains(c.Columns, "rank") || !slices.Contains(c.Columns, "entry") {
		c.differs("it has no column rank or no column entry")
	}
	c.compare(want, nameColumn)
}

func (c *statedCheck) winners(subject, rest string) {
	// Earlier versions also named the first of entries that had all solved nothing.
	firsts := where(c.contest.Standings, func(s results.Standing) bool { return s.Rank == 1 })
	switch want := squeeze(nameList(c.contest, firsts)); {
	case subject == "" && len(winnersOf(c.contest)) == 0:
	case subject != want:
		c.differs("stated as %q, but is %q", subject, want)
	default:
		c.result(firsts[0], rest)
	}
}

// result checks words on what an entry reached: if they have figures, one is its score or its time.
func (c *statedCheck) result(s results.Standing, text string) {
	figures := figuresIn(text)
	if len(figures) > 0 && !slices.ContainsFunc(figures, func(f statedFigure) bool {
		return f.isTime && f.covers(s.Seconds, 0) || !f.isTime && f.covers(s.Score, 0)
	}) {
		c.differs("%s has %s, not %q", Name(c.contest, s), describeResult(c.contest, s), squeeze(text))
	}
}

// firstEntries checks rows that end with an entry and its result.
func (c *statedCheck) firstEntries() {
	listed := Listed(c.contest)
	for i, row := range c.Rows {
		if i >= len(listed) || len(row) != len(c.Columns) {
			c.differs("it shows more than the results have")
			return
		}
		name, want := row[len(row)-2], squeeze(Name(c.contest, listed[i]))
		start, clipped := strings.CutSuffix(name, "…")
		switch {
		case name != want && (!clipped || !strings.HasPrefix(want, start)):
			c.differs("place %d shows %q, but is that of %q", i+1, name, want)
		case c.Kind == StatedPodium && !sameFigures(row[0], Rank(c.contest, listed[i])):
			c.differs("%s has the rank %s, not %q", want, Rank(c.contest, listed[i]), row[0])
		default:
			c.result(listed[i], row[len(row)-1])
		}
	}
}

func (c *statedCheck) entry() {
	for _, s := range c.contest.Standings {
		if entryPage(s) != path.Base(c.File) {
			continue
		}
		want := c.withFormerColumns(Figures(c.contest, s), []results.Standing{s})
		want.add(Column{Title: "Entry", Wraps: true}, func(int) Cell { return Cell{Text: Name(c.contest, s)} })
		want.add(Column{Title: "Rank", Numeric: true}, func(int) Cell { return Cell{Text: Rank(c.contest, s)} })
		c.compare(want, slices.IndexFunc(want.Columns, func(column Column) bool { return column.Title == "Entry" }))
	}
}

func (c *statedCheck) runs() {
	grid := newRunGrid(c.contest)
	if grid.Empty() {
		return
	}
	known := func(t Table) (count int) {
		for _, title := range c.Columns {
			if slices.ContainsFunc(t.Columns, func(column Column) bool { return squeeze(column.Title) == title }) {
				count++
			}
		}
		return count
	}
	byLevel := grid.Figures()
	forms := []Table{byLevel, byLevel.transposed("Entry"), byLevel.numbered(), grid.Levels().numbered()}
	if want := slices.MaxFunc(forms, func(a, b Table) int { return known(a) - known(b) }); 2*known(want) > len(c.Columns) {
		c.compare(want, 0)
	} else {
		c.unknown = append(c.unknown, c.Columns...)
	}
}

// compare pairs the columns by their titles. A message names a row by its cell in the key column.
func (c *statedCheck) compare(want Table, key int) {
	if len(c.Rows) != len(want.Rows) {
		c.differs("it has %s, and the results have %d", Count(len(c.Rows), "row", "rows"), len(want.Rows))
		return
	}
	// Where columns share a title, they are paired in order.
	columns := map[string][]int{}
	for i, column := range want.Columns {
		columns[squeeze(column.Title)] = append(columns[squeeze(column.Title)], i)
	}
	for i, title := range c.Columns {
		candidates := columns[squeeze(title)]
		if len(candidates) == 0 {
			c.unknown = append(c.unknown, title)
			continue
		}
		columns[squeeze(title)] = candidates[min(1, len(candidates)-1):]
		for r, row := range c.Rows {
			stated, due := "", want.Rows[r][candidates[0]].Text
			if i < len(row) {
				stated = row[i]
			}
			if !agrees(want.Columns[candidates[0]], squeeze(stated), squeeze(due)) {
				c.differs("the row of %s has %s stated as %q, but it is %q", want.Rows[r][key].Text, Line(title), stated, due)
			}
		}
	}
}
