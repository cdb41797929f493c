package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/games"
	"github.com/podium/podium/judge/internal/store"
)

func TestAPackagesKitStatesTheDerivedLimitAndHoldsNothingSecret(t *testing.T) {
	event := t.TempDir()
	files := store.Tree{
		{Path: "contests.yaml", Data: []byte("contests:\n  open: {game: package, path: echo, share-validator: true}\n  closed: {game: package, path: echo, share-validator: false}\n")},
		{Path: "echo/problem.yaml", Data: []byte("problem_format_version: 2025-09\nlanguages: [go, kotlin]\nlimits: {time_resolution: 7}\n")},
		{Path: "echo/output_validator/run", Data: []byte("cmp -s - \"$2\" && exit 42\nexit 43\n")},
		{Path: "echo/submissions/accepted/copy.sh", Data: []byte("cat # SECRET\n")},
		{Path: "echo/data/sample/1.in", Data: []byte("hello\n")},
		{Path: "echo/data/sample/1.ans", Data: []byte("hello\n")},
		{Path: "echo/data/secret/SECRET.in", Data: []byte("SECRET\n")},
		{Path: "echo/data/secret/SECRET.ans", Data: []byte("SECRET\n")},
	}
	if err := files.Write(event); err != nil {
		t.Fatal(err)
	}
	for contest, testable := range map[string]bool{"open": true, "closed": false} {
		if out, err := podium(event, "kit", contest).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
		kit, _, err := store.Unpack(filepath.Join(event, contest+"-kit.zip"))
		if err != nil {
			t.Fatal(err)
		}
		kit = kit.Unwrapped()
		for _, file := range kit {
			content := file.Path + string(file.Data)
			if strings.Contains(content, "SECRET") || !testable && strings.Contains(content, "cmp -s") || strings.HasPrefix(file.Path, "starters/java") {
				t.Errorf("the kit of %s has %s", contest, file.Path)
			}
			if file.Path == "contests.yaml" && !strings.Contains(content, "time: 7s") {
				t.Errorf("the kit states no limit: %s", file.Data)
			}
		}
		elsewhere := t.TempDir()
		if err := kit.Write(elsewhere); err != nil {
			t.Fatal(err)
		}
		want := map[bool]string{true: "PASS go: 1 of 1", false: "cannot test entries"}[testable]
		if out, _ := podium(elsewhere, "test", contest, "starters/go").CombinedOutput(); !strings.Contains(string(out), want) {
			t.Errorf("%s: want %q in %s", contest, want, out)
		}
	}
}

func TestAPackageOutsideTheEventIsHiddenFromEntries(t *testing.T) {
	task, err := filepath.EvalSymlinks(t.TempDir())
	if err == nil {
		err = os.WriteFile(filepath.Join(task, "problem.yaml"), nil, 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
	event, err := config.Parse(games.All, filepath.Join(t.TempDir(), "contests.yaml"), []byte("contests: {own: {game: package, path: '"+task+"'}}"))
	if err != nil {
		t.Fatal(err)
	}
	if unseen := event.Unseen(); unseen[len(unseen)-1] != task {
		t.Errorf("got %v", unseen)
	}
}
