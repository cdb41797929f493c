package cli

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/podium/podium/judge/internal/store"
)

const kitConfig = `title: Winter
hand-in: Mail it to the tutor.
sandbox: none
contests:
  mazes:
    game: hamster
    public: [cellar.maze]
    hidden: [SECRET-file.maze, {generate: {count: 1, width: 6, height: 6}}]
    limits: {step: 7s, memory: 300 MB}
    compilers: [g++] # SECRET-comment
    languages: [go, c++]
    pass-mark: {entry: tutor}
    entries: {tutor: {out-of-competition: true, name: SECRET-ruling}}
`

func TestAKitWorksElsewhereAndHoldsNothingHidden(t *testing.T) {
	t.Parallel()
	event, elsewhere := t.TempDir(), t.TempDir()
	const drawing = "\n+---+---+\n|       |\n+---+---+\n"
	err := store.Tree{
		{Path: "contests.yaml", Data: []byte(kitConfig)},
		{Path: "cellar.maze", Data: []byte("maze 1\nfloor 0 0" + drawing + "home 0 0 0 E\ncorn 0 1 0 3 2\n")},
		{Path: "SECRET-file.maze", Data: []byte("maze 1\nfloor 471147 0" + drawing + "home 0 471147 0 E\n")},
		{Path: "submissions/mazes/tutor/main.go", Data: []byte("package main\n\nimport \"fmt\"\n\n// SECRET-source\nfunc main() { fmt.Println(\"forward\") }\n")},
	}.Write(event)
	if err != nil {
		t.Fatal(err)
	}
	do := func(dir string, args ...string) string {
		out, err := podium(dir, args...).CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %v: %s", args, err, out)
		}
		return string(out)
	}
	do(event, "run")
	do(event, "kit", "mazes")
	archive, err := zip.OpenReader(filepath.Join(event, "mazes-kit.zip"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = archive.Close() }()

	hidden := [][]byte{[]byte("SECRET"), []byte("471147")}
	for _, file := range []string{"secret", "rounds/round-1/levels/mazes/generated-1.maze"} {
		data, err := os.ReadFile(filepath.Join(event, "private", file))
		if err != nil {
			t.Fatal(err)
		}
		hidden = append(hidden, data[len(data)-40:])
	}
	for _, member := range archive.File {
		data, err := fs.ReadFile(archive, member.Name)
		for _, secret := range hidden {
			if err != nil || bytes.Contains(append(data, member.Name...), secret) {
				t.Errorf("%s holds %q (%v)", member.Name, secret, err)
			}
		}
	}

	if err := os.CopyFS(elsewhere, archive); err != nil {
		t.Fatal(err)
	}
	if tops, err := fs.Glob(archive, "*"); len(tops) != 1 {
		t.Errorf("the kit has %q at its top (%v)", tops, err)
	}
	elsewhere = filepath.Join(elsewhere, "mazes-kit")
	for file, want := range map[string]string{"contests.yaml": "memory: 300MiB", "rules.md": "Hamster", "answers.txt": "levels/cellar.maze\tat most", "README.md": "Mail it to the tutor."} {
		if data, err := os.ReadFile(filepath.Join(elsewhere, file)); !strings.Contains(string(data), want) {
			t.Errorf("%s lacks %q: %s %v", file, want, data, err)
		}
	}
	if starters, err := fs.Glob(os.DirFS(elsewhere), "starters/*"); strings.Join(starters, " ") != "starters/cpp starters/go" {
		t.Errorf("the starters are %v (%v)", starters, err)
	}
	if out := do(elsewhere, "test", "mazes", "starters/go"); !strings.Contains(out, "PASS go: 1 of 1") || !strings.Contains(out, "against the pass mark's -101") {
		t.Errorf("the self-test said:\n%s", out)
	}
}
