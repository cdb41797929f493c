package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/semaphore"

	"github.com/podium/podium/judge/internal/human"
)

const (
	// requestTime and chunkTime bound one attempt: at a request, and at a chunk of a file.
	requestTime = 10 * time.Second
	chunkTime   = time.Minute
	// shutdownTime bounds what is still tried after Ctrl-C.
	shutdownTime = 3 * time.Second
	retryPause   = 250 * time.Millisecond
	// mostTries is how often a server that stays connected may fail one request.
	// One that is shutting down fails all, for a moment.
	mostTries = 6
)

// A Conn is a connection to the server, which outlasts the server's restarts.
type Conn struct {
	// Address is the server's URL without credentials.
	Address string

	nc                *nats.Conn
	js                jetstream.JetStream
	notices, statuses jetstream.KeyValue
	build             string
	meter             human.Meter

	// chunks bounds what all transfers together have on the wire, and singleChunk those that have failed once.
	chunks, singleChunk *semaphore.Weighted
	// open ends, with the cause, when the connection is given up for good.
	open context.Context
	fail context.CancelCauseFunc

	mu sync.Mutex
	// connected ends when the connection breaks, and with it all that waits for an answer.
	connected  context.Context
	disconnect context.CancelFunc
	// refusedSince is when the server began to refuse a reconnection. After refusalLimit, which
	// leaves time to undo a mistake in the server's config, the connection is given up.
	refusedSince time.Time
	refusalLimit time.Duration
	// warned has the warnings since the last break.
	warned map[string]bool
}

// Close hangs up.
func (c *Conn) Close() {
	c.fail(errors.New("the connection to the queue is closed"))
	c.nc.Close()
}

// Connected says whether the server can be reached at this moment.
func (c *Conn) Connected() bool { return c.nc.IsConnected() }

// whileOpen returns a context that also ends when the connection is given up.
func (c *Conn) whileOpen(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	stop := context.AfterFunc(c.open, cancel)
	return ctx, func() {
		stop()
		cancel()
	}
}

func (c *Conn) onDisconnect(nc *nats.Conn, _ error) {
	if !nc.IsClosed() {
		c.meter.Warn("lost the server at %s; waiting for it to come back", c.Address)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.disconnect()
	c.connected, c.disconnect = context.WithCancel(c.open)
	c.refusedSince, c.warned = time.Time{}, nil
}

// onReconnectError tells a server that is away from one that does not let this process in.
func (c *Conn) onReconnectError(nc *nats.Conn, err error) {
	if isDialError(err) {
		return
	}
	err = explain(c.Address, err)
	if !errors.As(err, new(SetupError)) {
		c.warnOnce("reconnect", err)
		return
	}
	c.warnOnce("refusal", err)
	c.mu.Lock()
	c.refusedSince = cmp.Or(c.refusedSince, time.Now())
	giveUp := time.Since(c.refusedSince) >= c.refusalLimit
	c.mu.Unlock()
	if giveUp {
		c.fail(err)
		nc.Close()
	}
}

// onError shows the errors that no call returns and no retry fixes.
func (c *Conn) onError(_ *nats.Conn, _ *nats.Subscription, err error) {
	switch {
	case errors.Is(err, nats.ErrPermissionViolation):
		c.fail(SetupError{fmt.Errorf("%s: %w; allow this user the subjects podium.>, $JS.>, $KV.> and _INBOX.>", c.Address, err)})
	case errors.Is(err, nats.ErrMaxSubscriptionsExceeded):
		c.fail(SetupError{fmt.Errorf("%s: %w; raise its max_subscriptions", c.Address, err)})
	}
}

// onClose is called if the server's complaint is one after which the library does not reconnect.
func (c *Conn) onClose(nc *nats.Conn) {
	c.fail(fmt.Errorf("%s closed the connection: %w", c.Address, cmp.Or(nc.LastError(), nats.ErrConnectionClosed)))
}

func (c *Conn) warnOnce(kind string, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.warned == nil {
		c.warned = map[string]bool{}
	}
	if !c.warned[kind] {
		c.warned[kind] = true
		c.meter.Warn("%v", err)
	}
}

// attempt waits for a connection and calls do, whose context ends if that breaks.
func (c *Conn) attempt(ctx context.Context, do func(context.Context) error) (broken bool, err error) {
	for c.nc.IsReconnecting() {
		if err := sleep(ctx, retryPause/10); err != nil {
			return false, err
		}
	}
	c.mu.Lock()
	connected := c.connected
	c.mu.Unlock()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(connected, cancel)()
	err = do(ctx)
	return connected.Err() != nil, err
}

// retry calls do until it succeeds. It waits for an absent server without end.
func (c *Conn) retry(ctx context.Context, limit time.Duration, do func(context.Context) error) error {
	for tries := 1; ; tries++ {
		broken, err := c.attempt(ctx, func(ctx context.Context) error {
			ctx, cancel := context.WithTimeout(ctx, limit)
			defer cancel()
			return do(ctx)
		})
		if err != nil && c.open.Err() != nil {
			return context.Cause(c.open)
		}
		if broken {
			tries = 0
		}
		if err == nil || tries == mostTries {
			return err
		}
		if err := sleep(ctx, retryPause); err != nil {
			return err
		}
	}
}

// pull waits a while for up to so many messages of a consumer, and hands each to take.
// It returns an error only if the server keeps refusing the request.
func (c *Conn) pull(ctx context.Context, source jetstream.Consumer, most int, take func(jetstream.Msg)) error {
	if limit := source.CachedInfo().Config.MaxRequestBatch; limit > 0 {
		most = min(most, limit)
	}
	err := c.retry(ctx, requestTime, func(ctx context.Context) error {
		batch, err := source.Fetch(most, jetstream.FetchContext(ctx))
		if err != nil {
			return err
		}
		taken := false
		for msg := range batch.Messages() {
			taken = true
			take(msg)
		}
		if taken || ctx.Err() != nil {
			return nil
		}
		return batch.Error()
	})
	if roundGone(err) || isAny(err, jetstream.ErrServerShutdown, jetstream.ErrConsumerLeadershipChanged, jetstream.ErrNoHeartbeat) {
		return nil // these pass, or are found and reported by a batch
	}
	return err
}

// roundGone says that an error comes from a stream or consumer that the server does not have.
func roundGone(err error) bool {
	return isAny(err, jetstream.ErrStreamNotFound, jetstream.ErrNoStreamResponse, jetstream.ErrConsumerNotFound, jetstream.ErrConsumerDeleted, nats.ErrNoResponders)
}

func isAny(err error, targets ...error) bool {
	return slices.ContainsFunc(targets, func(target error) bool { return errors.Is(err, target) })
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}

// shutdownContext returns a short-lived context for the last requests, after ctx has ended.
func shutdownContext(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), shutdownTime)
}
