package build_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/podium/podium/judge/internal/build"
	"github.com/podium/podium/judge/internal/games/hamster"
	"github.com/podium/podium/judge/internal/games/hashi"
	"github.com/podium/podium/judge/internal/games/sokoslide"
)

const (
	goProgram = "package main\n\nimport \"fmt\"\n\nfunc main() { fmt.Println(7) }\n"
	goPlugin  = `package main

import "fmt"

func init() { fmt.Println("starting") }

func NumMovesToSolve(level [16][16]byte) int {
	fmt.Println("thinking")
	return int(level[1][2])
}
`
	driven = "ready\n114\n"
)

func TestGo(t *testing.T) {
	t.Parallel()
	try(t, []example{
		{name: "program", files: files{"a.go": goProgram, "a_test.go": "broken"}, is: "go program", prints: "7\n"},
		{name: "plugin", files: files{"a.go": goPlugin}, is: "go plugin", prints: driven, logs: "starting\nthinking\n"},
		{
			name: "function with packages and a test main", settings: build.Settings{Kind: build.KindFunction},
			files: files{
				"wrap/go.mod":    "module example.org/fast\n\ngo 1.99\n",
				"wrap/SOLVER.GO": "\xef\xbb\xbfpackage fast\r\n// gr\xf6\xdfer\r\nimport \"example.org/fast/a\"\r\nfunc NumMovesToSolve([16][16]byte) int { return a.N }\r\n",
				"wrap/a/a.go":    "package a\nimport \"fmt\"\nconst N = 114\nfunc init() { fmt.Println(\"early\") }\n",
				"wrap/try.go":    "package main\nfunc main() { undefined() }\n",
			},
			is: "go function", prints: driven, logs: "early",
		},
		{
			name: "module called main", is: "go plugin", prints: driven,
			files: files{
				"go.mod": "module main\n\ngo 1.21\n", "a/a.go": "package a\nconst N = 114\n",
				"s.go": "package main\nimport \"main/a\"\nfunc NumMovesToSolve([16][16]byte) int { return a.N }\n",
			},
		},
		{
			name: "a program's own Solve", iface: &hashi.Interface, is: "go program", prints: "7\n",
			files: files{"a.go": goProgram + "func Solve(puzzle string) bool { return true }\n"},
		},
		{
			name: "the game's Solve beside a main", iface: &hashi.Interface, input: "# 3:1 (xy)\n0,0,1\n2,0,1\n",
			files: files{"a.go": goProgram + "type island = [3]int\nfunc Solve(i []island) ([][4]int, bool) { return [][4]int{{i[0][0], 0, i[1][0], 0}}, true }\n"},
			is:    "go plugin", prints: "ready\n# (xy.solution)\n0,0,2,0\n",
		},
		{name: "compiler error", files: files{"a.go": "package main\n\nfunc main() { x }\n"}, fails: `a\.go:3:15: undefined: x`},
		{name: "syntax error", files: files{"a.go": "pakage main\n"}, fails: `a\.go:1:1: expected 'package'`},
		{name: "nothing defined", files: files{"a.go": "package main\n"}, fails: "neither a main nor `func NumMovesToSolve"},
		{
			name: "a method that hamsters lack", iface: &hamster.Interface, fails: "`func Run.*no method Fly",
			files: files{"a.go": "package main\nfunc Run(h interface{ Fly() }) {}\n"},
		},
	})
}

func TestGoPluginsAreReal(t *testing.T) {
	t.Parallel()
	r := newRig(t, "gcc")
	result := r.build(files{"a.go": goPlugin}, build.Request{}, sokoslide.Interface)
	if len(result.Programs) != 1 || len(result.Notes) > 0 {
		t.Fatalf("%+v", result)
	}
	spec := result.Programs[0].Spec
	plugin, err := os.ReadFile(filepath.Join(spec.Dir, spec.Command[1]))
	if err != nil {
		t.Fatal(err)
	}
	// Where it came from is all the same to a prebuilt plugin.
	prebuilt := r.build(files{"fast.so": string(plugin)}, build.Request{}, sokoslide.Interface)
	if len(prebuilt.Programs) != 1 || prebuilt.Kind != build.KindPlugin || !prebuilt.Unchecked {
		t.Fatalf("%+v", prebuilt)
	}
	if output, _ := r.run(prebuilt.Programs[0], level); output != driven {
		t.Errorf("printed %q", output)
	}

	ours := strings.Fields(runtime.Version())[0]
	theirs := "go1.19" + ours[len("go1.19"):]
	failure := r.build(files{"old.so": strings.ReplaceAll(string(plugin), ours, theirs)}, build.Request{}, sokoslide.Interface).Failure
	if !strings.Contains(failure, ours) || !strings.Contains(failure, theirs) {
		t.Errorf("%q does not name both %s and %s", failure, ours, theirs)
	}
}

func TestGoPluginWithoutCCompiler(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	policy := build.Policy{Defined: map[string]build.Language{"c": {Command: "no-such-compiler"}}}
	result := r.build(files{"a.go": goPlugin}, build.Request{Policy: policy}, sokoslide.Interface)
	if len(result.Programs) != 1 || len(result.Notes) != 1 || !strings.Contains(result.Notes[0], "with a driver") {
		t.Fatalf("%+v", result)
	}
	if output, _ := r.run(result.Programs[0], level); output != driven {
		t.Errorf("printed %q", output)
	}
}
