package build

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/podium/podium/judge/internal/source"
)

func TestPolicySurvivesJSON(t *testing.T) {
	var short Compiler
	if err := short.UnmarshalText([]byte("clang++ -O3")); err != nil {
		t.Fatal(err)
	}
	sent := Policy{
		Compilers: []Compiler{short, {Name: "old", Command: "gcc", Flags: Flags{"-std=c89"}}},
		Defined:   map[string]Language{"ruby": {Extensions: []string{".rb"}, Run: "ruby {main}"}}, Languages: []string{"ruby", "C++"},
	}
	data, err := json.Marshal(sent)
	var got Policy
	if err != nil || json.Unmarshal(data, &got) != nil || !reflect.DeepEqual(got, sent) || got.Validate() != nil {
		t.Errorf("%s became %+v: %v", data, got, err)
	}
}

func TestMistakesInAPolicy(t *testing.T) {
	for want, value := range map[string]interface{ Validate() error }{
		`did you mean "python"`:       Policy{Languages: []string{"pyton"}},
		`two are called "g++"`:        Policy{Compilers: []Compiler{{Command: "g++"}, {Command: "g++", Flags: Flags{"-O3"}}}},
		"needs `extensions` and `run": Policy{Defined: map[string]Language{"ruby": {Run: "ruby {main}"}}},
		"is built in":                 Policy{Defined: map[string]Language{"java": {Run: "java {main}"}}},
		"needs a `command`":           Compiler{Command: `g++ "`},
		`not "java"`:                  Compiler{Command: "javac", Language: "java"},
		"open quote":                  Language{Run: "ruby '"},
	} {
		if err := value.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestStackFlags(t *testing.T) {
	for _, c := range []struct {
		system, target string
		size           int64
		want           []string
	}{
		{"linux", "", 2 << 20, nil},
		{"windows", "x86_64-pc-windows-gnu", 2 << 20, []string{"-Wl,--stack,2097152"}},
		{"windows", "x86_64-pc-windows-msvc", 2 << 20, []string{"/STACK:2097152"}},
		{"darwin", "", 2e6, []string{"-Wl,-stack_size,0x1ec000"}},
		{"darwin", "", 1 << 30, []string{"-Wl,-stack_size,0x20000000"}},
	} {
		if got := stackFlags(c.system, c.target, c.size); !slices.Equal(got, c.want) {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestOnlyPureGoSharesTheCache(t *testing.T) {
	for want, trees := range map[bool][][]*source.File{
		true: {{{Path: "a.go", Text: "package a // import \"C\""}, {Path: "notes/a.s"}}},
		false: {
			{{Path: "a.go", Text: "package a"}, {Path: "a.s"}},
			{{Path: "x/a.go", Text: "//go:build rare\n\npackage a\nimport (\n`C`\n)"}},
		},
	} {
		for _, files := range trees {
			if got := onlyGo(&source.Tree{Files: files}); got != want {
				t.Errorf("%q: got %v", files[0].Text, got)
			}
		}
	}
}

func TestStoredRecord(t *testing.T) {
	r, ok := loadRecord("testdata")
	if !ok || !r.Result.Programs[0].Ready || r.Result.Programs[0].Spec.Command[0] != "./_podium/entry0" || r.Tools[0].Query.Commands[0] != "g++" {
		t.Errorf("%v, %+v", ok, r)
	}
}

// FuzzDetect reads any text as a source in each language.
func FuzzDetect(f *testing.F) {
	starters, _ := filepath.Glob("../games/*/starters/*/*")
	for _, path := range starters {
		if text, err := os.ReadFile(path); err == nil {
			f.Add(string(text))
		}
	}
	f.Add("}}) class A extends A { main( class B extends a.C {")
	f.Add("package a; type T = T; func solve(T) {}; func main(")
	f.Fuzz(func(t *testing.T, text string) {
		for _, language := range builtIn() {
			file := &source.File{Path: "a" + language.extensions[0], Text: text}
			for _, name := range []string{"solve", "a.C"} {
				definers, _ := language.scan(&source.Tree{}, []*source.File{file}, Function{Name: name, Signature: "func solve(n int)"})
				if len(definers) > 0 && !strings.Contains(text, name[len(name)-1:]) {
					t.Errorf("%s found %s where it does not stand", language.name, name)
				}
			}
			if code := file.Code(); len(code) != len(text) || strings.Count(code, "\n") != strings.Count(text, "\n") {
				t.Errorf("%s: blanking moved the text: %q", language.name, code)
			}
		}
	})
}
