package disk

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
)

func appendTo(t *testing.T, path string, values ...int) {
	t.Helper()
	log := Log[int]{Path: path, Format: 1}
	if err := errors.Join(log.Append(values...), log.Close()); err != nil {
		t.Fatal(err)
	}
}

func readAll(t *testing.T, log *Log[int]) (values []int, damaged int) {
	t.Helper()
	damaged, err := log.ReadNew(func(n int) { values = append(values, n) })
	if err := errors.Join(err, log.Close()); err != nil {
		t.Fatal(err)
	}
	return values, damaged
}

func TestALogThatIsCutAnywhereKeepsItsWholeLinesAndGoesOn(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	appendTo(t, path, 10, 11, 12)
	whole, err := os.ReadFile(path)
	for cut := range len(whole) + 1 {
		if err := errors.Join(err, os.WriteFile(path, whole[:cut], 0o600)); err != nil {
			t.Fatal(err)
		}
		want := []int{10, 11, 12}[:max(bytes.Count(whole[:cut], []byte("\n"))-1, 0)]
		reader := &Log[int]{Path: path, Format: 1}
		if got, damaged := readAll(t, reader); !slices.Equal(got, want) || damaged > 0 {
			t.Errorf("cut at %d: got %v with %d damaged lines", cut, got, damaged)
		}
		appendTo(t, path, 7)
		if got, damaged := readAll(t, reader); !slices.Equal(got, []int{7}) || damaged > 0 {
			t.Errorf("cut at %d, then appended to: got %v with %d damaged lines", cut, got, damaged)
		}
	}
}

func TestLocksExcludeWhomTheyShould(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new folder", "lock")
	first, err := LockShared(t.Context(), path)
	second, secondErr := LockShared(t.Context(), path)
	if err := errors.Join(err, secondErr); err != nil {
		t.Fatal(err)
	}
	first()
	if _, err := TryLock(path); !errors.Is(err, ErrLocked) {
		t.Errorf("beside a shared lock: %v", err)
	}
	second()
	unlock, err := TryLock(path)
	if err != nil {
		t.Fatal(err)
	}
	unlock()
}

func TestWriteFileKeepsPermissionsAndLeavesNothingElse(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "file")
	if err := errors.Join(os.WriteFile(path, []byte("old"), 0o600), WriteFile(path, []byte("new"))); err != nil {
		t.Fatal(err)
	}
	files, _ := os.ReadDir(dir)
	data, _ := os.ReadFile(path)
	if info, err := os.Stat(path); err != nil || len(files) != 1 || string(data) != "new" || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the folder has %v, and the file %q: %v", files, data, err)
	}
}
