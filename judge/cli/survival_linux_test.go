package cli

import (
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/judge/results"
)

// hamsterEvent writes an event of scripted hamsters on small mazes. Each walks
// its own number of steps, so that all scores differ.
func hamsterEvent(t testing.TB, entries, mazes int, prelude string) (dir string) {
	tree := store.Tree{{Path: "contests.yaml", Data: []byte("sandbox: none\ncontests: {hamster: {public: [], hidden: mazes}}\n")}}
	for i := range entries {
		script := "#!/bin/sh\n" + prelude + "\necho forward; echo take 3 9; echo left; echo left; echo forward; echo drop 3 9\n" + strings.Repeat("echo forward\n", i)
		tree = append(tree, store.File{Path: fmt.Sprintf("submissions/hamster/walk-%d.sh", i), Data: []byte(script)})
	}
	for i := range mazes {
		maze := fmt.Sprintf("maze 1\nfloor %d 0\n+---+---+\n|       |\n+---+---+\nhome 0 %[1]d 0 E\ncorn 0 %d 0 3 %d\n", i, i+1, 1+i%6)
		tree = append(tree, store.File{Path: fmt.Sprintf("mazes/m%d.maze", i), Data: []byte(maze)})
	}
	dir = t.TempDir()
	if err := tree.Write(dir); err != nil {
		t.Fatal(err)
	}
	return dir
}

func start(t *testing.T, command *exec.Cmd) *exec.Cmd {
	t.Helper()
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = command.Process.Kill() })
	return command
}

// scores judges a round to its end.
func scores(t *testing.T, dir string, args ...string) map[string]float64 {
	t.Helper()
	command, stderr := podium(dir, append([]string{"run", "--format", "json"}, args...)...), new(bytes.Buffer)
	command.Stderr = stderr
	out, err := command.Output()
	if err != nil {
		t.Fatalf("%v: %s", err, stderr)
	}
	round, err := results.Read(bytes.NewReader(out))
	if err != nil {
		t.Fatal(err)
	}
	all := map[string]float64{}
	for _, standing := range round.Contests[0].Standings {
		for _, run := range standing.Runs {
			all[standing.Entry+" "+run.Level] = run.Score
		}
	}
	return all
}

// journalOf returns the whole lines of the first round's journal.
func journalOf(dir string) []byte {
	data, _ := os.ReadFile(filepath.Join(dir, "private/rounds/round-1/journal")) // it may not be there yet
	return data[:bytes.LastIndexByte(data, '\n')+1]
}

func await(t *testing.T, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !happened(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func checkEachRunOnce(t *testing.T, dir string, want int) {
	t.Helper()
	places, seen := regexp.MustCompile(`"entry":"walk-\d+","level":"m\d+"`).FindAll(journalOf(dir), -1), map[string]bool{}
	for _, place := range places {
		seen[string(place)] = true
	}
	if len(places) != want || len(seen) != want {
		t.Errorf("the journal has %d records of %d runs, want %d", len(places), len(seen), want)
	}
}

func TestAHundredKillsLoseAndRepeatNothing(t *testing.T) {
	t.Parallel()
	const entries, mazes, kills = 10, 40, 100
	dir, random := hamsterEvent(t, entries, mazes, "sleep 0.02"), rand.New(rand.NewPCG(1, 2))
	for kill := range kills {
		before, judge := journalOf(dir), start(t, podium(dir, "run", "--fresh", "--jobs", "2"))
		ended := make(chan error, 1)
		go func() { ended <- judge.Wait() }()
		// Half of the kills fall into the start-up, and half among the runs.
		if kill%2 == 1 {
			await(t, "a new record", func() bool { return len(journalOf(dir)) > len(before) || len(ended) > 0 })
		}
		time.Sleep(time.Duration(random.IntN(20_000)) * time.Microsecond)
		_ = judge.Process.Kill()
		if err := <-ended; judge.ProcessState.Exited() {
			t.Fatalf("the judge ended before kill %d: %v", kill, err)
		}
		if !bytes.HasPrefix(journalOf(dir), before) {
			t.Fatalf("kill %d lost a record", kill)
		}
	}
	got := scores(t, dir, "--fresh")
	checkEachRunOnce(t, dir, entries*mazes)
	if want := scores(t, hamsterEvent(t, entries, mazes, "")); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAFullDiskLosesNothing(t *testing.T) {
	t.Parallel()
	const entries, mazes = 10, 20
	dir := hamsterEvent(t, entries, mazes, "")
	// Like a full disk, a limit on file size cuts one write short and fails the next.
	limited := exec.Command("/bin/sh", "-c", "ulimit -f 64 && exec podium run")
	limited.Dir = dir
	out, _ := limited.CombinedOutput()
	before := journalOf(dir)
	if limited.ProcessState.ExitCode() != exitJudgeFailed || !bytes.Contains(out, []byte("no recorded run is lost")) || len(before) < 16<<10 {
		t.Fatalf("%v with a journal of %d bytes: %s", limited.ProcessState, len(before), out)
	}
	if got, want := scores(t, dir), scores(t, hamsterEvent(t, entries, mazes, "")); !maps.Equal(got, want) || !bytes.HasPrefix(journalOf(dir), before) {
		t.Errorf("got %v, want %v and the earlier records", got, want)
	}
	checkEachRunOnce(t, dir, entries*mazes)
}

func running(marker string) (count int) {
	paths, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, path := range paths {
		if line, _ := os.ReadFile(path); bytes.Contains(line, []byte(marker)) {
			count++
		}
	}
	return count
}

func TestCtrlCLeavesNoProcessAndASecondJudgeIsRefused(t *testing.T) {
	t.Parallel()
	marker := fmt.Sprintf("100.%d", os.Getpid())
	dir := hamsterEvent(t, 1, 1, fmt.Sprintf("sleep %s & sleep %[1]s", marker))
	judge := start(t, podium(dir, "run"))
	await(t, "the entry", func() bool { return running(marker) == 2 })

	second := podium(dir, "run")
	if out, _ := second.CombinedOutput(); second.ProcessState.ExitCode() != exitBadInput || !bytes.Contains(out, []byte("another podium")) {
		t.Errorf("a second judge: %v: %s", second.ProcessState, out)
	}
	if err := judge.Process.Signal(syscall.SIGINT); err != nil {
		t.Fatal(err)
	}
	if err := judge.Wait(); judge.ProcessState.ExitCode() != exitInterrupted || running(marker) > 0 {
		t.Errorf("%v, with %d processes left", err, running(marker))
	}
	checkEachRunOnce(t, dir, 0)
}

// BenchmarkLargeRound judges 20 and then 200 entries on 100 mazes, and the large round again.
func BenchmarkLargeRound(b *testing.B) {
	judge := func(dir string) (seconds, megabytes float64) {
		command, begun := podium(dir, "run"), time.Now()
		if out, err := command.CombinedOutput(); err != nil {
			b.Fatalf("%v: %s", err, out)
		}
		return time.Since(begun).Seconds(), float64(command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) * 1024 / 1e6
	}
	for b.Loop() {
		// Equal scripts keep the work of a run the same in both rounds.
		small, large := hamsterEvent(b, 20, 100, "echo forward; exit"), hamsterEvent(b, 200, 100, "echo forward; exit")
		tenth, _ := judge(small)
		whole, memory := judge(large)
		again, memoryAgain := judge(large)
		b.ReportMetric(tenth, "s/2000-runs")
		b.ReportMetric(whole, "s/20000-runs")
		b.ReportMetric(whole/tenth, "x-for-10x")
		b.ReportMetric(again, "s/unchanged")
		b.ReportMetric(max(memory, memoryAgain), "peak-MB")
	}
}
