package cluster

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/semaphore"

	"github.com/podium/podium/judge/internal/sandbox"
	"github.com/podium/podium/judge/internal/store"
)

// A Round is what a [Queue] has judged.
type Round struct {
	// Key is the same each time that the organizer's command starts on this round,
	// and that of no other round. Name is for people.
	Key, Name string
	Store     store.Store
	// Sandbox is the weakest that a worker may have.
	Sandbox sandbox.Isolation
	// Fresh names the fresh start of each contest whose runs are all to be done
	// again. One that an earlier command did not name voids that command's work.
	Fresh []string
	// Continuous is for a server, whose batches come one submission at a time. The queue
	// takes up no earlier command's work, stops the jobs of a batch that is cancelled, and
	// removes files from the server once they are no longer used.
	Continuous bool
	// Lease and Expiry are [DefaultLease] and [DefaultExpiry] if zero.
	Lease, Expiry time.Duration
}

// A Queue is the executor that has workers do the jobs. Any goroutine may call it.
type Queue struct {
	roundStreams
	round Round
	key   string

	// configuring is held while the round's streams, consumers or notice are changed on the server.
	configuring *semaphore.Weighted
	// running ends, with the cause, when no more replies will be received.
	running    context.Context
	stop       context.CancelCauseFunc
	background sync.WaitGroup

	// mu guards the rest, and is never held while the server is asked.
	mu sync.Mutex
	// notice changes only in Consumers once the queue is open, and that map is replaced whole.
	notice  notice
	workers workerList
	// uploads has the files on the server by name.
	uploads map[string]*upload
	// batches maps the name of each task of a running batch to that batch, and
	// uses counts the tasks that each job has been, so that no name is given twice.
	batches map[string]*batchRun
	uses    map[string]int
	// inherited maps each task that an earlier command left, and no batch has claimed yet, to its
	// subject. early has the replies to them, which have sequence numbers up to inheritedTo.
	inherited   map[string]string
	early       map[string][]jetstream.Msg
	inheritedTo uint64
	// kept has the tasks whose replies stay on the server until the round ends.
	kept map[string]bool
}

// NewQueue returns a queue for a round. It touches the round only with [Queue.Open] or the
// first batch, when the caller has made sure that no other command works on it.
func NewQueue(c *Conn, round Round) *Queue {
	return &Queue{
		roundStreams: roundStreams{Conn: c}, round: round, key: shortHash(round.Key), configuring: semaphore.NewWeighted(1),
		workers: workerList{byKey: map[string]seenWorker{}, told: map[string]bool{}},
		uploads: map[string]*upload{}, batches: map[string]*batchRun{}, uses: map[string]int{},
		early: map[string][]jetstream.Msg{}, kept: map[string]bool{},
	}
}

// Open puts the round on the server, unless it is there.
func (q *Queue) Open(ctx context.Context) error {
	err := q.configure(ctx, func() error {
		if q.stop != nil {
			return nil
		}
		return q.start(ctx)
	})
	if err != nil {
		return fmt.Errorf("putting the round on %s: %w", q.Address, err)
	}
	return nil
}

// Leave stops listening, and says whether the round stays on the server. If so,
// workers go on with what they have, and the next queue of this round takes it up.
// It must not overlap with Open or the start of a batch.
func (q *Queue) Leave() (stays bool) {
	if q.stop != nil {
		q.stop(errors.New("the queue is closed"))
		q.background.Wait()
	}
	return q.currentNotice().ID != ""
}

// Finish ends the round, which removes its entries and levels from the server and the workers.
func (q *Queue) Finish(ctx context.Context) error {
	if !q.Leave() {
		return nil
	}
	if err := q.remove(ctx, q.key, q.names); err != nil {
		return fmt.Errorf("the round's levels are still on %s: %w; run the command again to remove them", q.Address, err)
	}
	return nil
}

func (q *Queue) configure(ctx context.Context, change func() error) error {
	if err := q.configuring.Acquire(ctx, 1); err != nil {
		return err
	}
	defer q.configuring.Release(1)
	return change()
}

func (q *Queue) currentNotice() notice {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.notice
}

func (q *Queue) start(ctx context.Context) error {
	if err := q.takeOver(ctx); err != nil {
		return err
	}
	if err := q.createStreams(ctx); err != nil {
		return err
	}
	var source jetstream.Consumer
	var inheritedTo uint64
	err := q.retry(ctx, requestTime, func(ctx context.Context) (err error) {
		if q.tasks, err = q.js.Stream(ctx, q.names.stream(tasks)); err != nil {
			return err
		}
		if q.files, err = q.js.Stream(ctx, q.names.stream(files)); err == nil {
			source, inheritedTo, err = q.rewindReplies(ctx)
		}
		return err
	})
	if err != nil {
		return err
	}
	inherited, err := q.tasksOnServer(ctx)
	if err != nil {
		return err
	}
	if err := q.addConsumer(ctx, nil); err != nil {
		return err
	}
	q.inherited, q.inheritedTo = inherited, inheritedTo
	q.running, q.stop = context.WithCancelCause(q.open)
	updates := make(chan kvUpdate[status])
	q.background.Go(func() { watch(q.running, q.Conn, q.statuses, updates) })
	q.background.Go(func() { q.followWorkers(updates) })
	q.background.Go(func() { q.receiveReplies(source) })
	q.background.Go(q.renewNotice)
	if q.round.Continuous {
		q.background.Go(q.keepRemovingUnused)
	}
	return nil
}

// takeOver goes on under an earlier command's notice if its work still counts, and else removes that work.
func (q *Queue) takeOver(ctx context.Context) error {
	var earlier notice
	err := q.retry(ctx, requestTime, func(ctx context.Context) error {
		entry, err := q.notices.Get(ctx, q.key)
		if errors.Is(err, jetstream.ErrKeyNotFound) {
			return nil
		} else if err != nil {
			return err
		}
		return json.Unmarshal(entry.Value(), &earlier)
	})
	if err != nil {
		return err
	}
	n := notice{
		Format: format, ID: rand.Text(), Name: q.round.Name, Build: q.build, Sandbox: q.round.Sandbox, Fresh: q.round.Fresh,
		Lease: cmp.Or(q.round.Lease, DefaultLease), Expiry: cmp.Or(q.round.Expiry, DefaultExpiry),
	}
	newStart := q.round.Continuous || slices.ContainsFunc(n.Fresh, func(start string) bool { return !slices.Contains(earlier.Fresh, start) })
	if earlier.Build == n.Build && earlier.Sandbox == n.Sandbox && !newStart {
		n.ID, n.Fresh, n.Consumers = earlier.ID, earlier.Fresh, earlier.Consumers
		if n.Consumers != nil {
			n.Lease = earlier.Lease // workers are keeping their jobs alive at that pace
		}
	} else if earlier.ID != "" {
		err = q.remove(ctx, q.key, earlier)
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	q.notice, q.names = n, notice{ID: n.ID}
	return err
}

func (q *Queue) announce(ctx context.Context) error {
	return q.retry(ctx, requestTime, func(ctx context.Context) error { return putJSON(ctx, q.notices, q.key, q.currentNotice()) })
}

// renewNotice shows the workers that the organizer is still there, also between batches.
func (q *Queue) renewNotice() {
	for sleep(q.running, q.currentNotice().Lease) == nil {
		_ = q.configure(q.running, func() error { return q.announce(q.running) }) // a batch reports a failure that lasts
	}
}

// createStreams announces the round first, so that nothing on the server is without a notice.
func (q *Queue) createStreams(ctx context.Context) error {
	if err := q.announce(ctx); err != nil {
		return err
	}
	return q.retry(ctx, requestTime, func(ctx context.Context) error {
		for _, kind := range []string{tasks, replies, files} {
			config := jetstream.StreamConfig{Name: q.names.stream(kind), Subjects: []string{q.names.subject(kind, ">")}, Retention: jetstream.WorkQueuePolicy}
			if kind == files {
				config.Retention, config.MaxMsgsPerSubject, config.AllowDirect = jetstream.LimitsPolicy, 1, true
			}
			if _, err := q.js.CreateStream(ctx, config); err != nil {
				return err
			}
		}
		return nil
	})
}

// restore puts the round back on a server that has lost it. Each batch sends its own tasks again.
func (q *Queue) restore(ctx context.Context) error {
	return q.configure(ctx, func() error {
		err := q.retry(ctx, requestTime, func(ctx context.Context) error {
			_, _, err := q.openBuckets(ctx)
			return err
		})
		if err == nil {
			err = q.createStreams(ctx)
		}
		if err == nil {
			err = q.createConsumer(ctx, replies, organizerConsumer, "")
		}
		for _, needs := range q.currentNotice().Consumers {
			if err == nil {
				err = q.addConsumer(ctx, needs)
			}
		}
		q.doubtUploads()
		q.mu.Lock()
		defer q.mu.Unlock()
		q.inheritedTo = 0
		return err
	})
}

const organizerConsumer = "organizer"

// rewindReplies returns a new consumer, which gets at once what an earlier
// command received and did not acknowledge, and the last reply's sequence number.
func (q *Queue) rewindReplies(ctx context.Context) (jetstream.Consumer, uint64, error) {
	stream, err := q.js.Stream(ctx, q.names.stream(replies))
	if err != nil {
		return nil, 0, err
	}
	if err := stream.DeleteConsumer(ctx, organizerConsumer); err != nil && !errors.Is(err, jetstream.ErrConsumerNotFound) {
		return nil, 0, err
	}
	source, err := stream.CreateOrUpdateConsumer(ctx, q.consumerConfig(organizerConsumer, ""))
	return source, stream.CachedInfo().State.LastSeq, err
}

func (q *Queue) consumerConfig(name, filter string) jetstream.ConsumerConfig {
	return jetstream.ConsumerConfig{
		Durable: name, FilterSubject: filter, AckPolicy: jetstream.AckExplicitPolicy,
		AckWait: q.currentNotice().Lease, MaxAckPending: -1, MaxWaiting: 1 << 16,
	}
}

func (q *Queue) createConsumer(ctx context.Context, kind, name, filter string) error {
	return q.retry(ctx, requestTime, func(ctx context.Context) error {
		_, err := q.js.CreateOrUpdateConsumer(ctx, q.names.stream(kind), q.consumerConfig(name, filter))
		return err
	})
}

// addConsumer makes and announces the consumer of tasks with these needs.
func (q *Queue) addConsumer(ctx context.Context, needs []string) error {
	name := consumerFor(needs)
	if err := q.createConsumer(ctx, tasks, name, q.names.subject(tasks, name, "*")); err != nil {
		return err
	}
	q.mu.Lock()
	consumers := map[string][]string{name: needs}
	maps.Copy(consumers, q.notice.Consumers)
	q.notice.Consumers = consumers
	q.mu.Unlock()
	return q.announce(ctx)
}

// receiveReplies passes each reply to the batch that waits for it.
func (q *Queue) receiveReplies(source jetstream.Consumer) {
	const atOnce = 16
	for q.running.Err() == nil {
		err := q.pull(q.running, source, atOnce, func(msg jetstream.Msg) {
			if !q.route(msg) {
				q.discard(q.running, msg)
			}
		})
		if err != nil {
			q.stop(fmt.Errorf("%s does not pass on the workers' replies: %w", q.Address, err))
		}
	}
}

// route says whether anyone wants a reply, now or later.
func (q *Queue) route(msg jetstream.Msg) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	name := nameIn(msg.Subject())
	if _, unclaimed := q.inherited[name]; unclaimed {
		q.early[name] = append(q.early[name], msg)
		return true
	}
	batch := q.batches[name]
	if batch != nil {
		batch.deliver(msg)
	}
	return batch != nil || q.kept[name]
}

// tasksOnServer maps each task that waits, runs or has a reply to a subject about it.
// A reply is stored before its task goes, so none slips between the two looks.
func (q *Queue) tasksOnServer(ctx context.Context) (map[string]string, error) {
	subjects := map[string]string{}
	for _, kind := range []string{tasks, replies} {
		err := q.retry(ctx, requestTime, func(ctx context.Context) error {
			stream, err := q.js.Stream(ctx, q.names.stream(kind)) // Info changes its receiver, so that is not shared
			if err != nil {
				return err
			}
			info, err := stream.Info(ctx, jetstream.WithSubjectFilter(">"))
			if err != nil {
				return err
			}
			for subject := range info.State.Subjects {
				subjects[nameIn(subject)] = cmp.Or(subjects[nameIn(subject)], subject)
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return subjects, nil
}
