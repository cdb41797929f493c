// Package cluster has a round's jobs done on other machines, through NATS JetStream.
//
// The organizer's [Queue] publishes a notice of its round, and keeps three streams
// on the server: tasks go out, replies come back, and entries and levels are
// stored under their hashes. A [Worker] serves each round whose notice it can
// meet. It acknowledges a task once its reply is stored, and the organizer
// acknowledges a reply once it is in the journal. So a job is at all times a
// task, a reply or a record, and any process may die. What arrives twice is
// dropped by its name, which holds the hash of the job.
//
// All tasks start in one JetStream consumer. A task that a worker hands back for
// lack of a toolchain moves to a consumer for that toolchain, from which such a
// worker takes nothing more.
package cluster

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/podium/podium/judge/internal/sandbox"
	"github.com/podium/podium/judge/internal/store"
)

const (
	// DefaultLease is how long a worker may be silent before its jobs go to others.
	DefaultLease = 30 * time.Second
	// DefaultExpiry is how long a round outlives its organizer's command.
	DefaultExpiry = 24 * time.Hour
	// mostAttempts is the number of workers that one job may take down.
	mostAttempts = 3
	// format is the version of notices and statuses, which every build reads.
	// Tasks and replies pass only between equal builds.
	format = 1
)

// A notice announces a round to the workers.
type notice struct {
	Format int `json:"format"`
	// ID names the round's streams. It is drawn anew when earlier work stops counting.
	ID      string            `json:"id"`
	Name    string            `json:"name"`
	Build   string            `json:"build"`
	Sandbox sandbox.Isolation `json:"sandbox"`
	Lease   time.Duration     `json:"lease"`
	Expiry  time.Duration     `json:"patience"`
	// Fresh is as in [Round].
	Fresh []string `json:"fresh,omitempty"`
	// Consumers maps each consumer to the toolchains that its tasks are known to need.
	Consumers map[string][]string `json:"lanes,omitempty"`
}

// A status is what a worker says of itself.
type status struct {
	Format  int               `json:"format"`
	Name    string            `json:"name"`
	Build   string            `json:"build"`
	Sandbox sandbox.Isolation `json:"sandbox"`
	Slots   int               `json:"slots"`
	// Lacks maps the ID of a round to the toolchains that the worker missed in it.
	Lacks map[string][]string `json:"lacks,omitempty"`
}

// refusal says why a worker takes no job of the round, or is empty.
func (n notice) refusal(worker status) string {
	switch {
	case worker.Build != n.Build:
		return fmt.Sprintf("it is podium %s, and the organizer's is %s; install the same on both", worker.Build, n.Build)
	case !worker.Sandbox.AtLeast(n.Sandbox):
		return fmt.Sprintf("its sandbox is %s, and the event asks for %s; `podium doctor` there says how to fix that", worker.Sandbox, n.Sandbox)
	}
	return ""
}

// The streams of a round.
const (
	tasks   = "tasks"
	replies = "replies"
	files   = "files"
)

// stream returns a name that is part of the format, since any build may remove a round.
func (n notice) stream(kind string) string {
	if kind == files {
		return "OBJ_podium-" + n.ID
	}
	return "podium-" + n.ID + "-" + kind
}

// subject is podium.ID.tasks.CONSUMER.NAME, podium.ID.replies.NAME or podium.ID.files.NAME.PART.
func (n notice) subject(kind string, rest ...string) string {
	return strings.Join(append([]string{"podium", n.ID, kind}, rest...), ".")
}

// nameIn returns the name of the task that a subject is about.
func nameIn(subject string) string {
	return subject[strings.LastIndexByte(subject, '.')+1:]
}

// defaultConsumer is the consumer of the tasks that no worker has handed back.
const defaultConsumer = "any"

func consumerFor(needs []string) string {
	if len(needs) == 0 {
		return defaultConsumer
	}
	return shortHash(needs)
}

func shortHash(values ...any) string { return store.HashOf(values...)[:24] }

// remove takes all of a round off the server. The notice goes last, so that
// whatever an interruption leaves is still found.
func (c *Conn) remove(ctx context.Context, key string, n notice) error {
	return c.retry(ctx, requestTime, func(ctx context.Context) error {
		for _, kind := range []string{tasks, replies, files} {
			if err := c.js.DeleteStream(ctx, n.stream(kind)); err != nil && !errors.Is(err, jetstream.ErrStreamNotFound) {
				return err
			}
		}
		return c.notices.Delete(ctx, key)
	})
}
