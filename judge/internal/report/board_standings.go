package report

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/podium/podium/judge/results"
)

// Listed returns the standings that the leaderboard has a row for: the ranked
// entries, and those out of competition.
func Listed(contest results.Contest) []results.Standing {
	return where(contest.Standings, isListed)
}

func isListed(s results.Standing) bool {
	return s.Status == results.Ranked || s.Status == results.OutOfCompetition
}

// achieved says that an entry solved a level or earned points. One that did not
// keeps its rank, but wins nothing.
func achieved(contest results.Contest, s results.Standing) bool {
	solved := slices.ContainsFunc(s.Runs, func(run results.Run) bool { return run.Verdict == results.OK })
	if contest.Ranking.Lower {
		return solved
	}
	// A task without a bound may give every solution a score below 0.
	return s.Score > 0 || s.Score < 0 && contest.Bound == 0 && solved
}

const podiumSteps = 3

// medal returns 1, 2 or 3 for an entry that stands on the podium, else 0.
func medal(contest results.Contest, s results.Standing) int {
	if s.Rank > podiumSteps || !achieved(contest, s) {
		return 0
	}
	return s.Rank
}

func winnersOf(contest results.Contest) []results.Standing {
	return where(contest.Standings, func(s results.Standing) bool { return medal(contest, s) == 1 })
}

func nothingAchieved(contest results.Contest) string {
	if contest.Ranking.Points && !contest.Ranking.Lower {
		return "no ranked entry earned any points"
	}
	return "no ranked entry solved anything"
}

// onSpeed says that time alone orders the ranked entries, as all of them are right.
func onSpeed(contest results.Contest) bool {
	return contest.Ranking.Timed && contest.Ranking.Strict && !contest.Ranking.Points
}

// Rank writes a place: 1, =2 for one that is shared, or a dash for none.
func Rank(contest results.Contest, standing results.Standing) string {
	if standing.Rank == 0 {
		return "–"
	}
	for _, other := range contest.Standings {
		if other.Rank == standing.Rank && other.Entry != standing.Entry {
			return "=" + strconv.Itoa(standing.Rank)
		}
	}
	return strconv.Itoa(standing.Rank)
}

// nameColumn is the index of the entries' names in a leaderboard.
const nameColumn = 1

// Leaderboard has a row for each of the standings, and the columns that say something.
func Leaderboard(contest results.Contest, standings []results.Standing) Table {
	b := leaderboard{Table{Rows: make([][]Cell, len(standings))}, contest, standings}
	b.column(Column{Title: "Rank", Numeric: true}, b.rank)
	b.column(Column{Title: "Entry", Wraps: true}, b.name)
	b.column(Column{Title: "Authors", Wraps: true, Optional: 4}, authors)
	b.results()
	return b.Table
}

// Figures is one standing's row of the leaderboard, without the names.
func Figures(contest results.Contest, standing results.Standing) Table {
	b := leaderboard{Table{Rows: make([][]Cell, 1)}, contest, []results.Standing{standing}}
	if standing.Rank > 0 {
		b.column(Column{Title: "Rank", Numeric: true}, b.rank)
	}
	b.results()
	return b.Table
}

type leaderboard struct {
	Table
	contest   results.Contest
	standings []results.Standing
}

func (b *leaderboard) column(column Column, cell func(results.Standing) Cell) {
	b.add(column, func(row int) Cell { return cell(b.standings[row]) })
}

func (b *leaderboard) figures(column Column, of func(results.Standing) float64) {
	decimals := decimalsFor(each(b.standings, of)...)
	b.column(column, func(s results.Standing) Cell { return Cell{Text: fixed(of(s), decimals), Value: of(s)} })
}

func (b *leaderboard) rank(s results.Standing) Cell {
	if s.Rank == 0 {
		return Cell{Text: Rank(b.contest, s), Value: float64(len(b.contest.Standings) + 1), Tone: Faint}
	}
	return Cell{Text: Rank(b.contest, s), Value: float64(s.Rank), Medal: medal(b.contest, s)}
}

func (b *leaderboard) name(s results.Standing) Cell {
	if medal(b.contest, s) == 1 {
		return Cell{Text: Name(b.contest, s), Tone: Best}
	}
	return Cell{Text: Name(b.contest, s)}
}

func (b *leaderboard) results() {
	b.scores()
	b.times()
	b.column(Column{Title: "Language", Optional: 3}, language)
	b.column(Column{Title: "Pass"}, passed)
	b.column(Column{Title: remarkTitle}, remark)
}

func (b *leaderboard) scores() {
	if slices.ContainsFunc(b.standings, func(s results.Standing) bool { return s.Unscored > 0 }) {
		b.figures(Column{Title: "Unscored", Numeric: true}, func(s results.Standing) float64 { return float64(s.Unscored) })
	}
	if b.contest.Ranking.Points {
		b.figures(Column{Title: "Score", Numeric: true}, func(s results.Standing) float64 { return s.Score })
	} else {
		b.column(Column{Title: "Solved", Numeric: true}, func(s results.Standing) Cell {
			return Cell{Text: Number(s.Score) + "/" + Number(float64(len(b.contest.Levels))), Value: s.Score}
		})
	}
	if bound := b.contest.Bound; bound > 0 {
		b.column(Column{Title: "Of bound", Numeric: true}, func(s results.Standing) Cell {
			return Cell{Text: percent(s.Score / bound), Value: s.Score}
		})
	}
	for _, column := range b.contest.Columns {
		b.figures(Column{Title: Line(column.Title), Numeric: true, Optional: 1}, func(s results.Standing) float64 { return s.Details[column.Key] })
	}
}

func (b *leaderboard) times() {
	total := clockFor(each(b.standings, func(s results.Standing) float64 { return s.Seconds })...)
	column := Column{Title: "Time", Numeric: true}
	if !b.contest.Ranking.Timed {
		column.Optional = 5
	}
	b.column(column, func(s results.Standing) Cell { return total.cell(s.Seconds) })
	b.column(Column{Title: "Ratio", Numeric: true}, func(s results.Standing) Cell {
		if s.Speed == nil || s.Speed.Ratio == 0 {
			return Cell{}
		}
		return Cell{Text: ratio(s.Speed.Ratio), Value: s.Speed.Ratio}
	})
	b.column(Column{Title: "Range", Numeric: true, Optional: 1}, func(s results.Standing) Cell {
		gap := gapToWinner(s)
		if gap == nil {
			return Cell{}
		}
		decimals := 2
		if math.Abs(gap.Ratio-1) < 0.1 { // where a hundredth could hide what decides
			decimals = 3
		}
		return Cell{Text: bound(gap.Low, decimals, false) + "–" + bound(gap.High, decimals, true) + "×", Value: gap.Low, Tone: Faint}
	})
	start := clockFor(each(b.standings, startup)...)
	b.column(Column{Title: "Start-up", Numeric: true, Optional: 2}, func(s results.Standing) Cell { return start.cell(startup(s)) })
}

func authorsOf(s results.Standing) string { return Line(strings.Join(s.Authors, ", ")) }

func authors(s results.Standing) Cell {
	const longest = 80
	whole := authorsOf(s)
	if short := Clip(whole, longest); short != whole {
		return Cell{Text: short, Whole: whole}
	}
	return Cell{Text: whole}
}

func startup(s results.Standing) float64 {
	if s.Speed == nil {
		return 0
	}
	return s.Speed.StartupSeconds
}

func language(s results.Standing) Cell {
	text := strings.TrimSpace(s.Language + " " + s.Kind)
	if s.Compiler != "" {
		text += " (" + s.Compiler + ")"
	}
	return Cell{Text: Line(text), Tone: Faint}
}

func passed(s results.Standing) Cell {
	switch {
	case s.Passed == nil:
		return Cell{}
	case *s.Passed:
		return Cell{Text: "pass", Tone: Good}
	}
	return Cell{Text: "fail", Tone: Bad}
}

const remarkTitle = "Remark"

func remark(s results.Standing) Cell {
	var remarks []string
	if s.Status != results.Ranked {
		remarks = append(remarks, Status(s.Status))
	}
	if s.Unchecked {
		remarks = append(remarks, "unchecked")
	}
	return Cell{Text: strings.Join(remarks, ", "), Tone: Faint}
}

// Status writes a status in words.
func Status(status results.Status) string {
	switch status {
	case results.BuildError:
		return "did not build"
	case results.Unjudged:
		return "not judged (judge error)"
	}
	return Line(strings.ReplaceAll(string(status), "-", " "))
}
