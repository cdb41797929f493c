package cluster

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/podium/podium/judge/internal/build"
	"github.com/podium/podium/judge/internal/cluster/natstest"
	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/games"
	"github.com/podium/podium/judge/internal/job"
	"github.com/podium/podium/judge/internal/sandbox"
	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/judge/internal/tui"
	"github.com/podium/podium/judge/results"
)

const maze = "maze 1\nfloor 0 0\n+---+---+\n|       |\n+---+---+\nhome 0 0 0 E\ncorn 0 1 0 3 2\n"

func TestMain(m *testing.M) {
	cache := must(os.MkdirTemp("", "podium-cache-"))
	if err := errors.Join(os.Setenv("PODIUM_CACHE", cache), os.Setenv("PODIUM_LOCKS", filepath.Join(cache, "locks"))); err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(cache) }()
	m.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A fixture is a server and a round, whose organizers and workers live in this process.
type fixture struct {
	*testing.T
	ctx    context.Context
	server *natstest.Server
	round  Round
	// log has what they all say.
	log *os.File
}

func newFixture(t *testing.T) *fixture { return newFixtureWith(t, plainConfig) }

const plainConfig = "jetstream { store_dir: queue }\n"

func writeConfig(t *testing.T, dir, config string) {
	if err := os.WriteFile(filepath.Join(dir, "nats.conf"), []byte(config), 0o600); err != nil {
		t.Fatal(err)
	}
}

func newFixtureWith(t *testing.T, config string) *fixture {
	t.Parallel()
	dir := t.TempDir()
	writeConfig(t, dir, config)
	r := &fixture{T: t, server: natstest.StartIn(t, dir, "-c", "nats.conf"), log: must(os.Create(filepath.Join(t.TempDir(), "log")))}
	r.round = Round{Key: "key", Name: "final", Store: store.Store{Dir: t.TempDir()}, Sandbox: sandbox.None}
	var cancel func()
	r.ctx, cancel = context.WithTimeout(t.Context(), 2*time.Minute)
	t.Cleanup(func() {
		cancel()
		_ = r.log.Close()
	})
	return r
}

func (r *fixture) dial() *Conn { return r.dialAt(r.server.URL()) }

func (r *fixture) dialAt(url string) *Conn {
	c := must(Dial(r.ctx, Server{URL: url}, tui.NewMeter(r.log)))
	r.Cleanup(c.Close)
	return c
}

func (r *fixture) queue() *Queue {
	q := NewQueue(r.dial(), r.round)
	r.Cleanup(func() { q.Leave() })
	return q
}

func (r *fixture) worker(jobs int) Worker {
	w, c := Worker{Games: games.All, Name: "busy", Jobs: jobs, Home: r.TempDir(), Sandbox: must(sandbox.Open(sandbox.Options{}))}, r.dial()
	var serving sync.WaitGroup
	serving.Go(func() {
		if err := errors.Join(w.Serve(r.ctx, c), w.Sandbox.Close()); err != nil {
			r.Error(err)
		}
	})
	r.Cleanup(serving.Wait)
	return w
}

// job has a shell script play a maze.
func (r *fixture) job(script string, mode job.Mode) job.Job {
	hamster := must(games.All.New("hamster"))
	limits := hamster.Rules().Limits
	limits.Step, limits.Total, limits.Startup = time.Minute, time.Minute, time.Minute
	source := must(r.round.Store.PutTree(store.Tree{{Path: "entry.sh", Data: []byte("#!/bin/sh\n" + script + "\n")}}))
	return job.Job{
		Contest:  &job.Contest{Name: "hamster", Game: must(game.Describe("hamster", hamster)), Limits: limits},
		Programs: []job.Program{{Entry: &job.Entry{Name: "script", Build: build.Request{Source: source}, Keys: []byte("{}")}}},
		Level:    &game.Level{Name: "m", Hash: must(r.round.Store.Put([]byte(maze)))}, Mode: mode,
	}
}

func (r *fixture) do(q *Queue, jobs ...job.Job) (reports []job.Report) {
	err := q.Do(r.ctx, job.Batch{Jobs: jobs, Wanted: func(int) bool { return true }, Done: func(_ int, report job.Report) error {
		reports = append(reports, report)
		return nil
	}})
	if err != nil || len(reports) != len(jobs) {
		r.Errorf("%d reports on %d jobs: %v", len(reports), len(jobs), err)
	}
	return reports
}

// doLater returns a function that waits for the reports.
func (r *fixture) doLater(q *Queue, jobs ...job.Job) func() []job.Report {
	reports := make(chan []job.Report, 1)
	go func() { reports <- r.do(q, jobs...) }()
	return func() []job.Report { return <-reports }
}

// nextTask takes a task as a worker would, and returns a function that replies to it.
func (r *fixture) nextTask() (jetstream.Msg, func(job.Report)) {
	c := r.dial()
	updates := make(chan kvUpdate[notice])
	ctx, stop := context.WithCancel(r.ctx)
	defer stop()
	go watch(ctx, c, c.notices, updates)
	var n notice
	for n.Consumers == nil {
		n = *(<-updates).value
	}
	l := &consumer{session: &session{service: &service{Conn: c}, notice: n}}
	if err := l.open(ctx, defaultConsumer); err != nil {
		r.Fatal(err)
	}
	msg := must(l.source.Next(jetstream.FetchContext(ctx)))
	return msg, func(report job.Report) {
		if err := (task{consumer: l, msg: msg, release: func() {}}).sendReply(r.ctx, replyWith(report)); err != nil {
			r.Fatal(err)
		}
	}
}

func (r *fixture) await(what string, happened func() bool) {
	r.Helper()
	for !happened() {
		if sleep(r.ctx, 20*time.Millisecond) != nil {
			r.Fatalf("gave up waiting for %s after:\n%s", what, must(os.ReadFile(r.log.Name())))
		}
	}
}

func TestTimedJobsRunAloneBesideAnotherRound(t *testing.T) {
	r := newFixture(t)
	r.worker(4)
	const script = "date +%s%N >&2; sleep 0.1; date +%s%N >&2"
	timed := r.doLater(r.queue(), slices.Repeat([]job.Job{r.job(script, job.Timed)}, 4)...)
	r.round.Key = "another"
	shared := r.do(r.queue(), slices.Repeat([]job.Job{r.job(script, job.Shared)}, 16)...)
	var spans [][2]int64
	for _, report := range slices.Concat(timed(), shared) {
		var span [2]int64
		if _, err := fmt.Sscan(string(report.Results[0].Log), &span[0], &span[1]); err != nil {
			t.Fatalf("%v in %+v", err, report)
		}
		spans = append(spans, span)
	}
	for i, alone := range spans[:4] {
		for _, other := range spans[i+1:] {
			if alone[0] < other[1] && other[0] < alone[1] {
				t.Errorf("a run during %v was beside a timed one during %v", other, alone)
			}
		}
	}
}

func TestAJobThatIsNoLongerWantedIsNotSent(t *testing.T) {
	r := newFixture(t)
	r.worker(1)
	done := 0
	err := r.queue().Do(r.ctx, job.Batch{
		Jobs: slices.Repeat([]job.Job{r.job("", job.Timed)}, 50), Wanted: func(int) bool { return done == 0 },
		Done: func(int, job.Report) error { done++; return nil },
	})
	if err != nil || done != 2 {
		t.Errorf("%d jobs were done, and one worker has two out: %v", done, err)
	}
}

func TestALargeReportArrivesWholeOnceAndOnlyAJournalConsumesIt(t *testing.T) {
	r := newFixture(t)
	j, first, full := r.job("", job.Shared), r.queue(), errors.New("the disk is full")
	sent := game.RunResult{Verdict: results.OK, Transcript: must(io.ReadAll(io.LimitReader(rand.Reader, 5<<20))), Log: []byte("\xff\x00")}
	ended := make(chan error)
	go func() {
		ended <- first.Do(r.ctx, job.Batch{Jobs: []job.Job{j}, Wanted: func(int) bool { return true }, Done: func(int, job.Report) error { return full }})
	}()
	_, answer := r.nextTask()
	answer(job.Report{Results: []game.RunResult{sent}})
	answer(job.Report{Results: []game.RunResult{{Verdict: results.TimeLimit}}})
	if err := <-ended; !errors.Is(err, full) || !first.Leave() {
		t.Fatal(err)
	}
	if got := r.do(r.queue(), j)[0].Results[0]; !bytes.Equal(got.Transcript, sent.Transcript) || !bytes.Equal(got.Log, sent.Log) {
		t.Errorf("got %s with %d bytes of transcript and the log %q", got.Verdict, len(got.Transcript), got.Log)
	}
}

func TestTheNextCommandKeepsBuildsAndRedoesJudgeErrors(t *testing.T) {
	r := newFixture(t)
	run, first := r.job("", job.Shared), r.queue()
	building := run
	building.Level = nil
	built := r.doLater(first, building)
	_, answer := r.nextTask()
	answer(job.Report{Build: build.Result{Log: "the first build"}})
	built()
	ctx, interrupt := context.WithCancel(r.ctx)
	ended := make(chan error)
	go func() {
		ended <- first.Do(ctx, job.Batch{Jobs: []job.Job{run}, Wanted: func(int) bool { return true }})
	}()
	_, answer = r.nextTask()
	interrupt()
	if err := <-ended; !errors.Is(err, context.Canceled) || !first.Leave() {
		t.Fatal(err)
	}
	answer(run.Failed("a passing fault", job.Host{}))

	second := r.queue()
	if got := r.do(second, building)[0].Build.Log; got != "the first build" {
		t.Errorf("the build's log is %q", got)
	}
	r.worker(1)
	if got := r.do(second, run)[0]; failed(got) {
		t.Errorf("got %+v", got)
	}
}

func TestBuildsWithdrawOnlyTheirContestsOutdatedRuns(t *testing.T) {
	r := newFixture(t)
	kept, changed, limited, foreign := r.job("", job.Shared), r.job("exit", job.Shared), r.job("", job.Shared), r.job("exit", job.Shared)
	limited.Contest.Limits.Total, foreign.Contest.Name = time.Hour, "other"
	building, first := kept, r.queue()
	building.Level = nil
	if err := first.Open(r.ctx); err != nil {
		t.Fatal(err)
	}
	for name, j := range map[string]job.Job{"kept": kept, "changed": changed, "limited": limited, "foreign": foreign} {
		if _, err := first.send(r.ctx, first.notice.subject(tasks, defaultConsumer, name), name, j); err != nil {
			t.Fatal(err)
		}
	}
	first.Leave()
	second := r.queue()
	if err := second.Do(r.ctx, job.Batch{Jobs: []job.Job{building}, Wanted: func(int) bool { return false }}); err != nil {
		t.Fatal(err)
	}
	if left := slices.Sorted(maps.Keys(must(second.tasksOnServer(r.ctx)))); !slices.Equal(left, []string{"foreign", "kept"}) {
		t.Errorf("the server has the tasks %v", left)
	}
}

func TestATaskThatTheServerLostIsSentAgain(t *testing.T) {
	r := newFixture(t)
	r.round.Lease = 3 * time.Second
	reports := r.doLater(r.queue(), r.job("", job.Shared))
	msg, _ := r.nextTask()
	if err := msg.DoubleAck(r.ctx); err != nil {
		t.Fatal(err)
	}
	r.worker(1)
	if got := reports(); failed(got[0]) {
		t.Errorf("got %+v", got)
	}
}

func TestAWorkerRefusesALevelOfTheWrongHash(t *testing.T) {
	r := newFixture(t)
	j, q := r.job("", job.Shared), r.queue()
	if err := q.Open(r.ctx); err != nil {
		t.Fatal(err)
	}
	if err := q.upload(r.ctx, input{hash: j.Level.Hash}.String(), []byte(maze+"\n")); err != nil {
		t.Fatal(err)
	}
	r.worker(1)
	if got := r.do(q, j)[0].Results[0]; got.Verdict != results.JudgeError || !strings.Contains(got.Message, "does not match its hash") {
		t.Errorf("got %+v", got)
	}
}

func TestARoundWhoseOrganizerStaysAwayIsRemoved(t *testing.T) {
	r := newFixture(t)
	w, q := r.worker(1), r.queue()
	r.do(q, r.job("", job.Shared))
	q.Leave()
	if !natstest.Holds(w.Home, maze) || !natstest.Holds(r.server.Dir, maze) {
		t.Fatal("the level is gone too early")
	}
	q.notice.Expiry = time.Second
	if err := q.announce(r.ctx); err != nil {
		t.Fatal(err)
	}
	r.await("the level to go", func() bool { return !natstest.Holds(w.Home, maze) && !natstest.Holds(r.server.Dir, maze) })
}

func TestTheOrganizerNamesAWorkerWithAWeakSandbox(t *testing.T) {
	r := newFixture(t)
	r.round.Sandbox = sandbox.Landlock
	c := r.dial()
	if err := putJSON(r.ctx, c.statuses, "weak", status{Format: format, Name: "laptop", Build: c.build, Sandbox: sandbox.None}); err != nil {
		t.Fatal(err)
	}
	j := r.job("", job.Shared)
	reports := r.doLater(r.queue(), j)
	r.await("the reason", func() bool {
		return natstest.Holds(r.log.Name(), "not laptop: its sandbox is none, and the event asks for landlock")
	})
	_, answer := r.nextTask()
	answer(job.Report{})
	if got := reports()[0]; !failed(got) {
		t.Errorf("a report without outcomes became %+v", got)
	}
}
