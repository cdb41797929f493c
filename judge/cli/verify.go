package cli

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/podium/podium/judge/internal/games"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/publish"
	"github.com/podium/podium/reference/text"
)

func init() { register("", verifyCommand) }

func verifyCommand() *cli.Command {
	return &cli.Command{
		Name: "verify", ArgsUsage: "DIR",
		Usage: "check a revealed round, from its published folder alone",
		Description: "It checks the seal, solves the levels again, replays every transcript and recomputes the\nstandings. It runs no entry. The exit status is 1 if anything differs.\n\n" +
			examples("podium verify results/round-1", "podium verify results/round-1 --commitment announced.txt"),
		Flags:  []cli.Flag{&cli.StringSliceFlag{Name: "commitment", Usage: "the `COMMITMENT` that was announced before the deadline, or a file that contains it", TakesFile: true}},
		Action: verify,
	}
}

func verify(c *cli.Context) error {
	if err := wantArgs(c, 1, 1); err != nil {
		return err
	}
	kept, err := keptCommitments(c)
	if err != nil {
		return err
	}
	findings, err := publish.Verify(c.Context, games.All, c.Args().First(), kept...)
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

var commitmentPattern = regexp.MustCompile(`\b[0-9a-f]{64}\b`)

func keptCommitments(c *cli.Context) (kept []string, err error) {
	for _, given := range c.StringSlice("commitment") {
		written := given
		if data, err := text.ReadFile(given); err == nil {
			written = text.Decode(data)
		}
		found := commitmentPattern.FindAllString(strings.ToLower(written), -1)
		if len(found) == 0 {
			return nil, usage(c, "%s is neither a commitment of 64 hex digits nor a file with one", text.Quote(given))
		}
		kept = append(kept, found...)
	}
	return kept, nil
}
