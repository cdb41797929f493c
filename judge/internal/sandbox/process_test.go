package sandbox

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestInputArrivesWholeAndInOrder(t *testing.T) {
	p := start(t, open(t), act("echo"))
	var sent strings.Builder
	for i := range 100_000 {
		line := strconv.Itoa(i) + "\n"
		sent.WriteString(line)
		p.Send([]byte(line))
	}
	if output, _ := finish(t, p); output != sent.String() {
		t.Errorf("got %d bytes back, not the %d that were sent", len(output), sent.Len())
	}
}

func TestOutputOutlastsAnEarlyExit(t *testing.T) {
	p := start(t, open(t), act("exit", "7"))
	p.Send(make([]byte, 4*mib))
	usage, err := p.Wait()
	p.Send([]byte("too late"))
	p.Stop()
	output, _ := io.ReadAll(p)
	if err != nil || usage.Exit != 7 || usage.Stopped || string(output) != "last words" || p.Backlog() != 0 {
		t.Errorf("got %q, %+v, backlog %d, %v", output, usage, p.Backlog(), err)
	}
}

func TestSendDoesNotWaitForAReader(t *testing.T) {
	p := start(t, open(t), act("sleep"))
	p.Send(make([]byte, 8*mib))
	if backlog := p.Backlog(); backlog < 6*mib {
		t.Errorf("the backlog is %d", backlog)
	}
	p.Stop()
	if _, usage := finish(t, p); !usage.Stopped || usage.Exceeded != "" {
		t.Errorf("got %+v", usage)
	}
}

func TestWallLimitEndsASleeper(t *testing.T) {
	spec := act("sleep")
	spec.Limits.Wall = 300 * time.Millisecond
	_, usage := judge(t, open(t), spec)
	if usage.Exceeded != WallLimit || usage.Stopped || usage.Wall < spec.Limits.Wall || usage.Wall > actTimeout/2 {
		t.Errorf("got %+v", usage)
	}
}

func TestStopKillsTheTree(t *testing.T) {
	began := time.Now()
	p := start(t, open(t), act("children", "1", "sleep"))
	if at := p.Started(); at.Before(began) || at.After(time.Now()) {
		t.Errorf("it claims a start %v after the call", at.Sub(began))
	}
	awaitLine(t, p)
	p.Stop()
	if _, usage := finish(t, p); !usage.Stopped || time.Since(began) > actTimeout/2 {
		t.Errorf("after %v: %+v", time.Since(began), usage)
	}
}

func TestContextEndsARun(t *testing.T) {
	s := open(t)
	ctx, cancel := context.WithCancel(t.Context())
	p, err := s.Start(ctx, act("sleep"))
	cancel()
	if err != nil {
		t.Fatal(err)
	}
	if _, err := p.Wait(); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	expect(t, s, act("say", "next"), "next")
}

func TestLateStopsSpareOtherRuns(t *testing.T) {
	s := open(t)
	var group sync.WaitGroup
	for i := range 4 {
		group.Go(func() {
			for range 5 {
				p := start(t, s, act("say", "early"))
				awaitLine(t, p)
				p.Stop()
				finish(t, p)
				p.Stop()
				expect(t, s, act("say", strconv.Itoa(i)), strconv.Itoa(i))
			}
		})
	}
	group.Wait()
}

func TestFloodedLogKeepsHeadAndTail(t *testing.T) {
	log := expect(t, open(t), act("flood")).Log
	if !bytes.HasPrefix(log, []byte("head")) || !bytes.HasSuffix(log, []byte("tail")) || len(log) > 2*logPart+100 {
		t.Errorf("kept %d bytes", len(log))
	}
}

func TestLogSaysWhatItLeftOut(t *testing.T) {
	var kept log
	_, _ = kept.Write(make([]byte, 10*logPart))
	if !bytes.Contains(kept.bytes(), []byte("[262144 bytes left out]")) {
		t.Error("it does not")
	}
}

func TestLogIsTheSameHoweverItIsCut(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var whole []byte
		var pieces, once log
		for i, size := range rapid.SliceOfN(rapid.IntRange(0, 3*logPart), 0, 8).Draw(t, "sizes") {
			piece := bytes.Repeat([]byte{byte(i)}, size)
			whole = append(whole, piece...)
			_, _ = pieces.Write(piece)
		}
		_, _ = once.Write(whole)
		kept, part := pieces.bytes(), min(len(whole), logPart)
		if !bytes.Equal(kept, once.bytes()) || !bytes.HasPrefix(kept, whole[:part]) || !bytes.HasSuffix(kept, whole[len(whole)-part:]) {
			t.Fatalf("kept the wrong %d of %d bytes", len(kept), len(whole))
		}
	})
}

func TestCallerTakesStandardError(t *testing.T) {
	r, w, err := os.Pipe()
	must(err)
	spec := act("flood")
	spec.Stderr = w
	p := start(t, open(t), spec)
	must(w.Close())
	size, _ := io.Copy(io.Discard, r)
	must(r.Close())
	if _, usage := finish(t, p); size < 20*mib || len(usage.Log) != 0 {
		t.Errorf("the caller got %d bytes, and the log %d", size, len(usage.Log))
	}
}

func TestEnvironmentIsNotInherited(t *testing.T) {
	t.Setenv("PODIUM_PASSWORD", "swordfish")
	spec := act("env")
	spec.Env = []string{"LANG=C", "GIVEN=yes"}
	output, _ := judge(t, open(t), spec)
	if strings.Contains(output, "swordfish") || !strings.Contains(output, "GIVEN=yes\n") || strings.Count(output, "LANG=") != 1 {
		t.Errorf("got %s", output)
	}
}

// folderWith makes a folder of files, each of which holds its own name.
func folderWith(t *testing.T, names ...string) string {
	t.Helper()
	folder := t.TempDir()
	for _, name := range names {
		must(os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o700))
		must(os.WriteFile(filepath.Join(folder, name), []byte(name), 0o600))
	}
	return folder
}

func TestWorkingFolderMirrorsDir(t *testing.T) {
	names := []string{"log.txt", "data/table", "puzzle", "out/stale"}
	for i := range maxMirrored {
		names = append(names, "many/"+strconv.Itoa(1000+i))
	}
	s, dir, last := open(t), folderWith(t, names...), names[len(names)-1]
	reader := act("read", "log.txt", "data/table", last, "puzzle", "in/given", "out/stale", "out/answer")
	reader.Dir, reader.Files, reader.Collect = dir, map[string][]byte{"puzzle": []byte("new"), "in/given": []byte("given")}, []string{"out/stale"}
	writer := act("write", "log.txt", "out/answer")
	writer.Dir, writer.Collect = dir, []string{"out/answer", "out/stale", "data"}
	if files := expect(t, s, writer, "written", "written").Files; len(files) != 1 || string(files["out/answer"]) != "note" {
		t.Errorf("collected %q", files)
	}
	expect(t, s, reader, "log.txt", "data/table", last, "new", "given", refused, refused)
}

func TestCollectedLimit(t *testing.T) {
	spec := act("write", "answer")
	spec.Collect, spec.Limits.Collected = []string{"answer"}, 3
	if _, usage := judge(t, open(t), spec); usage.Exceeded != CollectedLimit || len(usage.Files) != 0 {
		t.Errorf("got %+v", usage)
	}
}

func TestBuildWritesInPlaceAndToItsCache(t *testing.T) {
	dir, cache := folderWith(t, "source"), t.TempDir()
	spec := act("write", "source", "built", filepath.Join(cache, "object"))
	spec.Dir, spec.InPlace, spec.Write = dir, true, []string{cache}
	expect(t, open(t), spec, "written", "written", "written")
	for _, path := range []string{filepath.Join(dir, "built"), filepath.Join(cache, "object")} {
		if data, err := os.ReadFile(path); string(data) != "note" {
			t.Errorf("%s: %q, %v", path, data, err)
		}
	}
}

func TestOnlyABadCommandIsACommandError(t *testing.T) {
	s := open(t)
	for blamed, specs := range map[bool][]Spec{
		true: {{}, {Command: []string{"./absent"}}, {Command: []string{"podium-absent"}}, {Command: []string{"./text"}, Dir: folderWith(t, "text")}},
		false: {
			{Command: act("say").Command, Dir: filepath.Join(t.TempDir(), "absent")},
			{Command: act("say").Command, Files: map[string][]byte{"../outside": nil}},
		},
	} {
		for _, spec := range specs {
			if _, err := s.Start(t.Context(), spec); err == nil || errors.As(err, new(*CommandError)) != blamed {
				t.Errorf("%+v: got %v", spec, err)
			}
		}
	}
	expect(t, s, act("say", "next"), "next")
}

func TestRequire(t *testing.T) {
	s := &Sandbox{support: support{level: Landlock, advice: "fix it so"}}
	err := s.Require(Full)
	if !errors.As(err, new(*IsolationError)) || !strings.Contains(err.Error(), "fix it so") || s.Require(Landlock) != nil || s.Require(None) != nil {
		t.Errorf("got %v", err)
	}
}
