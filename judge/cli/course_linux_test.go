package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAChecksFilesReachTheWorkerThatHasItsTool(t *testing.T) {
	t.Parallel()
	l, dir, tools := newLab(t), t.TempDir(), t.TempDir()
	writeFiles(t, dir, map[string]string{
		"contests.yaml":            "sandbox: none\ncontests: {echo: {game: package, path: echo, limits: {time: 1m}, checks: {style: {run: lintsh rules.sh, files: rules.sh}}}}\n",
		"rules.sh":                 "echo 'copy.sh:2: a useless cat'\n",
		"echo/problem.yaml":        "problem_format_version: 2025-09\n",
		"echo/data/secret/1.in":    "same",
		"echo/data/secret/1.ans":   "same",
		"submissions/echo/copy.sh": "#!/bin/sh\ncat\n",
	})
	organizer := l.organizer(dir)
	l.worker("bare").awaitWords("the check needs lintsh")
	organizer.awaitWords("Waiting for a worker with lintsh")
	if err := os.Symlink("/bin/sh", filepath.Join(tools, "lintsh")); err != nil {
		t.Fatal(err)
	}
	equipped := l.workerCommand("equipped")
	equipped.Env = append(equipped.Environ(), "PATH="+os.Getenv("PATH")+":"+tools)
	launch(t, equipped, t.TempDir())
	organizer.judged(exitDone)
	if said, err := podium(dir, "show", "echo", "copy").CombinedOutput(); err != nil || !strings.Contains(string(said), "copy.sh:2: a useless cat") {
		t.Errorf("%v:\n%s", err, said)
	}
}
