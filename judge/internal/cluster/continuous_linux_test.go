package cluster

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/podium/podium/judge/internal/job"
)

func TestConcurrentBatchesEachGetTheirOwnReports(t *testing.T) {
	for _, continuous := range []bool{false, true} {
		t.Run(fmt.Sprint("continuous=", continuous), func(t *testing.T) {
			r := newFixture(t)
			r.round.Continuous = continuous
			r.worker(3)
			q := r.queue()
			var batches sync.WaitGroup
			for i := range 12 {
				word := fmt.Sprint("batch-", i%4) // so that equal jobs are out at once
				j := r.job("echo "+word+" >&2", job.Shared)
				batches.Go(func() {
					for _, report := range r.do(q, j, j) {
						if log := string(report.Results[0].Log); strings.TrimSpace(log) != word {
							t.Errorf("%s got the log %q", word, log)
						}
					}
				})
			}
			batches.Wait()
			if workers := q.Workers(); len(workers) != 1 || !strings.HasPrefix(workers[0], "busy: up to 3 jobs at once") {
				t.Errorf("the workers are %+v", workers)
			}
		})
	}
}

func TestAContinuousQueueKeepsNoBuildAndNoCancelledJob(t *testing.T) {
	r := newFixture(t)
	r.round.Continuous = true
	q, run := r.queue(), r.job("", job.Shared)
	building := run
	building.Level = nil
	built := r.doLater(q, building)
	_, answer := r.nextTask()
	answer(job.Report{})
	built()
	ctx, cancel := context.WithCancel(r.ctx)
	ended := make(chan error)
	go func() { ended <- q.Do(ctx, job.Batch{Jobs: []job.Job{run}, Wanted: func(int) bool { return true }}) }()
	r.nextTask()
	cancel()
	if err := <-ended; !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	r.await("empty streams", func() bool { return len(must(q.tasksOnServer(r.ctx))) == 0 })
}

func TestAContinuousQueueKeepsOnlyItsLevels(t *testing.T) {
	r := newFixtureWith(t, plainConfig+"max_payload: 4096")
	r.round.Continuous, r.round.Lease = true, time.Second
	q, j := r.queue(), r.job("# "+strings.Repeat("x", 20_000), job.Shared)
	j.Level.Name = strings.Repeat("m", 5000) // so that the task is a file too
	stored := func() (names []string) {
		info := must(must(q.js.Stream(r.ctx, q.names.stream(files))).Info(r.ctx, jetstream.WithSubjectFilter(">")))
		return slices.Collect(maps.Keys(info.State.Subjects))
	}
	for range 2 { // the second time, the entry must be sent again
		done := r.doLater(q, j)
		_, answer := r.nextTask()
		q.removeUnused(time.Now().Add(time.Minute))
		if !must(q.has(r.ctx, "trees/"+j.Programs[0].Entry.Build.Source)) {
			t.Error("the entry of a running job is not on the server")
		}
		answer(job.Report{})
		done()
		r.await("only the level", func() bool {
			return slices.Equal(stored(), []string{q.names.subject(files, "files/"+j.Level.Hash, headPart)})
		})
	}
	if q.removeUnused(time.Now().Add(2 * DefaultExpiry)); len(stored()) > 0 {
		t.Errorf("an old level stays: %v", stored())
	}
}

func TestAnEntryStaysWhileAnyBatchNeedsIt(t *testing.T) {
	r := newFixture(t)
	r.round.Continuous = true
	q, j := r.queue(), r.job("", job.Shared)
	first := r.doLater(q, j)
	_, answerFirst := r.nextTask()
	second := r.doLater(q, j)
	_, answerSecond := r.nextTask()
	answerFirst(job.Report{})
	first()
	if q.removeUnused(time.Now().Add(2 * DefaultExpiry)); !must(q.has(r.ctx, "trees/"+j.Programs[0].Entry.Build.Source)) {
		t.Error("the entry went with the first of two uploads")
	}
	answerSecond(job.Report{})
	second()
}

func TestAnIdleQueueKeepsItsRoundAlive(t *testing.T) {
	r := newFixture(t)
	r.round.Lease = 100 * time.Millisecond
	q := r.queue()
	if err := q.Open(r.ctx); err != nil {
		t.Fatal(err)
	}
	first := must(q.notices.Get(r.ctx, q.key)).Revision()
	r.await("a newer notice", func() bool { return must(q.notices.Get(r.ctx, q.key)).Revision() > first })
}

func TestAQueueOutlastsAServerThatLosesItsDisk(t *testing.T) {
	r := newFixture(t)
	r.round.Continuous, r.round.Lease = true, 3*time.Second
	r.worker(1)
	q := r.queue()
	r.do(q, r.job("", job.Shared))
	r.server.Stop(os.Kill)
	if err := os.RemoveAll(filepath.Join(r.server.Dir, "queue")); err != nil {
		t.Fatal(err)
	}
	r.server.Resume()
	for _, report := range r.do(q, r.job("exit", job.Shared)) {
		if failed(report) {
			t.Errorf("got %+v", report)
		}
	}
}
