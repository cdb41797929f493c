package cluster

import (
	"context"
	"errors"
	"slices"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/podium/podium/judge/internal/job"
	"github.com/podium/podium/judge/internal/store"
)

// claim takes up the batch's tasks that an earlier command left on the server. It
// withdraws those whose place another job has now.
func (d *dispatch) claim(ctx context.Context) error {
	places := map[string]bool{}
	for _, name := range d.names {
		places[placeIn(name)] = true
	}
	for name, subject := range d.inherited {
		if !places[placeIn(name)] {
			continue
		}
		delete(d.inherited, name)
		var err error
		if _, ours := d.index[name]; ours {
			d.out[name] = d.laneIn(subject)
		} else {
			err = d.withdraw(ctx, subject)
		}
		if msg := d.early[name]; msg != nil && err == nil {
			delete(d.early, name)
			err = d.receive(ctx, msg)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// withdrawOutdated withdraws a contest's inherited tasks whose limits or entries have
// changed or gone. The batch must be the contest's builds, which name all that counts.
// They come first, and would otherwise wait for hours behind runs that nobody wants.
func (d *dispatch) withdrawOutdated(ctx context.Context) error {
	current := map[string]bool{}
	for _, j := range d.batch.Jobs {
		current[store.HashOf(j.Contest, j.Programs[0].Entry)] = true
	}
	for name, subject := range d.inherited {
		msg, err := d.findTask(ctx, subject)
		if err != nil {
			return err
		} else if msg == nil {
			continue
		}
		var j job.Job
		if err := d.read(ctx, msg.Header, msg.Data, &j); err != nil {
			return err
		}
		outdated := func(p job.Program) bool { return !current[store.HashOf(j.Contest, p.Entry)] }
		if j.Contest.Name != d.batch.Jobs[0].Contest.Name || !slices.ContainsFunc(j.Programs, outdated) {
			continue
		}
		delete(d.inherited, name)
		if err := d.withdraw(ctx, subject); err != nil {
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
