//go:build unix

package build

import (
	"errors"
	"os"
	"path/filepath"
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
		query   ToolQuery
		version string
		read    []string
	}{
		{ToolQuery{Commands: []string{"ruby"}}, "ruby", []string{home + "/.rbenv/versions/3/bin/ruby", home + "/.rbenv/versions/3/lib"}},
		{ToolQuery{Commands: []string{"absent", "gcc"}, Family: C}, "gcc 12.2.0", []string{home + "/bin/gcc", home + "/lib"}},
	} {
		tool, err := new(ToolFinder).Find(t.Context(), c.query)
		slices.Sort(tool.Read)
		if err != nil || tool.Version != c.version || tool.Path != c.read[0] || !slices.Equal(slices.Compact(tool.Read), c.read) {
			t.Errorf("got %+v and %v, want %+v", tool, err, c)
		}
	}
	if exists(home + "/ran") {
		t.Error("a program that an entrant may name was run")
	}
}

func TestABrokenToolIsMissing(t *testing.T) {
	newHome(t, map[string]string{"bin/javac": "echo No Java runtime present; exit 1"})
	_, err := new(ToolFinder).Find(t.Context(), ToolQuery{Commands: []string{"javac"}, Family: Java})
	if !errors.Is(err, ErrMissingTool) || !strings.Contains(err.Error(), "No Java runtime present") {
		t.Errorf("got %v", err)
	}
}
