package engine

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/games"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/job"
	"github.com/podium/podium/judge/internal/sandbox"
	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/judge/results"
)

func TestATimeLimitAllowsForSleepButNotForABusyMachine(t *testing.T) {
	for waited, want := range map[time.Duration]time.Duration{0: 8 * time.Second, 8 * time.Second: time.Second} {
		dir := t.TempDir()
		err := store.Tree{
			{Path: "contests.yaml", Data: []byte("contests: {c: {game: package, path: p}}")},
			{Path: "p/problem.yaml", Data: []byte("problem_format_version: 2025-09")},
			{Path: "p/data/secret/1.in"}, {Path: "p/data/secret/1.ans"}, {Path: "p/submissions/accepted/a.sh"},
		}.Write(dir)
		if err != nil {
			t.Fatal(err)
		}
		event, err := config.Load(games.All, filepath.Join(dir, "contests.yaml"))
		if err != nil {
			t.Fatal(err)
		}
		executor := &scripted{sandbox: sandbox.None, runs: map[string]int{}, outcome: func(string, string, job.Mode) game.RunResult {
			return game.RunResult{Verdict: results.OK, CPU: time.Second / 10, Wall: 9 * time.Second, Waited: waited}
		}}
		contest, err := ExampleRunner{Contest: event.Contests[0], Executor: executor, Meter: human.Silent}.DeriveTime(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		if contest.Limits.Time != want {
			t.Errorf("after waiting for %v: got %v, want %v", waited, contest.Limits.Time, want)
		}
	}
}
