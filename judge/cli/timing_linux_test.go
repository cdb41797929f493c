package cli

import (
	"runtime"
	"testing"

	"github.com/podium/podium/judge/results"
)

// The entry is right only while it may use several CPUs, so its first timed run fails.
func TestTimedRunsArePinnedAndOthersAreNot(t *testing.T) {
	if runtime.NumCPU() < 2 {
		t.Skip("with one CPU every run is pinned")
	}
	t.Parallel()
	dir := t.TempDir()
	files := map[string]string{
		"contests.yaml":             "contests: {c: {game: package, path: task, rank: speed, limits: {time: 5s}, timing: {budget: 1ms}}}\n",
		"task/problem.yaml":         "name: Several\n",
		"task/data/secret/1.in":     "\n",
		"task/data/secret/1.ans":    "several\n",
		"submissions/c/counting.sh": "#!/bin/sh\n[ $(nproc) = 1 ] && echo one || echo several\n",
	}
	// Alone it needs no timing.
	for _, want := range []results.Verdict{results.OK, results.WrongAnswer} {
		writeFiles(t, dir, files)
		for _, standing := range judgeHere(t, dir).judged(exitDone).Contests[0].Standings {
			if got := standing.Runs[0].Verdict; standing.Entry == "counting" && got != want || standing.Entry != "counting" && got != results.OK {
				t.Fatalf("%s has %s, where counting should have %s", standing.Entry, got, want)
			}
		}
		files["submissions/c/constant.sh"] = "#!/bin/sh\necho several\n"
	}
}
