package report

import (
	"slices"
	"strconv"
	"strings"

	"github.com/podium/podium/judge/results"
)

// overallTitle heads the ranking over all contests. No contest's name has a space.
const overallTitle = "Overall standings"

// overallContest returns the overall ranking as the standings of one contest, so
// that its ranks, names and winners are written like any other's.
func overallContest(overall results.Overall) results.Contest {
	contest := results.Contest{Name: overallTitle, Ranking: results.Ranking{Points: overall.Method != results.ByICPC}}
	for _, s := range overall.Standings {
		standing := results.Standing{Rank: s.Rank, Entry: s.Entry, Name: s.Name, Score: s.Score, Status: results.Ranked}
		if s.Rank == 0 {
			standing.Status = results.OutOfCompetition
		}
		contest.Standings = append(contest.Standings, standing)
	}
	return contest
}

// overallTable has a row for each entry and a column for each contest.
func overallTable(overall results.Overall) Table {
	contest := overallContest(overall)
	b := leaderboard{Table{Rows: make([][]Cell, len(contest.Standings))}, contest, contest.Standings}
	b.column(Column{Title: "Rank", Numeric: true}, b.rank)
	b.column(Column{Title: "Entry", Wraps: true}, b.name)
	score := func(s results.Standing) float64 { return s.Score }
	if overall.Method == results.ByICPC {
		b.figures(Column{Title: "Solved", Numeric: true}, score)
		b.add(Column{Title: "Penalty", Numeric: true}, func(row int) Cell {
			penalty := float64(overall.Standings[row].Penalty)
			return Cell{Text: Number(penalty), Value: penalty}
		})
	} else {
		b.figures(Column{Title: "Score", Numeric: true}, score)
	}
	for i, name := range overall.Contests {
		parts := each(overall.Standings, func(s results.OverallStanding) results.OverallPart { return overallPart(s, i) })
		decimals := decimalsFor(each(parts, func(part results.OverallPart) float64 { return part.Score })...)
		b.add(Column{Title: Line(name), Numeric: true, Optional: 1}, func(row int) Cell { return overallCell(overall.Method, parts[row], decimals) })
	}
	b.column(Column{Title: remarkTitle}, remark)
	return b.Table
}

// overallPart allows for a file that lists too few parts.
func overallPart(s results.OverallStanding, contest int) results.OverallPart {
	if contest >= len(s.Parts) {
		return results.OverallPart{}
	}
	return s.Parts[contest]
}

func overallCell(method results.OverallMethod, part results.OverallPart, decimals int) Cell {
	// An ICPC column sorts by the minute, and unsolved cells come after every minute.
	const never = 1e9
	cell := Cell{Value: part.Score}
	switch {
	case method != results.ByICPC && part.Entered:
		cell.Text = fixed(part.Score, decimals)
	case method != results.ByICPC:
	case part.Score > 0:
		cell = Cell{Text: strconv.Itoa(part.Minute) + " min", Value: float64(part.Minute), Tone: Good}
		if part.Rejected > 0 {
			cell.Text += " +" + strconv.Itoa(part.Rejected)
		}
		if part.First {
			cell.Text += " *"
		}
	case part.Rejected > 0:
		cell = Cell{Text: strconv.Itoa(part.Rejected) + " rejected", Value: never, Tone: Bad}
	default:
		cell.Value = never
	}
	if part.Pending > 0 {
		cell.Text, cell.Tone = strings.TrimPrefix(cell.Text+", "+strconv.Itoa(part.Pending)+" pending", ", "), ""
	}
	if cell.Text == "" {
		cell.Text, cell.Tone = "–", Faint
	}
	return cell
}

func overallHeadline(overall results.Overall) Sentence {
	contest := overallContest(overall)
	return headline(contest, func(winner results.Standing) string {
		if overall.Method != results.ByICPC {
			return Number(winner.Score) + " points"
		}
		at := slices.IndexFunc(overall.Standings, func(s results.OverallStanding) bool { return s.Entry == winner.Entry })
		return Number(winner.Score) + " solved and a penalty of " + Count(overall.Standings[at].Penalty, "minute", "minutes")
	})
}

func overallSize(overall results.Overall) string {
	return Count(len(overall.Standings), "entry", "entries") + ", " + Count(len(overall.Contests), "contest", "contests")
}

func overallLegend(overall results.Overall) []string {
	if overall.Method != results.ByICPC {
		return []string{"The score is the sum over the contests."}
	}
	return []string{
		"The most contests solved come first, then the least penalty, then the earlier last solution.",
		"37 min +2 means solved in minute 37, after 2 rejected submissions, which add to the penalty. * marks the first to solve a contest.",
	}
}
