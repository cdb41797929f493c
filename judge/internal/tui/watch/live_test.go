//go:build unix

package watch

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/sandbox"
)

// live returns the run of a shell script, in the real sandbox.
func live(t *testing.T, limits game.Limits, script string) Source {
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
	run := game.Run{Level: cellar, Limits: limits, Start: box.Start}
	run.Program.Spec.Command = []string{"sh", "-c", script}
	return Live("script", run)
}

func TestDebugLinesStandAtTheStepThatPrintedThem(t *testing.T) {
	v, u := watch(t, live(t, game.Limits{}, `
		n=0
		while read state && [ $n -lt 2000 ]; do
			echo "whole $n" >&2
			printf "part $n" >&2
			echo left
			n=$((n+1))
		done
		printf "last $n" >&2
		exit 1`))
	u.Await("0► part 0")
	u.Press("End")
	u.Await("crash, score -5000")
	lines, _ := v.player.recording.linesUpTo(2000)
	for _, line := range lines {
		if !strings.HasSuffix(line.text, fmt.Sprint(" ", line.after)) {
			t.Fatalf("%q stands after command %d", line.text, line.after)
		}
	}
	if len(lines) != 4001 {
		t.Errorf("there are %d lines, want 4001", len(lines))
	}
	u.Press("Left")
	u.Sees("1998│ part 1998", "1999► whole 1999")
	u.Misses("last")
}

func TestPausingCostsNoTimeout(t *testing.T) {
	const limit = 2 * time.Second
	// It prints far more than a pipe holds while the viewer is paused.
	_, u := watch(t, live(t, game.Limits{Step: limit, Total: limit}, `
		read state; echo left; head -c 300000 /dev/zero | tr '\0' x >&2; echo done >&2; read state; echo right; read state`))
	u.Await("done")
	time.Sleep(limit + limit/10)
	u.Press("End")
	u.Await("The run is over")
	u.Sees("ok, score 0", "command 2 of 2")
}

func TestAnEntryThatHangsShowsItsLinesAndCanBeLeft(t *testing.T) {
	v, u := watch(t, live(t, game.Limits{}, `echo thinking >&2; sleep 600`))
	u.Await("0► thinking")
	u.Wait(2 * time.Second)
	u.Sees("Waiting for the entry's next command")
	if result, err := v.Close(); result != "" || err != nil {
		t.Errorf("the result is %q, %v", result, err)
	}
}
