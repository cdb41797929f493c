package submission

import (
	"archive/zip"
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/games"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/store"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func contestIn(dir, keys string) *config.Contest {
	return must(config.Parse(games.All, filepath.Join(dir, "contests.yaml"), []byte("timezone: UTC\ncontests: {hamster: {"+keys+"}}"))).Contests[0]
}

func day(n int) time.Time { return time.Date(2020, 1, n, 12, 0, 0, 0, time.UTC) }

// counting returns each entry that counts with the name of its first file.
func counting(t *testing.T, contest *config.Contest, sync bool) string {
	t.Helper()
	var got []string
	err := WithLedger(contest, func(l *Ledger) (err error) {
		if sync {
			err = l.Sync(human.Silent)
		}
		for _, entry := range must(l.Entries(human.Silent)) {
			got = append(got, entry.Name+":"+entry.Files[0])
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return strings.Join(got, " ")
}

func TestWhatCountsDoesNotDependOnWhenTheFolderWasLastUpdated(t *testing.T) {
	for seed := range uint64(8) {
		random, dir := rand.New(rand.NewPCG(seed, 0)), t.TempDir()
		early, late := contestIn(dir, "deadline: 2020-01-02"), contestIn(dir, "deadline: 2020-01-04")
		for _, n := range random.Perm(5) {
			must(Add(early, Submission{Owner: "a", At: day(n + 1)}, store.Tree{{Path: fmt.Sprint("v", n+1)}}))
			counting(t, []*config.Contest{early, late}[random.IntN(2)], random.IntN(2) == 0)
		}
		must(Add(early, Submission{Owner: "b", At: day(3)}, store.Tree{{Path: "v3"}}))
		for range 4 {
			if got := counting(t, early, random.IntN(2) == 0) + ", " + counting(t, late, random.IntN(2) == 0); got != "a:v2, a:v4 b:v3" {
				t.Fatalf("seed %d: got %s", seed, got)
			}
		}
	}
}

func TestAFixByHandStaysWithItsVersion(t *testing.T) {
	dir := t.TempDir()
	early, late := contestIn(dir, "deadline: 2020-01-02"), contestIn(dir, "deadline: 2020-01-04")
	must(Add(early, Submission{Owner: "a", At: day(1)}, store.Tree{{Path: "v1"}}))
	must(Add(early, Submission{Owner: "a", At: day(3)}, store.Tree{{Path: "v3"}}))
	counting(t, early, true)
	if err := os.Rename(early.Event.Submissions("hamster", "a", "v1"), early.Event.Submissions("hamster", "a", "fixed")); err != nil {
		t.Fatal(err)
	}
	got := []string{counting(t, early, true), counting(t, late, true), counting(t, early, false), counting(t, early, true)}
	if want := []string{"a:fixed", "a:v3", "a:fixed", "a:fixed"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestSubmissionsThatArriveTogetherAreAllKept(t *testing.T) {
	contest := contestIn(t.TempDir(), "")
	reader := must(OpenLedger(contest))
	var senders sync.WaitGroup
	for n := range 12 {
		senders.Go(func() {
			must(Add(contest, Submission{Owner: fmt.Sprint("team-", n), At: day(1)}, store.Tree{{Path: "same"}}))
		})
	}
	senders.Wait()
	if err := reader.Refresh(); err != nil || len(reader.States()) != 12 || len(must(reader.store.Tree(reader.All[0].Tree))) != 1 {
		t.Errorf("%d submissions: %v", len(reader.All), err)
	}
}

func zipped(files ...store.File) []byte {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, file := range files {
		must(must(archive.Create(file.Path)).Write(file.Data))
	}
	return must(&out, archive.Close()).Bytes()
}

func TestUnwrap(t *testing.T) {
	program, report := store.File{Path: "project/main.c"}, store.File{Path: "report.pdf"}
	archive := store.File{Path: "code.ZIP", Data: zipped(program)}
	for want, tree := range map[string]store.Tree{
		"main.c":                               {{Path: "Student 1/outer.zip", Data: zipped(archive)}},
		"main.c report.pdf":                    {archive, report},
		"code.ZIP main.py":                     {archive, {Path: "main.py"}},
		"code.ZIP entry.yaml":                  {archive, {Path: "entry.yaml", Data: []byte("build: unzip code.ZIP")}},
		"report.pdf beside-b.zip.d/report.pdf": {{Path: "b.zip", Data: zipped(report)}, report},
		`"a.zip": `:                            {{Path: "a.zip", Data: []byte("PK")}},
		"main.c AUTHORS report.tex":            {archive, {Path: "AUTHORS"}, {Path: "report.tex"}},
		"code.ZIP run":                         {archive, {Path: "run", Data: []byte("#!/bin/sh")}},
		"code.ZIP Makefile":                    {archive, {Path: "Makefile"}},
		`"code.7z": podium unpacks zip`:        {{Path: "code.7z"}, report},
		"it holds the archives":                {archive, {Path: "b.zip"}},
	} {
		unwrapped, err := Unwrap(tree)
		var paths []string
		for _, file := range unwrapped {
			paths = append(paths, file.Path)
		}
		if got := strings.Join(paths, " "); err == nil && got != want || err != nil && !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %q and %v, want %q", got, err, want)
		}
	}
}
