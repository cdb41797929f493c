//go:build unix

package build_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/podium/podium/judge/internal/build"
	"github.com/podium/podium/judge/internal/games/sokoslide"
	"github.com/podium/podium/judge/internal/sandbox"
)

const script = "#!/bin/sh\necho 7\n"

func TestOwnBuilds(t *testing.T) {
	t.Parallel()
	run := func(command string) build.Settings { return build.Settings{Run: command} }
	shell := build.Policy{OwnBuild: new(false), Defined: map[string]build.Language{
		"shell": {Extensions: []string{"shell"}, Build: "cat {sources} > all", Run: "sh all {main}"},
	}}
	try(t, []example{
		{name: "script from Windows", files: files{"go": "\xef\xbb\xbf#!/opt/mine/bin/sh -e\r\necho 7\r\n", "notes.txt": ""}, is: "script program", prints: "7\n"},
		{name: "script for a shim", needs: "python3", files: files{"go": "#!/usr/bin/env python3\nprint(7)\n"}, is: "script program", prints: "7\n"},
		{name: "run with data", settings: run("cat 'my data'"), files: files{"my data": "7\n"}, is: " program", prints: "7\n"},
		{name: "run without ./", settings: run("go.sh x"), files: files{"go.sh": "echo $1\r\n"}, is: " program", prints: "x\n"},
		{name: "run in a shell", needs: "python3", settings: run("python3 a.py | cat"), files: files{"a.py": "print(7)"}, is: "python program", prints: "7\n"},
		{name: "build and run", settings: build.Settings{Build: "cp a b && chmod +x b", Run: "./b"}, files: files{"a": script}, is: " program", prints: "7\n"},
		{name: "build alone", needs: "gcc", settings: build.Settings{Build: "gcc -o x a.c"}, files: files{"a.c": cProgram}, is: "c program", prints: "7\n"},
		{
			name: "build that prepares sources", needs: "gcc", settings: build.Settings{Build: "mv a.txt a.c"},
			files: files{"a.txt": cProgram}, is: "c program", prints: "7\n",
		},
		{
			name: "Makefile, beside old outputs", needs: "gcc make", is: "c program", prints: "7\n",
			files: files{"makefile": "x: a.c\r\n\tcc -DN='\"7\"' -o x a.c\r\n", "a.c": strings.Replace(cProgram, `"7"`, "N", 1), "x": "#!/bin/sh\necho old\n"},
		},
		{
			name: "Makefile that also checks style", needs: "gcc make", settings: run("./SolverMain"), is: "c program", prints: "7\n",
			files: files{"Makefile": "all: style SolverMain\nstyle:\n\tfalse\n", "SolverMain.c": cProgram},
		},
		{
			name: "course Makefile", needs: "gcc make", is: "c program", prints: "7\n",
			files: files{
				"Makefile": "all: style Solver SolverTest\nstyle:\n\tabsent-checker *.c\n",
				"Solver.c": cProgram, "SolverTest.c": "#include <absent/gtest.h>\n",
			},
		},
		{
			name: "Makefile whose unit tests fail", needs: "gcc make", is: "c program", prints: "7\n",
			files: files{"Makefile": "all: solver unit\n\t./unit\n", "solver.c": cProgram, "unit.c": "int main(void) { return 1; }"},
		},
		{
			name: "Makefile for another compiler", needs: "gcc make", fails: `^make: gcc: error: .*--absent`,
			files: files{"Makefile": "a: a.c\n\tgcc --absent -o a a.c\n", "a.c": cProgram},
		},
		{
			name: "Makefile in a subfolder", needs: "gcc make", is: "c program", prints: "7\n",
			files: files{"README.md": "", "my src/Makefile": "x: a.c\n\tcc -DN='\"7\"' -o x a.c\n", "my src/a.c": strings.Replace(cProgram, `"7"`, "N", 1)},
		},
		{
			name: "Makefile whose empty folders got lost", needs: "gcc make", is: "c program", prints: "7\n",
			files: files{"a.c": cProgram, "Makefile": "bin/a: a.c\n\tcc -MMD -c -o obj/a.o a.c\n\tcc -o $@ obj/a.o\n"},
		},
		{
			name: "Makefile that makes a folder which is there", needs: "gcc make", is: "c program", prints: "7\n",
			files: files{"a.c": cProgram, "bin/.gitkeep": "", "Makefile": "bin/a: a.c | bin\n\tcc -o $@ a.c\nbin:\n\tmkdir bin\n"},
		},
		{
			name: "Makefile of a report at the top", needs: "gcc", is: "c program", prints: "7\n",
			files: files{"Makefile": "report.pdf:\n\tabsent-latex report.tex\n", "a.c": cProgram},
		},
		{
			name: "Makefile of a report", needs: "gcc", is: "c program", prints: "7\n",
			files: files{"doc/Makefile": "all:\n\tfalse\n", "a.c": cProgram},
		},
		{
			name: "Makefile that makes only its own tool", needs: "gcc make", fails: `^make: a\.c:1:\d+: error: `,
			files: files{"Makefile": "all: generate a\n", "generate.c": cProgram, "a.c": "int main() { return x; }"},
		},
		{
			name: "course Makefile whose program does not compile", needs: "gcc make", fails: `^make: a\.c:1:\d+: error: `,
			files: files{"Makefile": "all: a style\nstyle:\n\tabsent-checker a.c\n", "a.c": "int main() { return x; }"},
		},
		{
			name: "run names what the sources become", needs: "gcc", settings: run("./SolverMain puzzle.xy out"), is: "c program", prints: "7\n",
			files: files{"SolverMain.c": cProgram, "GameMain.c": "int main(void) { return 1; }", "SolverMain": "\xcf\xfa\xed\xfe"},
		},
		{
			name: "run names a class", needs: "javac", settings: run("java A 7"), is: "java program", prints: "7\n",
			files: files{"A.java": "class A { public static void main(String[] x) { System.out.println(x[0]); } }"},
		},
		{
			name: "run names one of two classes, and their folder", needs: "javac", settings: run("java -cp lib/x.jar:bin app.B"), is: "java program", prints: "7\n",
			files: files{
				"src/A.java":     "class A { public static void main(String[] x) {} }",
				"src/app/B.java": "package app; class B { public static void main(String[] x) { System.out.println(7); } }",
			},
		},
		{name: "run with backslashes", needs: "gcc", settings: run(`.\Debug\a.exe x`), files: files{"a.c": cProgram}, is: "c program", prints: "7\n"},
		{name: "run without a folder", needs: "gcc", settings: run("Solver x"), files: files{"Solver.c": cProgram}, is: "c program", prints: "7\n"},
		{
			name: "Makefile from CMake", needs: "gcc", is: "c program", prints: "7\n",
			files: files{"Makefile": "# CMAKE generated file: DO NOT EDIT!\nall:\n\tfalse\n", "a.c": cProgram},
		},
		{name: "the event's language", policy: shell, files: files{"it's.SHELL": "echo \"$1\"\r\n"}, is: "shell program", prints: "it's.SHELL\n"},
		{
			name: "Makefile passed over", needs: "gcc", policy: build.Policy{OwnBuild: new(false)}, is: "c program", prints: "7\n",
			files: files{"Makefile": "all:\n\tfalse\n", "a.c": cProgram},
		},

		{name: "no files", files: files{".DS_Store": ""}, fails: "has no files"},
		{name: "nothing known", files: files{"a.docx": "x"}, fails: "no sources in a known language"},
		{name: "run names nothing", settings: run("./gone"), files: files{"a": script}, fails: `names \./gone`},
		{name: "run names no script", settings: run("sh gone.sh"), files: files{"a": script}, fails: `names gone\.sh`},
		{name: "run names text", settings: run("./a"), files: files{"a": "7"}, fails: "has no #! line"},
		{name: "open quote", settings: run("cat 'a"), files: files{"a": "7"}, fails: "open quote"},
		{name: "for Windows", files: files{"a.exe": "MZ PE\x00\x00"}, fails: "built for Windows"},
		{
			name: "own output is not in the failure", settings: build.Settings{Build: "echo error: secret; exit 4"}, files: files{"a": script},
			fails: "^the entry's `build` command failed with exit status 4\nerror: secret",
		},
		{name: "own build refused", policy: build.Policy{OwnBuild: new(false)}, settings: run("./a"), files: files{"a": script}, fails: "own-build: false"},
		{name: "script refused", policy: build.Policy{OwnBuild: new(false)}, files: files{"a": script}, fails: "own-build: false"},
		{name: "kind refused", policy: build.Policy{Kinds: []build.Kind{"function", "plugin"}}, files: files{"a.c": cProgram}, fails: "kinds: function, plugin"},
		{name: "language refused", policy: build.Policy{Languages: []string{"C++"}}, files: files{"a.c": cProgram}, fails: `is c, .* only: C\+\+`},
		{name: "programs only", iface: &build.Interface{}, settings: build.Settings{Kind: "function"}, files: files{"a.cpp": cppFunction}, fails: "only programs"},
	})
}

func TestPrebuiltExecutable(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	spec := r.build(files{"a.go": goProgram}, build.Request{}, sokoslide.Interface).Programs[0].Spec
	program, err := os.ReadFile(filepath.Join(spec.Dir, spec.Command[0]))
	if err != nil {
		t.Fatal(err)
	}
	result := r.build(files{"mailed": string(program)}, build.Request{}, sokoslide.Interface)
	if len(result.Programs) != 1 || !result.Unchecked {
		t.Fatalf("%+v", result)
	}
	if output, _ := r.run(result.Programs[0], ""); output != "7\n" {
		t.Errorf("printed %q", output)
	}
}

func TestMissingToolchainIsTheJudgesError(t *testing.T) {
	t.Parallel()
	for name, e := range map[string]example{
		"compiler":    {files: files{"a.cpp": cppFunction}, policy: build.Policy{Compilers: []build.Compiler{{Command: "absent++"}}}},
		"interpreter": {files: files{"a": "#!/usr/bin/env absent\n"}},
		"build":       {files: files{"a": script}, settings: build.Settings{Build: "true && absent a"}},
		"language":    {files: files{"a.rs": "fn main() {}"}, policy: build.Policy{Defined: map[string]build.Language{"rust": {Command: "absent"}}}},
	} {
		r := newRig(t)
		result, err := r.Build(t.Context(), r.write(e.files), build.Request{Settings: e.settings, Policy: e.policy}, sokoslide.Interface)
		if missing, ok := errors.AsType[*build.MissingToolchain](err); !ok || !strings.HasPrefix(missing.Command, "absent") || missing.Install == "" {
			t.Errorf("%s: got %+v and %v", name, result, err)
		}
	}
}

func TestBuildsHaveLimits(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.SetLimits(sandbox.Limits{Wall: 2 * time.Second}) // long enough for a busy machine to let it fall asleep
	result := r.build(files{"a": script}, build.Request{Settings: build.Settings{Build: "sleep 30"}}, sokoslide.Interface)
	if !strings.Contains(result.Failure, "did not finish within the 2 s") {
		t.Errorf("%+v", result)
	}
}
