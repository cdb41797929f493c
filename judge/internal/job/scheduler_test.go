package job

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/podium/podium/judge/internal/build"
	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/sandbox"
	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/judge/results"
)

// A watchedGame's referee notes in a folder that it runs, and looks for others that do.
type watchedGame struct {
	game.Game `json:"-"`
	Dir       string
	Mode      Mode
}

const sharedSlots = 2

func (*watchedGame) Rules() game.Rules { return game.Rules{} }

func (g *watchedGame) Referee(_ context.Context, run game.Run) (game.RunResult, error) {
	if run.Program.Spec.Pin != (g.Mode == Timed) {
		return game.RunResult{}, fmt.Errorf("a run in the mode %q has Pin = %t", g.Mode, run.Program.Spec.Pin)
	}
	if string(run.Level.Data) == "starve" {
		_, err := os.MkdirTemp(g.Dir, "")
		return game.RunResult{Verdict: results.TimeLimit, Overdue: true, Starved: true}, err
	}
	own, err := os.MkdirTemp(g.Dir, string(g.Mode)+"-")
	time.Sleep(3 * time.Millisecond)
	running, listErr := os.ReadDir(g.Dir)
	for _, other := range running {
		if len(running) > 1 && !strings.HasPrefix(other.Name(), "-") || len(running) > max(sharedSlots, runtime.NumCPU()) {
			err = fmt.Errorf("these run at once: %v", running)
		}
	}
	return game.RunResult{Verdict: results.OK}, errors.Join(err, listErr, os.Remove(own))
}

// do has a script run on a level so many times, and returns the results.
func do(t *testing.T, dir string, mode Mode, level string, times int) (all []game.RunResult) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("needs a shell for its entry")
	}
	box, err := sandbox.Open(sandbox.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = box.Close() }()
	files := store.Store{Dir: t.TempDir()}
	source, treeErr := files.PutTree(store.Tree{{Path: "idle.sh", Data: []byte("#!/bin/sh\n")}})
	hash, levelErr := files.Put([]byte(level))
	spec, err := game.Describe("watched", &watchedGame{Dir: dir, Mode: mode})
	if err := errors.Join(err, treeErr, levelErr); err != nil {
		t.Fatal(err)
	}
	runner := NewRunner(game.List{"watched": func() game.Game { return new(watchedGame) }}, files, box)
	runner.Jobs = sharedSlots
	job := Job{Contest: &Contest{Game: spec}, Programs: []Program{{Entry: &Entry{Build: build.Request{Source: source}}}}, Level: &game.Level{Hash: hash}, Mode: mode}
	err = runner.Do(t.Context(), Batch{Jobs: slices.Repeat([]Job{job}, times), Wanted: func(int) bool { return true }, Done: func(_ int, report Report) error {
		all = append(all, report.Results...)
		return nil
	}})
	if err != nil || len(all) != times {
		t.Fatalf("%d of %d jobs were done: %v", len(all), times, err)
	}
	return all
}

func TestTimedRunsArePinnedAndAloneAcrossProcesses(t *testing.T) {
	const dirVariable, modeVariable = "PODIUM_TEST_DIR", "PODIUM_TEST_MODE"
	if dir := os.Getenv(dirVariable); dir != "" {
		for _, result := range do(t, dir, Mode(os.Getenv(modeVariable)), "", 60) {
			if result.Verdict != results.OK {
				t.Fatal(result.Message)
			}
		}
		return
	}
	t.Setenv("PODIUM_LOCKS", t.TempDir())
	t.Setenv(dirVariable, t.TempDir())
	var judges sync.WaitGroup
	for _, mode := range []Mode{Timed, Timed, Alone, Shared, Shared} {
		judge := exec.Command(os.Args[0], "-test.run", t.Name())
		judge.Env = append(os.Environ(), modeVariable+"="+string(mode))
		judges.Go(func() {
			if out, err := judge.CombinedOutput(); err != nil {
				t.Errorf("%q: %v: %s", mode, err, out)
			}
		})
	}
	judges.Wait()
}

func TestARunThatWaitsForACPUNeverCounts(t *testing.T) {
	t.Setenv("PODIUM_LOCKS", t.TempDir())
	for _, mode := range []Mode{Alone, Timed} {
		dir := t.TempDir()
		result := do(t, dir, mode, "starve", 1)[0]
		if attempts, _ := os.ReadDir(dir); result.Verdict != results.JudgeError || result.Message != ErrBusy.Error() || len(attempts) != 1+busyRetries {
			t.Errorf("%s: after %d attempts: %+v", mode, len(attempts), result)
		}
	}
}

func TestAWaitForTheMachineEndsWithItsContext(t *testing.T) {
	t.Setenv("PODIUM_LOCKS", t.TempDir())
	release, err := Reserve(t.Context(), Timed, 1)
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, err := Reserve(ctx, Shared, 1); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("beside a timed job: %v", err)
	}
	release()
	if release, err = Reserve(t.Context(), Shared, 1); err != nil {
		t.Fatal(err)
	}
	release()
}
