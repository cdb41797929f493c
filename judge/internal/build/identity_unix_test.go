//go:build unix

package build_test

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/podium/podium/judge/internal/build"
	"github.com/podium/podium/judge/internal/games/sokoslide"
)

func TestSameSourcesGiveTheSameIDInAnyCache(t *testing.T) {
	for language, tool := range map[string]string{"go": "go", "c": "gcc", "java": "javac", "python": "python3", "rust": "rustc"} {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			starter, err := build.Starter(sokoslide.Interface, language)
			if err != nil {
				t.Fatal(err)
			}
			entry := files{}
			for name, data := range starter {
				entry[name] = string(data)
			}
			first := newRig(t, tool).build(entry, build.Request{}, sokoslide.Interface)
			entry["entry.yaml"] = "name: Another name\n"
			second := newRig(t, tool).build(entry, build.Request{}, sokoslide.Interface)
			if first.ID == "" || first.ID != second.ID {
				t.Errorf("got %+v\nand %+v", first, second)
			}
		})
	}
}

func TestIDChangesWithWhatARunSees(t *testing.T) {
	t.Parallel()
	r := newRig(t, "python3")
	entry := files{"a.py": "def num_moves_to_solve(level): return 1\n", "table.txt": "1"}
	first := r.build(entry, build.Request{}, sokoslide.Interface)
	withDriver := func(name string) build.Interface {
		iface, copied := sokoslide.Interface, fstest.MapFS{}
		for _, known := range []string{"drivers/python/podium_driver.py", "drivers/c/driver.c"} {
			data, err := fs.ReadFile(iface.Files, known)
			if err != nil {
				t.Fatal(err)
			}
			copied[known] = &fstest.MapFile{Data: data}
		}
		copied[name].Data = append(copied[name].Data, '\n')
		iface.Files = copied
		return iface
	}
	defining := func(name string, language build.Language) build.Request {
		return build.Request{Policy: build.Policy{Defined: map[string]build.Language{name: language}}}
	}
	otherData := maps.Clone(entry)
	otherData["table.txt"] = "2"
	for change, result := range map[string]build.Result{
		"its data":   r.build(otherData, build.Request{}, sokoslide.Interface),
		"its driver": r.build(entry, build.Request{}, withDriver("drivers/python/podium_driver.py")),
		"its flags":  r.build(entry, defining("python", build.Language{Flags: build.Flags{"-O"}}), sokoslide.Interface),
	} {
		if result.ID == "" || result.ID == first.ID {
			t.Errorf("after a change of %s: %+v", change, result)
		}
	}
	for change, result := range map[string]build.Result{
		"another driver":   r.build(entry, build.Request{}, withDriver("drivers/c/driver.c")),
		"another language": r.build(entry, defining("c", build.Language{Flags: build.Flags{"-O3"}}), sokoslide.Interface),
		"an advice":        r.build(entry, defining("python", build.Language{Install: "ask"}), sokoslide.Interface),
	} {
		if result.ID != first.ID || result.Programs[0].Spec.Dir != first.Programs[0].Spec.Dir {
			t.Errorf("a change of %s made another build: %+v", change, result)
		}
	}
}

func TestFreshBuildsOnceAndReplacesWhatWasKept(t *testing.T) {
	t.Parallel()
	for _, ending := range []string{"", "; exit 1", " | tee random"} {
		r, req := newRig(t), stamped
		req.Settings.Build += ending
		logOf := func(fresh string) string {
			req.Fresh = fresh
			return r.build(files{"a": script}, req, sokoslide.Interface).Log
		}
		old, kept, fresh, again, later := logOf(""), logOf(""), logOf("x"), logOf("x"), logOf("")
		if old != kept || fresh == old || again != fresh || later != fresh {
			t.Errorf("%q logged %q", req.Settings.Build, []string{old, kept, fresh, again, later})
		}
	}
}

func TestDamagedBuildIsBuiltAgain(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	for name, damage := range map[string]func(string) error{
		"emptied":        func(file string) error { return os.Truncate(file, 0) },
		"removed":        os.Remove,
		"not executable": func(file string) error { return os.Chmod(file, 0o644) },
	} {
		before := r.build(files{"a": script}, stamped, sokoslide.Interface)
		if err := damage(filepath.Join(before.Programs[0].Spec.Dir, "a")); err != nil {
			t.Fatal(err)
		}
		after := r.build(files{"a": script}, stamped, sokoslide.Interface)
		if data, _ := os.ReadFile(filepath.Join(after.Programs[0].Spec.Dir, "a")); after.Log == before.Log || after.ID != before.ID || string(data) != script {
			t.Errorf("%s: got %+v after %+v", name, after, before)
		}
	}
}

func TestUsedListsOnlyWhatTheBuildRead(t *testing.T) {
	for _, c := range []struct {
		needs, want string
		entry       files
		settings    build.Settings
	}{
		{needs: "gcc", want: "a.c entry.yaml inc/A.h inc/b.def table.txt", entry: files{
			"a.c": "#include \"a.h\"\nchar *data = \"table.txt\", *secret = \".env\";\nint main(){}", "inc/A.h": "#include \"b.def\"\n",
			"inc/b.def": "", "spare.h": "", "test.c": "int main(){}", "table.txt": "",
		}},
		{needs: "gcc make", want: "Makefile a.c a.h entry.yaml", entry: files{
			"Makefile": "a: a.c\n\tgcc -o a a.c\nzip:\n\tzip all a.c report.pdf .env\n", "a.c": "#include \"a.h\"\nint main(){}", "a.h": "",
		}},
		{needs: "python3", want: "entry.yaml lib/__init__.py lib/deep.py main.py3", entry: files{
			"main.py3": "from lib import (\n deep)\nprint()\n", "lib/__init__.py": "", "lib/deep.py": "", "upload.py": "token = 1\n",
		}},
		{needs: "go", want: "a.go data/t.bin entry.yaml go.mod sub/s.go", entry: files{
			"go.mod": "module m\n", "a.go": "package main\nimport (\"embed\"; _ \"m/sub\")\n//go:embed data\nvar d embed.FS\nfunc main(){}\n",
			"sub/s.go": "package sub\n", "spare/s.go": "package spare\n", "a_test.go": "package main\n", "data/t.bin": "x",
		}},
		{needs: "rustc", want: "entry.yaml src/m/mod.rs src/main.rs", entry: files{"src/main.rs": "mod m;\nfn main(){}", "src/m/mod.rs": "", "src/old.rs": ""}},
		{needs: "sh", want: "entry.yaml lib.sh start.sh", settings: build.Settings{Run: "sh start.sh"}, entry: files{"start.sh": ". ./lib.sh", "lib.sh": "", "deploy.sh": ""}},
	} {
		t.Run(c.needs, func(t *testing.T) {
			t.Parallel()
			maps.Copy(c.entry, files{"entry.yaml": "", ".env": "KEY=1", "report.pdf": "%PDF", "notes.txt": "Student 1"})
			result := newRig(t, strings.Fields(c.needs)...).build(c.entry, build.Request{Settings: c.settings}, build.Interface{})
			if got := strings.Join(result.Used, " "); got != c.want || result.Failure != "" {
				t.Errorf("used %q, want %q; %s", got, c.want, result.Failure)
			}
		})
	}
}

func TestWhatATaskAddsIsPartOfTheBuild(t *testing.T) {
	t.Parallel()
	r := newRig(t, "python3")
	ids := map[string]bool{}
	for _, main := range []string{"import solve\n", "import solve\nprint()\n"} {
		iface := build.Interface{Include: main, IncludeDir: r.write(files{"python/main.py": main})}
		result := r.build(files{"solve.py": "print(7)\n"}, build.Request{}, iface)
		if ids[result.ID] || strings.Join(result.Used, " ") != "solve.py" {
			t.Errorf("got %+v", result)
		}
		ids[result.ID] = true
	}
}
