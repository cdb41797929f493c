package cluster

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/semaphore"

	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/job"
)

// Dial connects to a server. What the user must fix is a [SetupError].
func Dial(ctx context.Context, server Server, meter human.Meter) (*Conn, error) {
	address, user, err := server.split()
	if err != nil {
		return nil, SetupError{err}
	}
	options, err := server.options(user)
	if err != nil {
		return nil, SetupError{err}
	}
	c := &Conn{
		Address: address, meter: meter, refusalLimit: time.Minute,
		chunks: semaphore.NewWeighted(chunksInFlight), singleChunk: semaphore.NewWeighted(1),
	}
	if c.build, err = job.BinaryID(); err != nil {
		return nil, err
	}
	c.open, c.fail = context.WithCancelCause(context.Background())
	c.connected, c.disconnect = context.WithCancel(c.open)
	c.nc, err = connect(ctx, address, append(options,
		nats.Name("podium"), nats.Timeout(requestTime), nats.PingInterval(requestTime), nats.NoCallbacksAfterClientClose(),
		nats.MaxReconnects(-1), nats.ReconnectWait(retryPause), nats.ReconnectJitter(retryPause, retryPause), nats.IgnoreAuthErrorAbort(),
		nats.DisconnectErrHandler(c.onDisconnect), nats.ReconnectErrHandler(c.onReconnectError), nats.ErrorHandler(c.onError),
		nats.ClosedHandler(c.onClose), nats.ReconnectHandler(func(*nats.Conn) { meter.Say("The server is back.") })))
	if err != nil {
		return nil, explain(address, err)
	}
	if limit := c.nc.MaxPayload(); limit < leastPayload {
		c.Close()
		return nil, SetupError{fmt.Errorf("%s has a max_payload of %d bytes; raise it to at least %d", address, limit, leastPayload)}
	}
	if c.js, err = jetstream.New(c.nc); err == nil {
		err = c.retry(ctx, requestTime, func(ctx context.Context) (err error) {
			c.notices, c.statuses, err = c.openBuckets(ctx)
			return err
		})
	}
	if err != nil {
		c.Close()
		return nil, explain(address, err)
	}
	return c, nil
}

// serverStartTime is how long a closed port is tried, since a script may have only just started the server.
const serverStartTime = 3 * time.Second

// connect starts with the TLS handshake if the server sends no greeting, as one with handshake_first does.
func connect(ctx context.Context, address string, options []nats.Option) (*nats.Conn, error) {
	nc, err := nats.Connect(address, options...)
	for began := time.Now(); errors.Is(err, nats.ErrNoServers) && time.Since(began) < serverStartTime && sleep(ctx, retryPause) == nil; {
		nc, err = nats.Connect(address, options...)
	}
	if isDialError(err) || !errors.Is(err, io.EOF) && !isOp(err, "read") {
		return nc, err
	}
	nc, second := nats.Connect(address, append(options, nats.TLSHandshakeFirst())...)
	if errors.As(second, new(tls.RecordHeaderError)) { // it does greet, so the first attempt has the cause
		return nil, err
	}
	return nc, second
}

func explain(address string, err error) error {
	switch {
	case errors.As(err, new(SetupError)):
		return err
	case isAny(err, nats.ErrAuthorization, nats.ErrAuthExpired, nats.ErrAuthRevoked, nats.ErrAccountAuthExpired):
		return SetupError{fmt.Errorf("%s refuses these credentials; check --queue-user and --queue-password-file, or --queue-creds or --queue-nkey", address)}
	case errors.As(err, new(*tls.CertificateVerificationError)):
		return SetupError{fmt.Errorf("%s: %w; name the certificate's issuer with --queue-ca", address, err)}
	case errors.Is(err, nats.ErrTLS), isOp(err, "remote error"): // an alert, for which crypto/tls exports no type
		return SetupError{fmt.Errorf("%s: %w; if the server asks for a client certificate, check --queue-cert and --queue-key", address, err)}
	case errors.Is(err, nats.ErrNoResponders), errors.Is(err, jetstream.ErrJetStreamNotEnabled), errors.Is(err, jetstream.ErrJetStreamNotEnabledForAccount):
		return SetupError{fmt.Errorf("%s has no JetStream; start one with `nats-server -js -p PORT` on a free port, and name that port in --queue", address)}
	case errors.As(err, new(*jetstream.APIError)):
		return SetupError{fmt.Errorf("%s: %w; check the limits of JetStream in the server's config", address, err)}
	}
	return fmt.Errorf("cannot use the queue at %s: %w; check that `nats-server -js` runs there", address, err)
}

func isDialError(err error) bool { return isOp(err, "dial") }

func isOp(err error, name string) bool {
	op, ok := errors.AsType[*net.OpError](err)
	return ok && op.Op == name
}
