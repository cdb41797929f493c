package cli

import (
	"github.com/urfave/cli/v2"

	"github.com/podium/podium/judge/internal/publish"
	"github.com/podium/podium/judge/internal/round"
	"github.com/podium/podium/judge/internal/server"
	"github.com/podium/podium/judge/internal/tui"
)

func init() { register("", publishCommand) }

func publishCommand() *cli.Command {
	return &cli.Command{
		Name:        "publish",
		Usage:       "write a judged round's results as Markdown, CSV, JSON and a site",
		Description: examples("podium publish --html", "podium publish --round final --into README.md"),
		Flags: []cli.Flag{
			configFlag(), roundFlag(),
			&cli.BoolFlag{Name: "html", Usage: "add the static site, which then stays current; --html=false removes it"},
			&cli.BoolFlag{Name: "clics", Usage: "also write event-feed.ndjson, which the ICPC's resolver reads"},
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
	options := publish.Options{Meter: tui.NewMeter(c.App.ErrWriter)}
	if c.IsSet("html") {
		options.Site = new(c.Bool("html"))
	}
	if c.Bool("clics") {
		feed, err := eventFeed(c, stored)
		if err != nil {
			return err
		}
		options.Extra = map[string][]byte{feedName: feed}
	}
	if err := publish.Round(c.Context, event, stored.Name, options); err != nil {
		return err
	}
	options.Meter.Say("Wrote %s.", event.Results(stored.Name))
	sayWhatTheSiteShows(event, stored.Name, options.Meter)
	if c.Bool("clics") {
		options.Meter.Say("Wrote %s. It is removed when the round is next published without --clics.", event.Results(stored.Name, feedName))
	}
	if file := c.String("into"); file != "" {
		return publish.Into(event, stored, file)
	}
	return nil
}

const feedName = "event-feed.ndjson"

// eventFeed needs the contests too, for their deadlines and their freeze.
func eventFeed(c *cli.Context, stored *round.Round) ([]byte, error) {
	event, err := loadEvent(c)
	if err != nil {
		return nil, err
	}
	return server.Feed(event, stored)
}
