package cli

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/podium/podium/judge/internal/games"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/publish"
)

func init() { register("", verifyCommand) }

func verifyCommand() *cli.Command {
	return &cli.Command{
		Name: "verify", Category: forContestants, ArgsUsage: "DIR",
		Usage: "recheck a revealed round from its published folder",
		Description: "It checks the seal, solves the levels again, replays every transcript and recomputes the\nstandings. It runs no entry. The exit status is 1 if anything differs.\n\n" +
			examples("podium verify results/round-1"),
		Action: verify,
	}
}

func verify(c *cli.Context) error {
	if err := wantArgs(c, 1, 1); err != nil {
		return err
	}
	findings, err := publish.Verify(c.Context, games.All, c.Args().First())
	if err != nil {
		return err
	}
	list := func(title string, items []string) {
		if len(items) == 0 {
			return
		}
		fmt.Fprintln(c.App.Writer, title)
		for _, item := range items {
			fmt.Fprintf(c.App.Writer, "  %s\n", human.SafeLine(item))
		}
		fmt.Fprintln(c.App.Writer)
	}
	list("Confirmed", findings.Confirmed)
	list("This folder cannot prove", findings.Unproved)
	list("Differs", findings.Differences)
	if len(findings.Differences) > 0 {
		return checkFailed("the round does not verify")
	}
	_, err = fmt.Fprintln(c.App.Writer, "The round verifies.")
	return err
}
