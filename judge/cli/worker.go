package cli

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/podium/podium/judge/internal/build"
	"github.com/podium/podium/judge/internal/cluster"
	"github.com/podium/podium/judge/internal/games"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/sandbox"
	"github.com/podium/podium/judge/internal/tui"
)

func init() { register("", workerCommand) }

func workerCommand() *cli.Command {
	return &cli.Command{
		Name:  "worker",
		Usage: "do builds and runs for an organizer on another machine",
		Description: "A worker needs no event folder, and serves one round after another until it is stopped.\n\n" +
			examples("podium worker --queue nats://judge.example.org",
				"podium worker --queue tls://podium@judge.example.org --queue-password-file password --jobs 4"),
		Flags: append([]cli.Flag{
			jobsFlag(),
			&cli.StringFlag{Name: "name", Usage: "the `NAME` that is published with this worker's runs", DefaultText: "the machine's name"},
		}, queueFlags()...),
		Action: work,
	}
}

func work(c *cli.Context) error {
	// An argument is not quoted back: it may be an address with a password.
	if !c.IsSet("queue") || c.Args().Present() {
		return usage(c, "a worker needs --queue URL, and takes no arguments")
	}
	worker := cluster.Worker{Games: games.All, Name: human.SafeLine(c.String("name")), Jobs: c.Int("jobs"), Home: filepath.Join(build.DefaultCache(), "workers")}
	if worker.Name == "" {
		name, err := os.Hostname()
		if err != nil {
			return badInput("%w; give the worker a --name", err)
		}
		worker.Name, _, _ = strings.Cut(name, ".")
	}
	meter := tui.NewMeter(c.App.ErrWriter)
	conn, err := dial(c, meter)
	if err != nil {
		return err
	}
	defer conn.Close()
	if err := os.MkdirAll(worker.Home, 0o700); err != nil {
		return err
	}
	// Each round says whether this machine's sandbox will do.
	if worker.Sandbox, err = openSandbox(nil, sandbox.None, meter, queueServer(c).Secrets()...); err != nil {
		return err
	}
	return errors.Join(worker.Serve(c.Context, conn), worker.Sandbox.Close())
}
