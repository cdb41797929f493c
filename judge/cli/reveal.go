package cli

import (
	"github.com/urfave/cli/v2"

	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/publish"
	"github.com/podium/podium/judge/internal/round"
	"github.com/podium/podium/judge/internal/tui"
)

func init() { register("", revealCommand) }

func revealCommand() *cli.Command {
	return &cli.Command{
		Name:  "reveal",
		Usage: "publish a judged round's hidden levels, answers and transcripts",
		Description: "It refuses while anyone may still submit, or while another round needs one of the levels to stay hidden.\n\n" +
			examples("podium reveal", "podium reveal --round final --with round-1"),
		Flags:  []cli.Flag{configFlag(), roundFlag(), &cli.StringSliceFlag{Name: "with", Usage: "also reveal this `ROUND`, which has some of the same hidden levels"}},
		Action: reveal,
	}
}

func reveal(c *cli.Context) error {
	if err := wantArgs(c, 0, 0); err != nil {
		return err
	}
	event, err := loadEvent(c)
	if err != nil {
		return err
	}
	stored, err := round.Load(event, roundName(c, event))
	if err != nil {
		return err
	}
	meter, dir := tui.NewMeter(c.App.ErrWriter), event.Results(stored.Name)
	if err := publish.Reveal(c.Context, event, c.StringSlice("with"), meter); err != nil {
		return err
	}
	meter.Say("Wrote %s. Anyone can now check the round with: %s", dir, human.ShellCommand("podium", "verify", dir))
	return nil
}
