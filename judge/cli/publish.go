package cli

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/podium/podium/judge/internal/engine"
	"github.com/podium/podium/judge/internal/journal"
	"github.com/podium/podium/judge/internal/publish"
	"github.com/podium/podium/judge/internal/round"
)

func init() { register("", publishCommand) }

func publishCommand() *cli.Command {
	return &cli.Command{
		Name: "publish", Category: forOrganizers,
		Usage:       "write a stored round's Markdown, CSV and JSON, and its site",
		Description: examples("podium publish --html", "podium publish --round final --into README.md"),
		Flags: []cli.Flag{
			configFlag(), roundFlag(),
			&cli.BoolFlag{Name: "html", Usage: "add the static site, which then stays current; --html=false removes it"},
			&cli.StringFlag{Name: "into", Usage: "also replace the marked section of the Markdown `FILE`", TakesFile: true},
		},
		Action: publishRound,
	}
}

func publishRound(c *cli.Context) error {
	if err := wantArgs(c, 0, 0); err != nil {
		return err
	}
	event, stored, err := loadRound(c)
	if err != nil {
		return err
	}
	var options publish.Options
	if c.IsSet("html") {
		options.Site = new(c.Bool("html"))
	}
	return engine.WithLock(event, stored.Name, func(stored *round.Round, _ *journal.Journal) error {
		if err := publish.Round(c.Context, event, stored, options); err != nil {
			return err
		}
		fmt.Fprintf(c.App.ErrWriter, "Wrote %s.\n", event.Results(stored.Name))
		if file := c.String("into"); file != "" {
			return publish.Into(event, stored, file)
		}
		return nil
	})
}
