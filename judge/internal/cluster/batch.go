package cluster

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/podium/podium/judge/internal/job"
)

// A dispatch is one batch on its way through the queue.
type dispatch struct {
	*Queue
	batch job.Batch
	// names has the task's name for each job, and index the way back for those not yet settled.
	names []string
	index map[string]int
	// next is the first job that was not yet offered.
	next int
	// out maps each task that is on the server to its lane.
	out map[string]string
}

// Do has the workers do a batch. It waits for workers and for the server without end.
func (q *Queue) Do(ctx context.Context, batch job.Batch) error {
	if len(batch.Jobs) == 0 {
		return nil
	}
	if q.stop == nil {
		if err := q.open(ctx); err != nil {
			return fmt.Errorf("putting the round on %s: %w", q.Address, err)
		}
	}
	d := dispatch{Queue: q, batch: batch, index: map[string]int{}, out: map[string]string{}}
	twins := map[string]int{}
	for i, j := range batch.Jobs {
		name := placeOf(j) + "-" + shortHash(j)
		twins[name]++
		d.names = append(d.names, fmt.Sprint(name, "-", twins[name]))
		d.index[d.names[i]] = i
	}
	err := d.run(ctx)
	if errors.Is(err, jetstream.ErrStreamNotFound) || errors.Is(err, jetstream.ErrNoStreamResponse) {
		return fmt.Errorf("%s no longer has this round; no recorded run is lost: give the same command again", q.Address)
	}
	return err
}

// placeOf opens the name of a task. It stays when an entry, a level or a limit changes.
func placeOf(j job.Job) string {
	place := []any{j.Contest.Name, j.Mode}
	for _, player := range j.Programs {
		place = append(place, player.Entry.Name, player.Compiler)
	}
	if j.Level != nil {
		place = append(place, j.Level.Name, j.Level.Form)
	}
	return shortHash(place)
}

func placeIn(name string) string {
	place, _, _ := strings.Cut(name, "-")
	return place
}

func (d *dispatch) run(ctx context.Context) error {
	const beat = time.Second
	tick := time.NewTicker(beat)
	defer tick.Stop()
	err := d.claim(ctx)
	if err == nil && d.batch.Jobs[0].Level == nil {
		err = d.withdrawOutdated(ctx)
	}
	for err == nil {
		if err = d.offer(ctx); err != nil || len(d.out) == 0 {
			break
		}
		select {
		case <-ctx.Done():
			err = ctx.Err()
		case msg := <-d.inbox:
			err = d.receive(ctx, msg)
		case p := <-d.postings:
			d.roster.note(p)
			d.show()
		case <-tick.C:
			if d.roster.seats(d.notice, job.Alone) == 0 {
				d.meter.Idle(beat)
			}
			if err = d.dispense(ctx); err == nil {
				d.show()
				d.explainWait()
				err = d.audit(ctx)
			}
		}
	}
	return err
}

// offer keeps enough tasks out that no worker waits, and few enough that a job
// is asked for shortly before it starts. Tasks that were handed back do not
// count, since they may wait for a worker that has not come yet.
func (d *dispatch) offer(ctx context.Context) error {
	room := 2 * max(d.roster.seats(d.notice, d.batch.Jobs[0].Mode), 1)
	for _, lane := range d.out {
		if lane == firstLane {
			room--
		}
	}
	for ; room > 0 && d.next < len(d.names); d.next++ {
		name := d.names[d.next]
		_, open := d.index[name]
		if _, out := d.out[name]; out || !open {
			continue
		}
		if !d.batch.Wanted(d.next) {
			delete(d.index, name)
			continue
		}
		if err := d.publish(ctx, name, rand.Text(), nil); err != nil {
			return err
		}
		room--
	}
	return nil
}

// publish puts a task into the lane of its needs, after all that it names.
func (d *dispatch) publish(ctx context.Context, name, id string, needs []string) error {
	j, lane := d.batch.Jobs[d.index[name]], laneOf(needs)
	if _, open := d.notice.Lanes[lane]; !open {
		if err := d.openLane(ctx, needs); err != nil {
			return err
		}
	}
	for _, in := range inputsOf(j) {
		if d.uploaded[in] {
			continue
		}
		if err := d.put(ctx, in.String(), func() ([]byte, error) { return in.pack(d.round.Store) }); err != nil {
			return fmt.Errorf("sending %s to %s: %w", in, d.Address, err)
		}
		d.uploaded[in] = true
	}
	d.out[name] = lane
	return d.send(ctx, d.notice.subject(tasks, lane, name), id, j)
}

// receive deals with a reply. An acknowledgement that is lost only brings it again.
func (d *dispatch) receive(ctx context.Context, msg jetstream.Msg) error {
	name := nameIn(msg.Subject())
	if _, unclaimed := d.inherited[name]; unclaimed {
		d.early[name] = msg
		return nil
	}
	if _, awaited := d.out[name]; awaited {
		if err := d.settle(ctx, name, msg); err != nil {
			return err
		}
	}
	if d.kept[name] {
		return nil
	}
	if object := msg.Headers().Get(bulkHeader); object == "" {
		_ = msg.Ack()
	} else if d.retry(ctx, requestTime, msg.DoubleAck) == nil {
		_ = d.objects.Delete(ctx, object) // or else it goes with the round
	}
	return nil
}

// settle passes a reply's report on, or else sends its task out again.
func (d *dispatch) settle(ctx context.Context, name string, msg jetstream.Msg) error {
	var r reply
	meta, err := msg.Metadata()
	if err == nil {
		err = d.read(ctx, msg.Headers(), msg.Data(), &r)
	}
	if err != nil {
		return fmt.Errorf("reading a worker's reply: %w", err)
	}
	// Giving the command again is how an organizer asks for a judge error to be redone.
	if r.Report == nil || failed(*r.Report) && meta.Sequence.Stream <= d.inheritedTo {
		return d.publish(ctx, name, fmt.Sprint("after-", meta.Sequence.Stream), r.Needs)
	}
	index := d.index[name]
	j := d.batch.Jobs[index]
	delete(d.index, name)
	delete(d.out, name)
	// No journal holds a build. Done again on another toolchain, it would void the entry's runs.
	if j.Level == nil && !failed(*r.Report) {
		d.kept[name] = true
	}
	d.show()
	return d.batch.Done(index, r.report(j))
}

// dispense fails the dispensable jobs whose toolchain every worker has missed.
func (d *dispatch) dispense(ctx context.Context) error {
	if !d.batch.Optional || d.roster.seats(d.notice, job.Alone) == 0 {
		return nil
	}
	for name, lane := range d.out {
		index, needs := d.index[name], d.notice.Lanes[lane]
		j := d.batch.Jobs[index]
		if d.waitFor(needs) == "" {
			continue
		}
		if err := d.withdraw(ctx, d.notice.subject(tasks, lane, name)); err != nil {
			return err
		}
		delete(d.index, name)
		delete(d.out, name)
		cause := "no worker has " + strings.Join(needs, " and ")
		d.meter.Warn("%s is skipped: %s", j.Programs[0].Entry.Name, cause)
		if err := d.batch.Done(index, j.Failed(cause, job.Host{})); err != nil {
			return err
		}
	}
	return nil
}

// audit renews the notice, and sends again what a crash of the server has lost.
func (d *dispatch) audit(ctx context.Context) error {
	if time.Since(d.audited) < d.notice.Lease {
		return nil
	}
	d.audited = time.Now()
	present, err := d.onServer(ctx)
	if err != nil {
		return err
	}
	for name, lane := range d.out {
		if present[name] != "" {
			continue
		}
		clear(d.uploaded)
		if err := d.publish(ctx, name, rand.Text(), d.notice.Lanes[lane]); err != nil {
			return err
		}
	}
	return d.announce(ctx)
}
