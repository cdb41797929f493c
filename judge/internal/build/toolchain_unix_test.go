//go:build unix

package build

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// newHome makes a home folder with these shell scripts, and a PATH into it.
func newHome(t *testing.T, scripts map[string]string) string {
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range scripts {
		path := filepath.Join(home, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte("#!/bin/sh\n"+text), 0o755)); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("HOME", home)
	t.Setenv("PATH", home+"/.rbenv/shims:"+home+"/bin")
	return home
}

func TestOnlyTheToolIsShownOfAHome(t *testing.T) {
	home := newHome(t, map[string]string{
		".rbenv/shims/ruby":          "exit 1",
		".rbenv/bin/rbenv":           `echo "$HOME/.rbenv/versions/3/bin/$2"`,
		".rbenv/versions/3/bin/ruby": `: >"$HOME/ran"`,
		".rbenv/versions/3/lib/x":    "",
		"bin/gcc":                    "echo 'gcc (Own 1.2-3) 12.2.0'",
		"lib/x":                      "",
		"diary":                      "",
	})
	for _, c := range []struct {
		query   toolQuery
		version string
		read    []string
	}{
		{toolQuery{Commands: []string{"ruby"}}, "ruby", []string{home + "/.rbenv/versions/3/bin/ruby", home + "/.rbenv/versions/3/lib"}},
		{toolQuery{Commands: []string{"absent", "gcc"}, Family: familyC}, "gcc 12.2.0", []string{home + "/bin/gcc", home + "/lib"}},
	} {
		tool, err := new(toolFinder).find(t.Context(), c.query)
		slices.Sort(tool.Read)
		if err != nil || tool.Version != c.version || tool.Path != c.read[0] || !slices.Equal(slices.Compact(tool.Read), c.read) {
			t.Errorf("got %+v and %v, want %+v", tool, err, c)
		}
	}
	if exists(home + "/ran") {
		t.Error("a program that an entrant may name was run")
	}
}

func TestASwitchedShimIsFollowed(t *testing.T) {
	const javac = `echo "java.home = ${0%/bin/*}"; echo "java.version = 1"`
	home := newHome(t, map[string]string{".rbenv/shims/javac": `read v <"$HOME/version"; exec "$HOME/$v/bin/javac"`, "17/bin/javac": javac, "25/bin/javac": javac})
	kept := t.TempDir()
	for _, version := range []string{"17", "25"} {
		if err := os.WriteFile(home+"/version", []byte(version+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
		tool, err := (&toolFinder{Dir: kept}).find(t.Context(), toolQuery{Commands: []string{"javac"}, Family: familyJava})
		if err != nil || tool.Path != home+"/"+version+"/bin/javac" {
			t.Errorf("after a switch to %s: %+v, %v", version, tool, err)
		}
	}
}

func TestAToolBringsItsPackagesAndSearchFolders(t *testing.T) {
	home := newHome(t, map[string]string{
		"brew/Cellar/x/1/bin/x": "", "brew/opt/gmp/lib/a": "", "brew/lib/ld.so": "", "brew/etc/secret": "",
		"spack/.spack-db/index": "", "spack/linux/x-1/bin/x": "", "spack/linux/gmp-6/lib/a": "",
		"conda/conda-meta/history": "", "conda/lib/jvm/bin/x": "", "conda/lib/libz.so": "", "conda/.condarc": "",
		"modules/lib/a": "",
	})
	t.Setenv(libraryPath, home+":.:"+home+"/modules/lib")
	for program, files := range map[string]map[string]bool{
		"brew/Cellar/x/1/bin/x": {"brew/opt/gmp/lib/a": true, "brew/lib/ld.so": true, "brew/etc/secret": false},
		"spack/linux/x-1/bin/x": {"spack/linux/gmp-6/lib/a": true, "modules/lib/a": true, "brew/lib/ld.so": false},
		"conda/lib/jvm/bin/x":   {"conda/lib/libz.so": true, "conda/.condarc": false},
	} {
		tool, err := new(toolFinder).find(t.Context(), toolQuery{Commands: []string{home + "/" + program}})
		if err != nil || !slices.Equal(tool.Search[libraryPath], []string{home + "/modules/lib"}) {
			t.Errorf("%s: %+v, %v", program, tool, err)
		}
		for file, want := range files {
			if shown := slices.ContainsFunc(tool.Read, func(folder string) bool { return within(home+"/"+file, folder) }); shown != want {
				t.Errorf("%s: %s is shown: %v", program, file, shown)
			}
		}
	}
}

func TestAToolBringsWhatItIsLinkedAgainst(t *testing.T) {
	gcc, err := exec.LookPath("gcc")
	if err != nil || runtime.GOOS != "linux" {
		t.Skip("needs gcc on Linux: it links the tool")
	}
	search := os.Getenv("PATH")
	home := newHome(t, map[string]string{"view/bin/x": "", "upstream/.spack-db/index": "", "upstream/gmp-6/lib/a": "", "upstream/zlib-1/lib/a": "", "beside/liba.so.1": "", "beside/notes": "", "diary": "",
		"event/contests.yaml": "", "event/private/lib/level": ""})
	link := exec.Command(gcc, "-x", "c", "-", "-o", home+"/view/bin/x", "-Wl,-rpath,"+home+"/upstream/gmp-6/lib:$ORIGIN/../../beside:.:"+home+":"+home+"/event:"+home+"/event/private/lib")
	link.Stdin, link.Env = strings.NewReader("int main(void) { return 0; }"), []string{"PATH=" + search}
	if output, err := link.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	tool, err := new(toolFinder).find(t.Context(), toolQuery{Commands: []string{home + "/view/bin/x"}})
	for file, want := range map[string]bool{"upstream/zlib-1/lib/a": true, "beside/liba.so.1": true, "beside/notes": false, "diary": false, "event/private/lib/level": false} {
		if shown := slices.ContainsFunc(tool.Read, func(folder string) bool { return within(home+"/"+file, folder) }); shown != want {
			t.Errorf("%s is shown: %v, %v", file, shown, err)
		}
	}
}

func TestNoToolShowsAnEventOrAHome(t *testing.T) {
	home := newHome(t, map[string]string{"event/bin/gcc": "echo 'gcc (Own) 12.2.0'", "event/lib/a": "", "event/private/levels/a": "", "diary": ""})
	link := filepath.Join(t.TempDir(), "home")
	if err := os.Symlink(home, link); err != nil {
		t.Fatal(err)
	}
	t.Setenv("HOME", link)
	t.Setenv(libraryPath, home+":"+home+"/event:"+link+"/event/private/levels")
	query, kept := toolQuery{Commands: []string{home + "/event/bin/gcc"}, Family: familyC}, t.TempDir()
	// An answer is kept from before the folder was an event.
	_, err := (&toolFinder{Dir: kept}).find(t.Context(), query)
	if err := errors.Join(err, os.WriteFile(filepath.Join(home, "event", EventFile), nil, 0o644)); err != nil {
		t.Fatal(err)
	}
	tool, err := (&toolFinder{Dir: kept}).find(t.Context(), query)
	for file, want := range map[string]bool{"event/lib/a": true, "event/private/levels/a": false, "diary": false} {
		if shown := slices.ContainsFunc(tool.Read, func(folder string) bool { return within(home+"/"+file, followLinks(folder)) }); shown != want {
			t.Errorf("%s is shown: %v, %v", file, shown, err)
		}
	}
	if !personal("/home/other") || personal("/home/linuxbrew/.linuxbrew") {
		t.Error("another user's home is not told from the software in it")
	}
}

func TestABrokenToolIsMissing(t *testing.T) {
	newHome(t, map[string]string{"bin/javac": "echo No Java runtime present; exit 1"})
	_, err := new(toolFinder).find(t.Context(), toolQuery{Commands: []string{"javac"}, Family: familyJava})
	if !errors.Is(err, errMissingTool) || !strings.Contains(err.Error(), "No Java runtime present") {
		t.Errorf("got %v", err)
	}
}
