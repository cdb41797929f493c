package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/podium/podium/judge/internal/build"
	"github.com/podium/podium/judge/internal/check"
	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/games"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/job"
	"github.com/podium/podium/judge/internal/sandbox"
	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/judge/internal/submission"
	"github.com/podium/podium/judge/results"
)

// A scripted executor decides each outcome by rule, for the cases that real
// processes show only by chance. It counts its runs by entry and mode.
type scripted struct {
	outcome func(entry, level string, mode job.Mode) game.RunResult
	sandbox sandbox.Isolation
	runs    map[string]int
}

func (s *scripted) Do(_ context.Context, batch job.Batch) error {
	for i, j := range batch.Jobs {
		if !batch.Wanted(i) {
			continue
		}
		report := job.Report{Host: job.Host{Sandbox: s.sandbox}, Build: build.Result{ID: j.Programs[0].Entry.Build.Source, Programs: []build.Program{{}}}}
		if j.Check != nil {
			report.Check = new(check.OfRules(nil, false))
		}
		for _, program := range j.Programs {
			if j.Level != nil {
				s.runs[strings.TrimSpace(program.Entry.Name+" "+string(j.Mode))]++
				report.Results = append(report.Results, s.outcome(program.Entry.Name, j.Level.Name, j.Mode))
			}
		}
		if err := batch.Done(i, report); err != nil {
			return err
		}
	}
	return nil
}

// right takes longer for a longer name.
func right(entry, _ string, _ job.Mode) game.RunResult {
	elapsed := time.Duration(len(entry)) * 10 * time.Millisecond
	return game.RunResult{Verdict: results.OK, Score: 1, Elapsed: elapsed, Wall: elapsed}
}

func eventOf(t *testing.T, gameName string, names ...string) *config.Event {
	t.Helper()
	tree := store.Tree{{Path: "contests.yaml", Data: []byte("sandbox: none\ncontests: {c: {game: " + gameName + "}}")}}
	for _, name := range names {
		tree = append(tree, store.File{Path: "submissions/c/" + name})
	}
	dir := t.TempDir()
	if err := tree.Write(dir); err != nil {
		t.Fatal(err)
	}
	event, err := config.Load(games.All, dir+"/contests.yaml")
	if err != nil {
		t.Fatal(err)
	}
	return event
}

// judge checks the standings, each as its rank or status and the verdicts that are not ok.
func (s *scripted) judge(t *testing.T, event *config.Event, want ...string) {
	t.Helper()
	s.runs, s.sandbox = map[string]int{}, cmp.Or(s.sandbox, sandbox.None)
	judged, err := Run(t.Context(), event, Options{Contests: event.Contests, Executor: s, Meter: human.Silent})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, standing := range judged.Round.Contests[0].Results.Standings {
		line := fmt.Sprint(standing.Entry, " ", standing.Status)
		if standing.Rank > 0 {
			line = fmt.Sprint(standing.Entry, " ", standing.Rank)
		}
		for _, run := range standing.Runs {
			if run.Verdict != results.OK {
				line += " " + string(run.Verdict)
			}
		}
		got = append(got, line)
	}
	if !slices.Equal(got, want) {
		t.Fatalf("got %q, want %q", got, want)
	}
}

func TestAStarvedRunIsRedoneAloneAndASlowEntryIsNotWaitedForAgain(t *testing.T) {
	late := game.RunResult{Verdict: results.TimeLimit, Overdue: true, Wall: time.Second}
	executor := scripted{outcome: func(entry, level string, mode job.Mode) game.RunResult {
		starved := late
		starved.Starved = true
		switch {
		case level == "sample-2" && entry == "sleeper":
			return late
		case level == "sample-2" && (mode == job.Shared || entry == "slow"):
			return starved
		}
		return right(entry, level, mode)
	}}
	executor.judge(t, eventOf(t, "sokoslide", "unlucky", "sleeper", "slow"),
		"unlucky 1", "sleeper disqualified time-limit skipped skipped skipped", "slow disqualified time-limit skipped skipped skipped")
	if runs := executor.runs; runs["unlucky alone"] != 1 || runs["slow alone"] != 1 || runs["sleeper alone"] != 0 || runs["sleeper"] != 2 {
		t.Errorf("the runs were %v", runs)
	}
}

func TestOnlyJudgeErrorsAndRunsInTooWeakASandboxAreRedone(t *testing.T) {
	event := eventOf(t, "sokoslide", "a")
	for _, failing := range []job.Mode{job.Shared, job.Timed} {
		executor := scripted{outcome: func(entry, level string, mode job.Mode) game.RunResult {
			if level == "sample-1" && mode == failing {
				return game.RunResult{Verdict: results.JudgeError}
			}
			return right(entry, level, mode)
		}}
		executor.judge(t, event, "a judge-error judge-error")
		if failing == job.Timed && executor.runs["a"] != 1 {
			t.Errorf("after a judge error the runs were %v", executor.runs)
		}
	}
	executor := scripted{outcome: right, sandbox: sandbox.Full}
	if executor.judge(t, event, "a 1"); executor.runs["a"] != 0 || executor.runs["a timed"] == 0 {
		t.Errorf("after a judge error in a timed run the runs were %v", executor.runs)
	}
	event.Sandbox = sandbox.Full
	if executor.judge(t, event, "a 1"); executor.runs["a"] != 5 {
		t.Errorf("with a stricter sandbox the runs were %v", executor.runs)
	}
}

func TestAnEntryThatCannotBeReadHoldsNoOtherUp(t *testing.T) {
	event, executor := eventOf(t, "hashi", "a"), scripted{outcome: right, sandbox: sandbox.None, runs: map[string]int{}}
	contest := event.Contests[0]
	var entries []submission.Entry
	contest.Require = []string{"*.pdf"}
	judge := Judge{Executor: &executor, Store: store.Store{Dir: event.StoreDir()}, Meter: human.Silent}
	// Permissions do not bind root, so this entry is one that vanished after it was found.
	for _, name := range []string{"a", "gone"} {
		entry, err := submission.Found{Name: name, Path: event.Submissions("c", name)}.Load(contest, judge.Store)
		if err != nil {
			t.Fatal(err)
		}
		entries = append(entries, entry)
	}
	built, err := judge.Build(t.Context(), contest, entries...)
	if err != nil {
		t.Fatal(err)
	}
	failure, gone := Failure(built[1]), built[1].Result.Standing
	if !strings.HasPrefix(failure, "reading ") || gone.Status != results.Unjudged || len(gone.Notes) > 0 {
		t.Errorf("got %q and %+v", failure, gone)
	}
	if len(built[0].Result.Attempts) != 1 || Failure(built[0]) != "" {
		t.Error("the other entry was not built")
	}
}
