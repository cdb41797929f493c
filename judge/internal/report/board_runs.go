package report

import "github.com/podium/podium/judge/results"

// RunsTable has a row for each run of one entry.
func RunsTable(contest results.Contest, standing results.Standing) Table {
	runs := standing.Runs
	t := Table{Rows: make([][]Cell, len(runs))}
	figures := func(column Column, of func(results.Run) float64) {
		decimals := decimalsFor(each(runs, of)...)
		t.add(column, func(i int) Cell {
			if runs[i].Verdict == results.Skipped {
				return Cell{}
			}
			return Cell{Text: fixed(of(runs[i]), decimals), Value: of(runs[i])}
		})
	}
	times := func(column Column, of func(results.Run) float64) {
		c := clockFor(each(runs, of)...)
		t.add(column, func(i int) Cell { return c.cell(of(runs[i])) })
	}

	t.add(Column{Title: "Level"}, func(i int) Cell { return Cell{Text: Line(runs[i].Level)} })
	t.add(Column{Title: "Set", Optional: 4}, func(i int) Cell { return set(runs[i].Hidden) })
	t.add(Column{Title: "Verdict"}, func(i int) Cell { return Verdict(runs[i].Verdict) })
	if contest.Ranking.Points {
		figures(Column{Title: "Score", Numeric: true}, func(r results.Run) float64 { return r.Score })
	}
	for _, column := range contest.Columns {
		figures(Column{Title: Line(column.Title), Numeric: true, Optional: 1}, func(r results.Run) float64 { return r.Details[column.Key] })
	}
	times(Column{Title: "Time", Numeric: true}, func(r results.Run) float64 { return r.Seconds })
	times(Column{Title: "Start-up", Numeric: true, Optional: 5}, func(r results.Run) float64 { return r.StartupSeconds })
	times(Column{Title: "CPU", Numeric: true, Optional: 3}, func(r results.Run) float64 { return r.CPUSeconds })
	t.add(Column{Title: "Memory", Numeric: true, Optional: 2}, func(i int) Cell {
		return Cell{Text: memory(runs[i].MemoryBytes), Value: float64(runs[i].MemoryBytes)}
	})
	t.add(Column{Title: "Worker", Optional: 6}, func(i int) Cell { return Cell{Text: Line(runs[i].Worker), Tone: Faint} })
	return t
}

// Verdict shows a verdict in its tone.
func Verdict(verdict results.Verdict) Cell {
	switch verdict {
	case results.OK:
		return Cell{Text: string(verdict), Tone: Good}
	case results.Skipped:
		return Cell{Text: string(verdict), Tone: Faint}
	}
	return Cell{Text: Line(string(verdict)), Tone: Bad}
}
