package cli

import (
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/report"
	"github.com/podium/podium/judge/internal/round"
	"github.com/podium/podium/judge/results"
)

func init() { register("", showCommand) }

func showCommand() *cli.Command {
	return &cli.Command{
		Name: "show", ArgsUsage: "[CONTEST [ENTRY]]",
		Usage:       "show a round's standings, or an entry's runs with their messages and logs",
		Description: examples("podium show", "podium show sokoslide off-by-one", "podium show hamster mapper --level generated-3"),
		Flags: []cli.Flag{
			configFlag(), roundFlag(), formatFlag(),
			&cli.StringFlag{Name: "level", Usage: "with an entry: show its run on the level `NAME`, with the whole input and output"},
			&cli.StringFlag{Name: "version", Usage: "with an entry: show the submission with this `ID`, as `podium submit CONTEST` lists it"},
		},
		Action: show,
	}
}

func show(c *cli.Context) error {
	if err := wantArgs(c, 0, 2); err != nil {
		return err
	}
	if c.IsSet("level") && c.NArg() < 2 {
		return usage(c, "--level needs a contest and an entry")
	}
	if c.IsSet("version") && c.NArg() < 2 {
		return usage(c, "--version needs a contest and an entry")
	}
	event, stored, err := loadRound(c)
	if err != nil {
		return err
	}
	if c.NArg() == 0 {
		return printRound(c, event, stored)
	}
	contest, err := stored.Contest(c.Args().First())
	if err != nil {
		return err
	}
	if stored = stored.Only(contest); c.NArg() == 1 {
		return printRound(c, event, stored)
	}
	if c.IsSet("version") {
		if contest, err = stored.Version(contest, c.String("version")); err != nil {
			return err
		}
	}
	entry, err := round.FindEntry(stored, contest, c.Args().Get(1))
	if err != nil {
		return err
	}
	if c.IsSet("level") {
		return showRun(c, event, entry, c.String("level"))
	}
	return showEntry(c, event, entry)
}

func showEntry(c *cli.Context, event *config.Event, entry round.EntryResult) error {
	w := c.App.Writer
	if c.String("format") != "table" {
		public, err := entry.Round.Public(event)
		if err != nil {
			return err
		}
		shown, standing := public.Results(), entry.WithMessages()
		if !event.Publish.Authors {
			standing.Authors = nil
		}
		if !event.Publish.Passed {
			standing.Passed = nil
		}
		shown.Contests[0].Standings = []results.Standing{standing}
		return report.Write(w, c.String("format"), shown, look(w))
	}
	if err := report.WriteRuns(w, entry.Contest.Results, entry.Standing, look(w)); err != nil {
		return err
	}
	entry.Build(w)
	for i := range entry.Standing.Runs {
		if err := entry.Run(c.Context, w, i, round.Detail{}); err != nil {
			return err
		}
	}
	entry.Checks(w)
	return nil
}

func showRun(c *cli.Context, event *config.Event, entry round.EntryResult, level string) error {
	var names []string
	for _, run := range entry.Standing.Runs {
		names = append(names, run.Level)
	}
	at := slices.Index(names, level)
	if at < 0 {
		return badInput("%s has no run on a level %q; %s", entry.Standing.Entry, level, human.Suggest(level, names))
	}
	if err := entry.Run(c.Context, c.App.Writer, at, round.Detail{Picture: true, Whole: true}); err != nil {
		return err
	}
	return entry.SavePictures(c.App.Writer, at, event.Private("pictures", entry.Round.Name, entry.Contest.Results.Name, entry.Standing.Entry))
}
