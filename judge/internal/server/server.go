// Package server is `podium serve`: the site on which contestants upload, see
// their results and watch the board, and the ICPC's Contest API.
//
// It is a loop around the engine. An upload goes into the same ledger as one from
// `podium submit`, waits in a queue in which teams take turns, and is evaluated on
// the contest's live levels. A board is the standings over those evaluations, as
// of the freeze. All that is acknowledged is on the disk, and the queue is simply
// the uploads without a judgement, so a killed server goes on where it was.
//
// # Limits
//
// A team may have 20 uploads waiting, 20 late for a contest and 10 arriving, and 20 open
// questions of 10,000 characters. Its uploads of over 1 MiB may total 2 GiB until a restart.
// In 10 minutes, one address may register 500 accounts and fail 500 sign-ins, or 10 for one
// name. An account may load 10 sources or replays at once and keep 50 live pages open, and
// an address 2,000.
package server

import (
	"context"
	"errors"
	"log"
	"net"
	"net/http"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/engine"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/job"
	"github.com/podium/podium/judge/internal/round"
	"github.com/podium/podium/judge/internal/submission"
	"github.com/podium/podium/reference/text"
)

// Options say what to serve, and with what.
type Options struct {
	// Load reads the event, for the round to serve. It is called again when the event's files change.
	Load     func() (*config.Event, error)
	Network  Network
	Executor job.Executor
	// Parallel is the most uploads that are judged at once.
	Parallel int
	// Meter is the server's log.
	Meter human.Meter
	// Ready is called once the server answers. The organizer is nil unless that account was made just now.
	Ready func(url string, organizer *Credentials)

	// These do what the commands of the same names do.
	Kit             func(context.Context, *config.Contest) ([]byte, error)
	Seal            func(context.Context, *config.Event, engine.Options) error
	Publish, Reveal func(context.Context, *config.Event) error
}

// A Server serves one round of an event.
type Server struct {
	Options
	url   string
	db    *Database
	judge *engine.Judge
	// stored gives the round's folder and its store.
	stored *round.Round
	spool  string
	// ctx ends when the server stops, which then waits for the work.
	ctx  context.Context
	work sync.WaitGroup

	setup atomic.Pointer[setup]
	// reloading orders changes of the setup.
	reloading sync.Mutex
	uploads   uploadList
	// following guards the ledgers, and what is derived from them in uploads.
	following sync.Mutex
	ledgers   map[string]*submission.Ledger
	// credits grows when authors change.
	credits   atomic.Int64
	queue     *fairQueue[string]
	ranking   ranking
	operation operation
	hub       *hub

	// intake is held for reading from an upload's arrival until it is in the ledger, so that closing the round waits for it.
	intake sync.RWMutex
	// naming is held to give out or give up a name, and for reading to hand in under one.
	naming sync.RWMutex
	// These bound the requests that hold an entry's files or a replay in memory.
	storing, unpacking, drawing chan struct{}

	attemptsByName, attemptsByAddress, signups attemptLimit
	// usage maps a team's id to its *teamUsage.
	usage                       sync.Map
	streams, receiving, viewing tally
	providers                   oidcProviders
	counters                    counters
	diskTrouble                 atomic.Bool
}

// Serve runs a server until the context ends.
func Serve(ctx context.Context, options Options) (err error) {
	s := &Server{
		Options: options, ledgers: map[string]*submission.Ledger{}, queue: newFairQueue[string](), hub: newHub(),
		storing: make(chan struct{}, maxStoring), unpacking: make(chan struct{}, maxUnpacking), drawing: make(chan struct{}, maxUnpacking),
		attemptsByName: attemptLimit{most: maxAttemptsByName}, attemptsByAddress: attemptLimit{most: maxAttemptsByAddress},
		signups: attemptLimit{most: maxSignupsByAddress},
	}
	s.operation.Meter, s.operation.changed = human.Silent, func() { s.hub.notify(topicStaff) }
	event, err := options.Load()
	if err != nil {
		return err
	}
	if s.db, err = OpenDatabase(event); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.db.Close()) }()
	unlock, err := disk.TryLock(event.Private("server", "lock"))
	if errors.Is(err, disk.ErrLocked) {
		return text.Errorf(event.File, 0, "another `podium serve` runs for this event; use that one, or stop it")
	} else if err != nil {
		return err
	}
	defer unlock()
	if s.stored, err = round.Open(event, event.Round); err != nil {
		return err
	}
	s.stored = s.stored.Only()
	if s.judge, err = engine.NewJudge(event, s.stored, options.Executor, options.Meter); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.judge.Journal.Close()) }()
	var stop context.CancelFunc
	s.ctx, stop = context.WithCancel(ctx)
	defer s.work.Wait()
	defer stop()
	return s.run(event)
}

func (s *Server) run(event *config.Event) error {
	listener, settings, url, err := s.Network.listen(event)
	if err != nil {
		return err
	}
	defer func() { _ = listener.Close() }() // the HTTP server has usually closed it
	s.url, s.spool = url, event.Private("server", "incoming")
	if err := errors.Join(os.RemoveAll(s.spool), os.MkdirAll(s.spool, 0o700), s.db.setURL(url)); err != nil {
		return err
	}
	if err := s.restore(event); err != nil {
		return err
	}
	organizer, err := s.firstOrganizer()
	if err != nil {
		return err
	}
	for range s.Parallel {
		s.work.Go(s.judgeUploads)
	}
	s.work.Go(s.watchFiles)
	s.work.Go(s.keepRanking)

	// Requests outlive s.ctx, so that an upload that is under way at a stop is still taken.
	site := &http.Server{
		Handler: s.handler(), TLSConfig: settings, ErrorLog: log.New(siteLog{s.Meter}, "", 0),
		ReadHeaderTimeout: 20 * time.Second, ReadTimeout: time.Minute, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 64 << 10,
	}
	failed := make(chan error, 1)
	go func(listener net.Listener) {
		if settings != nil {
			failed <- site.ServeTLS(listener, "", "")
		} else {
			failed <- site.Serve(listener)
		}
	}(listener)
	s.Ready(url, organizer)
	select {
	case err := <-failed:
		return err
	case <-s.ctx.Done():
	}
	const grace = 10 * time.Second
	ending, cancel := context.WithTimeout(context.Background(), grace)
	defer cancel()
	if site.Shutdown(ending) != nil {
		return site.Close()
	}
	return nil
}

// siteLog passes on what net/http reports, less the failed handshakes that every scanner causes.
type siteLog struct{ human.Meter }

func (l siteLog) Write(line []byte) (int, error) {
	if message := strings.TrimSpace(string(line)); !strings.Contains(message, "TLS handshake error") || strings.Contains(message, "acme") {
		l.Warn("%s", human.SafeText(message))
	}
	return len(line), nil
}

// firstOrganizer makes an organizer's account if there is none.
func (s *Server) firstOrganizer() (*Credentials, error) {
	accounts, err := s.db.Accounts()
	for _, account := range accounts {
		if account.Organizer {
			return nil, nil
		}
	}
	if err != nil {
		return nil, err
	}
	made, err := s.db.Add(Account{Name: "organizer", Organizer: true})
	if errors.As(err, new(*Refusal)) {
		return nil, refuse(http.StatusBadRequest, "there is no organizer; make one with `podium accounts add NAME --organizer`")
	} else if err != nil {
		return nil, err
	}
	return &made[0], nil
}
