package watch

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/tui"
	"github.com/podium/podium/judge/internal/tui/tuitest"
	"github.com/podium/podium/judge/results"
	"github.com/podium/podium/reference/hamster"
)

var cellar = game.Level{Name: "cellar", Data: []byte(`maze 1
floor -1 -1
+---+---+---+
|           |
+   +---+   +
|       |   |
+---+---+---+
floor 5 5
+---+---+
|       |
+---+---+
home 0 -1 -1 E
corn 0 0 -1 3 8
corn 1 6 5 7 2
beamer 0 1 0 1 5 5
`)}

// toTheAttic fetches the corn from the other floor, in 18 commands, for 410 points.
const toTheAttic = "F2RFBLFt72L2FBRFLF2d72"

func watch(t *testing.T, source Source) (*Viewer, *tuitest.User) {
	t.Helper()
	v, err := Start(t.Context(), source)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(v.stop)
	return v, tuitest.Start(t, v)
}

func stored(t *testing.T, body string, outcome game.RunResult) Source {
	t.Helper()
	outcome.Transcript = []byte("hamster transcript 1\n" + body + "\n")
	source, err := Stored("fetcher", cellar, outcome)
	if err != nil {
		t.Fatal(err)
	}
	return source
}

// figures looks for texts on the screen, whatever the gaps between their words.
func figures(t *testing.T, u *tuitest.User, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(strings.Join(strings.Fields(u.Text()), " "), want+" ") {
			t.Fatalf("the screen lacks %q:\n%s", want, u.Text())
		}
	}
}

func TestPlayPauseStepAndStepBack(t *testing.T) {
	v, u := watch(t, stored(t, toTheAttic+"\nend", game.RunResult{Verdict: results.OK, Score: 410}))
	start := u.Text()
	u.Wait(400 * time.Millisecond)
	u.Await("command 2 of 18 · playing")
	u.Press("+")
	u.Wait(400 * time.Millisecond)
	u.Await("command 6 of 18")
	u.Press("Space")
	u.Wait(time.Hour)
	u.Press("Right Right")
	u.Await("command 8 of 18 · paused")
	figures(t, u, "Floor 1 of 0-1", "Score -105", "Energy 3978", "Cheeks 14 of 20", "2 of size 7", "after take 7 2: ok")
	u.Press("Left")
	figures(t, u, "Cheeks 0 of 20", "corn here: 2 of size 7")
	u.Press("End")
	u.Await("The run is over: ok, score 410")
	figures(t, u, "Score 410", "corn at home 14", "steps 10")
	if u.Press("Home - Space"); u.Text() != start {
		t.Errorf("the start was\n%s\nand is now\n%s", start, u.Text())
	}
	if result, err := v.Close(); result != "fetcher in cellar: ok, score 410" || err != nil {
		t.Errorf("the result is %q, %v", result, err)
	}
}

func TestWhatTheHamsterHasSeen(t *testing.T) {
	_, u := watch(t, stored(t, toTheAttic+"\nend", game.RunResult{}))
	u.Sees("┆⌂►   •3    ┆", "┆a  ┆")
	u.Press("v Right Right")
	u.Await("⌂•   •3  ► │")
	u.Misses("┆", "a  ")
	u.Press("Right")
	u.Await("a• ")
	u.Press("Left Left")
	u.Misses("│", "a• ")
}

func TestAStoredRunShowsItsFaultAndLogAsText(t *testing.T) {
	_, u := watch(t, stored(t, "F\nend", game.RunResult{
		Verdict: results.Crash, Score: -5001, Message: "it \x1b[5mfell",
		Log: []byte("first\r\n" + strings.Repeat("more\n", 9) + "\x1b]0;title\a\n"),
	}))
	u.Press("End")
	u.Await(`crash, score -5001: it \x1b[5mfell`)
	figures(t, u, "Score -5001", "penalty 5000", `\x1b]0;title\a`, "without command numbers")
	u.Misses("first")
	u.Press("Up Up Up Up Up Up Up Up")
	u.Sees("first")
}

func TestTranscriptsThatAreCutOrDamaged(t *testing.T) {
	_, u := watch(t, stored(t, "F\ncut", game.RunResult{Verdict: results.OK, Score: 99}))
	u.Press("End")
	u.Await("too long to be stored whole")
	figures(t, u, "Score -101")
	if _, err := Stored("fetcher", cellar, game.RunResult{Transcript: []byte("hamster transcript 1\nF?\nend\n")}); err == nil {
		t.Error("a damaged transcript is accepted")
	}
}

func TestTheJudgesFailureIsNoResult(t *testing.T) {
	for want, play := range map[string]func(context.Context, *recording) (game.RunResult, error){
		"no pipes": func(context.Context, *recording) (game.RunResult, error) {
			return game.RunResult{}, errors.New("no pipes")
		},
		"panicked": func(context.Context, *recording) (game.RunResult, error) { panic("oops") },
	} {
		v, u := watch(t, Source{level: cellar, play: play})
		u.Await("The judge failed")
		if result, err := v.Close(); result != "" || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the result is %q, %v", result, err)
		}
	}
}

func TestAnEndlessRunTakesBoundedMemory(t *testing.T) {
	v, u := watch(t, Source{level: cellar, play: func(_ context.Context, t *recording) (game.RunResult, error) {
		for t.record(hamster.Command{Action: hamster.Forward}); t.record(hamster.Command{Action: hamster.Eat, Size: 1}); {
			t.log("still hungry")
		}
		return game.RunResult{}, nil
	}})
	u.Press("g")
	u.Answer("1300000")
	u.Await("command 1300000 · paused")
	u.Sees("1300000")
	lines, dropped := v.player.recording.linesUpTo(v.player.at)
	if len(v.player.commands) > window+maxAhead || len(lines) > logBudget/lineCost || !dropped {
		t.Errorf("%d commands and %d lines are kept", len(v.player.commands), len(lines))
	}
	u.Press("Home")
	u.Sees("as far back as it goes")
	figures(t, u, "steps 1")
}

func TestRandomInputKeepsTheRunTrue(t *testing.T) {
	source := stored(t, toTheAttic+"\nend", game.RunResult{Log: []byte("a line that is long enough to be wrapped\n\n")})
	for seed := range uint64(2) {
		v, u := watch(t, source)
		u.Monkey(seed, tui.Arrows+" Shift+Left Space + - Home End g 7 Enter Esc v l [ ] ?", func() {
			run := hamster.NewRun(v.maze)
			for _, command := range v.player.commands[:v.player.at] {
				run.Do(command)
			}
			if got, want := v.player.run.State(), run.State(); got != want {
				t.Fatalf("seed %d: at %d the state is %v, want %v", seed, v.player.at, got, want)
			}
		})
	}
}
