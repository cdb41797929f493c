package build_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/podium/podium/judge/internal/build"
	"github.com/podium/podium/judge/internal/games/sokoslide"
	"github.com/podium/podium/judge/internal/sandbox"
)

func sandboxedRig(t *testing.T, tools ...string) rig {
	t.Parallel()
	r := newRig(t, tools...)
	if r.box.Isolation() == sandbox.None {
		t.Skip("needs a sandbox: this machine offers none")
	}
	return r
}

func TestBuildsSeeNoLevelsAndNoRivals(t *testing.T) {
	r := sandboxedRig(t, "gcc")
	hidden := filepath.Join(r.write(files{"level.txt": "int classified;\n"}), "level.txt")
	rival := r.build(files{"a.sh": "echo classified\n"}, build.Request{}, sokoslide.Interface).Programs[0].Spec.Dir
	for name, e := range map[string]example{
		"include":  {files: files{"a.c": "#include \"" + hidden + "\"\n" + cProgram}},
		"read":     {files: files{"a": script}, settings: build.Settings{Build: "cat '" + hidden + "'"}},
		"rival":    {files: files{"a": script}, settings: build.Settings{Build: "cat '" + rival + "/a.sh'"}},
		"write":    {files: files{"a": script}, settings: build.Settings{Build: "echo x > '" + rival + "/a.sh'"}},
		"Go cache": {files: files{"a": script}, settings: build.Settings{Build: "cat '" + build.DefaultCache() + "/go/README'"}},
		"link":     {files: files{"a": script}, settings: build.Settings{Build: "rm a; ln -s '" + hidden + "' a.c"}},
	} {
		result := r.build(e.files, build.Request{Settings: e.settings}, sokoslide.Interface)
		if result.Failure == "" || strings.Contains(result.Log, "classified") {
			t.Errorf("%s: %+v", name, result)
		}
	}
	if text, err := os.ReadFile(filepath.Join(rival, "a.sh")); err != nil || string(text) != "echo classified\n" {
		t.Errorf("the rival now holds %q, %v", text, err)
	}
}

func TestFailureQuotesTheCompiler(t *testing.T) {
	r := sandboxedRig(t, "gcc", "rustc", "python3")
	for name, c := range map[string]struct{ text, want string }{
		"a.c":  {"#warning first\n#error \x1b[2J\nint main(void) {}", "gcc: a.c:2:2: error: #error "},
		"a.go": {"package main\nfunc main() { x }", "go build: a.go:2:15: undefined: x"},
		"a.rs": {"fn main() { x }", "rustc: a.rs:1:13: error[E0425]: cannot find value"},
		"a.py": {"\ndef (", "python: a.py:2: SyntaxError: "},
	} {
		failure := r.build(files{name: c.text}, build.Request{}, sokoslide.Interface).Failure
		if !strings.HasPrefix(failure, c.want) || strings.ContainsAny(failure, "\x1b\n") {
			t.Errorf("got %q, want it to begin with %q", failure, c.want)
		}
	}
}

func TestJavaThatHogsMemoryMeetsTheLimit(t *testing.T) {
	r := sandboxedRig(t, "javac")
	result := r.build(files{"A.java": `class A { public static void main(String[] x) {
		var all = new java.util.ArrayList<byte[]>();
		while (all.size() < 600) all.add(new byte[1 << 20]);
	} }`}, build.Request{}, sokoslide.Interface)
	if _, usage := r.run(result.Programs[0], ""); usage.Exceeded != sandbox.MemoryLimit {
		t.Errorf("%+v", usage)
	}
}
