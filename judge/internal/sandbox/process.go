package sandbox

import (
	"context"
	"fmt"
	"sync"
	"time"
)

// A tree is a started program with all that it starts, held to its limits.
type tree interface {
	started() time.Time
	// stalled is [Process.Stalled] until wait returns.
	stalled() time.Duration
	// stop kills it. It may be called at any time, also after wait.
	stop()
	// wait returns once nothing of it is left. The usage lacks only the log and the shortfall.
	wait() (Usage, error)
}

// A process joins a tree with the judge's ends of its streams.
type process struct {
	*input
	*output
	tree tree

	ended   chan struct{}
	usage   Usage
	err     error
	closing sync.Once
}

func newProcess(ctx context.Context, r runner, spec Spec, t tree, ours streams) *process {
	p := &process{input: newInput(ours.in), output: newOutput(ours.out), tree: t, ended: make(chan struct{})}
	log := drainLog(ours.err)
	release := context.AfterFunc(ctx, t.stop)
	go func() {
		defer close(p.ended)
		p.usage, p.err = t.wait()
		p.drop()
		p.writersGone()
		p.usage.Log, p.usage.Logged = log()
		if p.usage.Exit != 0 && p.usage.Exceeded != MemoryLimit && p.usage.Exceeded != CPULimit {
			p.usage.shortfalls = r.shortfalls(spec, p.usage)
			p.usage.Shortfall = p.usage.ShortfallIn(nil)
		}
		if !release() {
			p.err = ctx.Err()
		} else if p.err != nil {
			p.err = fmt.Errorf("sandbox: %w", p.err)
		}
	}()
	return p
}

func (p *process) Started() time.Time { return p.tree.started() }

func (p *process) Stalled() time.Duration {
	select {
	case <-p.ended:
		return p.usage.Stalled + max(time.Since(p.Started())-p.usage.Wall, 0)
	default:
		return p.tree.stalled()
	}
}

func (p *process) Stop() { p.tree.stop() }

func (p *process) Wait() (Usage, error) {
	<-p.ended
	p.closing.Do(p.detach)
	return p.usage, p.err
}
