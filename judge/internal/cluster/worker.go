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
	slots   int
	host    job.Host
	folder  folder
	machine *semaphore.Weighted
	// changed asks for the status to be sent now.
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
	// session is nil if the worker stays out of the round.
	session *session
}

// Serve works until ctx ends. Then it hands its jobs back and removes its store.
func (w Worker) Serve(ctx context.Context, c *Conn) error {
	folder, err := newFolder(w.Home)
	if err != nil {
		return err
	}
	s := &service{
		Worker: w, Conn: c, key: rand.Text(), slots: cmp.Or(w.Jobs, sandbox.Slots(0)), folder: folder, machine: semaphore.NewWeighted(wholeMachine),
		host:    job.Host{Sandbox: w.Sandbox.Isolation(), Worker: w.Name, Machine: job.Machine()},
		changed: make(chan struct{}, 1), rounds: map[string]*announced{}, lacks: map[string][]string{},
	}
	ctx, stop := c.whileOpen(ctx)
	defer stop()
	if err = c.retry(ctx, requestTime, s.sendStatus); err == nil {
		c.meter.Say("The worker %s is ready for rounds at %s, with up to %s at once.", w.Name, c.Address, count(s.slots, "job"))
		s.serve(ctx)
		err = context.Cause(c.open)
	}
	return errors.Join(err, folder.remove())
}

func (s *service) serve(ctx context.Context) {
	var background sync.WaitGroup
	updates := make(chan kvUpdate[notice])
	background.Go(func() { watch(ctx, s.Conn, s.notices, updates) })
	background.Go(func() { s.keepSendingStatus(ctx) })
	tick := time.NewTicker(time.Second)
	defer tick.Stop()
	for ctx.Err() == nil {
		select {
		case update := <-updates:
			s.follow(ctx, update)
		case <-tick.C:
			s.dropAbandoned(ctx, &background)
		case <-ctx.Done():
		}
	}
	for key := range s.rounds {
		s.leave(key)
	}
	background.Wait()
	last, cancel := shutdownContext(ctx)
	defer cancel()
	_ = s.statuses.Delete(last, s.key) // or else it expires
}

// follow joins, keeps up with or leaves a round, as its notice says.
func (s *service) follow(ctx context.Context, update kvUpdate[notice]) {
	round := s.rounds[update.key]
	if round != nil && (update.value == nil || update.value.ID != round.ID) {
		s.leave(update.key)
		round = nil
	}
	if update.value == nil {
		return
	}
	if round == nil {
		round = new(announced)
		s.rounds[update.key] = round
		if refusal := update.value.refusal(s.status()); refusal != "" {
			s.meter.Warn("this worker takes no job of %s: %s", human.SafeLine(update.value.Name), refusal)
		} else {
			round.session = s.newSession(ctx, *update.value)
		}
	}
	round.notice, round.at = *update.value, update.at
	if round.session != nil && !s.abandoned(round) {
		round.session.startConsumers(round.Consumers)
	}
}

func (s *service) leave(key string) {
	round := s.rounds[key]
	delete(s.rounds, key)
	if round.session != nil {
		round.session.end()
	}
	s.statusMu.Lock()
	defer s.statusMu.Unlock()
	delete(s.lacks, round.ID)
}

// abandoned goes by the server's clock, so that a worker with a wrong one ends no round.
func (s *service) abandoned(round *announced) bool {
	s.statusMu.Lock()
	defer s.statusMu.Unlock()
	return round.Format == format && time.Since(round.at)+s.ahead > round.Expiry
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
		Format: format, Name: s.Name, Build: s.build, Sandbox: s.host.Sandbox,
		Slots: s.slots, Lacks: maps.Clone(s.lacks),
	}
}

// noteMissing records a toolchain that a round needs, and says whether that is news.
func (s *service) noteMissing(round, toolchain string) bool {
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

func (s *service) keepSendingStatus(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-s.changed:
		case <-time.After(statusInterval):
		}
		_ = s.retry(ctx, requestTime, s.sendStatus) // it is sent again shortly
	}
}

// sendStatus also reads the server's clock, from the status's time stamp.
func (s *service) sendStatus(ctx context.Context) error {
	if err := putJSON(ctx, s.statuses, s.key, s.status()); err != nil {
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
