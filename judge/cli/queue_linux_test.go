package cli

import (
	"bytes"
	"cmp"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/podium/podium/judge/internal/cluster/natstest"
	"github.com/podium/podium/judge/results"
)

func TestThreeWorkersJudgeLikeOneMachineThroughAKillAndARestart(t *testing.T) {
	t.Parallel()
	const entries, mazes = 6, 10
	event := func(slow string) string {
		dir := patientEvent(t, entries, mazes, "sleep 0.03")
		writeFiles(t, dir, map[string]string{
			"submissions/hamster/crash.sh":  "#!/bin/sh\nexit 3\n",
			"submissions/hamster/babble.sh": "#!/bin/sh\necho dance\n",
			"submissions/hamster/slow.sh":   "#!/bin/sh\n" + slow + "\necho forward\n",
		})
		return dir
	}
	l, g := newLab(t), newGate()
	dir := event(g.command())
	victim := l.worker("victim")
	organizer := l.organizer(dir, "--worker-timeout", "5s")
	g.await(t, 1)
	victim.stop(os.Kill)
	g.await(t, 0)
	workers := []*member{l.worker("left"), l.worker("right")}
	g.await(t, len(workers)) // each holds a run of the slow entry, so each has joined
	eventually(t, "a third of the runs", func() bool {
		release(g.held()...)
		return bytes.Count(journalOf(dir), []byte("\n")) > 30
	})
	l.Stop(os.Kill)
	l.Resume()
	eventually(t, "the round's end", func() bool {
		release(g.held()...)
		return organizer.over()
	})
	got, want := runsOf(organizer.judged(exitDone)), runsOf(judgeHere(t, event("")).judged(exitDone))
	same := func(a, b results.Run) bool {
		return a.Verdict == b.Verdict && a.Score == b.Score && maps.Equal(a.Details, b.Details)
	}
	if len(got) != (entries+3)*mazes || !maps.EqualFunc(got, want, same) {
		t.Errorf("got %v, want %v", got, want)
	}
	checkEachRunOnce(t, dir, entries*mazes)
	names := map[string]bool{}
	for _, run := range got {
		names[run.Worker] = true
	}
	if !maps.Equal(names, map[string]bool{"victim": true, "left": true, "right": true}) {
		t.Errorf("the runs name the workers %v", names)
	}
	organizer.awaitWords("The server is back")

	if !natstest.Holds(victim.cache, mazeText) {
		t.Error("the killed worker has left no level, so this test cannot see one")
	}
	heir := launch(t, l.workerCommand("heir"), victim.cache)
	heir.awaitWords("is ready")
	for _, place := range []string{l.Dir, workers[0].cache, workers[1].cache, victim.cache} {
		eventually(t, "the levels to go from "+place, func() bool { return !natstest.Holds(place, mazeText) })
	}
}

func TestEachTimedBlockRunsWholeOnOneWorker(t *testing.T) {
	t.Parallel()
	l, dir := newLab(t), t.TempDir()
	writeFiles(t, dir, map[string]string{
		"contests.yaml":                   "sandbox: none\ncontests: {sokoslide: {public: [three.txt], timing: {budget: 2s}}}\n",
		"three.txt":                       "################\n#r............R#\n#g............G#\n#b............B#\n################\n################\n################\n################\n################\n################\n################\n################\n################\n################\n################\n################\n",
		"submissions/sokoslide/quick.sh":  "#!/bin/sh\necho 3\n",
		"submissions/sokoslide/drowsy.sh": "#!/bin/sh\nsleep 0.02; echo 3\n",
	})
	l.worker("left", "--jobs", "2").awaitWords("is ready")
	l.worker("right", "--jobs", "2").awaitWords("is ready")
	timing := l.organizer(dir).judged(exitDone).Contests[0].Timing
	workers := map[string]string{}
	for _, lap := range regexp.MustCompile(`"block":(\d+).*"worker":"(\w+)"`).FindAllStringSubmatch(string(journalOf(dir)), -1) {
		block, worker := lap[1], lap[2]
		if workers[block] = cmp.Or(workers[block], worker); workers[block] != worker {
			t.Errorf("block %s ran on %s and on %s", block, workers[block], worker)
		}
	}
	if timing == nil || timing.Blocks == 0 || len(workers) != timing.Blocks {
		t.Errorf("the journal has %d blocks, and the results %+v", len(workers), timing)
	}
}

func TestALongJobOutlastsItsLeaseTheServerAndTheOrganizer(t *testing.T) {
	t.Parallel()
	const lease = 4 * time.Second
	l, g := newLab(t), newGate()
	dir := patientEvent(t, 2, 1, g.command())
	l.worker("roomy", "--jobs", "4")
	first := l.organizer(dir, "--worker-timeout", lease.String())
	pids := g.await(t, 2)
	first.stop(os.Interrupt)
	first.awaitWords("again to resume")
	l.Stop(os.Interrupt)
	l.Resume()
	time.Sleep(lease * 3 / 2)
	if now := g.held(); !slices.Equal(now, pids) {
		t.Fatalf("the entries were the processes %v, and are now %v", pids, now)
	}
	// One job ends while the organizer is away. If either were done again, it would wait at the gate for good.
	release(pids[0])
	second := l.organizer(dir)
	eventually(t, "the first record", func() bool { return bytes.Contains(journalOf(dir), []byte("walk-")) })
	release(g.await(t, 1)...)
	second.judged(exitDone)
	checkEachRunOnce(t, dir, 2)
}

func TestAFreshStartAndAChangedEntryStopTheirEarlierJobs(t *testing.T) {
	t.Parallel()
	l, g := newLab(t), newGate()
	dir := patientEvent(t, 1, 1, g.command())
	// The changed entry's build finds no room until its earlier run is stopped.
	l.worker("single")
	organizer := l.organizer(dir)
	earlier := g.await(t, 1)
	organizer.stop(os.Kill)

	organizer = l.organizer(dir, "--fresh", "--worker-timeout", "4s")
	eventually(t, "the run to start over", func() bool {
		now := g.held()
		return len(now) == 1 && now[0] != earlier[0]
	})
	organizer.stop(os.Kill)

	changed := newGate()
	writeFiles(t, dir, map[string]string{"submissions/hamster/walk-0.sh": "#!/bin/sh\n" + changed.command() + "\nexit 3\n"})
	organizer = l.organizer(dir, "--fresh")
	g.await(t, 0)
	release(changed.await(t, 1)...)
	if run := runsOf(organizer.judged(exitDone))["hamster walk-0 m0"]; run.Verdict == results.OK {
		t.Errorf("the earlier entry was judged: %+v", run)
	}
}

func TestAFreshStartTakesNothingFromOneThatWasFinishedWithoutTheQueue(t *testing.T) {
	t.Parallel()
	l, g := newLab(t), newGate()
	dir := patientEvent(t, 1, 1, g.command())
	worker, organizer := l.worker("earlier"), l.organizer(dir, "--fresh")
	pids := g.await(t, 1)
	organizer.stop(os.Kill)
	release(pids...)
	eventually(t, "the reply", func() bool { return natstest.Holds(l.Dir, `"outcomes"`) })
	worker.stop(os.Interrupt)

	here := judgeHere(t, dir, "--fresh")
	release(g.await(t, 1)...)
	here.judged(exitDone)

	l.worker("later")
	organizer = l.organizer(dir, "--fresh")
	eventually(t, "the round's end", func() bool {
		release(g.held()...)
		return organizer.over()
	})
	if run := runsOf(organizer.judged(exitDone))["hamster walk-0 m0"]; run.Worker != "later" {
		t.Errorf("got %+v", run)
	}
}

func TestAJobThatKeepsKillingWorkersIsAJudgeErrorAndIsRedone(t *testing.T) {
	t.Parallel()
	l, g := newLab(t), newGate()
	dir := patientEvent(t, 1, 1, g.command())
	organizer := l.organizer(dir, "--worker-timeout", "2s")
	// A worker that is stopped in good order does not count.
	for _, signal := range []os.Signal{os.Interrupt, os.Kill, os.Kill, os.Kill} {
		worker := l.worker("doomed")
		g.await(t, 1)
		worker.stop(signal)
		g.await(t, 0)
	}
	l.worker("last")
	if run := runsOf(organizer.judged(exitJudgeFailed))["hamster walk-0 m0"]; run.Verdict != results.JudgeError {
		t.Errorf("got %+v", run)
	}
	organizer.awaitWords("3 workers died")

	organizer = l.organizer(dir)
	release(g.await(t, 1)...)
	organizer.judged(exitDone)
}

func TestTwoEventsWithOneRoundNameDoNotMix(t *testing.T) {
	t.Parallel()
	l, g := newLab(t), newGate()
	l.worker("shared", "--jobs", "2")
	slowDir := patientEvent(t, 1, 1, g.command())
	slow := l.organizer(slowDir)
	pids := g.await(t, 1)
	// A copy has even the same secret.
	quickDir := t.TempDir()
	if err := os.CopyFS(quickDir, os.DirFS(slowDir)); err != nil {
		t.Fatal(err)
	}
	writeFiles(t, quickDir, map[string]string{"submissions/hamster/walk-0.sh": "#!/bin/sh\nexit 3\n"})
	quick := runsOf(l.organizer(quickDir).judged(exitDone))["hamster walk-0 m0"]
	if second := l.organizer(slowDir); second.status() != exitBadInput {
		t.Errorf("a second organizer of one round: %s", second.said())
	}
	release(pids[0])
	if run := runsOf(slow.judged(exitDone))["hamster walk-0 m0"]; run.Verdict != results.OK || quick.Verdict == results.OK {
		t.Errorf("got %+v and %+v", run, quick)
	}
}

func TestWorkersThatCannotDoAJobSayWhyAndTheRoundWaits(t *testing.T) {
	t.Parallel()
	l, dir, tools := newLab(t), patientEvent(t, 1, 4, ""), t.TempDir()
	writeFiles(t, dir, map[string]string{
		"contests.yaml":                "sandbox: none\nlanguages: {burrow: {extensions: [.burrow], run: 'burrowsh {main}'}}\ncontests:\n  " + patientHamsters + "\n",
		"submissions/hamster/a.burrow": "echo left\n",
	})
	organizer := l.organizer(dir)
	organizer.awaitWords("Waiting for a worker. Start one with: podium worker --queue " + l.URL())

	other := l.workerCommand("other")
	binary, err := os.ReadFile(other.Path)
	if other.Path = filepath.Join(tools, "podium"); err != nil || os.WriteFile(other.Path, append(binary, 0), 0o755) != nil {
		t.Fatal("cannot copy the binary", err)
	}
	eventually(t, "no child of another test to hold the copy open", func() bool { return exec.Command(other.Path, "--version").Run() == nil })
	launch(t, other, t.TempDir()).awaitWords("takes no job of round-1: it is podium")
	organizer.awaitWords("not other: it is podium")

	for _, name := range []string{"bare-1", "bare-2"} {
		l.worker(name).awaitWords("needs burrowsh")
		organizer.awaitWords("not " + name + ": it lacks burrowsh")
	}
	organizer.awaitWords("Waiting for a worker with burrowsh")

	if err := os.Symlink("/bin/sh", filepath.Join(tools, "burrowsh")); err != nil {
		t.Fatal(err)
	}
	equipped := l.workerCommand("equipped")
	equipped.Env = append(equipped.Environ(), "PATH="+os.Getenv("PATH")+":"+tools)
	launch(t, equipped, t.TempDir())
	for place, run := range runsOf(organizer.judged(exitDone)) {
		if run.Verdict != results.OK || run.Worker == "other" || strings.HasPrefix(place, "hamster a ") && run.Worker != "equipped" {
			t.Errorf("%s: %+v", place, run)
		}
	}
}

func TestAnExampleThatNoWorkerCanBuildIsSkipped(t *testing.T) {
	t.Parallel()
	l, dir := newLab(t), t.TempDir()
	writeFiles(t, dir, map[string]string{
		"contests.yaml":                       "sandbox: none\ncontests: {echo: {game: package, path: echo}}\n",
		"echo/problem.yaml":                   "problem_format_version: 2025-09\nlimits: {time_resolution: 30}\n",
		"echo/data/secret/1.in":               "same",
		"echo/data/secret/1.ans":              "same",
		"echo/submissions/accepted/absent.sh": "#!/usr/bin/env no-such-interpreter\n",
		"echo/submissions/accepted/copy.sh":   "#!/bin/sh\ncat\n",
		"submissions/echo/copy.sh":            "#!/bin/sh\ncat\n",
	})
	l.worker("left")
	l.worker("right")
	organizer := l.organizer(dir)
	if run := runsOf(organizer.judged(exitDone))["echo copy secret/1"]; run.Verdict != results.OK {
		t.Errorf("got %+v", run)
	}
	organizer.awaitWords("accepted/absent.sh is skipped: no worker has no-such-interpreter")
}

func TestAProblemPackageIsJudgedByWorkersAndLeavesNoData(t *testing.T) {
	t.Parallel()
	const secret = "a secret test case"
	l, g, dir := newLab(t), newGate(), t.TempDir()
	writeFiles(t, dir, map[string]string{
		"contests.yaml":             "sandbox: none\ncontests: {echo: {game: package, path: echo, limits: {time: 5m}}}\n",
		"echo/problem.yaml":         "problem_format_version: 2025-09\n",
		"echo/output_validator/run": "#!/bin/sh\n" + g.command() + "\ncmp -s - \"$2\" && exit 42\nexit 43\n",
		"echo/data/secret/1.in":     secret,
		"echo/data/secret/1.ans":    secret,
		"submissions/echo/copy.sh":  "#!/bin/sh\ncat\n",
	})
	cache, temp := t.TempDir(), t.TempDir()
	worker := func(name string) *member {
		command := l.workerCommand(name)
		command.Env = append(command.Environ(), "TMPDIR="+temp)
		return launch(t, command, cache)
	}
	organizer, victim := l.organizer(dir, "--worker-timeout", "4s"), worker("victim")
	g.await(t, 1)
	victim.stop(os.Kill)
	g.await(t, 0)
	worker("heir")
	release(g.await(t, 1)...)
	if run := runsOf(organizer.judged(exitDone))["echo copy secret/1"]; run.Verdict != results.OK || run.Worker != "heir" {
		t.Errorf("got %+v", run)
	}
	for _, place := range []string{l.Dir, cache, temp} {
		eventually(t, "the test case to go from "+place, func() bool { return !natstest.Holds(place, secret) })
	}
}
