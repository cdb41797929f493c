package hamster

import (
	"context"
	"errors"
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/results"
	"github.com/podium/podium/reference/hamster"
)

func TestVerdicts(t *testing.T) {
	const (
		endless = "repeat:2000000000:"
		starve  = "repeat:1000:beam\n"
	)
	// The step limit leaves a loaded machine time to start the program.
	shortStep := func(l *game.Limits) { l.Step = 2 * time.Second }
	for name, test := range map[string]struct {
		acts    []string
		limit   func(*game.Limits)
		verdict results.Verdict
		score   float64
		message string
	}{
		"does nothing":               {verdict: results.OK},
		"exits before the answers":   {acts: []string{"say:" + fetch}, verdict: results.OK, score: 538},
		"closes its input":           {acts: []string{"close-input", "dawdle:2:\n", "say:" + fetch}, verdict: results.OK, score: 538},
		"CRLF, spaces, empty lines":  {acts: []string{"say:" + strings.ReplaceAll(fetch, "\n", " \r\n\r\n\t")}, verdict: results.OK, score: 538},
		"no last newline":            {acts: []string{"say:" + strings.TrimSpace(fetch)}, verdict: results.OK, score: 538},
		"a command in pieces":        {acts: []string{"say:for", "dawdle:1:wa", "dawdle:1:" + fetch[5:]}, verdict: results.OK, score: 538},
		"stops, and goes on":         {acts: []string{"say:" + fetch + "stop\nforward\nnonsense\n", "sleep"}, verdict: results.OK, score: 538},
		"stops, and crashes":         {acts: []string{"say:" + fetch + "stop", "exit:1"}, verdict: results.OK, score: 538},
		"never reads":                {acts: []string{"repeat:500000:take 1 0\n", "say:" + fetch}, verdict: results.OK, score: 538},
		"floods stderr":              {acts: []string{"shout:64", "say:" + fetch}, verdict: results.OK, score: 538},
		"stays away":                 {acts: []string{"say:forward\nstop\n"}, verdict: results.NotHome, score: -101, message: "x 1, y 0 on floor 0"},
		"starves":                    {acts: []string{starve}, verdict: results.Starved, score: -200},
		"starves, and crashes":       {acts: []string{starve, "say:nonsense\n", "exit:1"}, verdict: results.Starved, score: -200},
		"starves, and hangs":         {acts: []string{starve, "sleep"}, verdict: results.Starved, score: -200},
		"starves, and floods":        {acts: []string{endless + "beam\n"}, verdict: results.Starved, score: -200},
		"crashes":                    {acts: []string{"say:" + fetch, "exit:1"}, verdict: results.Crash, score: -4462, message: "exit status 1"},
		"crashes within a line":      {acts: []string{"say:" + fetch + "forw", "exit:1"}, verdict: results.Crash, score: -4462},
		"ends within a line":         {acts: []string{"say:" + fetch + "forw"}, verdict: results.ProtocolError, score: -4462},
		"breaks a rule, and crashes": {acts: []string{"say:" + fetch + "take 8 1\nforward\n", "exit:1"}, verdict: results.ProtocolError, score: -4462, message: `command number 7 is "take 8 1": SIZE`},
		"prints escape codes":        {acts: []string{"say:\x1b[2J\n", "sleep"}, verdict: results.ProtocolError, score: -5000, message: `"\x1b[2J"`},
		"one endless line":           {acts: []string{endless + "x"}, verdict: results.OutputLimit, score: -5000, message: "8MiB"},
		"endless empty lines":        {acts: []string{endless + "\n"}, verdict: results.OutputLimit, score: -5000},
		"endless free commands": {
			acts: []string{"say:" + fetch, endless + "take 1 0\n"}, limit: func(l *game.Limits) { l.Commands = 100_000 },
			verdict: results.OutputLimit, score: -4462, message: "100000 commands",
		},
		"just as many commands as allowed": {
			acts: []string{"say:" + fetch + "stop\n"}, limit: func(l *game.Limits) { l.Commands = 6 }, verdict: results.OK, score: 538,
		},
		"hogs memory": {
			acts: []string{"say:" + fetch, "hog:200"}, limit: func(l *game.Limits) { l.Memory = 64 * game.MiB },
			verdict: results.MemoryLimit, score: -4462,
		},
		"forgets to flush":  {acts: []string{"say:" + fetch + "forward", "sleep"}, limit: shortStep, verdict: results.StepTimeout, score: -4462, message: "2s without a step"},
		"closes its output": {acts: []string{"close-output", "sleep"}, limit: shortStep, verdict: results.StepTimeout, score: -5000},
		"busy without a step": {
			acts: []string{"dawdle:1000:left\nbeam\ntake 1 0\n"}, limit: shortStep, verdict: results.StepTimeout, score: -5000,
		},
		"steps for longer than the step limit": {
			acts: []string{"dawdle:60:forward\nleft\nleft\n"}, limit: shortStep, verdict: results.OK, score: -60,
		},
		"too slow in all": {
			acts: []string{"dawdle:1000:take 1 0\n"}, limit: func(l *game.Limits) { l.Total = 300 * time.Millisecond },
			verdict: results.TimeLimit, score: -5000, message: "300ms in all",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			entryRun := runOf(corridor, "rogue", test.acts...)
			if test.limit != nil {
				test.limit(&entryRun.Limits)
			}
			got := referee(t, entryRun)
			if got.Verdict != test.verdict || got.Score != test.score || !strings.Contains(got.Message, test.message) {
				t.Fatalf("%s with %v points (%s), want %s with %v (%s)", got.Verdict, got.Score, got.Message, test.verdict, test.score, test.message)
			}
			if late := got.Verdict == results.StepTimeout || got.Verdict == results.TimeLimit; got.Overdue != late {
				t.Errorf("overdue is %v", got.Overdue)
			}
			if len(got.Transcript) > 1<<10 || len(got.Log) > 100<<10 {
				t.Errorf("the transcript has %d bytes and the log %d", len(got.Transcript), len(got.Log))
			}
			mustRecheck(t, corridor, got)
		})
	}
}

func mustRecheck(t testing.TB, level game.Level, outcome game.RunResult) {
	t.Helper()
	again, err := New().Recheck(level, game.RunResult{Verdict: outcome.Verdict, Transcript: outcome.Transcript})
	if err != nil || again.Verdict != outcome.Verdict || again.Score != outcome.Score || !maps.Equal(again.Details, outcome.Details) {
		t.Errorf("%s with %v is rechecked as %s with %v (%v)", outcome.Verdict, outcome.Details, again.Verdict, again.Details, err)
	}
}

func TestAnIdleEntryIsToldToFlush(t *testing.T) {
	t.Parallel()
	entryRun := runOf(corridor, "rogue", "log:2")
	entryRun.Limits.Step = 2 * time.Second
	if got := referee(t, entryRun); !strings.Contains(got.Message, "idle") || !strings.Contains(got.Message, "flush") {
		t.Errorf("the message is %q", got.Message)
	}
}

func TestTheEntryHearsEachState(t *testing.T) {
	got := referee(t, runOf(corridor, "rogue", "log:1", "say:forward\n\ntake 3 8\n", "log:2", "say:left\nforward\n", "log:2"))
	want := `ok 0 0 0 E 4000 1 8 0 0 0 0 0 0 0 0 0 0 0 0 0 0
ok 0 1 0 E 3996 0 1 0 0 8 0 0 0 0 0 0 0 0 0 0 0
no 0 1 0 E 3996 0 1 0 0 2 0 0 0 0 0 0 6 0 0 0 0
ok 0 1 0 N 3995 2 1 0 0 2 0 0 0 0 0 0 6 0 0 0 0
bump 0 1 0 W 3975 0 1 0 0 2 0 0 0 0 0 0 6 0 0 0 0
`
	if string(got.Log) != want {
		t.Errorf("it received\n%s\nwant\n%s", got.Log, want)
	}
	if want := (map[string]float64{"corn": 0, "steps": 1, "collisions": 1, "penalties": 100}); !maps.Equal(got.Details, want) {
		t.Errorf("the details are %v, want %v", got.Details, want)
	}
}

func TestTheClocksStandStillWhileTheJudgeWorks(t *testing.T) {
	t.Parallel()
	entryRun := runOf(corridor, "rogue", "converse:2:take 1 0\n", "say:"+fetch)
	entryRun.Limits.Step, entryRun.Limits.Total = 2*time.Second, 2*time.Second
	pause := entryRun.Limits.Total + 200*time.Millisecond
	got, err := Follow(t.Context(), entryRun, func(hamster.Command) {
		time.Sleep(pause)
		pause = 0
	})
	if err != nil || got.Verdict != results.OK || got.Score != 538 {
		t.Errorf("%s with %v points (%s, %v)", got.Verdict, got.Score, got.Message, err)
	}
}

func TestCancellingIsNoFaultOfTheEntry(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := Follow(ctx, runOf(corridor, "rogue", "say:left\n", "sleep"), func(hamster.Command) { cancel() })
	if !errors.Is(err, context.Canceled) {
		t.Errorf("the referee gives %v", err)
	}
	if _, err := playReference(ctx, corridor); !errors.Is(err, context.Canceled) {
		t.Errorf("the reference gives %v", err)
	}
}

func TestExplain(t *testing.T) {
	outcome := referee(t, runOf(corridor, "rogue", "say:forward\nforward\nforward\n"))
	want := `Floor 0, x 0..2, y 0..0 (^ hamster, . its trail, H home, B beamer, * corn):
+---+---+---+
|H.   .*  ^ |
+---+---+---+

It ended at x 2, y 0 on floor 0 with 3972 energy and corn of size 0 in its cheeks.
Home is at x 0, y 0 on floor 0; the shortest way there has the length 2.
Its last moves:
   number  command            result floor      x      y  heading energy
        2  forward (2x)       ok         0      2      0  E         3992
        3  forward            bump       0      2      0  N         3972
`
	if got := New().Explain(t.Context(), corridor, outcome); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	large := generated(t, 1, hamster.Options{Width: 1000, Height: 100, Floors: 1})
	lines := strings.Split(New().Explain(t.Context(), large, referee(t, runOf(large, "bumper"))), "\n")
	for _, line := range lines {
		if len(line) > 100 || len(lines) > 45 {
			t.Fatalf("a large maze takes %d lines, such as %s", len(lines), line)
		}
	}
}
