package round

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/podium/podium/judge/internal/check"
	"github.com/podium/podium/judge/results"
)

// A Change is one difference between two results of a round.
type Change struct {
	Contest, Entry string
	// What is "standing", "score", "pass mark", "check NAME", or the name of a level.
	What          string
	Before, After string
}

// Changes lists the ranks, scores and verdicts in which the contests of after differ from before.
func Changes(before, after *Round) []Change {
	var changes []Change
	for _, contest := range after.Contests {
		var old []results.Standing
		if stored, err := before.Contest(contest.Results.Name); err == nil {
			old, changes = slices.Clone(stored.Results.Standings), append(changes, CheckChanges(stored, contest)...)
		}
		for _, now := range contest.Results.Standings {
			var was results.Standing
			if at := slices.IndexFunc(old, func(s results.Standing) bool { return s.Entry == now.Entry }); at >= 0 {
				was = old[at]
				old = slices.Delete(old, at, at+1)
			}
			changes = append(changes, compare(contest.Results, was, now)...)
		}
		for _, gone := range old {
			changes = append(changes, compare(contest.Results, gone, results.Standing{})...)
		}
	}
	return changes
}

// CheckChanges lists the checks that give an entry of both contests another share of their points.
func CheckChanges(before, after *Contest) (changes []Change) {
	outcome := func(r check.Result) string { return fmt.Sprintf("%s, %.4g%%", r.Verdict(), 100*r.Share) }
	old := map[[2]string]string{}
	for _, entry := range before.Entries {
		for _, result := range entry.Checks {
			old[[2]string{entry.Name, result.Name}] = outcome(result)
		}
	}
	for _, entry := range after.Entries {
		for _, result := range entry.Checks {
			if was := old[[2]string{entry.Name, result.Name}]; was != "" && was != outcome(result) {
				changes = append(changes, Change{after.Results.Name, entry.Name, "check " + result.Name, was, outcome(result)})
			}
		}
	}
	return changes
}

const absent = "none"

func compare(contest results.Contest, was, now results.Standing) []Change {
	var changes []Change
	note := func(what, before, after string) {
		if before != after {
			changes = append(changes, Change{contest.Name, cmp.Or(now.Entry, was.Entry), what, before, after})
		}
	}
	note("standing", place(was), place(now))
	if was.Entry == "" || now.Entry == "" {
		return changes
	}
	note("score", number(was.Score), number(now.Score))
	note("pass mark", passed(was), passed(now))
	before, after := verdicts(was, contest.Ranking), verdicts(now, contest.Ranking)
	for _, run := range now.Runs {
		note(run.Level, cmp.Or(before[run.Level], absent), after[run.Level])
	}
	for _, run := range was.Runs {
		if after[run.Level] == "" {
			note(run.Level, before[run.Level], absent)
		}
	}
	return changes
}

func place(s results.Standing) string {
	if s.Status == results.Ranked {
		return fmt.Sprintf("rank %d", s.Rank)
	}
	return cmp.Or(string(s.Status), absent)
}

func passed(s results.Standing) string {
	switch {
	case s.Passed == nil:
		return absent
	case *s.Passed:
		return "passed"
	}
	return "failed"
}

func verdicts(s results.Standing, ranking results.Ranking) map[string]string {
	byLevel := map[string]string{}
	for _, run := range s.Runs {
		if byLevel[run.Level] = string(run.Verdict); ranking.Points {
			byLevel[run.Level] += ", " + number(run.Score)
		}
	}
	return byLevel
}

func number(f float64) string { return strconv.FormatFloat(f, 'f', -1, 64) }
