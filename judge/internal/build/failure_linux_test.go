package build_test

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/podium/podium/judge/internal/build"
	"github.com/podium/podium/judge/internal/games/sokoslide"
)

// compiler writes a C compiler that tells its version, and else runs a line of shell.
func (r rig) compiler(line string) build.Compiler {
	path := filepath.Join(r.TempDir(), "my-cc")
	text := "#!/bin/sh\n[ $1 = --version ] && echo 'cc (mine) 1.0' && exit\n" + line + "\n"
	// Written by another process, since a fork of ours would hold the file open and busy.
	if err := exec.Command("sh", "-c", `printf %s "$1" >"$0" && chmod 755 "$0"`, path, text).Run(); err != nil {
		r.Fatal(err)
	}
	return build.Compiler{Command: path}
}

// onEntry is a line for a compiler that builds the sample, and does something else with an entry.
func onEntry(line string) string { return `case "$*" in *sample.c*) exec gcc "$@" ;; esac; ` + line }

func TestMachinesFailureIsNotTheEntrys(t *testing.T) {
	t.Parallel()
	for line, want := range map[string]string{
		"echo 'sample.c:1: fatal error: stdio.h: No such file'; exit 1":                  "own test program in the sandbox (sample.c:1: fatal error: stdio.h",
		onEntry("echo 'gcc: fatal error: Killed signal terminated program cc1'; exit 1"): "killed from outside",
		`exec gcc "$@" -Wl,--dynamic-linker=/absent/ld.so`:                               "own test program in the sandbox",
		`exec gcc "$@" -Dputs=atoi`:                                                      "own test program in the sandbox (no output",
		onEntry("kill -KILL $$"):                                                         "killed from outside",
	} {
		r := newRig(t, "gcc")
		req := build.Request{Policy: build.Policy{Compilers: []build.Compiler{r.compiler(line)}}}
		if result, err := r.Build(t.Context(), r.write(files{"a.c": cProgram}), req, build.Interface{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %+v and %v", line, result, err)
		}
	}
}

func TestMistakenFlagIsTheJudgesError(t *testing.T) {
	for language, e := range map[string]example{
		"cpp":  {needs: "g++", files: files{"a.cpp": "int main() {}"}},
		"java": {needs: "javac", files: files{"A.java": "class A { public static void main(String[] x) {} }"}},
		"rust": {needs: "rustc gcc", files: files{"a.rs": "fn main() {}"}},
	} {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			r := newRig(t, strings.Fields(e.needs)...)
			command := strings.Fields(e.needs)[0] + " --mistaken"
			req := build.Request{Policy: build.Policy{Defined: map[string]build.Language{language: {Command: command}}}}
			if result, err := r.Build(t.Context(), r.write(e.files), req, build.Interface{}); err == nil || !strings.Contains(err.Error(), "mistaken") {
				t.Errorf("got %+v and %v", result, err)
			}
		})
	}
}

func TestOnlyLastingFailuresAreKept(t *testing.T) {
	t.Parallel()
	for said, kept := range map[string]bool{"error: expected a name": true, "fork: Cannot allocate memory": false, "error: lib.h: No such file": false} {
		r := newRig(t, "gcc")
		refusing := r.compiler(onEntry("od -An -N8 -tx8 /dev/urandom; echo '" + said + "'; exit 1"))
		for _, compilers := range [][]build.Compiler{{refusing}, {refusing, r.compiler(`exec gcc "$@"`)}} {
			req := build.Request{Policy: build.Policy{Compilers: compilers}}
			first := r.build(files{"a.c": cProgram}, req, build.Interface{})
			second := r.build(files{"a.c": cProgram}, req, build.Interface{})
			if len(first.Programs) != len(compilers)-1 || (first.Log == second.Log) != kept {
				t.Errorf("%s: got %+v and then %+v", said, first, second)
			}
		}
	}
}

func TestInterruptedBuildIsNotKept(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	dir, req := r.write(files{"a": script}), build.Request{Settings: build.Settings{Build: "sleep 60"}}
	for range 2 {
		ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
		if result, err := r.Build(ctx, dir, req, sokoslide.Interface); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %+v and %v", result, err)
		}
		cancel()
	}
}

func TestWhatCannotRunIsABuildError(t *testing.T) {
	t.Parallel()
	const i386 = "\x7fELF\x01\x01\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00\x02\x00\x03\x00\x01"
	try(t, []example{
		{name: "32 bits", files: files{"a": i386 + strings.Repeat("\x00", 64)}, fails: "another processor"},
		{name: "many files", settings: build.Settings{Build: "seq 15001 | xargs touch"}, files: files{"a": script}, fails: "more than 15000 files"},
		{
			name: "long path", files: files{"a": script}, fails: "path is too long",
			settings: build.Settings{Build: "mkdir -p " + strings.Repeat(strings.Repeat("d", 200)+"/", 25)},
		},
	})
}

func TestCompilerFromAModule(t *testing.T) {
	r := newRig(t, "gcc", "make")
	home := r.write(files{"lib64/seven.c": "int seven(void) { return 7; }"})
	const install = `cd "$0" && gcc -shared -fPIC -o lib64/libseven.so lib64/seven.c && mkdir bin &&
		printf '#!/bin/sh\nexec gcc "$@" -lseven\n' >bin/gcc-99 && chmod 755 bin/gcc-99`
	if output, err := exec.Command("sh", "-c", install, home).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	t.Setenv("PATH", home+"/bin:"+os.Getenv("PATH"))
	t.Setenv("LIBRARY_PATH", home+"/lib64")
	t.Setenv("LD_LIBRARY_PATH", home+"/lib64")
	const program = "#include <stdio.h>\nint seven(void);\nint main(void) { printf(\"%d\", seven()); }"
	for _, result := range []build.Result{
		r.build(files{"a.c": program}, build.Request{Policy: build.Policy{Compilers: []build.Compiler{{Command: "gcc-99"}}}}, build.Interface{}),
		r.build(files{"a.c": program, "Makefile": "CC = gcc-99\na: a.c\n"}, build.Request{}, build.Interface{}),
	} {
		if len(result.Programs) != 1 {
			t.Fatalf("%+v", result)
		}
		if output, usage := r.run(result.Programs[0], ""); output != "7" {
			t.Errorf("printed %q and logged %q", output, usage.Log)
		}
	}
}
