package cluster

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/job"
)

const (
	// requestTime and transferTime bound one attempt: at a message, and at an object.
	requestTime  = 10 * time.Second
	transferTime = 15 * time.Minute
	// partingTime bounds what is still tried after Ctrl-C.
	partingTime = 3 * time.Second
	retryPause  = 250 * time.Millisecond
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

	mu sync.Mutex
	// link ends when the connection breaks, and with it all that waits for an answer.
	link context.Context
	cut  context.CancelFunc
}

// Dial connects to a server. What the user must mend is a [SetupError].
func Dial(ctx context.Context, server Server, meter human.Meter) (*Conn, error) {
	address, user, err := server.split()
	if err != nil {
		return nil, SetupError{err}
	}
	options, err := server.options(user)
	if err != nil {
		return nil, SetupError{err}
	}
	c := &Conn{Address: address, meter: meter}
	if c.build, err = job.BinaryID(); err != nil {
		return nil, err
	}
	c.link, c.cut = context.WithCancel(context.Background())
	c.nc, err = nats.Connect(address, append(options,
		nats.Name("podium"), nats.Timeout(requestTime), nats.PingInterval(requestTime), nats.NoCallbacksAfterClientClose(),
		nats.MaxReconnects(-1), nats.ReconnectWait(retryPause), nats.ReconnectJitter(retryPause, retryPause), nats.IgnoreAuthErrorAbort(),
		nats.DisconnectErrHandler(c.lost), nats.ErrorHandler(c.complain),
		nats.ReconnectHandler(func(*nats.Conn) { meter.Say("The server is back.") }))...)
	if err != nil {
		return nil, explain(address, err)
	}
	if c.js, err = jetstream.New(c.nc); err == nil {
		err = c.retry(ctx, requestTime, func(ctx context.Context) (err error) {
			c.notices, c.statuses, err = c.openBoards(ctx)
			return err
		})
	}
	if err != nil {
		c.Close()
		return nil, explain(address, err)
	}
	return c, nil
}

func explain(address string, err error) error {
	switch {
	case errors.Is(err, nats.ErrAuthorization):
		return SetupError{fmt.Errorf("%s refuses these credentials; check --queue-user and --queue-password-file, or --queue-creds or --queue-nkey", address)}
	case errors.As(err, new(*tls.CertificateVerificationError)):
		return SetupError{fmt.Errorf("%s: %w; name the certificate's issuer with --queue-ca", address, err)}
	case errors.Is(err, nats.ErrTLS), isAlert(err):
		return SetupError{fmt.Errorf("%s: %w; if the server asks for a client certificate, check --queue-cert and --queue-key", address, err)}
	case errors.Is(err, nats.ErrNoResponders), errors.Is(err, jetstream.ErrJetStreamNotEnabled), errors.Is(err, jetstream.ErrJetStreamNotEnabledForAccount):
		return SetupError{fmt.Errorf("%s has no JetStream; start it as `nats-server -js`", address)}
	}
	return fmt.Errorf("cannot use the queue at %s: %w; check that `nats-server -js` runs there", address, err)
}

// isAlert says that the server ended TLS with a complaint, for which crypto/tls exports no type.
func isAlert(err error) bool {
	op, ok := errors.AsType[*net.OpError](err)
	return ok && op.Op == "remote error"
}

// Close hangs up.
func (c *Conn) Close() { c.nc.Close() }

func (c *Conn) lost(*nats.Conn, error) {
	c.meter.Warn("lost the server at %s; waiting for it to come back", c.Address)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.cut()
	c.link, c.cut = context.WithCancel(context.Background())
}

// complain shows the errors that no call returns and no retry mends.
func (c *Conn) complain(_ *nats.Conn, _ *nats.Subscription, err error) {
	if errors.Is(err, nats.ErrPermissionViolation) {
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
	link := c.link
	c.mu.Unlock()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(link, cancel)()
	err = do(ctx)
	return link.Err() != nil, err
}

// retry calls do until it succeeds. It waits for an absent server without end.
func (c *Conn) retry(ctx context.Context, limit time.Duration, do func(context.Context) error) error {
	for tries := 1; ; tries++ {
		broken, err := c.attempt(ctx, func(ctx context.Context) error {
			ctx, cancel := context.WithTimeout(ctx, limit)
			defer cancel()
			return do(ctx)
		})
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
func (c *Conn) pull(ctx context.Context, consumer jetstream.Consumer, most int, take func(jetstream.Msg)) {
	_, err := c.attempt(ctx, func(ctx context.Context) error {
		ctx, cancel := context.WithTimeout(ctx, requestTime)
		defer cancel()
		batch, err := consumer.Fetch(most, jetstream.FetchContext(ctx))
		if err != nil {
			return err
		}
		for msg := range batch.Messages() {
			take(msg)
		}
		return batch.Error()
	})
	if err != nil { // the server is going, or the round: the caller learns of either
		_ = sleep(ctx, retryPause)
	}
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}

// parting returns a short-lived context for last words, after ctx has ended.
func parting(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), partingTime)
}
