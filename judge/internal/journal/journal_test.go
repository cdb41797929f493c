package journal

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/results"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// with opens the journal for the time of one function.
func with(t *testing.T, dir string, use func(*Journal)) {
	t.Helper()
	j, err := Open(dir)
	must(t, err)
	defer func() { must(t, j.Close()) }()
	use(j)
}

func record(key string) *Record {
	return &Record{
		RunID: RunID{Contest: "c", Entry: "e", Level: key}, Key: key,
		Result: game.RunResult{Verdict: results.OK, Score: 7, Elapsed: time.Second, Transcript: []byte("did " + key), Log: []byte("said " + key)},
	}
}

// keysIn lists which of the keys the journal has, and checks that each is whole.
func keysIn(t *testing.T, j *Journal, dir, keys string) string {
	t.Helper()
	found := ""
	for key := range strings.SplitSeq(keys, "") {
		if r := j.Lookup(key); r != nil {
			transcript, log, err := r.Attached.Read(dir)
			if got := fmt.Sprintf("%s|%s|%v|%v", transcript, log, r.Result.Score, err); got != "did "+key+"|said "+key+"|7|<nil>" {
				t.Errorf("record %s reads %s", key, got)
			}
			found += key
		}
	}
	return found
}

func filled(t *testing.T) (dir string) {
	dir = t.TempDir()
	with(t, dir, func(j *Journal) { must(t, j.Append(record("a"), record("b"), record("c"))) })
	return dir
}

func rewrite(t *testing.T, path string, change func([]byte) []byte) {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, errors.Join(err, os.WriteFile(path, change(data), 0o600)))
}

func TestFormat1(t *testing.T) {
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS("testdata/format-1")))
	with(t, dir, func(j *Journal) {
		if got := keysIn(t, j, dir, "abc"); got != "abc" || j.damaged != 0 {
			t.Errorf("found %q, with %d damaged lines", got, j.damaged)
		}
	})
}

func TestATornFileKeepsEveryWholeRecordAndGoesOn(t *testing.T) {
	for _, name := range []string{recordsName, attachmentsName} {
		for _, cut := range []int{1, 9, 30} {
			dir := filled(t)
			rewrite(t, filepath.Join(dir, name), func(data []byte) []byte { return data[:len(data)-cut] })
			with(t, dir, func(j *Journal) { must(t, j.Append(record("d"))) })
			with(t, dir, func(j *Journal) {
				if got := keysIn(t, j, dir, "abcd"); got != "abd" || j.damaged != 0 {
					t.Errorf("%s less %d bytes: found %q, with %d damaged lines", name, cut, got, j.damaged)
				}
			})
		}
	}
}

func TestADamagedLineCostsOneRecord(t *testing.T) {
	dir := filled(t)
	rewrite(t, filepath.Join(dir, recordsName), func(data []byte) []byte { return bytes.Replace(data, []byte(`"score":7`), []byte(`"score":9`), 1) })
	with(t, dir, func(j *Journal) {
		if got := keysIn(t, j, dir, "abc"); got != "bc" || j.damaged != 1 {
			t.Errorf("found %q, with %d damaged lines", got, j.damaged)
		}
	})
	for _, want := range []int{1, 0} {
		with(t, dir, func(j *Journal) {
			if got, err := j.NewlyDamaged(); got != want || err != nil {
				t.Errorf("reported %d damaged lines, want %d: %v", got, want, err)
			}
		})
	}
}

func TestManyWritersLoseNothing(t *testing.T) {
	const keys = "abcdefgh"
	dir := t.TempDir()
	with(t, dir, func(reader *Journal) {
		var writers sync.WaitGroup
		for key := range strings.SplitSeq(keys, "") {
			writers.Go(func() {
				j, err := Open(dir)
				for range 20 {
					if err == nil {
						err = j.Append(record(key))
					}
				}
				if err != nil || j.Close() != nil {
					t.Error(err)
				}
			})
		}
		writers.Wait()
		must(t, reader.Refresh())
		if got := keysIn(t, reader, dir, keys); got != keys || reader.damaged != 0 {
			t.Errorf("found %q, with %d damaged lines", got, reader.damaged)
		}
	})
}

func startFresh(j *Journal, contest string) error {
	_, err := j.StartFresh(contest)
	return err
}

func TestAFreshStartSurvivesAnInterruption(t *testing.T) {
	dir := filled(t)
	with(t, dir, func(j *Journal) { must(t, errors.Join(startFresh(j, "c"), j.Append(record("b")))) })
	with(t, dir, func(j *Journal) {
		must(t, errors.Join(startFresh(j, "c"), startFresh(j, "other")))
		if got := keysIn(t, j, dir, "abc"); got != "b" {
			t.Errorf("going on: found %q", got)
		}
		must(t, errors.Join(j.Finish("c"), startFresh(j, "c")))
		if got := keysIn(t, j, dir, "abc"); got != "" {
			t.Errorf("the next fresh start: found %q", got)
		}
	})
}

func TestANewerFormatIsRefused(t *testing.T) {
	dir := t.TempDir()
	newer := disk.Log[line]{Path: filepath.Join(dir, recordsName), Format: format + 1}
	must(t, errors.Join(newer.Append(), newer.Close()))
	if _, err := Open(dir); err == nil || !strings.Contains(err.Error(), "install a newer one") {
		t.Errorf("a newer format: %v", err)
	}
}

func FuzzOpen(f *testing.F) {
	seed, err := os.ReadFile("testdata/format-1/" + recordsName)
	if err != nil {
		f.Fatal(err)
	}
	f.Add(seed)
	f.Add(seed[:20])
	f.Fuzz(func(t *testing.T, data []byte) {
		dir := t.TempDir()
		must(t, os.WriteFile(filepath.Join(dir, recordsName), data, 0o600))
		j, err := Open(dir)
		if err != nil {
			return
		}
		must(t, errors.Join(j.Append(record("z")), j.Close()))
		with(t, dir, func(j *Journal) {
			if keysIn(t, j, dir, "z") != "z" {
				t.Error("a record after the damage is lost")
			}
		})
	})
}
