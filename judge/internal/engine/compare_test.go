package engine

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/job"
	"github.com/podium/podium/judge/results"
)

func edit(t *testing.T, event *config.Event, entry string) {
	t.Helper()
	if err := os.WriteFile(event.Submissions("c", entry), []byte("changed"), 0o644); err != nil {
		t.Fatal(err)
	}
}

func TestAWrongAnswerInATimedRunCountsOnceAndForGood(t *testing.T) {
	for gameName, want := range map[string][]string{
		"sokoslide": {"fast 1", "slower 2", "x disqualified wrong-answer"},
		"hashi":     {"fast 1", "slower 2", "x 3 wrong-answer"},
	} {
		failures := 0
		executor := scripted{outcome: func(entry, level string, mode job.Mode) game.RunResult {
			if entry == "x" && level == "sample-3" && mode == job.Timed {
				failures++
				return game.RunResult{Verdict: results.WrongAnswer}
			}
			return right(entry, level, mode)
		}}
		event := eventOf(t, gameName, "fast", "slower", "x")
		executor.judge(t, event, want...)
		executor.judge(t, event, want...)
		if failures != 1 || len(executor.runs) > 0 {
			t.Errorf("%s: it failed %d times, and the unchanged round ran %v", gameName, failures, executor.runs)
		}
		edit(t, event, "fast")
		if executor.judge(t, event, want...); failures != 1 {
			t.Errorf("%s: after a rival's edit it failed %d times", gameName, failures)
		}
	}
}

func TestANewRivalIsTimedBesideTheOthers(t *testing.T) {
	event, executor := eventOf(t, "sokoslide", "a", "ccc"), scripted{outcome: right}
	executor.judge(t, event, "a 1", "ccc 2")
	edit(t, event, "bb")
	if executor.judge(t, event, "a 1", "bb 2", "ccc 3"); executor.runs["ccc"] != 0 || executor.runs["a timed"]+executor.runs["ccc timed"] < 10 {
		t.Errorf("the runs were %v", executor.runs)
	}
}

func TestAChangedEntryCostsItsOwnTimingsAndAFewRivals(t *testing.T) {
	var names, want []string
	for i := range 120 {
		names, want = append(names, fmt.Sprintf("%03d", i)), append(want, fmt.Sprintf("%03d 1", i))
	}
	event, executor := eventOf(t, "sokoslide", names...), scripted{outcome: right}
	executor.judge(t, event, want...)
	edit(t, event, "060")
	executor.judge(t, event, want...)
	timed := 0
	for run, count := range executor.runs {
		if strings.HasSuffix(run, " timed") {
			timed += count
		}
	}
	if own := executor.runs["060 timed"]; own < 10 || timed > 6*own || len(executor.runs) > 12 {
		t.Errorf("the runs were %v", executor.runs)
	}
	if executor.judge(t, event, want...); len(executor.runs) > 0 {
		t.Errorf("the unchanged round ran %v", executor.runs)
	}
}
