package icpc

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/rank"
	"github.com/podium/podium/judge/results"
)

// verdicts maps the judge's verdicts to the format's.
var verdicts = map[results.Verdict]formatVerdict{
	results.OK: AC, results.WrongAnswer: WA, results.TimeLimit: TLE,
	results.Crash: RTE, results.MemoryLimit: RTE, results.OutputLimit: RTE,
}

// spelled names the format's verdicts as a user meets them in the standings.
var spelled = map[formatVerdict]results.Verdict{
	AC: results.OK, WA: results.WrongAnswer, TLE: results.TimeLimit, RTE: results.Crash,
}

func (t *task) CheckExamples(ctx context.Context, run game.RunExample, limit time.Duration) ([]game.Finding, error) {
	examples, err := t.pack.examples()
	if err != nil {
		return nil, err
	}
	var findings []game.Finding
	if len(examples) == 0 {
		findings = append(findings, game.Finding{Subject: "submissions/", Status: game.Skipped, Detail: "the package has no examples"})
	}
	for _, example := range examples {
		finding, err := t.checkExample(ctx, run, example, limit)
		if err != nil {
			return nil, err
		}
		findings = append(findings, finding)
	}
	return findings, nil
}

func (t *task) checkExample(ctx context.Context, run game.RunExample, example exampleEntry, limit time.Duration) (game.Finding, error) {
	finding := game.Finding{Subject: example.Name}
	with := func(status game.Status, detail string) (game.Finding, error) {
		finding.Status, finding.Detail = status, detail
		return finding, ctx.Err()
	}
	kept, unbuilt, unpromised := game.Kept, game.Missed, ""
	if len(example.Promises) == 0 {
		kept, unbuilt, unpromised = game.Noted, game.Noted, "its folder promises no verdict; "
	}
	result, err := judgeExample(run, example, 0, nil)
	switch failed := firstWith(result.Runs, results.JudgeError); {
	case err != nil:
		return finding, err
	case result.Skipped != "":
		return with(game.Skipped, result.Skipped)
	case result.Failure != "":
		return with(unbuilt, unpromised+"it does not build: "+result.Failure)
	case failed != nil:
		return with(game.Unjudged, fmt.Sprintf("on %s: %s", failed.Level, failed.Message))
	}
	grades, err := t.Grade(ctx, game.GradeInput{Runs: result.Runs, Root: t.pack.Root, Assets: t.assets, Languages: t.languages})
	if err != nil {
		return with(game.Unjudged, err.Error())
	}
	scores := t.pack.Root.Scores(result.Runs, grades.Grader)
	if scores.RangeError != nil && t.pack.Scoring && slices.ContainsFunc(result.Runs, func(run results.Run) bool { return run.Hidden }) {
		return with(game.Unjudged, scores.RangeError.Cause)
	}
	finding.Groups, finding.Slowest = t.byGroup(result.Runs, scores), slowest(result.Runs, expectation{})
	detail := unpromised + t.summary(result.Runs, scores)
	for _, promise := range example.Promises {
		switch missed := cmp.Or(missedVerdict(promise, result.Runs), t.missedScore(promise, scores)); {
		case missed != "" && promise.Overall != "" && promise.Overall == verdicts[scores.Verdict]:
			detail += "; its verdict as a whole is right, but the format " + missed
		case missed != "":
			return with(game.Missed, missed)
		case promise.Lower() && !t.Answers && float64(slowest(result.Runs, promise))*t.pack.Limits.Headroom > float64(limit) && !strings.Contains(detail, "; but"):
			detail += fmt.Sprintf("; but the package wants a limit of %g times its time", t.pack.Limits.Headroom)
		}
	}
	fast, err := t.tooFast(run, example, limit, result.Runs)
	if err != nil {
		return finding, err
	} else if fast {
		detail += fmt.Sprintf("; but it is too slow by less than the package's margin of %g times", t.pack.Limits.Margin)
	}
	return with(kept, detail)
}

func slowest(runs []results.Run, promise expectation) (longest time.Duration) {
	for _, run := range runs {
		if promise.Covers(run.Level) {
			longest = max(longest, time.Duration(run.CPUSeconds*float64(time.Second)))
		}
	}
	return longest
}

// byGroup sums up the runs of each group that has cases of its own.
func (t *task) byGroup(runs []results.Run, scores rank.GroupScores) (groups []game.GroupResult) {
	for _, run := range runs {
		name := path.Dir(run.Level)
		for _, isGroup := t.pack.Groups[name]; !isGroup && name != "."; _, isGroup = t.pack.Groups[name] {
			name = path.Dir(name)
		}
		at := slices.IndexFunc(groups, func(g game.GroupResult) bool { return g.Name == name })
		if at < 0 {
			at, groups = len(groups), append(groups, game.GroupResult{Name: name, Verdict: results.OK})
		}
		if groups[at].Verdict == results.OK {
			groups[at].Verdict = run.Verdict
		}
		if scored := slices.IndexFunc(scores.Groups, func(g results.Group) bool { return g.Name == name }); scored >= 0 && t.pack.Scoring {
			groups[at].Score = &scores.Groups[scored].Score
		}
	}
	return groups
}

// counted says how often each verdict came, on the cases that a promise is about.
func counted(runs []results.Run, promise expectation) string {
	counts, order := map[results.Verdict]int{}, []results.Verdict{}
	for _, run := range runs {
		if promise.Covers(run.Level) {
			if counts[run.Verdict]++; counts[run.Verdict] == 1 {
				order = append(order, run.Verdict)
			}
		}
	}
	var parts []string
	for _, verdict := range order {
		parts = append(parts, fmt.Sprintf("%d %s", counts[verdict], verdict))
	}
	return strings.Join(parts, ", ")
}

func (t *task) summary(runs []results.Run, scores rank.GroupScores) string {
	if !t.pack.Scoring {
		return counted(runs, expectation{})
	}
	return fmt.Sprintf("%s, score %.10g", counted(runs, expectation{}), scores.Score)
}

// missedVerdict says how the runs break a promise about verdicts and messages, if they do.
func missedVerdict(promise expectation, runs []results.Run) string {
	if promise.Use == "lower" && len(promise.Permitted) == 0 {
		promise.Permitted = []formatVerdict{AC, WA, RTE}
	} else if promise.Use == "upper" && len(promise.Required) == 0 {
		promise.Required = []formatVerdict{TLE}
	}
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
		return fmt.Sprintf("expected %s on some case, got %s", either(promise.Required), counted(runs, promise))
	case !said:
		return fmt.Sprintf("expected the validator to say %q on some case", promise.Message)
	}
	return ""
}

func either(list []formatVerdict) string {
	var words []string
	for _, verdict := range list {
		words = append(words, string(spelled[verdict]))
	}
	return strings.Join(words, " or ")
}

// missedScore says how the runs break a promise about the score, if they do.
func (t *task) missedScore(promise expectation, scores rank.GroupScores) string {
	if !promise.Partial && len(promise.Score) == 0 {
		return ""
	}
	if !t.pack.Scoring {
		return "it promises a score, and the problem is pass-fail"
	}
	best := t.pack.Root.High
	if t.pack.Minimize {
		best = t.pack.Root.Low
	}
	switch {
	case promise.Partial && scores.Verdict != results.OK:
		return "expected a part of the score, and it is rejected as a whole with " + string(scores.Verdict)
	case promise.Partial && best != nil && scores.Score == *best:
		return fmt.Sprintf("expected a part of the score, and it gets the full %.10g", *best)
	case len(promise.Score) == 0:
		return ""
	}
	groups := []results.Group{{Name: "all cases", Score: scores.Score}}
	if promise.Cases != nil {
		groups = slices.DeleteFunc(slices.Clone(scores.Groups), func(g results.Group) bool { return !promise.Cases.MatchString(g.Name) })
	}
	low, high := slices.Min(promise.Score), slices.Max(promise.Score)
	for _, g := range groups {
		if math.Abs(g.Score-min(max(g.Score, low), high)) > rounding {
			return fmt.Sprintf("expected a score of %.10g to %.10g on %s, got %.10g", low, high, g.Name, g.Score)
		}
	}
	return ""
}
