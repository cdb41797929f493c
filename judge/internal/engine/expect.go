package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/round"
	"github.com/podium/podium/judge/results"
)

// Missed describes each entry of a judged contest that did not get what its `expect` says.
func Missed(contest *config.Contest, judged *round.Contest) []string {
	var missed []string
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
		missed = append(missed, fmt.Sprintf("%s/%s: expected %s, got %s", contest.Name, standing.Entry, expect, strings.Join(got, ", ")))
	}
	return missed
}

// Failures describes the judge's own failures in a judged contest, one for each entry.
func Failures(judged *round.Contest) []string {
	var failures []string
	for i, entry := range judged.Input.Entries {
		stored, cause := judged.Entries[i], ""
		if entry.Standing.Status == results.Unjudged {
			cause = stored.BuildLog
		}
		for _, attempt := range entry.Attempts {
			failed := func(run results.Run) bool { return run.Verdict == results.JudgeError }
			if at := slices.IndexFunc(attempt.Runs, failed); at >= 0 {
				cause = fmt.Sprintf("on %s: %s", attempt.Runs[at].Level, stored.Traces[attempt.Compiler][at].Message)
			}
		}
		if cause != "" {
			failures = append(failures, fmt.Sprintf("%s/%s: %s", judged.Results.Name, stored.Name, cause))
		}
	}
	return failures
}
