package cli

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/podium/podium/judge/internal/cluster"
	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/engine"
	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/job"
	"github.com/podium/podium/judge/internal/journal"
	"github.com/podium/podium/judge/internal/level"
	"github.com/podium/podium/judge/internal/store"
)

// queueFlags say where the server is and how to be let in, for `run` and `worker` alike.
func queueFlags() []cli.Flag {
	file := func(name, usage string) cli.Flag {
		return &cli.StringFlag{Name: name, Usage: usage, TakesFile: true, Action: needsQueue[string](name)}
	}
	return []cli.Flag{
		&cli.StringFlag{Name: "queue", Usage: "the `URL` of the NATS server that passes jobs to workers: nats://HOST or tls://HOST"},
		&cli.StringFlag{Name: "queue-user", Usage: "the user's `NAME` on the server", Action: needsQueue[string]("queue-user")},
		file("queue-password-file", "a `FILE` with the user's password, or with a token"),
		file("queue-creds", "a NATS credentials `FILE`"),
		file("queue-nkey", "a `FILE` with an NKey seed"),
		file("queue-ca", "a `FILE` with the issuer of the server's certificate"),
		file("queue-cert", "a `FILE` with a client certificate"),
		file("queue-key", "a `FILE` with that certificate's key"),
	}
}

func needsQueue[T any](name string) func(*cli.Context, T) error {
	return func(c *cli.Context, _ T) error {
		if !c.IsSet("queue") {
			return usage(c, "--%s needs --queue URL", name)
		}
		return nil
	}
}

func workerTimeoutFlag() cli.Flag {
	const name = "worker-timeout"
	return &cli.DurationFlag{
		Name: name, Value: cluster.DefaultLease, Usage: "with --queue: give a worker's jobs to others after this `TIME` of silence",
		Action: func(c *cli.Context, d time.Duration) error {
			if d < time.Second {
				return usage(c, "--%s must be at least 1s", name)
			}
			return needsQueue[time.Duration](name)(c, d)
		},
	}
}

func queueServer(c *cli.Context) cluster.Server {
	return cluster.Server{
		URL: c.String("queue"), User: c.String("queue-user"), Password: c.String("queue-password-file"),
		Creds: c.String("queue-creds"), NKey: c.String("queue-nkey"),
		CA: c.String("queue-ca"), Cert: c.String("queue-cert"), Key: c.String("queue-key"),
	}
}

func dial(c *cli.Context, meter human.Meter) (*cluster.Conn, error) {
	conn, err := cluster.Dial(c.Context, queueServer(c), meter)
	if errors.As(err, new(cluster.SetupError)) {
		return nil, badInput("%w", err)
	}
	return conn, err
}

const jobsWithQueue = "with --queue no job runs here; give --jobs to each `podium worker`"

// withQueue calls use with the workers of a server as the executor of a round's jobs.
func withQueue(c *cli.Context, event *config.Event, options engine.Options, use func(job.Executor) error) error {
	if c.IsSet("jobs") {
		return usage(c, jobsWithQueue)
	}
	conn, err := dial(c, options.Meter)
	if err != nil {
		return err
	}
	defer conn.Close()
	spread, err := spreadRound(event, options)
	if err != nil {
		return err
	}
	spread.Lease = c.Duration("worker-timeout")
	queue := cluster.NewQueue(conn, spread)
	if err = use(queue); err == nil {
		return queue.Finish(c.Context)
	}
	if queue.Leave() {
		options.Meter.Say("The round stays on the server for %s. Run the command again to resume.", game.FormatDuration(cluster.DefaultExpiry))
	}
	return err
}

func spreadRound(event *config.Event, options engine.Options) (cluster.Round, error) {
	secret, err := level.LoadSecret(event)
	if err != nil {
		return cluster.Round{}, err
	}
	// The secret tells events apart, and the folder an event from its copies.
	dir, err := filepath.Abs(event.RoundDir(event.Round))
	spread := cluster.Round{
		Key: hex.EncodeToString(secret.Derive("queue", dir)), Name: event.Round,
		Store: store.Store{Dir: event.StoreDir()}, Sandbox: event.Sandbox,
	}
	if err != nil || !options.Fresh {
		return spread, err
	}
	record, err := journal.Open(dir)
	if err != nil {
		return spread, err
	}
	for _, contest := range options.Contests {
		spread.Fresh = append(spread.Fresh, fmt.Sprint(contest.Name, " ", record.FreshStart(contest.Name)))
	}
	return spread, record.Close()
}

// withContinuousQueue is withQueue for a server, which hands the workers one submission after another.
func withContinuousQueue(c *cli.Context, event *config.Event, meter human.Meter, use func(job.Executor) error) error {
	if c.IsSet("jobs") {
		return usage(c, jobsWithQueue)
	}
	secret, err := level.LoadSecret(event)
	if err != nil {
		return err
	}
	dir, err := filepath.Abs(event.Dir)
	if err != nil {
		return err
	}
	conn, err := dial(c, meter)
	if err != nil {
		return err
	}
	defer conn.Close()
	queue := cluster.NewQueue(conn, cluster.Round{
		Key: hex.EncodeToString(secret.Derive("queue", "serve", dir)), Name: "the server of " + filepath.Base(dir), Continuous: true,
		Store: store.Store{Dir: event.StoreDir()}, Sandbox: event.Sandbox, Lease: c.Duration("worker-timeout"),
	})
	if err = queue.Open(c.Context); err == nil {
		err = use(queue)
	}
	const removalTime = 10 * time.Second
	ctx, cancel := context.WithTimeout(context.WithoutCancel(c.Context), removalTime)
	defer cancel()
	if cause := queue.Finish(ctx); cause != nil {
		meter.Warn("%v", cause)
	}
	return err
}
