package cli

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"github.com/podium/podium/judge/internal/build"
	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/games"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/job"
	"github.com/podium/podium/judge/internal/report"
	"github.com/podium/podium/judge/internal/round"
	"github.com/podium/podium/judge/internal/sandbox"
	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/judge/internal/tui"
)

func configFlag() cli.Flag {
	return &cli.StringFlag{Name: "config", Value: config.DefaultFile, Usage: "the event's `FILE`", TakesFile: true}
}

func roundFlag() cli.Flag {
	return &cli.StringFlag{Name: "round", Usage: "the round's `NAME`", DefaultText: "the round in contests.yaml, or round-1"}
}

func sandboxFlag() cli.Flag {
	flag := choiceFlag("sandbox", "the weakest `SANDBOX` to accept (use none only for entries that you trust)", sandbox.Landlock.Choices()...)
	flag.DefaultText = "the sandbox in contests.yaml, or landlock"
	return flag
}

func formatFlag() cli.Flag {
	return choiceFlag("format", "the `FORMAT` of the results", report.Formats...)
}

func jobsFlag() cli.Flag {
	flag := intFlag("jobs", 0, "do at most `N` runs at once")
	flag.DefaultText = "as many as cores and memory allow"
	flag.Action = func(c *cli.Context, n int) error {
		if n < 1 {
			return usage(c, "--jobs must be at least 1")
		}
		return nil
	}
	return flag
}

// loadEvent returns the event as it is in the round that the flags name.
func loadEvent(c *cli.Context) (*config.Event, error) {
	event, err := config.LoadHead(games.All, c.String("config"))
	if err != nil {
		return nil, err
	}
	if c.IsSet("sandbox") {
		event.Sandbox = sandbox.Isolation(c.String("sandbox"))
	}
	return event.ForRound(roundName(c, event))
}

// loadContest returns the event, and one of its contests.
func loadContest(c *cli.Context, name string) (*config.Event, *config.Contest, error) {
	event, err := loadEvent(c)
	if err != nil {
		return nil, nil, err
	}
	contest, err := event.Contest(name)
	return event, contest, err
}

func roundName(c *cli.Context, event *config.Event) string {
	return round.Resolve(event, cmp.Or(c.String("round"), event.Round))
}

// loadRound returns the event without its contests, and the stored round that the flags name.
func loadRound(c *cli.Context) (*config.Event, *round.Round, error) {
	event, err := config.LoadHead(games.All, c.String("config"))
	if err != nil {
		return nil, nil, err
	}
	stored, err := round.Load(event, roundName(c, event))
	return event, stored, err
}

// loadJudged returns the event, and its stored round with just the one contest that the arguments name.
func loadJudged(c *cli.Context) (*config.Event, *round.Round, error) {
	if err := wantArgs(c, 1, 1); err != nil {
		return nil, nil, err
	}
	event, stored, err := loadRound(c)
	if err != nil {
		return nil, nil, err
	}
	contest, err := stored.Contest(c.Args().First())
	return event, stored.Only(contest), err
}

// findContest returns a contest of the event if there is one of that name, and
// otherwise a built-in game with its defaults. The event is nil if there is none.
func findContest(c *cli.Context, name string) (*config.Event, *config.Contest, error) {
	builtIn, unknown := config.Default(games.All, name)
	if _, err := os.Stat(c.String("config")); errors.Is(err, fs.ErrNotExist) && !c.IsSet("config") {
		if unknown != nil {
			return nil, nil, badInput("%w", unknown)
		}
		return nil, builtIn, nil
	}
	event, err := loadEvent(c)
	if err != nil {
		return nil, nil, err
	}
	contest, err := event.Contest(name)
	if err != nil && unknown == nil {
		return event, builtIn, nil
	}
	return event, contest, err
}

// openSandbox opens the strongest sandbox of this machine, and refuses one that
// is weaker than asked. It hides the secrets, and those of the event, which may be nil.
func openSandbox(event *config.Event, weakest sandbox.Isolation, meter human.Meter, secrets ...string) (*sandbox.Sandbox, error) {
	// The cache holds rivals' sources, and a worker's levels.
	options := sandbox.Options{Hide: append([]string{build.DefaultCache()}, secrets...)}
	if event != nil {
		options.Hide = append(options.Hide, event.Unseen()...)
	}
	box, err := sandbox.Open(options)
	if errors.As(err, new(*sandbox.HideError)) {
		return nil, badInput("%w", err)
	} else if err != nil {
		return nil, err
	}
	if err := box.Require(weakest); err != nil {
		return nil, badInput("%w", errors.Join(err, box.Close()))
	}
	for _, warning := range box.Warnings() {
		meter.Warn("%s", warning)
	}
	return box, nil
}

// withLocal calls use with this machine as the executor of an event's jobs.
func withLocal(c *cli.Context, event *config.Event, meter human.Meter, use func(job.Executor) error, secrets ...string) error {
	if err := event.MakePrivate(); err != nil {
		return err
	}
	box, err := openSandbox(event, event.Sandbox, meter, secrets...)
	if err != nil {
		return err
	}
	runner := job.NewRunner(games.All, store.Store{Dir: event.StoreDir()}, box)
	runner.Jobs = c.Int("jobs")
	return errors.Join(use(runner), box.Close())
}

// look says how tables are to be drawn on a writer.
func look(w io.Writer) report.Options {
	options := report.Options{Color: tui.IsColorTerminal(w)}
	if file, ok := w.(*os.File); ok {
		options.Width, _, _ = term.GetSize(int(file.Fd())) // a pipe has no width
	}
	return options
}

// printRound prints standings. The table is for the organizer's eyes; the other
// formats travel, and so withhold what the event withholds.
func printRound(c *cli.Context, event *config.Event, stored *round.Round) error {
	if c.String("format") != "table" {
		var err error
		if stored, err = stored.Public(event); err != nil {
			return err
		}
	}
	return report.Write(c.App.Writer, c.String("format"), stored.Results(), look(c.App.Writer))
}

// aside is where words for a person go: with a table, or else out of the way of what a program reads.
func aside(c *cli.Context) io.Writer {
	if c.String("format") == "table" {
		return c.App.Writer
	}
	return c.App.ErrWriter
}
