package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/engine"
	"github.com/podium/podium/judge/internal/job"
	"github.com/podium/podium/judge/internal/publish"
	"github.com/podium/podium/judge/internal/report"
	"github.com/podium/podium/judge/internal/round"
	"github.com/podium/podium/judge/internal/tui"
)

func init() { register("", runCommand) }

func runCommand() *cli.Command {
	return &cli.Command{
		Name: "run", ArgsUsage: "[CONTEST...]",
		Usage: "judge a round, print its leaderboards and write results/ROUND/",
		Description: "Recorded runs are not repeated. Run the command again to resume after an interruption,\nor to rejudge after a change.\n\n" +
			examples("podium run", "podium run hamster --preview", "podium run --round final --from round-1 --top 8",
				"podium run --queue nats://judge.example.org"),
		Flags: slices.Concat([]cli.Flag{
			configFlag(), roundFlag(), formatFlag(), jobsFlag(), sandboxFlag(),
			&cli.BoolFlag{Name: "fresh", Usage: "do every run again"},
			&cli.BoolFlag{Name: "preview", Usage: "show which verdicts and ranks would change, and publish nothing"},
		}, finalFlags(), queueFlags(), []cli.Flag{workerTimeoutFlag()}),
		Action: runRound,
	}
}

func finalFlags() []cli.Flag {
	top := intFlag("top", 0, "with --from: admit the entries of rank `N` or better")
	top.DefaultText = "none"
	return []cli.Flag{&cli.StringFlag{Name: "from", Usage: "make this round a final of an earlier `ROUND`"}, top}
}

// roundOptions reads which round and which contests the command line names.
func roundOptions(c *cli.Context) (*config.Event, engine.Options, error) {
	event, err := loadEvent(c)
	if err != nil {
		return nil, engine.Options{}, err
	}
	options := engine.Options{From: c.String("from"), Top: c.Int("top"), Meter: tui.NewMeter(c.App.ErrWriter)}
	switch {
	case (c.IsSet("from") || c.IsSet("top")) && (options.From == "" || options.Top < 1):
		err = usage(c, "a final needs both --from ROUND and --top N, with N at least 1")
	case strings.EqualFold(options.From, event.Round):
		err = usage(c, "a final needs a name of its own, as in --round final")
	default:
		options.Contests, err = event.Select(c.Args().Slice())
	}
	return event, options, err
}

func runRound(c *cli.Context) error {
	event, options, err := roundOptions(c)
	if err != nil {
		return err
	}
	options.Fresh, options.Preview = c.Bool("fresh"), c.Bool("preview")
	var result engine.Result
	judge := func(executor job.Executor) (err error) {
		options.Executor = executor
		result, err = engine.Run(c.Context, event, options)
		return err
	}
	if c.IsSet("queue") {
		err = withQueue(c, event, options, judge)
	} else {
		err = withLocal(c, event, options.Meter, judge)
	}
	if err != nil {
		return err
	}
	if !options.Preview {
		if err := publish.Round(c.Context, event, event.Round, publish.Options{Meter: options.Meter}); err != nil {
			return err
		}
	}
	if !options.Preview || c.String("format") != "table" {
		if err := printRound(c, event, result.Round); err != nil {
			return err
		}
		printChecks(aside(c), options.Meter, result.Round)
	}
	if options.Preview {
		if err := printChanges(aside(c), result.Changes, options.Fresh); err != nil {
			return err
		}
	} else {
		options.Meter.Say("\nWrote %s. For one entry's runs and logs: podium show CONTEST ENTRY", event.Results(event.Round))
		sayWhatTheSiteShows(event, event.Round, options.Meter)
	}
	return conclude(result)
}

func printChanges(w io.Writer, changes []round.Change, fresh bool) error {
	if len(changes) == 0 {
		_, err := fmt.Fprintln(w, "No verdict, score or rank would change.")
		return err
	}
	var rows [][]string
	for _, change := range changes {
		rows = append(rows, []string{change.Contest, change.Entry, change.What, change.Before, change.After})
	}
	if err := report.WriteTable(w, []string{"Contest", "Entry", "What", "Stored", "Would be"}, rows); err != nil {
		return err
	}
	flags := "--preview"
	if fresh {
		flags += " and --fresh"
	}
	_, err := fmt.Fprintf(w, "\nNothing was published. The same command without %s publishes this result.\n", flags)
	return err
}

// conclude gives the exit status of a round that was judged to its end.
func conclude(result engine.Result) error {
	var failures []string
	for _, contest := range result.Round.Contests {
		failures = append(failures, engine.Failures(contest)...)
	}
	switch {
	case len(failures) > 0:
		return judgeFailed(failures)
	case len(result.Missed) > 0:
		return checkFailed("an entry did not get the result that its `expect` names:\n  %s", strings.Join(result.Missed, "\n  "))
	}
	return nil
}

func judgeFailed(failures []string) error {
	return fmt.Errorf("the judge failed, through no fault of these entries; fix the cause, or exclude an entry with `disqualified`, and run the command again:\n  %s",
		strings.Join(failures, "\n  "))
}
