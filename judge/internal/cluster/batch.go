package cluster

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/podium/podium/judge/internal/job"
)

// A batchRun is one batch on its way through the queue. All but inbox belongs to the goroutine that called Do.
type batchRun struct {
	*Queue
	batch job.Batch
	// taskNames has the task's name for each job, and index the way back for those not yet done.
	taskNames []string
	index     map[string]int
	// next is the first job that was not yet offered.
	next int
	// out maps each task that is on the server to its consumer.
	out map[string]string
	// held has the files that must stay on the server while the batch runs.
	held map[string]*upload
	// checked is when the server was last asked whether it has them all.
	checked time.Time

	// inbox has replies, under the queue's lock. wake says that they or the workers have changed.
	inbox []jetstream.Msg
	wake  chan struct{}
}

// Do has the workers do a batch. It waits for workers and for the server without end.
func (q *Queue) Do(ctx context.Context, batch job.Batch) error {
	if len(batch.Jobs) == 0 {
		return nil
	}
	if err := q.Open(ctx); err != nil {
		return err
	}
	b := q.register(batch)
	batchCtx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(q.running, cancel)()
	err := b.resume(batchCtx)
	if err == nil {
		err = b.run(batchCtx)
	}
	for restored := (time.Time{}); roundGone(err) && time.Since(restored) > q.currentNotice().Lease; {
		q.warnOnce("restore", fmt.Errorf("%s has lost the round; sending its jobs again", q.Address))
		restored, b.checked = time.Now(), time.Time{}
		if err = q.restore(batchCtx); err == nil {
			err = b.run(batchCtx)
		}
	}
	b.unregister(ctx, err == nil)
	if err != nil && ctx.Err() == nil && q.running.Err() != nil {
		return context.Cause(q.running)
	}
	return err
}

func (q *Queue) register(batch job.Batch) *batchRun {
	b := &batchRun{Queue: q, batch: batch, index: map[string]int{}, out: map[string]string{}, held: map[string]*upload{}, checked: time.Now(), wake: make(chan struct{}, 1)}
	for _, j := range batch.Jobs {
		b.taskNames = append(b.taskNames, placeOf(j)+"-"+shortHash(j))
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	for i, name := range b.taskNames {
		if q.round.Continuous {
			name += "-" + rand.Text()
		} else { // the next command must arrive at the same name
			q.uses[name]++
			name = fmt.Sprint(name, "-", q.uses[name])
		}
		b.taskNames[i], b.index[name], q.batches[name] = name, i, b
	}
	return b
}

// unregister leaves the tasks of an unfinished batch to the next command, or else stops them.
func (b *batchRun) unregister(ctx context.Context, finished bool) {
	b.releaseUploads()
	b.mu.Lock()
	for _, name := range b.taskNames {
		delete(b.batches, name)
		if !finished && !b.round.Continuous {
			b.kept[name] = true
		}
	}
	b.mu.Unlock()
	if b.round.Continuous {
		ctx, cancel := shutdownContext(ctx)
		defer cancel()
		for name, consumer := range b.out {
			_ = b.withdraw(ctx, b.names.subject(tasks, consumer, name)) // or else its reply is dropped
		}
	}
}

// placeOf opens the name of a task. It stays when an entry, a level or a limit changes.
func placeOf(j job.Job) string {
	place := []any{j.Contest.Name, j.Mode}
	for _, program := range j.Programs {
		place = append(place, program.Entry.Name, program.Compiler)
	}
	if j.Level != nil {
		place = append(place, j.Level.Name, j.Level.Form)
	}
	if j.Check != nil {
		place = append(place, j.Check.Name, len(j.Check.Ask) > 0)
	}
	return shortHash(place)
}

func placeIn(name string) string {
	place, _, _ := strings.Cut(name, "-")
	return place
}

// deliver needs the queue's lock.
func (b *batchRun) deliver(msg jetstream.Msg) {
	b.inbox = append(b.inbox, msg)
	b.notify()
}

func (b *batchRun) notify() {
	select {
	case b.wake <- struct{}{}:
	default:
	}
}

// nextReply returns nil if there is none.
func (b *batchRun) nextReply() (msg jetstream.Msg) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.inbox) > 0 {
		msg, b.inbox = b.inbox[0], b.inbox[1:]
		b.notify()
	}
	return msg
}

func (b *batchRun) run(ctx context.Context) (err error) {
	const interval = time.Second
	tick := time.NewTicker(interval)
	defer tick.Stop()
	for err == nil {
		if err = b.offer(ctx); err != nil || len(b.out) == 0 {
			break
		}
		select {
		case <-ctx.Done():
			err = ctx.Err()
		case <-b.wake:
			if msg := b.nextReply(); msg != nil {
				err = b.receive(ctx, msg)
			}
			b.showProgress()
		case <-tick.C:
			if b.slots(job.Alone) == 0 {
				b.meter.Idle(interval)
			}
			if err = b.skipOptional(ctx); err == nil {
				b.showProgress()
				b.explainWait()
				err = b.resendLost(ctx)
			}
		}
	}
	return err
}

// offer keeps enough tasks out that no worker waits, and few enough that a job
// is asked for shortly before it starts. Tasks that were handed back do not
// count, since they may wait for a worker that has not come yet.
func (b *batchRun) offer(ctx context.Context) error {
	room := 2 * max(b.slots(b.batch.Jobs[0].Mode), 1)
	for _, consumer := range b.out {
		if consumer == defaultConsumer {
			room--
		}
	}
	for ; room > 0 && b.next < len(b.taskNames); b.next++ {
		name := b.taskNames[b.next]
		_, open := b.index[name]
		if _, out := b.out[name]; out || !open {
			continue
		}
		if !b.batch.Wanted(b.next) {
			delete(b.index, name)
			continue
		}
		if err := b.sendTask(ctx, name, rand.Text(), nil); err != nil {
			return err
		}
		room--
	}
	return nil
}

// sendTask sends a task to the consumer for its needs, after all that it names.
func (b *batchRun) sendTask(ctx context.Context, name, id string, needs []string) error {
	j, consumer := b.batch.Jobs[b.index[name]], consumerFor(needs)
	if _, known := b.currentNotice().Consumers[consumer]; !known {
		if err := b.configure(ctx, func() error { return b.addConsumer(ctx, needs) }); err != nil {
			return err
		}
	}
	for _, in := range inputsOf(j) {
		if err := b.provide(ctx, in); err != nil {
			return fmt.Errorf("sending %s to %s: %w", in, b.Address, err)
		}
	}
	b.out[name] = consumer
	filed, err := b.send(ctx, b.names.subject(tasks, consumer, name), id, j)
	if filed {
		b.hold(id, false)
	}
	if err != nil {
		return fmt.Errorf("sending a job to %s: %w", b.Address, err)
	}
	return nil
}

// receive deals with a reply. An acknowledgement that is lost only brings it again.
func (b *batchRun) receive(ctx context.Context, msg jetstream.Msg) error {
	name := nameIn(msg.Subject())
	if _, awaited := b.out[name]; awaited {
		if err := b.applyReply(ctx, name, msg); err != nil {
			return err
		}
	}
	b.mu.Lock()
	kept := b.kept[name]
	b.mu.Unlock()
	if !kept {
		b.discard(ctx, msg)
	}
	return nil
}

// applyReply passes a reply's report on, or else sends its task out again.
func (b *batchRun) applyReply(ctx context.Context, name string, msg jetstream.Msg) error {
	var r reply
	meta, err := msg.Metadata()
	if err == nil {
		err = b.read(ctx, msg.Headers(), msg.Data(), &r)
	}
	if err != nil {
		return fmt.Errorf("reading a worker's reply: %w", err)
	}
	j := b.batch.Jobs[b.index[name]]
	b.mu.Lock()
	inherited := meta.Sequence.Stream <= b.inheritedTo
	// No journal holds a build. Done again on another toolchain, it would void the entry's runs.
	if j.OnlyBuilds() && r.Report != nil && !failed(*r.Report) && !b.round.Continuous {
		b.kept[name] = true
	}
	b.mu.Unlock()
	// Giving the command again is how an organizer asks for a judge error to be redone.
	if r.Report == nil || failed(*r.Report) && inherited {
		return b.sendTask(ctx, name, fmt.Sprint("after-", meta.Sequence.Stream), r.Needs)
	}
	return b.done(name, r.report(j))
}

func (b *batchRun) done(name string, report job.Report) error {
	index := b.index[name]
	delete(b.index, name)
	delete(b.out, name)
	return b.batch.Done(index, report)
}

// skipOptional fails the optional jobs whose toolchain every worker has missed.
func (b *batchRun) skipOptional(ctx context.Context) error {
	if !b.batch.Optional || b.slots(job.Alone) == 0 {
		return nil
	}
	for name, consumer := range b.out {
		j, needs := b.batch.Jobs[b.index[name]], b.currentNotice().Consumers[consumer]
		if b.waitMessage(needs) == "" {
			continue
		}
		if err := b.withdraw(ctx, b.names.subject(tasks, consumer, name)); err != nil {
			return err
		}
		cause := "no worker has " + strings.Join(needs, " and ")
		b.meter.Warn("%s is skipped: %s", j.Programs[0].Entry.Name, cause)
		if err := b.done(name, j.Failed(cause, job.Host{})); err != nil {
			return err
		}
	}
	return nil
}

// resendLost sends again what a crash of the server has lost.
func (b *batchRun) resendLost(ctx context.Context) error {
	n := b.currentNotice()
	if time.Since(b.checked) < n.Lease {
		return nil
	}
	b.checked = time.Now()
	present, err := b.tasksOnServer(ctx)
	if err != nil {
		return err
	}
	for name, consumer := range b.out {
		if present[name] != "" {
			continue
		}
		b.doubtUploads()
		if err := b.sendTask(ctx, name, rand.Text(), n.Consumers[consumer]); err != nil {
			return err
		}
	}
	// A server whose disk is full takes no reply, and this is where the organizer learns of it.
	if err := b.configure(ctx, func() error { return b.announce(ctx) }); err != nil {
		return fmt.Errorf("%s refuses more data: %w; make room on its disk, or raise the limits of JetStream", b.Address, err)
	}
	return nil
}
