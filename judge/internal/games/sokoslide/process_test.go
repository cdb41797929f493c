//go:build unix

package sokoslide

import (
	"strings"
	"testing"
	"time"

	"github.com/podium/podium/judge/internal/build"
	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/sandbox"
	"github.com/podium/podium/judge/results"
)

// shellMatch sets a shell script the first sample, in a real sandbox.
func shellMatch(t *testing.T, script string) game.Run {
	t.Helper()
	box, err := sandbox.Open(sandbox.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := box.Close(); err != nil {
			t.Error(err)
		}
	})
	limits := New().Rules().Limits.Complete()
	limits.Startup, limits.Output = time.Minute, 64*game.KiB
	return game.Run{
		Level: sample(t), Limits: limits, EntryKeys: &EntryKeys{}, Start: box.Start,
		Program: build.Program{Spec: sandbox.Spec{Command: []string{"/bin/sh", "-c", script}, Dir: t.TempDir()}},
	}
}

func TestRefereeWithRealProcesses(t *testing.T) {
	ready := func(m *game.Run) { m.EntryKeys = &EntryKeys{Ready: true} }
	driven := func(m *game.Run) { m.Program.Ready = true }
	hurried := func(m *game.Run) { m.Limits.Wall = 200 * time.Millisecond }
	slowStart := func(m *game.Run) { m.Program.Ready, m.Limits.Startup = true, 200*time.Millisecond }
	for _, c := range []struct {
		script  string
		change  func(*game.Run)
		verdict results.Verdict
		message string
	}{
		{"echo 9", nil, results.OK, ""},
		{`printf '\n 9 \r\n\n'; echo thinking >&2`, nil, results.OK, ""},
		{"printf 9", nil, results.OK, ""},
		{"echo ready; cat >/dev/null; echo 9", ready, results.OK, ""},
		{"echo; echo ready; echo 9", ready, results.OK, ""},
		{"echo ready; echo 9", driven, results.OK, ""},
		{"echo 10", nil, results.WrongAnswer, "expected 9, but it answered 10"},
		{"echo -1", nil, results.WrongAnswer, "answered -1"},
		{"echo 18446744073709551625", nil, results.WrongAnswer, "answered 18446744073709551625"},
		{"true", nil, results.ProtocolError, "without printing"},
		{"echo 9.0", nil, results.ProtocolError, `"9.0"`},
		{"echo 9; echo 10", nil, results.ProtocolError, "number of moves alone"},
		{"echo ready; echo 9", nil, results.ProtocolError, "ready: true"},
		{"echo 9", ready, results.ProtocolError, "`ready` must come"},
		{"echo 9; exit 3", nil, results.Crash, "exit status 3"},
		{"kill -SEGV $$", nil, results.Crash, "2MiB"},
		{"yes 9", nil, results.OutputLimit, "64KiB"},
		{"sleep 30", hurried, results.TimeLimit, "200ms"},
		{"sleep 30", slowStart, results.TimeLimit, "start-up"},
	} {
		t.Run(c.script, func(t *testing.T) {
			run := shellMatch(t, c.script)
			if c.change != nil {
				c.change(&run)
			}
			got, err := New().Referee(t.Context(), run)
			if err != nil || got.Verdict != c.verdict || !strings.Contains(got.Message, c.message) || (got.Score == 1) != (c.verdict == results.OK) {
				t.Fatalf("%s with score %v: %s; error %v", got.Verdict, got.Score, got.Message, err)
			}
			if again, err := New().Recheck(run.Level, got); err != nil || again.Verdict != got.Verdict || again.Score != got.Score {
				t.Errorf("rechecked as %s with score %v; error %v", again.Verdict, again.Score, err)
			}
		})
	}
}

func TestEntryGetsTheRowsAndNotTheAnswer(t *testing.T) {
	run := shellMatch(t, "cat >&2; echo 9")
	got, err := New().Referee(t.Context(), run)
	if want := strings.TrimSuffix(string(run.Level.Data), "9\n"); err != nil || string(got.Log) != want {
		t.Errorf("it read\n%s\nerror %v", got.Log, err)
	}
}

func TestWorkBeforeReadyCountsWhereNothingRulesItOut(t *testing.T) {
	for _, c := range []struct {
		language                  string
		unchecked, driven, counts bool
	}{{"cpp", false, true, false}, {"cpp", true, true, true}, {"python", true, true, false}, {"python", true, false, true}} {
		run := shellMatch(t, "sleep 0.05; echo ready; echo 9")
		run.Language, run.Unchecked, run.Program.Driven, run.Program.Ready = c.language, c.unchecked, c.driven, true
		got, err := New().Referee(t.Context(), run)
		const pause = 50 * time.Millisecond
		if err != nil || c.counts && (got.Startup != 0 || got.Elapsed < pause) || !c.counts && got.Startup < pause {
			t.Errorf("%+v: %v count, after a start-up of %v: %v", c, got.Elapsed, got.Startup, err)
		}
	}
}
