package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"runtime"
	"runtime/debug"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/engine"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/job"
	"github.com/podium/podium/judge/internal/publish"
	"github.com/podium/podium/judge/internal/sandbox"
	"github.com/podium/podium/judge/internal/server"
)

func init() { register("", serveCommand) }

func serveCommand() *cli.Command {
	return &cli.Command{
		Name:  "serve",
		Usage: "serve a live contest, with uploads and a leaderboard",
		Description: "The first start prints the organizer's sign-in link. Other commands keep working meanwhile.\n\n" +
			examples("podium serve", "podium serve --listen :443 --autocert judge.example.org", "podium serve --behind-proxy --url https://judge.example.org"),
		Flags: slices.Concat([]cli.Flag{
			configFlag(), roundFlag(), jobsFlag(),
			&cli.StringFlag{Name: "listen", Value: server.DefaultAddress, Usage: "listen on `HOST:PORT`; an address other than loopback needs TLS or a proxy"},
			&cli.StringFlag{Name: "url", Usage: "the `URL` at which people reach the site", DefaultText: "from --listen and the certificate"},
			&cli.StringFlag{Name: "tls-cert", Usage: "a `FILE` with the site's certificate", TakesFile: true},
			&cli.StringFlag{Name: "tls-key", Usage: "a `FILE` with that certificate's key", TakesFile: true},
			&cli.StringFlag{Name: "autocert", Usage: "get a certificate for `DOMAIN` from Let's Encrypt, and accept its terms"},
			&cli.BoolFlag{Name: "behind-proxy", Usage: "trust a reverse proxy to do TLS and set X-Forwarded-For; needs --url"},
		}, queueFlags(), []cli.Flag{workerTimeoutFlag()}),
		Action: func(c *cli.Context) error { return asBadInput(serve(c)) },
	}
}

// asBadInput gives the exit status of bad input to what the server's package refuses.
func asBadInput(err error) error {
	if refusal, refused := errors.AsType[*server.Refusal](err); refused && refusal.Status < 500 {
		return badInput("%w", err)
	}
	return err
}

func serve(c *cli.Context) error {
	meter := logMeter{human.Silent, log.New(c.App.ErrWriter, "", log.LstdFlags)}
	options := server.Options{
		Network: server.Network{
			Address: c.String("listen"), URL: c.String("url"), CertFile: c.String("tls-cert"), KeyFile: c.String("tls-key"),
			Autocert: c.String("autocert"), BehindProxy: c.Bool("behind-proxy"),
		},
		Load: func() (*config.Event, error) {
			event, err := loadEvent(c)
			// Strangers upload here, whatever the file accepts for entries that its organizer trusts.
			if err == nil && event.Sandbox == sandbox.None {
				event.Sandbox = sandbox.Landlock
			}
			return event, err
		},
		Meter: meter, Parallel: max(4, 2*runtime.NumCPU()),
		Ready: func(url string, organizer *server.Credentials) { printReady(c.App.Writer, url, organizer) },
		Kit: func(ctx context.Context, contest *config.Contest) (kit []byte, err error) {
			err = withSelfTest(engine.SelfTestOptions{Event: contest.Event, Contest: contest, Meter: meter}, func(test engine.SelfTestOptions) error {
				kit, err = publish.Kit(ctx, test)
				return err
			})
			return kit, err
		},
		Seal: func(ctx context.Context, event *config.Event, options engine.Options) error {
			seal, err := engine.Seal(ctx, event, options)
			if err != nil {
				return err
			}
			return publish.Seal(event, seal)
		},
		Publish: func(ctx context.Context, event *config.Event) error {
			return publish.Round(ctx, event, event.Round, publish.Options{Site: new(true), Meter: meter})
		},
		Reveal: func(ctx context.Context, event *config.Event) error {
			return publish.Reveal(ctx, event, nil, meter)
		},
	}
	if err := errors.Join(wantArgs(c, 0, 0), options.Network.Check()); err != nil {
		return err
	}
	event, err := options.Load()
	if err != nil {
		return err
	}
	// The journal and the connections make a large heap that lasts, which by default would be doubled.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(50)
	}
	run := func(executor job.Executor) error {
		options.Executor = executor
		return server.Serve(c.Context, options)
	}
	if !c.IsSet("queue") {
		err := withLocal(c, event, meter, run, secretFiles(c, event)...)
		if weak, ok := errors.AsType[*sandbox.IsolationError](err); ok {
			return badInput("strangers upload to a server, so it needs the sandbox %q, and this machine offers only %q: %s; or judge on other machines, with --queue URL", weak.Want, weak.Have, weak.Advice)
		}
		return err
	}
	const uploadsOnWorkers = 32
	options.Parallel = uploadsOnWorkers
	return withContinuousQueue(c, event, meter, run)
}

// secretFiles are the server's own, which may lie outside the event's folder.
func secretFiles(c *cli.Context, event *config.Event) []string {
	files := []string{c.String("tls-key")}
	if event.Server.OIDC != nil {
		files = append(files, event.Server.OIDC.SecretFile)
	}
	return slices.DeleteFunc(files, func(file string) bool { return file == "" })
}

func printReady(w io.Writer, url string, organizer *server.Credentials) {
	next := "Sign-in links come from `podium accounts add NAME`, and a lost one from `podium accounts reset NAME`."
	if organizer != nil {
		next = "Sign in as the organizer with this link, and keep it secret:\n  " + organizer.Link
	}
	fmt.Fprintf(w, "Serving on %s\n%s\n", url, next)
}

func sayWhatTheSiteShows(event *config.Event, round string, meter human.Meter) {
	if sentence, err := server.WhatTheSiteShows(event, round); err != nil {
		meter.Warn("%v", err)
	} else if sentence != "" {
		meter.Say("%s", sentence)
	}
}

// A logMeter writes dated lines, and shows no progress.
type logMeter struct {
	human.Meter
	log *log.Logger
}

func (m logMeter) Say(format string, args ...any) {
	m.log.Print(human.SafeText(fmt.Sprintf(format, args...)))
}

func (m logMeter) Warn(format string, args ...any) { m.Say("warning: "+format, args...) }
