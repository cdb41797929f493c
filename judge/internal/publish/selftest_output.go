package publish

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/check"
	"github.com/podium/podium/judge/internal/engine"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/round"
	"github.com/podium/podium/judge/results"
)

const (
	// drawn is the number of failures that are shown in full.
	drawn    = 2
	logLines = 20
)

// A SelfTest is a finished self-test, to be explained to the entry's author.
type SelfTest engine.SelfTestResult

// Passed says that the entry built, kept the rules and got every level and every check right.
func (r SelfTest) Passed() bool {
	return r.Own.Standing.Status == results.Ranked && !slices.ContainsFunc(r.Own.Standing.Runs, round.Failed) && len(r.failedChecks()) == 0
}

func (r SelfTest) failedChecks() (names []string) {
	for _, result := range r.Own.Stored.Checks {
		switch {
		case result.Error != "":
			names = append(names, result.Name+" (the judge's error)")
		case !result.Passed && result.Name != check.RulesName: // the status says what follows from those
			names = append(names, result.Name)
		}
	}
	return names
}

// Results returns the test in the published format, with each run's message.
func (r SelfTest) Results() results.Round {
	round := r.Own.Round.Results()
	standings := slices.Clone(round.Contests[0].Standings)
	for i, standing := range standings {
		if standings[i] = r.Own.WithMessages(); standing.Entry != r.Own.Standing.Entry {
			standings[i] = r.Other.WithMessages()
		}
	}
	round.Contests[0].Standings = standings
	return round
}

// Explain writes what a person needs to fix the entry. Repeat gives the command
// that runs just one level.
func (r SelfTest) Explain(ctx context.Context, w io.Writer, repeat func(level string) string) error {
	own := r.Own
	if len(own.Standing.Runs) == 0 {
		own.Build(w)
	}
	failures := 0
	for i, run := range own.Standing.Runs {
		// Someone who runs one level wants its log, whatever the verdict.
		detail := round.Detail{}
		if round.Failed(run) {
			failures++
			detail = round.Detail{Picture: true, LogLines: logLines}
		}
		switch {
		case len(own.Standing.Runs) == 1:
			detail.LogLines = 0
		case !round.Failed(run):
			continue
		case failures > drawn:
			if failures == drawn+1 {
				fmt.Fprintln(w)
			}
			fmt.Fprintf(w, "%s: %s: %s\n", human.SafeLine(run.Level), run.Verdict, human.SafeLine(own.Trace(i).Message))
			continue
		}
		if err := own.Run(ctx, w, i, detail); err != nil {
			return err
		}
		if round.Failed(run) {
			fmt.Fprintf(w, "\n  To repeat just this level: %s\n", human.SafeLine(repeat(run.Level)))
		}
	}
	own.Checks(w)
	return nil
}

// Conclude writes the last lines: whether the test is passed, and the pass mark.
func (r SelfTest) Conclude(w io.Writer) {
	standing, right := r.Own.Standing, 0
	for _, run := range standing.Runs {
		if run.Verdict == results.OK {
			right++
		}
	}
	name, count := human.SafeLine(standing.Entry), fmt.Sprintf("%d of %d levels ok", right, len(standing.Runs))
	switch {
	case r.Passed():
		fmt.Fprintf(w, "\nPASS %s: %s\n", name, count)
	case standing.Status == results.Ranked && right == len(standing.Runs):
		fmt.Fprintf(w, "\nFAIL %s: %s, but these checks fail: %s\n", name, count, strings.Join(r.failedChecks(), ", "))
	case len(standing.Runs) == 0 || right == len(standing.Runs):
		fmt.Fprintf(w, "\nFAIL %s: %s: %s\n", name, standing.Status, human.SafeLine(standing.Reason))
	default:
		fmt.Fprintf(w, "\nFAIL %s: %s\n", name, count)
	}
	mark := r.Own.Contest.Results.PassMark
	if mark == nil || standing.Passed == nil || len(standing.Runs) == 0 {
		return
	}
	does := "does not"
	if *standing.Passed {
		does = "does"
	}
	fmt.Fprintf(w, "To pass the contest, an entry must %s. On these levels it %s", human.SafeLine(mark.Rule), does)
	if mark.Score != nil {
		fmt.Fprintf(w, ": %.10g against the pass mark's %.10g", standing.Score, *mark.Score)
	}
	fmt.Fprintln(w, ".")
}
