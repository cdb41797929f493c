//go:build amd64 || arm64

package sandbox

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

func TestOtherFilesAreUnseen(t *testing.T) {
	s := guarded(t)
	home := folderWith(t, "private/level", ".tools/v1/compiler", "entry/source")
	secret, dir := filepath.Join(home, "private/level"), filepath.Join(home, "entry")
	must(os.Symlink(secret, filepath.Join(dir, "link")))
	must(os.Symlink("v1", filepath.Join(home, ".tools/current")))
	for _, inPlace := range []bool{false, true} {
		spec := act("read", "source", home+"/.tools/current/compiler", secret, "link", dir+"/../private/level", "/proc/1/root"+secret)
		spec.Dir, spec.InPlace, spec.Read = dir, inPlace, append(spec.Read, home+"/.tools/current", home+"/absent")
		expect(t, s, spec, "entry/source", ".tools/v1/compiler", refused, refused, refused, refused)
	}
}

func TestOnlyGrantedFoldersAreWritable(t *testing.T) {
	s, dir, cache := guarded(t), folderWith(t, "built"), t.TempDir()
	must(os.Chmod(cache, 0o777))
	spec := act("write", dir+"/built", dir+"/new", cache+"/poison")
	spec.Dir, spec.Read = dir, append(spec.Read, cache)
	expect(t, s, spec, refused, refused, refused)
	spec.InPlace = true
	expect(t, s, spec, "written", "written", refused)
}

func TestHiddenPathsInsideReadableOnes(t *testing.T) {
	opt := folderWith(t, "tool", "levels.txt", "event/level", "event/built/own", "event/built/answers")
	s := guarded(t, opt+"/event", opt+"/levels.txt", opt+"/event/built/answers", opt+"/later")
	spec := act("read", opt+"/tool", opt+"/levels.txt", opt+"/event/level", opt+"/event/built/own", opt+"/event/built/answers", opt+"/later")
	spec.Read = append(spec.Read, opt, opt+"/event/built")
	expect(t, s, spec, "tool", refused, refused, "event/built/own", refused, refused)
	must(os.WriteFile(opt+"/later", []byte("made after the first run"), 0o644))
	expect(t, s, spec, "tool", refused, refused, "event/built/own", refused, refused)
}

func TestHiddenPathsAmongTheSystems(t *testing.T) {
	spec := act("read", "/usr/bin/env")
	if output, _ := judge(t, guarded(t), spec); !strings.HasPrefix(output, "\x7fELF") {
		t.Errorf("it cannot be read even where it is not hidden: %.20q", output)
	}
	expect(t, guarded(t, "/usr/bin/env"), spec, refused)
	if _, err := Open(Options{Hide: []string{"/usr"}}); !errors.As(err, new(*HideError)) {
		t.Errorf("got %v", err)
	}
}

func TestReplacedFolderIsSeenAnew(t *testing.T) {
	s, spec := open(t), act("read", "new")
	spec.Dir = folderWith(t, "old")
	expect(t, s, spec, refused)
	must(os.RemoveAll(spec.Dir))
	must(os.Rename(folderWith(t, "new"), spec.Dir))
	expect(t, s, spec, "new")
}

func TestNotesAreGoneOrRefused(t *testing.T) {
	s, name := guarded(t), fmt.Sprint("podium-note-", os.Getpid())
	places := []string{name, "../" + name, "/tmp/" + name, "/dev/shm/" + name, "/var/tmp/" + name}
	t.Cleanup(func() {
		for _, path := range places[2:] {
			_ = os.Remove(path)
		}
	})
	if output, _ := judge(t, s, act(append([]string{"write"}, places...)...)); !strings.HasPrefix(output, "written\nwritten\n") {
		t.Errorf("it cannot write its own folder: %q", output)
	}
	expect(t, s, act(append([]string{"read"}, places...)...), refused, refused, refused, refused, refused)
}

func TestLocksReachNoOne(t *testing.T) {
	dir := folderWith(t, "file")
	spec := act("hold-lock", dir+"/file")
	spec.Dir = dir
	p := start(t, guarded(t), spec)
	awaitLine(t, p)
	file, err := os.Open(dir + "/file")
	must(err)
	if err := unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB); err != nil {
		t.Errorf("the entry holds a lock: %v", err)
	}
	must(file.Close())
	p.Stop()
	finish(t, p)
}

func TestCollectFollowsNoLink(t *testing.T) {
	spec := act("traps", folderWith(t, "secret")+"/secret")
	spec.Collect = []string{"link", "folder/secret", "pipe"}
	if files := expect(t, open(t), spec).Files; len(files) != 0 {
		t.Errorf("collected %q", files)
	}
}

func TestBuildCannotLockTheJudgeOut(t *testing.T) {
	spec := act("lock-up")
	spec.Dir, spec.InPlace = t.TempDir(), true
	expect(t, open(t), spec)
	var stat unix.Stat_t
	if err := unix.Stat(spec.Dir+"/deep/er/file", &stat); err != nil || stat.Mode&0o7777 != 0o400 || int(stat.Uid) != os.Getuid() {
		t.Errorf("it has the mode %o and the owner %d: %v", stat.Mode, stat.Uid, err)
	}
	if err := os.RemoveAll(spec.Dir); err != nil {
		t.Error(err)
	}
}

func TestCommandsThatCannotRun(t *testing.T) {
	s, dir, rival := guarded(t), t.TempDir(), emptyProgram(t, 0).Dir+"/empty"
	for i, c := range []struct {
		text, reason string
		mode         os.FileMode
	}{
		{"#!/bin/sh\n", "chmod +x", 0o644},
		{"echo hello\n", "nor a script with a #! line", 0o755},
		{"#!/usr/bin/podium-absent\n", `"/usr/bin/podium-absent"`, 0o755},
		{"#!/bin/sh\r\n", "carriage return", 0o755},
		{"#!" + rival + "\n", "interpreter", 0o755},
		{"#!/proc/1/root" + rival + "\n", "interpreter", 0o755},
	} {
		name := fmt.Sprint("./script", i)
		must(os.WriteFile(filepath.Join(dir, name), []byte(c.text), c.mode))
		_, err := s.Start(t.Context(), Spec{Command: []string{name}, Dir: dir})
		if !errors.As(err, new(*CommandError)) || !strings.Contains(err.Error(), c.reason) {
			t.Errorf("%q: got %v", c.text, err)
		}
	}
}

func TestRefusalQuotesNoUnseenFile(t *testing.T) {
	s, rival := guarded(t), filepath.Join(t.TempDir(), "script")
	must(os.WriteFile(rival, []byte("#!classified\n"), 0o755))
	for _, path := range []string{rival, "/proc/1/root" + rival} {
		if _, err := s.Start(t.Context(), Spec{Command: []string{path}}); !errors.As(err, new(*CommandError)) || strings.Contains(err.Error(), "classified") {
			t.Errorf("%s: got %v", path, err)
		}
	}
}

func FuzzStaticSize(f *testing.F) {
	program, err := os.ReadFile(emptyProgram(f, 1<<40).Dir + "/empty")
	must(err)
	f.Add(program)
	f.Add(program[:100])
	f.Fuzz(func(t *testing.T, head []byte) {
		if size := largestSegment(head); size < 0 {
			t.Errorf("got %d", size)
		}
	})
}
