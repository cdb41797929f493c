package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/podium/podium/judge/results"
)

// A runGrid holds a contest's runs by entry and level.
type runGrid struct {
	Contest results.Contest
	// Entries are the standings that have runs.
	Entries []results.Standing
	// runs[entry][level] has no verdict where there was no run.
	runs [][]results.Run
	// best is the highest score or the least time on each level among the ok runs
	// of listed entries, or nil.
	best     []*results.Run
	clock    clock
	decimals int
}

// newRunGrid sorts a contest's runs into a grid.
func newRunGrid(contest results.Contest) runGrid {
	g := runGrid{Contest: contest, best: make([]*results.Run, len(contest.Levels))}
	g.Entries = where(contest.Standings, func(s results.Standing) bool { return len(s.Runs) > 0 })
	index := map[string]int{}
	for i, level := range contest.Levels {
		index[level.Name] = i
	}
	var seconds []float64
	for _, standing := range g.Entries {
		row := make([]results.Run, len(contest.Levels))
		for _, run := range standing.Runs {
			level, known := index[run.Level]
			if !known {
				continue
			}
			row[level] = run
			g.decimals = max(g.decimals, decimalsFor(run.Score))
			if run.Verdict != results.OK {
				continue
			}
			seconds = append(seconds, run.Seconds)
			if isListed(standing) && (g.best[level] == nil || g.merit(run) > g.merit(*g.best[level])) {
				g.best[level] = &row[level]
			}
		}
		g.runs = append(g.runs, row)
	}
	g.clock = clockFor(seconds...)
	return g
}

func (g runGrid) merit(run results.Run) float64 {
	switch {
	case g.Contest.Ranking.Lower:
		return -run.Score
	case g.Contest.Ranking.Points:
		return run.Score
	}
	return -run.Seconds
}

// Empty says that there is no run to show.
func (g runGrid) Empty() bool {
	return len(g.Entries) == 0 || len(g.Contest.Levels) == 0
}

// Run returns an entry's run on a level. It has no verdict if there was none.
func (g runGrid) Run(entry, level int) results.Run {
	return g.runs[entry][level]
}

// Share compares a run with the best on its level, from 0 to 1.
func (g runGrid) Share(entry, level int) float64 {
	run, best := g.runs[entry][level], g.best[level]
	switch {
	case g.Contest.Ranking.Lower && best != nil && run.Score > best.Score:
		return max(0, best.Score) / max(run.Score, math.SmallestNonzeroFloat64)
	case g.Contest.Ranking.Lower:
		return 1
	case g.Contest.Ranking.Points && run.Score <= 0:
		return 0
	case best == nil || g.merit(run) >= g.merit(*best):
		return 1
	case !g.Contest.Ranking.Points:
		return best.Seconds / run.Seconds
	}
	return run.Score / best.Score
}

// Cell shows a run by its score or its time, or by what went wrong.
func (g runGrid) Cell(entry, level int) Cell {
	run := g.runs[entry][level]
	cell := g.clock.cell(run.Seconds)
	if g.Contest.Ranking.Points {
		cell = Cell{Text: fixed(run.Score, g.decimals), Value: run.Score}
	}
	switch {
	case run.Verdict == "" || run.Verdict == results.Skipped:
		return Cell{Text: "–", Tone: Faint}
	case run.Verdict != results.OK && g.Contest.Ranking.Points && !g.Contest.Ranking.Lower && run.Verdict != results.JudgeError:
		return Cell{Text: Line(string(run.Verdict)) + " " + cell.Text, Tone: Bad}
	case run.Verdict != results.OK:
		return Cell{Text: Line(string(run.Verdict)), Tone: Bad}
	case cell.Text == "":
		cell.Text = string(results.OK)
	}
	if best := g.best[level]; best != nil && isListed(g.Entries[entry]) && g.merit(run) == g.merit(*best) {
		cell.Tone = Best
	}
	return cell
}

// Figures has a row for each level and a column for each entry.
func (g runGrid) Figures() Table {
	t := Table{Rows: make([][]Cell, len(g.Contest.Levels))}
	t.add(Column{Title: "Level"}, func(level int) Cell { return Cell{Text: Line(g.Contest.Levels[level].Name)} })
	for entry, standing := range g.Entries {
		t.add(Column{Title: Name(g.Contest, standing), Numeric: true}, func(level int) Cell { return g.Cell(entry, level) })
	}
	return t
}

// Levels has a row for each level: how many entries got through it, and the best of them.
func (g runGrid) Levels() Table {
	t := Table{Rows: make([][]Cell, len(g.Contest.Levels))}
	t.add(Column{Title: "Level"}, func(level int) Cell { return Cell{Text: Line(g.Contest.Levels[level].Name)} })
	t.add(Column{Title: "Set"}, func(level int) Cell { return set(g.Contest.Levels[level].Hidden) })
	t.add(Column{Title: "Runs ok", Numeric: true}, g.passedLevel)
	t.add(Column{Title: "Best", Numeric: true}, func(level int) Cell {
		if leaders := g.leaders(level); len(leaders) > 0 {
			return Cell{Text: g.Cell(leaders[0], level).Text}
		}
		return Cell{}
	})
	t.add(Column{Title: "By"}, func(level int) Cell {
		leaders := g.leaders(level)
		if len(leaders) > 2 {
			return Cell{Text: Count(len(leaders), "entry", "entries")}
		}
		return Cell{Text: joinWords(each(leaders, func(entry int) string { return Name(g.Contest, g.Entries[entry]) }))}
	})
	return t
}

func (g runGrid) passedLevel(level int) Cell {
	ok, ran := 0, 0
	for _, row := range g.runs {
		if row[level].Verdict == results.OK {
			ok++
		}
		if row[level].Verdict != "" && row[level].Verdict != results.Skipped {
			ran++
		}
	}
	return Cell{Text: fmt.Sprintf("%d/%d", ok, ran)}
}

func (g runGrid) leaders(level int) []int {
	var leaders []int
	for entry := range g.Entries {
		if g.Cell(entry, level).Tone == Best {
			leaders = append(leaders, entry)
		}
	}
	return leaders
}

func set(hidden bool) Cell {
	if hidden {
		return Cell{Text: "hidden", Tone: Faint}
	}
	return Cell{Text: "public", Tone: Faint}
}

type faultMark struct {
	verdict results.Verdict
	mark    string
}

// faults are the marks of the verdicts other than ok, in the order of a key.
var faults = []faultMark{
	{results.WrongAnswer, "W"}, {results.Crash, "C"}, {results.TimeLimit, "T"}, {results.MemoryLimit, "M"},
	{results.OutputLimit, "O"}, {results.ProtocolError, "P"}, {results.NotHome, "H"}, {results.Starved, "S"},
	{results.StepTimeout, "X"}, {results.JudgeError, "J"}, {results.Skipped, "-"},
}

// Mark shows a run in one ASCII character.
func (g runGrid) Mark(entry, level int) Cell {
	verdict := g.runs[entry][level].Verdict
	switch {
	case verdict == "" || verdict == results.Skipped:
		return Cell{Text: "-", Tone: Faint}
	case verdict == results.OK && !g.Contest.Ranking.Points:
		return Cell{Text: ".", Tone: Good}
	case verdict == results.OK && g.Share(entry, level) == 1:
		return Cell{Text: "*", Tone: Good}
	case verdict == results.OK:
		return Cell{Text: fmt.Sprint(int(10 * g.Share(entry, level)))}
	}
	for _, fault := range faults {
		if fault.verdict == verdict {
			return Cell{Text: fault.mark, Tone: Bad}
		}
	}
	return Cell{Text: "?", Tone: Bad}
}

// FaultKey explains the marks of the faults that occur.
func (g runGrid) FaultKey() []string {
	var key []string
	for _, fault := range faults {
		occurs := func(run results.Run) bool { return run.Verdict == fault.verdict }
		if slices.ContainsFunc(g.runs, func(row []results.Run) bool { return slices.ContainsFunc(row, occurs) }) {
			key = append(key, fault.mark+" "+string(fault.verdict))
		}
	}
	return key
}

// Key explains all marks that occur.
func (g runGrid) Key() []string {
	key := []string{". ok"}
	if g.Contest.Ranking.Points {
		key = []string{"* the best score", "0-9 tenths of it"}
	}
	if g.Contest.Ranking.Lower {
		key[1] = "0-9 the best score divided by this one, in tenths"
	}
	return append(key, g.FaultKey()...)
}

// Numbering says which level has which number. Levels that differ only in a
// running number are named as a range.
func (g runGrid) Numbering() []string {
	var ranges []string
	levels := g.Contest.Levels
	stem := func(i int) string { return strings.TrimRight(levels[i].Name, "0123456789") }
	for from, to := 0, 0; from < len(levels); from = to {
		for to < len(levels) && stem(to) == stem(from) {
			to++
		}
		if to-from == 1 {
			ranges = append(ranges, fmt.Sprintf("%d %s", to, Line(levels[from].Name)))
		} else {
			ranges = append(ranges, fmt.Sprintf("%d–%d %s to %s", from+1, to, Line(levels[from].Name), Line(levels[to-1].Name)))
		}
	}
	return ranges
}
