//go:build unix

package build_test

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/podium/podium/judge/internal/build"
	"github.com/podium/podium/judge/internal/games/sokoslide"
)

// stamped is an entry whose every build has another log.
var stamped = build.Request{Settings: build.Settings{Build: "od -An -N8 -tx8 /dev/urandom", Run: "./a"}}

func TestOneBuildServesAllBuilders(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	dir := r.write(files{"a": script})
	results := make([]build.Result, 8)
	var all sync.WaitGroup
	for i := range results {
		all.Go(func() {
			var err error
			if results[i], err = build.New(build.Options{Cache: r.cache, Sandbox: r.box}).Build(t.Context(), dir, stamped, sokoslide.Interface); err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	for _, result := range results {
		if result.Log == "" || !reflect.DeepEqual(result, results[0]) {
			t.Fatalf("%+v\ndiffers from\n%+v", result, results[0])
		}
	}
}

func TestWhatChangesIsBuiltAgain(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	seen := map[string]bool{}
	wantNew := func(change string, entry files, req build.Request) build.Result {
		t.Helper()
		result := r.build(entry, req, sokoslide.Interface)
		if seen[result.Log] || result.Failure != "" {
			t.Fatalf("after a change of %s: %+v", change, result)
		}
		seen[result.Log] = true
		return result
	}
	entry, other := files{"a": script}, stamped
	dir := wantNew("nothing", entry, stamped).Programs[0].Spec.Dir
	wantNew("content", files{"a": script + "\n"}, stamped)
	wantNew("names", files{"a": script, "b": ""}, stamped)
	other.Policy.Kinds = []build.Kind{build.KindProgram}
	wantNew("policy", entry, other)
	if err := os.Truncate(filepath.Join(dir, "../record.json"), 9); err != nil {
		t.Fatal(err)
	}
	wantNew("the record, as by a crash", entry, stamped)
}

func TestToolchainIsAskedOnceAndPartOfTheKey(t *testing.T) {
	t.Parallel()
	r := newRig(t, "gcc")
	gcc, err := exec.LookPath("gcc")
	if err != nil {
		t.Fatal(err)
	}
	home := r.write(files{"bin/my-cc": "", "asked": ""})
	wrapper, asked := filepath.Join(home, "bin/my-cc"), filepath.Join(home, "asked")
	req := build.Request{Policy: build.Policy{Compilers: []build.Compiler{{Command: wrapper}}}}
	for i, version := range []string{"1.0", "10.0"} {
		text := "#!/bin/sh\n[ $1 = --version ] && echo >>" + asked + " && echo 'cc (mine) " + version + "' || exec " + gcc + " \"$@\"\n"
		// Written by another process, since a fork of ours would hold the file open and busy.
		if err := exec.Command("sh", "-c", `printf %s "$1" >"$0" && chmod 755 "$0"`, wrapper, text).Run(); err != nil {
			t.Fatal(err)
		}
		for range 2 {
			r.Builder = build.New(build.Options{Cache: r.cache, Sandbox: r.box})
			result := r.build(files{"a.c": cProgram}, req, build.Interface{})
			times, _ := os.ReadFile(asked)
			if len(result.Programs) != 1 || result.Programs[0].Toolchain != "my-cc "+version || len(times) != i+1 {
				t.Fatalf("asked %d times, got %+v", len(times), result)
			}
		}
	}
}

func TestOldBuildsAreSwept(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	old := r.build(files{"a": script}, build.Request{}, sokoslide.Interface).Programs[0].Spec.Dir
	young := r.build(files{"b": script}, build.Request{}, sokoslide.Interface).Programs[0].Spec.Dir
	if err := os.Chtimes(filepath.Join(old, "../.."), time.Time{}, time.Now().AddDate(0, -2, 0)); err != nil {
		t.Fatal(err)
	}
	r.Builder = build.New(build.Options{Cache: r.cache, Sandbox: r.box})
	r.build(files{"c": script}, build.Request{}, sokoslide.Interface)
	_, oldErr := os.Stat(old)
	if _, err := os.Stat(young); err != nil || oldErr == nil {
		t.Errorf("the old build: %v; the young one: %v", oldErr, err)
	}
}

func TestDefaultCacheFallsBack(t *testing.T) {
	t.Setenv("PODIUM_CACHE", "")
	t.Setenv("XDG_CACHE_HOME", "")
	t.Setenv("HOME", os.DevNull)
	t.Setenv("TMPDIR", t.TempDir())
	cache := build.DefaultCache()
	info, err := os.Stat(cache)
	if err != nil || info.Mode().Perm() != 0o700 || !strings.Contains(cache, "podium-cache-") {
		t.Errorf("%s: %v", cache, cmp.Or[any](err, info))
	}
}

func BenchmarkCacheHit(b *testing.B) {
	for name, e := range map[string]example{
		"plugin":   {needs: "go", files: files{"a.go": goPlugin}},
		"program":  {needs: "gcc", files: files{"a.c": cProgram}},
		"Makefile": {needs: "gcc make", files: files{"a.c": cProgram, "Makefile": "a: a.c\n"}},
	} {
		b.Run(name, func(b *testing.B) {
			r := newRig(b, strings.Fields(e.needs)...)
			dir := r.write(e.files)
			hit := func() {
				if result, err := r.Build(b.Context(), dir, build.Request{Source: "known"}, sokoslide.Interface); err != nil || len(result.Programs) != 1 {
					b.Fatal(result, err)
				}
			}
			hit()
			for b.Loop() {
				hit()
			}
		})
	}
}
