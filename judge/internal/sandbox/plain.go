//go:build !linux

package sandbox

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"time"
)

// plainRunner starts programs with no sandbox around them.
type plainRunner struct{}

func openRunner(Options) (runner, support, error) {
	return plainRunner{}, support{level: None, advice: plainAdvice, gaps: []string{plainGaps}}, nil
}

// availableMemory is not known.
func availableMemory() int64 { return 0 }

func newPipe(stream) (r, w *os.File, err error) { return os.Pipe() }

func (plainRunner) shortfalls(Spec, Usage) []shortfall { return nil }

// newInputFile returns a temporary file that goes when it is last closed.
func newInputFile(data []byte) (*os.File, error) {
	file, err := os.CreateTemp("", "podium-input-")
	if err != nil {
		return nil, err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Close()); err != nil {
		return nil, errors.Join(err, os.Remove(file.Name()))
	}
	return openAndRemove(file.Name())
}

func (plainRunner) close() error { return nil }

func (plainRunner) start(spec Spec, child streams) (tree, error) {
	scratch, err := os.MkdirTemp("", "podium-run-")
	if err != nil {
		return nil, err
	}
	t := &plainTree{spec: spec, scratch: scratch, work: filepath.Join(scratch, "work")}
	if spec.InPlace {
		t.work = spec.Dir
	}
	if err = populate(spec, t.work, func(string) error { return nil }); err == nil {
		t.group, err = launch(spec, scratch, t.work, child)
	}
	if err != nil {
		_ = removeScratch(scratch)
		return nil, err
	}
	return t, nil
}

// A plainTree is watched by the judge itself.
type plainTree struct {
	spec          Spec
	scratch, work string
	group         *processGroup

	// mu keeps a late stop from a group that is closed.
	mu            sync.Mutex
	stopped, over bool
	// sampled is the time of the last sample, and paused the sum of the judge's pauses, both since the start.
	sampled, paused time.Duration
}

func (t *plainTree) started() time.Time { return t.group.start }

// stalled knows only of the judge's own pauses, since these systems do not tell of waits for a CPU.
func (t *plainTree) stalled() time.Duration {
	t.mu.Lock()
	defer t.mu.Unlock()
	now := time.Since(t.started())
	t.paused += significant(now - t.sampled - sampleEvery)
	t.sampled = now
	return t.paused
}

func (t *plainTree) stop() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.over {
		t.stopped = true
		t.group.kill()
	}
}

func (t *plainTree) wait() (Usage, error) {
	var usage Usage
	state, err := t.await(&usage)
	t.mu.Lock()
	t.over = true
	t.mu.Unlock()
	t.group.measure(&usage)
	t.group.close()
	if err == nil {
		killed := t.group.ending(state, &usage)
		usage.Stopped = t.stopped && killed && usage.Exceeded == ""
		usage.Exceeded = cmp.Or(usage.Exceeded, t.spec.Limits.passed(usage))
		if t.spec.InPlace {
			restoreAccess(t.work)
		}
		err = collect(t.spec, t.work, &usage)
	}
	// A virus scanner may hold a file for a while, which must not cost a result.
	_ = removeScratch(t.scratch)
	return usage, err
}

// await holds the tree to its limits until the main process ends.
func (t *plainTree) await(usage *Usage) (state *os.ProcessState, err error) {
	ended := make(chan time.Duration)
	go func() {
		state, err = t.group.main.Wait()
		ended <- time.Since(t.started())
	}()
	ticker := time.NewTicker(sampleEvery)
	defer ticker.Stop()
	for {
		select {
		case usage.Wall = <-ended:
			usage.Stalled = min(t.stalled(), usage.Wall)
			return state, err
		case <-ticker.C:
			usage.Wall = time.Since(t.started())
			usage.Stalled = t.stalled()
			t.group.measure(usage)
			if usage.Exceeded = cmp.Or(usage.Exceeded, t.spec.Limits.passedRunning(*usage)); usage.Exceeded != "" {
				t.group.kill()
			}
		}
	}
}
