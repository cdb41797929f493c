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

// A shift is a worker's part in one round.
type shift struct {
	*service
	notice notice
	store  store.Store
	runner *job.Runner
	// ctx ends with the round, and life with the worker.
	ctx, life context.Context
	cancel    context.CancelFunc
	running   sync.WaitGroup
	lanes     map[string]bool
	done      atomic.Int64
	// fetched maps an input to a func() error that fetches it once.
	fetched sync.Map
	// slots maps a memory limit to the number of runs that fit. It is measured
	// once, since the runs themselves use memory up.
	slots sync.Map
}

// A lane is a shift's hold on one of the round's lanes.
type lane struct {
	*shift
	needs    []string
	depot    depot
	tasks    jetstream.Stream
	consumer jetstream.Consumer
}

func (s *service) newShift(ctx context.Context, n notice) *shift {
	sh := &shift{service: s, notice: n, life: ctx, lanes: map[string]bool{}}
	sh.store = store.Store{Dir: filepath.Join(s.folder.dir, shortHash(n.ID)), NoSync: true}
	sh.runner = job.NewRunner(s.Games, sh.store, s.Sandbox)
	sh.runner.Jobs = s.Jobs
	sh.ctx, sh.cancel = context.WithCancel(ctx)
	s.meter.Say("Working on %s.", human.SafeLine(n.Name))
	return sh
}

// end stops the shift's jobs, and removes its store.
func (s *shift) end() {
	s.cancel()
	s.running.Wait()
	if err := os.RemoveAll(s.store.Dir); err != nil {
		s.meter.Warn("%v", err)
		return
	}
	s.meter.Say("Left %s after %s, and removed its levels.", human.SafeLine(s.notice.Name), count(int(s.done.Load()), "job"))
}

func (s *shift) openLanes(lanes map[string][]string) {
	for name, needs := range lanes {
		if s.lanes[name] {
			continue
		}
		s.lanes[name] = true
		s.running.Go(func() {
			l := &lane{shift: s, needs: needs, depot: depot{Conn: s.Conn}}
			for s.ctx.Err() == nil && s.retry(s.ctx, requestTime, func(ctx context.Context) error { return l.open(ctx, name) }) != nil {
				_ = sleep(s.ctx, retryPause)
			}
			l.work()
		})
	}
}

func (l *lane) open(ctx context.Context, name string) (err error) {
	if l.depot.objects, err = l.js.ObjectStore(ctx, l.notice.bucket()); err != nil {
		return err
	}
	if l.tasks, err = l.js.Stream(ctx, l.notice.stream(tasks)); err != nil {
		return err
	}
	l.consumer, err = l.tasks.Consumer(ctx, name)
	return err
}

// work takes one task at a time, and only while the machine has room for one like
// the last. So none waits here that another worker could be doing.
func (l *lane) work() {
	share := int64(wholeMachine / l.seats)
	for l.ctx.Err() == nil && l.machine.Acquire(l.ctx, share) == nil {
		l.machine.Release(share)
		if l.notice.obstacle(l.status(), l.needs) != "" {
			return
		}
		var msg jetstream.Msg
		if l.pull(l.ctx, l.consumer, 1, func(m jetstream.Msg) { msg = m }); msg != nil {
			share = cmp.Or(l.take(msg), share)
		}
	}
}

// share is the weight of a job that runs beside others.
func (s *shift) share(j job.Job) int64 {
	if s.Jobs > 0 {
		return wholeMachine / int64(s.Jobs)
	}
	memory := int64(j.Contest.Limits.Memory)
	slots, known := s.slots.Load(memory)
	if !known {
		slots, _ = s.slots.LoadOrStore(memory, sandbox.Slots(memory))
	}
	return wholeMachine / int64(slots.(int))
}

// fetch brings all that a job names into the store.
func (l *lane) fetch(j job.Job) error {
	for _, in := range inputsOf(j) {
		once, _ := l.fetched.LoadOrStore(in, sync.OnceValue(func() error {
			data, err := l.depot.get(l.ctx, in.String())
			if err != nil {
				return err
			}
			return in.unpack(data, l.store)
		}))
		if err := once.(func() error)(); err != nil {
			l.fetched.Delete(in)
			return err
		}
	}
	return nil
}
