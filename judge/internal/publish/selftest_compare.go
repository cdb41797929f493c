package publish

import (
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/rank"
	"github.com/podium/podium/judge/internal/report"
	"github.com/podium/podium/judge/internal/timing"
	"github.com/podium/podium/judge/results"
)

// Compare writes how the entry did against the other, level by level and overall:
// in speed where they were timed, which takes equal scores, and else in score.
func (r SelfTest) Compare(w io.Writer) error {
	own, other := r.Own.Standing, r.Other.Standing
	fmt.Fprintln(w)
	if len(other.Runs) == 0 {
		fmt.Fprintf(w, "There is no comparison with %s: %s\n", human.SafeLine(other.Entry), human.SafeLine(other.Reason))
		r.Other.Build(w)
	}
	if len(own.Runs) == 0 || len(other.Runs) == 0 {
		return nil
	}
	header := []string{"Level", own.Entry, other.Entry, "Change"}
	rows, overall := r.scores()
	if duel := r.Own.Contest.Input.Duel(0, 1); duel != nil {
		rows, overall = r.times(duel)
	}
	if err := report.WriteTable(w, header, rows); err != nil {
		return err
	}
	_, err := fmt.Fprintf(w, "\n%s\n", human.SafeText(overall))
	return err
}

func (r SelfTest) scores() (rows [][]string, overall string) {
	own, other := r.Own.Standing, r.Other.Standing
	cell := func(run results.Run) string {
		switch {
		case !r.Own.Contest.Results.Ranking.Points:
			return string(run.Verdict)
		case run.Verdict == results.OK:
			return fmt.Sprintf("%.10g", run.Score)
		}
		return fmt.Sprintf("%.10g (%s)", run.Score, run.Verdict)
	}
	ranking, better, worse := r.Own.Contest.Results.Ranking, 0, 0
	alone := func(run results.Run) results.Standing {
		if run.Verdict != results.OK && run.Score <= 0 {
			return results.Standing{Score: run.Score, Unscored: 1}
		}
		return results.Standing{Score: run.Score}
	}
	for i, run := range own.Runs {
		change := run.Score - other.Runs[i].Score
		rows = append(rows, []string{run.Level, cell(run), cell(other.Runs[i]), fmt.Sprintf("%+.10g", change)})
		if order := ranking.Compare(alone(run), alone(other.Runs[i])); order < 0 {
			better++
		} else if order > 0 {
			worse++
		}
	}
	verb := "scores the same as"
	if order := ranking.Compare(own, other); order < 0 {
		verb = "scores better than"
	} else if order > 0 {
		verb = "scores worse than"
	}
	overall = fmt.Sprintf("%s %s %s: %.10g against %.10g. Levels: %d better, %d worse, %d the same.",
		own.Entry, verb, other.Entry, own.Score, other.Score, better, worse, len(rows)-better-worse)
	if r.Own.Contest.Results.Ranking.Timed {
		overall += "\nThey were not timed, because time is compared only between ranked entries with the same score."
	}
	return rows, overall
}

func (r SelfTest) times(duel *rank.Duel) (rows [][]string, overall string) {
	own, other := r.Own.Standing, r.Other.Standing
	milliseconds := func(seconds float64) string { return fmt.Sprintf("%.3f ms", 1000*seconds) }
	for _, level := range slices.Sorted(maps.Keys(duel.Levels)) {
		rows = append(rows, []string{own.Runs[level].Level, milliseconds(own.Runs[level].Seconds), milliseconds(other.Runs[level].Seconds), change(duel.Levels[level])})
	}
	ratio := duel.Overall
	rows = slices.Concat(rows, [][]string{{"all", milliseconds(own.Seconds), milliseconds(other.Seconds), change(ratio)}})
	verb := "is slower than"
	if !ratio.Decided {
		verb = "cannot be told apart from"
	} else if ratio.Ratio < 1 {
		verb = "is faster than"
	}
	return rows, fmt.Sprintf("%s %s %s: it takes %.3f times as long (between %.3f and %.3f).",
		own.Entry, verb, other.Entry, ratio.Ratio, ratio.Low, ratio.High)
}

func change(ratio timing.Ratio) string {
	word := "slower"
	if !ratio.Decided {
		word = "undecided"
	} else if ratio.Ratio < 1 {
		word = "faster"
	}
	return fmt.Sprintf("%+.1f%%, %s", 100*(ratio.Ratio-1), word)
}
