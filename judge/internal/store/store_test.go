package store

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/podium/podium/reference/text"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

var sample = Tree{{Path: "run", Data: []byte("#!/bin/sh\n"), Executable: true}, {Path: "src/größe.c", Data: []byte("int x;")}}

// The hash names trees in stored rounds, so it must never change.
func TestTreeHashIsFixed(t *testing.T) {
	if got := sample.Hash(); got != "13f4abdb93a654bff98cab5c6d1df8bd4a55d570b4ad6d35000a9de78e77ae06" {
		t.Errorf("got %s", got)
	}
}

func TestADamagedTreeIsStoredAgain(t *testing.T) {
	s := Store{Dir: t.TempDir()}
	hash, err := s.PutTree(sample)
	must(t, errors.Join(err, os.Truncate(filepath.Join(s.TreeDir(hash), "run"), 0)))
	_, err = s.PutTree(sample)
	must(t, err)
	if tree, err := ReadTree(s.TreeDir(hash)); err != nil || tree.Hash() != hash {
		t.Errorf("read back %v, %v", tree, err)
	}
}

func TestWhatIsStoredComesBackWhole(t *testing.T) {
	s := Store{Dir: t.TempDir()}
	hash, err := s.PutTree(Tree{{Path: "._sidecar"}, {Path: "x/CACHEDIR.TAG/f"}})
	must(t, err)
	if tree, err := s.Tree(hash); err != nil || len(tree) != 2 {
		t.Errorf("got %v, %v", tree, err)
	}
}

func TestGetNoticesDamage(t *testing.T) {
	s := Store{Dir: t.TempDir()}
	hash, err := s.Put([]byte("level"))
	must(t, errors.Join(err, os.WriteFile(filepath.Join(s.Dir, "files", hash), []byte("lever"), 0o600)))
	if _, err := s.Get(hash); err == nil || !strings.Contains(err.Error(), "damaged") {
		t.Errorf("got %v", err)
	}
}

func TestReadTreePassesOverToolsOwnFiles(t *testing.T) {
	dir := t.TempDir()
	must(t, append(Tree{{Path: ".git/HEAD"}, {Path: "target/CACHEDIR.TAG"}, {Path: "target/big"}, {Path: "venv/pyvenv.cfg"}, {Path: "src/.DS_Store"}, {Path: "Thumbs.db"}}, sample...).Write(dir))
	if tree, err := ReadTree(dir); err != nil || tree.Hash() != sample.Hash() {
		t.Errorf("got %v, %v", tree, err)
	}
}

func TestReadTreeFollowsNoLinkOutside(t *testing.T) {
	top := t.TempDir()
	must(t, Tree{{Path: "hidden", Data: []byte("secret")}, {Path: "entry/own", Data: []byte("own")}}.Write(top))
	dir := filepath.Join(top, "entry")
	must(t, os.Symlink("own", filepath.Join(dir, "inside")))
	must(t, os.Symlink("student@laptop.1234", filepath.Join(dir, ".#own"))) // an editor's lock
	if tree, err := ReadTree(dir); err != nil || len(tree) != 2 || string(tree[0].Data) != "own" {
		t.Errorf("a link inside: got %v, %v", tree, err)
	}
	for _, target := range []string{"../hidden", filepath.Join(top, "hidden"), "..", ".", "nowhere"} {
		link := filepath.Join(dir, "link")
		must(t, os.Symlink(target, link))
		if tree, err := ReadTree(dir); !errors.As(err, new(*text.Error)) {
			t.Errorf("a link to %s: got %v, %v", target, tree, err)
		}
		must(t, os.Remove(link))
	}
}

func TestReadTreeRefusesAHugeFileUnread(t *testing.T) {
	path := filepath.Join(t.TempDir(), "huge")
	must(t, errors.Join(os.WriteFile(path, nil, 0o600), os.Truncate(path, MaxTreeSize+1)))
	if _, err := ReadTree(path); !errors.As(err, new(*text.Error)) || !strings.Contains(err.Error(), "256 MiB") {
		t.Errorf("got %v", err)
	}
}
