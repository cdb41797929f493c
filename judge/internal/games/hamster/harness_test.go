package hamster

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/podium/podium/judge/internal/build"
	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/sandbox"
	"github.com/podium/podium/reference/hamster"
)

const submissions = "../../../../submissions/hamster"

var (
	box *sandbox.Sandbox
	// programs is the folder with the rogue and the example entries that are programs.
	programs string
)

func TestMain(m *testing.M) {
	if err := runTests(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func runTests(m *testing.M) (err error) {
	if programs, err = os.MkdirTemp("", "hamsters"); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(programs) }()
	if err := os.Chmod(programs, 0o755); err != nil {
		return err
	}
	for dir, packages := range map[string][]string{"testdata": {"./rogue"}, submissions: {"./expert", "./wall-follower", "./bumper"}} {
		goBuild := exec.Command("go", append([]string{"build", "-buildvcs=false", "-o", programs}, packages...)...)
		goBuild.Dir = dir
		if output, err := goBuild.CombinedOutput(); err != nil {
			return fmt.Errorf("%w: %s", err, output)
		}
	}
	if box, err = sandbox.Open(sandbox.Options{}); err != nil {
		return err
	}
	m.Run()
	return box.Close()
}

func programPath(name string) string {
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	return filepath.Join(programs, name)
}

// runOf sets a program, with its arguments, on a level under the default limits.
func runOf(level game.Level, program string, arguments ...string) game.Run {
	spec := sandbox.Spec{Dir: programs, Command: append([]string{"./" + filepath.Base(programPath(program))}, arguments...)}
	return game.Run{Level: level, Limits: New().Rules().Limits, Program: build.Program{Spec: spec}, Start: box.Start}
}

func referee(t testing.TB, entryRun game.Run) game.RunResult {
	t.Helper()
	outcome, err := New().Referee(t.Context(), entryRun)
	if err != nil {
		t.Fatal(err)
	}
	return outcome
}

// corridor has home, a pile of 8 grains of size 3, and an empty field, in a row.
var corridor = game.Level{Name: "lane", Data: []byte(`maze 1
floor 0 0
+---+---+---+
|           |
+---+---+---+
home 0 0 0 E
corn 0 1 0 3 8
`)}

// fetch brings six grains home in the corridor, for 538 points.
const fetch = "forward\ntake 3 8\nleft\nleft\nforward\ndrop 3 6\n"

func generated(t testing.TB, seed uint64, options hamster.Options) game.Level {
	t.Helper()
	generator := Generator(options)
	level, err := generator.Generate(t.Context(), seed, 0)
	if err != nil {
		t.Fatal(err)
	}
	level.Name = fmt.Sprintf("seed %d with %+v", seed, options)
	return level
}
