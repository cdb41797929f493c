package cluster

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/podium/podium/judge/internal/job"
	"github.com/podium/podium/judge/internal/store"
)

// resume takes up the batch's tasks that an earlier command left on the server, and
// withdraws those that no longer count.
func (b *batchRun) resume(ctx context.Context) error {
	for _, subject := range b.claim() {
		if err := b.withdraw(ctx, subject); err != nil {
			return err
		}
	}
	if b.batch.Jobs[0].OnlyBuilds() {
		return b.withdrawOutdated(ctx)
	}
	return nil
}

// claim returns the subjects of the inherited tasks whose place another job has now.
func (b *batchRun) claim() (replaced []string) {
	places := map[string]bool{}
	for _, name := range b.taskNames {
		places[placeIn(name)] = true
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	for name, subject := range b.inherited {
		if other := b.batches[name]; !places[placeIn(name)] || other != nil && other != b {
			continue
		}
		delete(b.inherited, name)
		if _, ours := b.index[name]; ours {
			b.out[name] = b.consumerIn(subject)
		} else {
			replaced = append(replaced, subject)
		}
		for _, msg := range b.early[name] {
			b.deliver(msg)
		}
		delete(b.early, name)
	}
	return replaced
}

// consumerIn returns the consumer of a task's subject, and nothing for that of a reply.
func (q *Queue) consumerIn(subject string) string {
	rest, isTask := strings.CutPrefix(subject, q.names.subject(tasks, ""))
	if !isTask {
		return ""
	}
	consumer, _, _ := strings.Cut(rest, ".")
	return consumer
}

// withdrawOutdated withdraws a contest's inherited tasks whose limits or entries have
// changed or gone. The batch must be the contest's builds, which name all that counts.
// They come first, and would otherwise wait for hours behind runs that nobody wants.
func (b *batchRun) withdrawOutdated(ctx context.Context) error {
	current := map[string]bool{}
	for _, j := range b.batch.Jobs {
		current[store.HashOf(j.Contest, j.Programs[0].Entry)] = true
	}
	b.mu.Lock()
	inherited := maps.Clone(b.inherited)
	b.mu.Unlock()
	for name, subject := range inherited {
		msg, err := b.findTask(ctx, subject)
		if err != nil {
			return err
		} else if msg == nil {
			continue
		}
		var j job.Job
		if err := b.read(ctx, msg.Header, msg.Data, &j); err != nil {
			return err
		}
		outdated := func(p job.Program) bool { return !current[store.HashOf(j.Contest, p.Entry)] }
		if j.Contest.Name != b.batch.Jobs[0].Contest.Name || !slices.ContainsFunc(j.Programs, outdated) {
			continue
		}
		b.mu.Lock()
		delete(b.inherited, name)
		b.mu.Unlock()
		if err := b.withdraw(ctx, subject); err != nil {
			return err
		}
	}
	return nil
}

// findTask returns nil if no task waits or runs under a subject.
func (q *Queue) findTask(ctx context.Context, subject string) (msg *jetstream.RawStreamMsg, err error) {
	err = q.retry(ctx, requestTime, func(ctx context.Context) (err error) {
		if msg, err = q.tasks.GetLastMsgForSubject(ctx, subject); errors.Is(err, jetstream.ErrMsgNotFound) {
			return nil
		}
		return err
	})
	return msg, err
}

// withdraw deletes a task, which also stops the worker that has it.
func (q *Queue) withdraw(ctx context.Context, subject string) error {
	return q.retry(ctx, requestTime, func(ctx context.Context) error {
		msg, err := q.findTask(ctx, subject)
		if msg == nil {
			return err
		}
		return q.tasks.DeleteMsg(ctx, msg.Sequence)
	})
}
