package cluster

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/job"
	"github.com/podium/podium/judge/internal/sandbox"
	"github.com/podium/podium/judge/internal/store"
)

// A session is a worker's part in one round.
type session struct {
	*service
	notice notice
	store  store.Store
	runner *job.Runner
	// ctx ends with the round, and workerCtx with the worker.
	ctx, workerCtx context.Context
	cancel         context.CancelFunc
	running        sync.WaitGroup
	consumers      map[string]bool
	done           atomic.Int64
	warned         atomic.Bool
	// fetched maps an input to a func() error that fetches it once.
	fetched sync.Map
	// fitting maps a memory limit to the number of runs that fit. It is measured
	// once, since the runs themselves use memory up.
	fitting sync.Map
}

// A consumer takes the tasks that need some toolchains.
type consumer struct {
	*session
	needs   []string
	streams roundStreams
	source  jetstream.Consumer
}

func (s *service) newSession(ctx context.Context, n notice) *session {
	started := &session{service: s, notice: n, workerCtx: ctx, consumers: map[string]bool{}}
	started.store = store.Store{Dir: filepath.Join(s.folder.dir, shortHash(n.ID)), NoSync: true}
	started.runner = job.NewRunner(s.Games, started.store, s.Sandbox)
	started.runner.Jobs = s.Jobs
	started.ctx, started.cancel = context.WithCancel(ctx)
	s.meter.Say("Working on %s.", human.SafeLine(n.Name))
	return started
}

// warnOnce says why the server gives this worker no task.
func (s *session) warnOnce(err error) {
	if s.ctx.Err() == nil && !roundGone(err) && !s.warned.Swap(true) {
		s.meter.Warn("%s gives this worker no job of %s: %v", s.Address, human.SafeLine(s.notice.Name), err)
	}
}

// end stops the session's jobs, and removes its store.
func (s *session) end() {
	s.cancel()
	s.running.Wait()
	if err := os.RemoveAll(s.store.Dir); err != nil {
		s.meter.Warn("%v", err)
		return
	}
	s.meter.Say("Left %s after %s, and removed its levels.", human.SafeLine(s.notice.Name), count(int(s.done.Load()), "job"))
}

func (s *session) startConsumers(consumers map[string][]string) {
	for name, needs := range consumers {
		if s.consumers[name] {
			continue
		}
		s.consumers[name] = true
		s.running.Go(func() {
			c := &consumer{session: s, needs: needs}
			for s.ctx.Err() == nil {
				err := s.retry(s.ctx, requestTime, func(ctx context.Context) error { return c.open(ctx, name) })
				if err == nil {
					break
				}
				s.warnOnce(err)
				_ = sleep(s.ctx, retryPause)
			}
			c.work()
		})
	}
}

func (c *consumer) open(ctx context.Context, name string) (err error) {
	if c.streams, err = c.openStreams(ctx, c.notice); err != nil {
		return err
	}
	c.source, err = c.streams.tasks.Consumer(ctx, name)
	return err
}

// work takes one task at a time, and only while the machine has room for one like
// the last. So none waits here that another worker could be doing.
func (c *consumer) work() {
	share := int64(wholeMachine / c.slots)
	for c.ctx.Err() == nil && c.machine.Acquire(c.ctx, share) == nil {
		c.machine.Release(share)
		if c.notice.refusalFor(c.status(), c.needs) != "" {
			return
		}
		var msg jetstream.Msg
		if err := c.pull(c.ctx, c.source, 1, func(m jetstream.Msg) { msg = m }); err != nil {
			c.warnOnce(err)
		}
		if msg != nil {
			share = cmp.Or(c.take(msg), share)
		}
	}
}

// share is the weight of a job that runs beside others.
func (s *session) share(j job.Job) int64 {
	if s.Jobs > 0 {
		return wholeMachine / int64(s.Jobs)
	}
	memory := int64(j.Contest.Limits.Memory)
	slots, known := s.fitting.Load(memory)
	if !known {
		slots, _ = s.fitting.LoadOrStore(memory, sandbox.Slots(memory))
	}
	return wholeMachine / int64(slots.(int))
}

// fetch brings all that a job names into the store.
func (c *consumer) fetch(j job.Job) error {
	for _, in := range inputsOf(j) {
		once, _ := c.fetched.LoadOrStore(in, sync.OnceValue(func() error {
			data, err := c.streams.download(c.ctx, in.String())
			if err != nil {
				return err
			}
			return in.unpack(data, c.store)
		}))
		if err := once.(func() error)(); err != nil {
			c.fetched.Delete(in)
			return err
		}
	}
	return nil
}
