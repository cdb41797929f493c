package cli

import (
	"strings"

	"github.com/podium/podium/judge/internal/engine"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/tui"
	"github.com/urfave/cli/v2"
)

func init() { register("", amendCommand) }

func amendCommand() *cli.Command {
	return &cli.Command{
		Name: "amend", ArgsUsage: "CONTEST [FILE]",
		Usage: "void or replace a broken hidden level of a sealed round",
		Description: "The seal stays valid. Run `podium run` afterwards, which publishes the amendment and its reason.\n\n" +
			examples(`podium amend sum --void secret/7 --why "the input breaks the stated bounds"`,
				`podium amend sum --replace secret/7 fixed/7.in --why "the answer was wrong"`),
		Flags: []cli.Flag{
			configFlag(), roundFlag(),
			&cli.StringFlag{Name: "void", Usage: "take the hidden `LEVEL` out of the round"},
			&cli.StringFlag{Name: "replace", Usage: "replace the hidden `LEVEL` with the level in FILE"},
			&cli.StringFlag{Name: "why", Usage: "the `REASON`, which is published"},
		},
		Action: amend,
	}
}

func amend(c *cli.Context) error {
	if err := wantArgs(c, 1, 2); err != nil {
		return err
	}
	asked := engine.Amendment{Level: c.String("void") + c.String("replace"), File: c.Args().Get(1), Why: strings.TrimSpace(c.String("why"))}
	switch {
	case c.IsSet("void") == c.IsSet("replace") || c.IsSet("replace") != (asked.File != ""):
		return usage(c, "give either --void LEVEL or --replace LEVEL FILE")
	case asked.Why == "":
		return usage(c, "give the reason with --why TEXT; it is published with the results")
	}
	event, contest, err := loadContest(c, c.Args().First())
	if err != nil {
		return err
	}
	meter := tui.NewMeter(c.App.ErrWriter)
	if err := engine.Amend(c.Context, event, contest, asked, meter); err != nil {
		return err
	}
	meter.Say("Amended %s. To rejudge and publish the change: %s", asked.Level, human.ShellCommand("podium", "run", contest.Name, "--round", event.Round))
	return nil
}
