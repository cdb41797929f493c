//go:build amd64 || arm64

package sandbox

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"testing"

	"golang.org/x/sys/unix"
)

func init() {
	acts["link-across"] = func(args []string) {
		must(errors.Join(os.Mkdir("a", 0o755), os.Mkdir("b", 0o755), os.WriteFile("a/file", []byte("kept"), 0o644)))
		for pair := range slices.Chunk(args, 2) {
			tell("linked", os.Link(pair[0], pair[1]))
		}
		acts["read"]([]string{"a/file", "b/file"})
	}
	acts["move-at-once"] = func([]string) {
		must(errors.Join(os.Mkdir("a", 0o755), os.Mkdir("b", 0o755)))
		var moves sync.WaitGroup
		for i := range 2 * maxUnanswered {
			must(os.WriteFile(fmt.Sprint("a/", i), filler[:64<<10], 0o644))
			moves.Go(func() { must(os.Rename(fmt.Sprint("a/", i), fmt.Sprint("b/", i))) })
		}
		moves.Wait()
	}
}

func TestFirstLandlockKeepsFilesToo(t *testing.T) {
	s, dir := openChanged(t, Landlock, firstLandlock), folderWith(t, "file")
	for _, name := range []string{"truncate", "open-trunc"} {
		spec := act("try", name, "", "", "", dir+"/file")
		spec.Dir = dir
		expect(t, s, spec, refused)
	}
	outside := folderWith(t, "secret")
	must(errors.Join(os.Chmod(outside, 0o777), os.Chmod(outside+"/secret", 0o666)))
	moves := []string{"move", "a/file", outside + "/planted", outside + "/secret", "b/secret", "a/file", "b/file", "b/file", "b/last"}
	for _, spec := range []Spec{act(moves...), building(t, moves...)} {
		expect(t, s, spec, refused, refused, "renamed", "renamed", refused, "moved")
	}
}

func TestFirstLandlockMovesFolders(t *testing.T) {
	s, shown := openChanged(t, Landlock, firstLandlock), folderWith(t, "kept")
	spec := act("move", shown, "b/taken", "a", "a/inner", "a/file", "a/last", "b", "a/b", "a", "../a", "../a/b", "a", "../a", "b")
	spec.Read = append(spec.Read, shown)
	expect(t, s, spec, refused, refused, "renamed", "renamed", "renamed", "renamed", "renamed", refused, "moved")
}

func TestFirstLandlockLinksByCopying(t *testing.T) {
	s, shown, outside := openChanged(t, Landlock, firstLandlock), folderWith(t, "kept"), folderWith(t, "secret")
	must(errors.Join(os.Chmod(outside, 0o777), os.Chmod(outside+"/secret", 0o666)))
	spec := act("link-across", outside+"/secret", "b/secret", shown+"/kept", "b/kept", "a/file", outside+"/planted", "a", "b/a",
		"a/file", "b/file", "a/file", "b/file")
	spec.Read = append(spec.Read, shown)
	expect(t, s, spec, refused, refused, refused, refused, "linked", refused, "kept", "kept")
}

func TestFirstLandlockAnswersManyMovesAtOnce(t *testing.T) {
	expect(t, openChanged(t, Landlock, firstLandlock), act("move-at-once"))
}

func TestCopyEndsWithTheRun(t *testing.T) {
	from, to := folderWith(t, "folder/file"), t.TempDir()
	r := &run{supervisor: &supervisor{}}
	r.over.Store(true)
	err := r.copyAcross(place{unix.AT_FDCWD, from + "/folder"}, place{unix.AT_FDCWD, to + "/folder"}, 0)
	if left, _ := os.ReadDir(to); !errors.Is(err, unix.ESRCH) || len(left) > 0 {
		t.Errorf("got %v, and it left %v", err, left)
	}
}
