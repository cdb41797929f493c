package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/round"
	"github.com/podium/podium/judge/results"
)

// missed describes each entry of a judged contest that did not get what its `expect` says.
func missed(contest *config.Contest, judged *round.Contest) []string {
	var all []string
	for _, standing := range judged.Results.Standings {
		expect := string(contest.Override(standing.Entry).Expect)
		got := []string{}
		for _, run := range standing.Runs {
			got = append(got, string(run.Verdict))
		}
		got = slices.Compact(slices.Sorted(slices.Values(got)))
		met := slices.Contains(got, expect) && (expect != string(results.OK) || len(got) == 1)
		if expect == "" || met || expect == string(standing.Status) || standing.Status == results.Unjudged {
			continue
		}
		if len(got) == 0 {
			got = append(got, string(standing.Status))
		}
		all = append(all, fmt.Sprintf("%s/%s: expected %s, got %s", contest.Name, standing.Entry, expect, strings.Join(got, ", ")))
	}
	return all
}

// Failures describes the judge's own failures in a judged contest, one for each entry.
func Failures(judged *round.Contest) []string {
	var failures []string
	for i, result := range judged.Input.Entries {
		if cause := Failure(round.Evaluation{Entry: judged.Entries[i], Result: result}); cause != "" {
			failures = append(failures, fmt.Sprintf("%s/%s: %s", judged.Results.Name, result.Standing.Entry, cause))
		}
	}
	slices.Sort(failures)
	return failures
}

// Failure is the cause of the judge's own failure on a submission, or "" if there was none.
func Failure(e round.Evaluation) string {
	if e.Result.Standing.Status == results.Unjudged {
		return e.Entry.BuildLog
	}
	for _, attempt := range e.Result.Attempts {
		failed := func(run results.Run) bool { return run.Verdict == results.JudgeError }
		if at := slices.IndexFunc(attempt.Runs, failed); at >= 0 {
			return fmt.Sprintf("on %s: %s", attempt.Runs[at].Level, e.Entry.Traces[attempt.Compiler][at].Message)
		}
	}
	return checkFailure(e.Entry)
}
