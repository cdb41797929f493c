package icpc

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/results"
)

// verdicts maps the judge's verdicts to the format's.
var verdicts = map[results.Verdict]Verdict{
	results.OK: AC, results.WrongAnswer: WA, results.TimeLimit: TLE,
	results.Crash: RTE, results.MemoryLimit: RTE, results.OutputLimit: RTE,
}

// spelled names the format's verdicts as a user meets them in the standings.
var spelled = map[Verdict]results.Verdict{
	AC: results.OK, WA: results.WrongAnswer, TLE: results.TimeLimit, RTE: results.Crash,
}

func (t *task) CheckExamples(try game.RunExample, limit time.Duration) ([]game.Finding, error) {
	examples, err := t.pack.Examples()
	if err != nil {
		return nil, err
	}
	var findings []game.Finding
	if len(examples) == 0 {
		findings = append(findings, game.Finding{Subject: "submissions/", Status: game.Skipped, Detail: "the package has no examples"})
	}
	for _, example := range examples {
		finding := game.Finding{Subject: example.Name}
		if finding.Status, finding.Detail, err = t.examine(try, example, limit); err != nil {
			return nil, err
		}
		findings = append(findings, finding)
	}
	for _, dir := range t.pack.Unused() {
		findings = append(findings, game.Finding{Subject: dir + "/", Status: game.Skipped, Detail: "podium does not check a package's own data"})
	}
	for _, name := range t.pack.Misnamed {
		findings = append(findings, game.Finding{Subject: name, Status: game.Skipped, Detail: "the format passes over a name with more than a-z, A-Z, 0-9 and _.-"})
	}
	return findings, nil
}

func (t *task) examine(try game.RunExample, example Example, limit time.Duration) (game.Status, string, error) {
	if len(example.Promises) == 0 {
		return game.Skipped, "its folder promises no verdict", nil
	}
	trial, err := attempt(try, example, 0, nil)
	switch failed := firstWith(trial.Runs, results.JudgeError); {
	case err != nil:
		return "", "", err
	case trial.Skipped != "":
		return game.Skipped, trial.Skipped, nil
	case trial.Failure != "":
		return game.Missed, "it does not build: " + trial.Failure, nil
	case failed != nil:
		return game.Unjudged, fmt.Sprintf("on %s: %s", failed.Level, failed.Message), nil
	}
	for _, promise := range example.Promises {
		if missed := cmp.Or(missedVerdict(promise, trial.Runs), t.missedScore(promise, trial.Runs)); missed != "" {
			return game.Missed, missed, nil
		}
	}
	detail := t.summary(trial.Runs)
	fast, err := t.tooFast(try, example, limit)
	if fast {
		detail += fmt.Sprintf("; but it is too slow by less than the package's margin of %g times", t.pack.Limits.Margin)
	}
	return game.Kept, detail, err
}

func (t *task) summary(runs []results.Run) string {
	counts, slowest := map[results.Verdict]int{}, 0.0
	for _, run := range runs {
		counts[run.Verdict]++
		slowest = max(slowest, run.CPUSeconds)
	}
	var parts []string
	for _, run := range runs {
		if count := counts[run.Verdict]; count > 0 {
			parts, counts[run.Verdict] = append(parts, fmt.Sprintf("%d %s", count, run.Verdict)), 0
		}
	}
	if t.pack.Scoring {
		parts = append(parts, fmt.Sprintf("score %.10g", t.pack.Root.Scores(runs, nil).Score))
	}
	return fmt.Sprintf("%s; slowest %.2f s", strings.Join(parts, ", "), slowest)
}

// missedVerdict says how the runs break a promise about verdicts and messages, if they do.
func missedVerdict(promise Promise, runs []results.Run) string {
	required, said := len(promise.Required) == 0, promise.Message == ""
	for _, run := range runs {
		if !promise.Covers(run.Level) {
			continue
		}
		if len(promise.Permitted) > 0 && !slices.Contains(promise.Permitted, verdicts[run.Verdict]) {
			return strings.TrimSuffix(fmt.Sprintf("expected %s on %s, got %s: %s", either(promise.Permitted), run.Level, run.Verdict, run.Message), ": ")
		}
		required = required || slices.Contains(promise.Required, verdicts[run.Verdict])
		said = said || strings.Contains(run.Message, promise.Message)
	}
	switch {
	case !required:
		return fmt.Sprintf("expected %s on some case, and no case got that", either(promise.Required))
	case !said:
		return fmt.Sprintf("expected the validator to say %q on some case", promise.Message)
	}
	return ""
}

func either(list []Verdict) string {
	var words []string
	for _, verdict := range list {
		words = append(words, string(spelled[verdict]))
	}
	return strings.Join(words, " or ")
}

// missedScore says how the runs break a promise about the score, if they do.
func (t *task) missedScore(promise Promise, runs []results.Run) string {
	if !promise.Partial && len(promise.Score) == 0 {
		return ""
	}
	if !t.pack.Scoring {
		return "it promises a score, and the problem is pass-fail"
	}
	tally, best := t.pack.Root.Scores(runs, nil), t.pack.Root.High
	if t.pack.Minimize {
		best = t.pack.Root.Low
	}
	switch {
	case promise.Partial && tally.Verdict != results.OK:
		return "expected a part of the score, and it is rejected as a whole"
	case promise.Partial && best != nil && tally.Score == *best:
		return fmt.Sprintf("expected a part of the score, and it gets the full %.10g", *best)
	case len(promise.Score) == 0:
		return ""
	}
	groups := []results.Group{{Name: "all cases", Score: tally.Score}}
	if promise.Cases != nil {
		groups = slices.DeleteFunc(tally.Groups, func(g results.Group) bool { return !promise.Cases.MatchString(g.Name) })
	}
	low, high := slices.Min(promise.Score), slices.Max(promise.Score)
	const rounding = 1e-6
	for _, g := range groups {
		if math.Abs(g.Score-min(max(g.Score, low), high)) > rounding {
			return fmt.Sprintf("expected a score of %.10g to %.10g on %s, got %.10g", low, high, g.Name, g.Score)
		}
	}
	return ""
}
