package cluster

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/job"
	"github.com/podium/podium/judge/internal/sandbox"
)

// A Worker does the jobs of the rounds on a server.
type Worker struct {
	Games game.List
	// Name is published with each run.
	Name string
	// Jobs is the most jobs at once. With 0, all cores are used as far as memory allows.
	Jobs    int
	Sandbox *sandbox.Sandbox
	// Home is a folder for the stores of this machine's workers, which the sandbox hides.
	Home string
}

// wholeMachine is the weight of a job that has the machine to itself.
const wholeMachine = 1 << 30

// A service is a worker at work.
type service struct {
	Worker
	*Conn
	key     string
	seats   int
	site    job.Host
	folder  folder
	machine *semaphore.Weighted
	// changed asks for the status to be posted now.
	changed chan struct{}
	// rounds has every announced round by its key. Only Serve's goroutine uses it.
	rounds map[string]*announced

	statusMu sync.Mutex
	lacks    map[string][]string
	// ahead is the lead of the server's clock over this machine's.
	ahead time.Duration
}

type announced struct {
	notice
	at time.Time
	// shift is nil if the worker stays out of the round.
	shift *shift
}

// Serve works until ctx ends. Then it hands its jobs back and removes its store.
func (w Worker) Serve(ctx context.Context, c *Conn) error {
	folder, err := newFolder(w.Home)
	if err != nil {
		return err
	}
	if folder.shared {
		c.meter.Warn("another worker runs on this machine, and each will disturb the other's timed runs; use one, with --jobs")
	}
	s := &service{
		Worker: w, Conn: c, key: rand.Text(), seats: cmp.Or(w.Jobs, sandbox.Slots(0)), folder: folder, machine: semaphore.NewWeighted(wholeMachine),
		site:    job.Host{Sandbox: w.Sandbox.Level(), Worker: w.Name, Machine: job.Machine()},
		changed: make(chan struct{}, 1), rounds: map[string]*announced{}, lacks: map[string][]string{},
	}
	if err = c.retry(ctx, requestTime, s.postStatus); err == nil {
		c.meter.Say("The worker %s is ready for rounds at %s, with up to %s at once.", w.Name, c.Address, count(s.seats, "job"))
		s.serve(ctx)
	}
	return errors.Join(err, folder.remove())
}

func (s *service) serve(ctx context.Context) {
	var background sync.WaitGroup
	postings := make(chan posting[notice])
	background.Go(func() { watch(ctx, s.Conn, s.notices, postings) })
	background.Go(func() { s.keepPosting(ctx) })
	tick := time.NewTicker(time.Second)
	defer tick.Stop()
	for ctx.Err() == nil {
		select {
		case p := <-postings:
			s.follow(ctx, p)
		case <-tick.C:
			s.dropAbandoned(ctx, &background)
		case <-ctx.Done():
		}
	}
	for key := range s.rounds {
		s.leave(key)
	}
	background.Wait()
	last, cancel := parting(ctx)
	defer cancel()
	_ = s.statuses.Delete(last, s.key) // or else it expires
}

// follow joins, keeps up with or leaves a round, as its notice says.
func (s *service) follow(ctx context.Context, p posting[notice]) {
	round := s.rounds[p.key]
	if round != nil && (p.value == nil || p.value.ID != round.ID) {
		s.leave(p.key)
		round = nil
	}
	if p.value == nil {
		return
	}
	if round == nil {
		round = new(announced)
		s.rounds[p.key] = round
		if refusal := p.value.refusal(s.status()); refusal != "" {
			s.meter.Warn("this worker takes no job of %s: %s", human.SafeLine(p.value.Name), refusal)
		} else {
			round.shift = s.newShift(ctx, *p.value)
		}
	}
	round.notice, round.at = *p.value, p.at
	if round.shift != nil && !s.abandoned(round) {
		round.shift.openLanes(round.Lanes)
	}
}

func (s *service) leave(key string) {
	round := s.rounds[key]
	delete(s.rounds, key)
	if round.shift != nil {
		round.shift.end()
	}
	s.statusMu.Lock()
	defer s.statusMu.Unlock()
	delete(s.lacks, round.ID)
}

// abandoned goes by the server's clock, so that a worker with a wrong one ends no round.
func (s *service) abandoned(round *announced) bool {
	s.statusMu.Lock()
	defer s.statusMu.Unlock()
	return round.Format == format && time.Since(round.at)+s.ahead > round.Patience
}

// dropAbandoned ends the rounds whose organizer has not come back.
func (s *service) dropAbandoned(ctx context.Context, background *sync.WaitGroup) {
	for key, round := range s.rounds {
		if !s.abandoned(round) {
			continue
		}
		s.meter.Warn("the organizer of %s has not come back", human.SafeLine(round.Name))
		s.leave(key)
		// A worker that was cut off cannot know, and sees the notice again when it is back.
		background.Go(func() {
			ctx, cancel := context.WithTimeout(ctx, requestTime)
			defer cancel()
			if entry, err := s.notices.Get(ctx, key); err == nil && !entry.Created().After(round.at) {
				_ = s.remove(ctx, key, round.notice) // or else the next worker does
			}
		})
	}
}

func (s *service) status() status {
	s.statusMu.Lock()
	defer s.statusMu.Unlock()
	return status{
		Format: format, Name: s.Name, Build: s.build, Sandbox: s.site.Sandbox,
		Slots: s.seats, Lacks: maps.Clone(s.lacks),
	}
}

// noteLack records a toolchain that a round needs, and says whether that is news.
func (s *service) noteLack(round, toolchain string) bool {
	s.statusMu.Lock()
	defer s.statusMu.Unlock()
	if slices.Contains(s.lacks[round], toolchain) {
		return false
	}
	s.lacks[round] = append(s.lacks[round], toolchain)
	select {
	case s.changed <- struct{}{}:
	default:
	}
	return true
}

func (s *service) keepPosting(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-s.changed:
		case <-time.After(statusBeat):
		}
		_ = s.retry(ctx, requestTime, s.postStatus) // the next beat tries again
	}
}

// postStatus also reads the server's clock, from the status's time stamp.
func (s *service) postStatus(ctx context.Context) error {
	if err := post(ctx, s.statuses, s.key, s.status()); err != nil {
		return err
	}
	entry, err := s.statuses.Get(ctx, s.key)
	if err != nil {
		return err
	}
	s.statusMu.Lock()
	defer s.statusMu.Unlock()
	s.ahead = time.Until(entry.Created())
	return nil
}
