package sandbox

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"time"
)

// plainRunner starts programs with no sandbox around them.
type plainRunner struct{}

func (plainRunner) close() error { return nil }

func (plainRunner) start(_ context.Context, spec Spec, child streams) (_ tree, err error) {
	scratch, err := os.MkdirTemp("", "podium-run-")
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			_ = removeAll(scratch)
		}
	}()
	t := &plainTree{spec: spec, scratch: scratch, work: spec.Dir}
	if !spec.InPlace {
		t.work = filepath.Join(scratch, "work")
		if err := os.Mkdir(t.work, 0o700); err != nil {
			return nil, err
		}
		if spec.Dir != "" {
			if err := os.CopyFS(t.work, os.DirFS(spec.Dir)); err != nil {
				return nil, err
			}
		}
	}
	for name, data := range spec.Files {
		if err := os.WriteFile(filepath.Join(t.work, name), data, 0o644); err != nil {
			return nil, err
		}
	}
	env := append([]string{"PATH=/usr/local/bin:/usr/bin:/bin", "HOME=" + scratch, "TMPDIR=" + scratch, "LANG=C.UTF-8"}, spec.Env...)
	t.cmd = &exec.Cmd{Path: spec.Command[0], Args: spec.Command, Env: env, Dir: t.work, Stdin: child.in, Stdout: child.out, Stderr: child.err}
	if err := t.launch(); err != nil {
		return nil, &CommandError{Command: spec.Command[0], Reason: err.Error()}
	}
	return t, nil
}

func removeAll(path string) error { return os.RemoveAll(path) }

type plainTree struct {
	spec          Spec
	scratch, work string
	cmd           *exec.Cmd
	start         time.Time

	mu            sync.Mutex
	over, stopped bool
}

func (t *plainTree) started() time.Time { return t.start }

func (t *plainTree) stop() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.over {
		t.stopped = true
		t.kill()
	}
}

func (t *plainTree) wait() (Usage, error) {
	exited := make(chan struct{})
	go func() { _ = t.cmd.Wait(); close(exited) }()
	var usage Usage
	limits := t.spec.Limits
	tick := time.NewTicker(10 * time.Millisecond)
	defer tick.Stop()
	for running := true; running; {
		select {
		case <-exited:
			running = false
			usage.CPU = max(usage.CPU, t.cmd.ProcessState.UserTime()+t.cmd.ProcessState.SystemTime())
		case <-tick.C:
			cpu, memory := t.sample()
			usage.CPU, usage.Memory = max(usage.CPU, cpu), max(usage.Memory, memory)
		}
		usage.Wall = time.Since(t.start)
		switch {
		case usage.Exceeded != "":
		case limits.Memory > 0 && usage.Memory > limits.Memory:
			usage.Exceeded = MemoryLimit
		case limits.CPU > 0 && usage.CPU > limits.CPU:
			usage.Exceeded = CPULimit
		case limits.Wall > 0 && usage.Wall > limits.Wall:
			usage.Exceeded = WallLimit
		}
		if usage.Exceeded != "" {
			t.kill()
		}
	}
	t.mu.Lock()
	t.kill()
	t.over = true
	t.mu.Unlock()
	usage.Exit, usage.Signal = t.cmd.ProcessState.ExitCode(), t.signal()
	usage.Stopped = t.stopped && usage.Signal == "SIGKILL" && usage.Exceeded == ""
	usage.Files = map[string][]byte{}
	var failed error
	for _, name := range t.spec.Collect {
		path := filepath.Join(t.work, name)
		if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
			continue
		} else if limits.Collected > 0 && info.Size() > limits.Collected {
			usage.Exceeded = CollectedLimit
			continue
		}
		usage.Files[name], failed = os.ReadFile(path)
	}
	return usage, errors.Join(failed, removeAll(t.scratch))
}

func openRunner(Options) (runner, offer, error) {
	return plainRunner{}, offer{level: None, advice: "judge on Linux"}, nil
}

func availableMemory() int64 { return 0 }
