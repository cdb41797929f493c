package cluster

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/podium/podium/judge/internal/build"
	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/job"
)

// A task is a job in a worker's hands.
type task struct {
	*consumer
	msg jetstream.Msg
	job job.Job
	// attempt counts from 1. Only a worker that falls silent raises it: one that
	// hands a task back has it published anew.
	attempt uint64
	// release gives up the task's part of the machine. It may be called again.
	release func()
}

// take starts a task as soon as the machine has room for it, and returns its
// [session.share], or 0 if it cannot be read.
func (c *consumer) take(msg jetstream.Msg) (share int64) {
	meta, err := msg.Metadata()
	if err != nil {
		return 0
	}
	t := task{consumer: c, msg: msg, attempt: meta.NumDelivered, release: func() {}}
	ctx, stop := context.WithCancel(c.ctx)
	c.running.Go(func() { c.keepAlive(ctx, msg, meta.Sequence.Stream, stop) })
	if err := c.streams.read(ctx, msg.Headers(), msg.Data(), &t.job); err != nil || t.job.Contest == nil || len(t.job.Programs) == 0 {
		defer stop()
		t.answer(ctx, replyWith(job.Report{Failure: fmt.Sprint("the worker could not read the job: ", err), Host: c.host}))
		return 0
	}
	share = c.share(t.job)
	weight := share
	// The last attempt is alone, so that no job is blamed for what its neighbour did.
	if t.job.Mode != job.Shared || t.attempt == mostAttempts {
		weight = wholeMachine
	}
	if c.machine.Acquire(ctx, weight) != nil {
		defer stop()
		t.handBack()
		return share
	}
	t.release = sync.OnceFunc(func() { c.machine.Release(weight) })
	c.running.Go(func() {
		defer stop()
		defer t.release()
		t.answer(ctx, t.do(ctx))
	})
	return share
}

// keepAlive tells the server that a task is in progress, and stops it once it is
// no longer in the queue: withdrawn, or done by another worker.
func (c *consumer) keepAlive(ctx context.Context, msg jetstream.Msg, sequence uint64, stop func()) {
	const renewalsPerLease = 5
	interval := c.notice.Lease / renewalsPerLease
	// A server that is shutting down may deny a message once.
	for missed := 0; missed < 2; {
		if sleep(ctx, interval) != nil {
			return
		}
		_ = msg.InProgress() // while the server is away, this waits in the client for its return
		if !c.nc.IsConnected() {
			continue
		}
		asking, cancel := context.WithTimeout(ctx, interval)
		if _, err := c.streams.tasks.GetMsg(asking, sequence); errors.Is(err, jetstream.ErrMsgNotFound) {
			missed++
		} else {
			missed = 0
		}
		cancel()
	}
	stop()
}

// do returns the reply to the task, which means nothing if ctx has ended.
func (t task) do(ctx context.Context) reply {
	if t.attempt > mostAttempts {
		return t.failure("%d workers died or fell silent while they had this job", mostAttempts)
	}
	if err := t.fetch(t.job); err != nil {
		return t.failure("the worker %s could not fetch its files: %v", t.Name, err)
	}
	host := t.host
	for _, program := range t.job.Programs {
		// Other jobs may wait for the same build, so it ends only with the round.
		run, err := t.runner.NewRun(t.ctx, t.job, program, game.Level{})
		if missing, ok := errors.AsType[*build.MissingToolchain](err); ok {
			if t.noteMissing(t.notice.ID, missing.Command) {
				t.meter.Warn("this worker takes no job like those of %s: %v", program.Entry.Name, missing)
			}
			return reply{Needs: withElement(t.needs, missing.Command)}
		}
		if used := run.Program.Toolchain; used != "" {
			host.Toolchains = withElement(host.Toolchains, used)
		}
	}
	report, err := t.runner.Execute(ctx, t.job)
	if err != nil && ctx.Err() == nil {
		report = t.job.Failed(err.Error(), job.Host{})
	}
	if report.Lacks != "" {
		if t.noteMissing(t.notice.ID, report.Lacks) {
			t.meter.Warn("this worker leaves the check %s to others: %s", t.job.Check.Name, report.Failure)
		}
		return reply{Needs: withElement(t.needs, report.Lacks)}
	}
	report.Host = host
	return replyWith(report)
}

// withElement returns a sorted set with one more element.
func withElement(set []string, element string) []string {
	return slices.Compact(slices.Sorted(slices.Values(append(slices.Clone(set), element))))
}

func (t task) failure(format string, args ...any) reply {
	return replyWith(t.job.Failed(fmt.Sprintf(format, args...), t.host))
}

// answer sends a reply, or else the reason why it could not be sent.
func (t task) answer(ctx context.Context, r reply) {
	err := ctx.Err()
	if err == nil {
		err = t.sendReply(ctx, r)
	}
	if err != nil && ctx.Err() == nil {
		err = t.sendReply(ctx, t.failure("the worker %s could not send its report: %v", t.Name, err))
	}
	switch {
	case err == nil && r.Report != nil:
		t.done.Add(1)
	case err != nil && ctx.Err() != nil:
		t.handBack()
	case err != nil:
		t.meter.Warn("a report is lost, and its job will be done again: %v", err)
	}
}

// handBack passes the task on at once if the worker is stopping. In any other case
// that ends a task early, nobody wants it any more.
func (t task) handBack() {
	if t.workerCtx.Err() == nil {
		return
	}
	ctx, cancel := shutdownContext(t.workerCtx)
	defer cancel()
	_ = t.sendReply(ctx, reply{Needs: t.needs}) // or else the lease runs out
}

func (t task) sendReply(ctx context.Context, r reply) error {
	if _, err := t.streams.send(ctx, t.notice.subject(replies, nameIn(t.msg.Subject())), rand.Text(), r); err != nil {
		return err
	}
	t.release()
	// The reply is safe. Without the acknowledgement there will be a second, which is dropped.
	_ = t.retry(ctx, requestTime, t.msg.DoubleAck)
	return nil
}
