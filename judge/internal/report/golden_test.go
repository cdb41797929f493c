package report

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/podium/podium/judge/internal/report/sample"
	"github.com/podium/podium/judge/results"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func written(t *testing.T, format string, round results.Round, opts Options) string {
	t.Helper()
	var out bytes.Buffer
	if err := Write(&out, format, round, opts); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func published(t *testing.T, round results.Round) map[string][]byte {
	t.Helper()
	files, err := Files(round)
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestGoldenFiles(t *testing.T) {
	round := sample.Round()
	files := published(t, round)
	var runs bytes.Buffer
	if err := WriteRuns(&runs, round.Contests[2], round.Contests[2].Standings[2], Options{}); err != nil {
		t.Fatal(err)
	}
	for name, got := range map[string][]byte{
		"round.md":    files["README.md"],
		"harvest.csv": files["harvest.csv"],
		"harvest.svg": files["harvest.svg"],
		"sprint.svg":  files["sprint.svg"],
		"index.md":    Index([]results.Round{round, sample.Large(2, 2)}),
		"pipe.txt":    []byte(written(t, "table", round, Options{})),
		"narrow.txt":  []byte(written(t, "table", round, Options{Width: 80})),
		"runs.txt":    runs.Bytes(),
	} {
		path := filepath.Join("testdata", name)
		if *update {
			if err := os.WriteFile(path, got, 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if want, err := os.ReadFile(path); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s differs (%v); if that is meant, run go test -update. Got:\n%s", path, err, got)
		}
	}
}
