package cli

import (
	"archive/zip"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/podium/podium/judge/results"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"podium": func() { os.Exit(Main(os.Args[1:], os.Stdout, os.Stderr)) },
	})
}

// podium is the real command, which TestMain has put on the PATH.
func podium(dir string, args ...string) *exec.Cmd {
	command := exec.Command("podium", args...)
	command.Dir = dir
	return command
}

// TestScripts runs the scenarios in testdata/script, each against the real
// command. $REPO is the checkout. Beside the built-in commands they have:
//
//	status N PROGRAM ARG...   exec, with a check of the exit status
//	verdicts FILE             print each entry of a results.json with its status and verdicts
//	checkout PATH...          copy files and folders from the checkout
//	unzip FILE                unpack a zip into the current folder
func TestScripts(t *testing.T) {
	testscript.Run(t, scriptParams(t, "testdata/script"))
}

func scriptParams(t *testing.T, dir string) testscript.Params {
	t.Helper()
	repo, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	goEnv, err := exec.Command("go", "env", "GOCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	return testscript.Params{
		Dir:                 dir,
		RequireExplicitExec: true,
		RequireUniqueNames:  true,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": execWithStatus, "verdicts": printVerdicts, "checkout": copyFromCheckout, "unzip": unzip,
		},
		Setup: func(env *testscript.Env) error {
			env.Setenv("REPO", repo)
			// Scenarios run side by side, as if each had a machine of its own.
			env.Setenv("PODIUM_LOCKS", filepath.Join(env.WorkDir, ".locks"))
			env.Setenv("GOCACHE", strings.TrimSpace(string(goEnv)))
			// Toolchains behind a shim, and podium's cache, are found through these.
			for _, key := range []string{"HOME", "XDG_CACHE_HOME", "LocalAppData", "PODIUM_CACHE", "PODIUM_CORPORA"} {
				env.Setenv(key, os.Getenv(key))
			}
			return nil
		},
	}
}

func execWithStatus(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: status N PROGRAM ARG...")
	}
	want, err := strconv.Atoi(args[0])
	ts.Check(err)
	got := 0
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		exit, ok := errors.AsType[*exec.ExitError](err)
		if !ok {
			ts.Fatalf("%v", err)
		}
		got = exit.ExitCode()
	}
	if got != want {
		ts.Fatalf("exit status %d, want %d", got, want)
	}
}

func printVerdicts(ts *testscript.TestScript, _ bool, args []string) {
	round, err := results.Read(strings.NewReader(ts.ReadFile(args[0])))
	ts.Check(err)
	for _, contest := range round.Contests {
		for _, standing := range contest.Standings {
			words := []any{standing.Entry, standing.Status}
			for _, run := range standing.Runs {
				words = append(words, run.Verdict)
			}
			fmt.Fprintln(ts.Stdout(), words...)
		}
	}
}

func copyFromCheckout(ts *testscript.TestScript, _ bool, paths []string) {
	for _, path := range paths {
		from := filepath.Join(ts.Getenv("REPO"), path)
		if data, err := os.ReadFile(from); err == nil {
			ts.Check(os.WriteFile(ts.MkAbs(path), data, 0o644))
		} else {
			ts.Check(os.CopyFS(ts.MkAbs(path), os.DirFS(from)))
		}
	}
}

func unzip(ts *testscript.TestScript, _ bool, args []string) {
	archive, err := zip.OpenReader(ts.MkAbs(args[0]))
	ts.Check(err)
	ts.Check(errors.Join(os.CopyFS(ts.MkAbs("."), archive), archive.Close()))
}
