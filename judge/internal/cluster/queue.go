package cluster

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/nats-io/nats.go/jetstream"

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
	// Lease and Patience are [DefaultLease] and [DefaultPatience] if zero.
	Lease, Patience time.Duration
}

// A Queue is the executor that has workers do the jobs, one batch at a time.
type Queue struct {
	depot
	round  Round
	key    string
	notice notice
	tasks  jetstream.Stream
	// replies holds those of an earlier command up to the sequence number inheritedTo.
	replies     jetstream.Stream
	inheritedTo uint64

	inbox      chan jetstream.Msg
	postings   chan posting[status]
	stop       context.CancelFunc
	background sync.WaitGroup

	roster   roster
	audited  time.Time
	uploaded map[input]bool
	// inherited maps each task that an earlier command left, and no batch has
	// claimed yet, to its subject. early has the replies to them.
	inherited map[string]string
	early     map[string]jetstream.Msg
	// kept has the tasks whose replies stay on the server until the round ends.
	kept map[string]bool
}

// NewQueue returns a queue for a round. It touches the round only with the first
// batch, when the caller has made sure that no other command works on it.
func NewQueue(c *Conn, round Round) *Queue {
	return &Queue{
		depot: depot{Conn: c}, round: round, key: shortHash(round.Key),
		inbox: make(chan jetstream.Msg), postings: make(chan posting[status]),
		roster:   roster{workers: map[string]sighting{}, told: map[string]bool{}},
		uploaded: map[input]bool{}, early: map[string]jetstream.Msg{}, kept: map[string]bool{},
	}
}

// Leave stops listening, and says whether the round stays on the server. If so,
// workers go on with what they have, and the next queue of this round takes it up.
func (q *Queue) Leave() (stays bool) {
	if q.stop != nil {
		q.stop()
		q.background.Wait()
	}
	return q.notice.ID != ""
}

// Finish ends the round, which removes its entries and levels from the server and the workers.
func (q *Queue) Finish(ctx context.Context) error {
	if !q.Leave() {
		return nil
	}
	if err := q.remove(ctx, q.key, q.notice); err != nil {
		return fmt.Errorf("the round is judged, but its levels are still on %s: %w; give the same command again", q.Address, err)
	}
	return nil
}

func (q *Queue) open(ctx context.Context) error {
	if err := q.takeOver(ctx); err != nil {
		return err
	}
	// The notice comes first, so that nothing on the server is without one.
	if err := q.announce(ctx); err != nil {
		return err
	}
	var consumer jetstream.Consumer
	err := q.retry(ctx, requestTime, func(ctx context.Context) (err error) {
		if err = q.createStores(ctx); err == nil {
			consumer, err = q.rewindReplies(ctx)
		}
		return err
	})
	if err != nil {
		return err
	}
	if q.inherited, err = q.onServer(ctx); err != nil {
		return err
	}
	if err := q.openLane(ctx, nil); err != nil {
		return err
	}
	q.audited = time.Now()
	ctx, q.stop = context.WithCancel(context.WithoutCancel(ctx))
	q.background.Go(func() { watch(ctx, q.Conn, q.statuses, q.postings) })
	q.background.Go(func() { q.listen(ctx, consumer) })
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
		Lease: cmp.Or(q.round.Lease, DefaultLease), Patience: cmp.Or(q.round.Patience, DefaultPatience),
	}
	newStart := slices.ContainsFunc(n.Fresh, func(start string) bool { return !slices.Contains(earlier.Fresh, start) })
	if earlier.Build == n.Build && earlier.Sandbox == n.Sandbox && !newStart {
		n.ID, n.Fresh, n.Lanes = earlier.ID, earlier.Fresh, earlier.Lanes
		if n.Lanes != nil {
			n.Lease = earlier.Lease // workers are keeping their jobs alive at that pace
		}
	} else if earlier.ID != "" {
		err = q.remove(ctx, q.key, earlier)
	}
	q.notice = n
	return err
}

func (q *Queue) announce(ctx context.Context) error {
	return q.retry(ctx, requestTime, func(ctx context.Context) error { return post(ctx, q.notices, q.key, q.notice) })
}

func (q *Queue) createStores(ctx context.Context) (err error) {
	create := func(queue string) (jetstream.Stream, error) {
		return q.js.CreateStream(ctx, jetstream.StreamConfig{
			Name: q.notice.stream(queue), Subjects: []string{q.notice.subject(queue, ">")}, Retention: jetstream.WorkQueuePolicy,
		})
	}
	if q.tasks, err = create(tasks); err != nil {
		return err
	}
	if q.replies, err = create(replies); err != nil {
		return err
	}
	q.inheritedTo = q.replies.CachedInfo().State.LastSeq
	q.objects, err = q.js.CreateObjectStore(ctx, jetstream.ObjectStoreConfig{Bucket: q.notice.bucket()})
	return err
}

// rewindReplies returns a new consumer, which gets at once what an earlier
// command received and did not acknowledge.
func (q *Queue) rewindReplies(ctx context.Context) (jetstream.Consumer, error) {
	const name = "organizer"
	if err := q.replies.DeleteConsumer(ctx, name); err != nil && !errors.Is(err, jetstream.ErrConsumerNotFound) {
		return nil, err
	}
	return q.replies.CreateOrUpdateConsumer(ctx, q.consumer(name, ""))
}

func (q *Queue) consumer(name, filter string) jetstream.ConsumerConfig {
	return jetstream.ConsumerConfig{
		Durable: name, FilterSubject: filter, AckPolicy: jetstream.AckExplicitPolicy,
		AckWait: q.notice.Lease, MaxAckPending: -1, MaxWaiting: 1 << 16,
	}
}

func (q *Queue) listen(ctx context.Context, consumer jetstream.Consumer) {
	const atOnce = 32
	for ctx.Err() == nil {
		q.pull(ctx, consumer, atOnce, func(msg jetstream.Msg) {
			select {
			case q.inbox <- msg:
			case <-ctx.Done():
			}
		})
	}
}

// openLane makes and announces the lane of tasks with these needs.
func (q *Queue) openLane(ctx context.Context, needs []string) error {
	lane := laneOf(needs)
	err := q.retry(ctx, requestTime, func(ctx context.Context) error {
		_, err := q.tasks.CreateOrUpdateConsumer(ctx, q.consumer(lane, q.notice.subject(tasks, lane, "*")))
		return err
	})
	if err != nil {
		return err
	}
	if q.notice.Lanes == nil {
		q.notice.Lanes = map[string][]string{}
	}
	q.notice.Lanes[lane] = needs
	return q.announce(ctx)
}

// onServer maps each task that waits, runs or has a reply to a subject about it.
// A reply is stored before its task goes, so none slips between the two looks.
func (q *Queue) onServer(ctx context.Context) (map[string]string, error) {
	subjects := map[string]string{}
	for _, stream := range []jetstream.Stream{q.tasks, q.replies} {
		err := q.retry(ctx, requestTime, func(ctx context.Context) error {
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

// laneIn returns the lane of a task's subject, and nothing for that of a reply.
func (q *Queue) laneIn(subject string) string {
	rest, isTask := strings.CutPrefix(subject, q.notice.subject(tasks, ""))
	if !isTask {
		return ""
	}
	lane, _, _ := strings.Cut(rest, ".")
	return lane
}
