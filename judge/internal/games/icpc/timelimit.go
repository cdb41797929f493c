package icpc

import (
	"cmp"
	"fmt"
	"math"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/judge/results"
)

const setTheLimit = "or set `limits: {time: ...}` in contests.yaml"

func (t *task) TimeBasis() (string, error) {
	basis, err := t.pack.Hash()
	for _, g := range t.generators {
		_, hash := g.Describe()
		basis = store.HashOf(basis, hash)
	}
	return basis, err
}

func (t *task) TimeLimit(runExample game.RunExample) (time.Duration, error) {
	examples, err := t.pack.examples()
	if err != nil {
		return 0, err
	}
	limit, conflict := t.lowestLimit(runExample, examples)
	if limit == 0 || t.pack.Legacy || t.pack.Draft {
		return limit, conflict
	}
	for _, example := range examples {
		if fast, err := t.tooFast(runExample, example, limit, nil); err != nil {
			return 0, err
		} else if fast {
			conflict = cmp.Or(conflict, t.pack.errorf("submissions/"+example.Name,
				"no time limit fits: the other examples need %s, and this one must take %g times that; make it slower, %s",
				game.FormatDuration(limit), t.pack.Limits.Margin, setTheLimit))
		}
	}
	return limit, conflict
}

// lowestLimit returns the lowest that leaves the examples their headroom. At least
// one accepted example must have passed: a wrong one may stop long before a right one would.
func (t *task) lowestLimit(runExample game.RunExample, examples []exampleEntry) (limit time.Duration, conflict error) {
	slowest, solved, obstacle := 0.0, false, "there is no accepted example"
	for _, example := range examples {
		lower := slices.DeleteFunc(slices.Clone(example.Promises), func(p expectation) bool { return !p.Lower() })
		if len(lower) == 0 {
			continue
		}
		result, err := judgeExample(runExample, example, game.DefaultTime, func(level string) bool {
			return slices.ContainsFunc(lower, func(p expectation) bool { return p.Covers(level) })
		})
		if err != nil {
			return 0, err
		}
		if run := firstWith(result.Runs, results.JudgeError); run != nil {
			return 0, fmt.Errorf("deriving the time limit, %s got a judge-error on %s: %s", example.Name, run.Level, run.Message)
		}
		if run := firstWith(result.Runs, results.TimeLimit); run != nil {
			conflict = t.pack.errorf("submissions/"+example.Name, "no time limit fits: on %s %s; fix it, %s", run.Level, run.Message, setTheLimit)
			continue
		}
		for _, run := range result.Runs {
			// An example that waits must fit the wall limit too, which follows from the time limit.
			elapsed := run.WallSeconds
			if t.Interactive {
				elapsed = run.Seconds
			}
			slowest = max(slowest, run.CPUSeconds, (elapsed-1)/2)
		}
		if slices.ContainsFunc(lower, expectation.Solves) {
			obstacle = shortfall(example.Name, lower, result)
			solved = solved || obstacle == ""
		}
	}
	if !solved {
		return 0, cmp.Or(conflict, t.pack.errorf("submissions", "the time limit cannot be derived, since %s; add one that runs, %s", obstacle, setTheLimit))
	}
	limits := t.pack.Limits
	return time.Duration(max(1, math.Ceil(slowest*limits.Headroom/limits.Resolution.Seconds()))) * limits.Resolution, conflict
}

// shortfall says why an example's times are not those of a solution, if they are not.
func shortfall(name string, promises []expectation, result game.ExampleResult) string {
	if len(result.Runs) == 0 {
		return fmt.Sprintf("%s does not run here (%s)", name, cmp.Or(result.Skipped, result.Failure))
	}
	for _, promise := range promises {
		if missed := missedVerdict(expectation{Permitted: promise.Permitted, Cases: promise.Cases}, result.Runs); missed != "" {
			return fmt.Sprintf("%s fails (%s)", name, missed)
		}
	}
	return ""
}

// tooFast says that an example which must run out of time does not, once the limit has its margin.
// Cases on which it is known to be fast enough are not run again.
func (t *task) tooFast(runExample game.RunExample, example exampleEntry, limit time.Duration, known []results.Run) (bool, error) {
	for _, promise := range example.Promises {
		if !promise.Upper() {
			continue
		}
		result, err := judgeExample(runExample, example, time.Duration(float64(limit)*t.pack.Limits.Margin), func(level string) bool {
			return promise.Covers(level) && !slices.ContainsFunc(known, func(run results.Run) bool { return run.Level == level && run.Verdict != results.TimeLimit })
		})
		if err != nil || len(result.Runs) > 0 && firstWith(result.Runs, results.TimeLimit, results.JudgeError) == nil {
			return err == nil, err
		}
	}
	return false, nil
}

func judgeExample(runExample game.RunExample, example exampleEntry, limit time.Duration, only func(level string) bool) (game.ExampleResult, error) {
	if example.Unreadable != nil {
		return game.ExampleResult{Skipped: example.Unreadable.Error()}, nil
	}
	if strings.HasPrefix(example.Settings.Run, "python2 ") && !hasPython2() {
		return game.ExampleResult{Skipped: "it needs python2, which is not installed"}, nil
	}
	return runExample(game.Example{Name: example.Name, Files: example.Files, Settings: example.Settings, Time: limit, Only: only})
}

// hasPython2 tries the command, since a version manager has one that fails unless that version is selected.
var hasPython2 = sync.OnceValue(func() bool { return exec.Command("python2", "-c", "").Run() == nil })

func firstWith(runs []results.Run, verdicts ...results.Verdict) *results.Run {
	if at := slices.IndexFunc(runs, func(run results.Run) bool { return slices.Contains(verdicts, run.Verdict) }); at >= 0 {
		return &runs[at]
	}
	return nil
}
