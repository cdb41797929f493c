package cli

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/podium/podium/judge/internal/engine"
	"github.com/podium/podium/judge/internal/level"
	"github.com/podium/podium/judge/internal/publish"
)

func init() { register("", sealCommand) }

func sealCommand() *cli.Command {
	return &cli.Command{
		Name: "seal", ArgsUsage: "[CONTEST...]",
		Usage: "lock a round's hidden levels, and print a commitment to announce",
		Description: "Seal before you judge any contestant's entry. The commitment tells nothing about the levels,\nand later proves that you did not change them.\n\n" +
			examples("podium seal", "podium seal --round final --from round-1 --top 8"),
		Flags:  append([]cli.Flag{configFlag(), roundFlag()}, finalFlags()...),
		Action: sealRound,
	}
}

func sealRound(c *cli.Context) error {
	event, options, err := roundOptions(c)
	if err != nil {
		return err
	}
	public, err := engine.Seal(c.Context, event, options)
	if err != nil {
		return err
	}
	if err := publish.Seal(event, public); err != nil {
		return err
	}
	for _, contest := range public.Contests {
		fmt.Fprintf(c.App.Writer, "%s  %s/%s\n", contest.Commitment, public.Round, contest.Name)
	}
	options.Meter.Say("Wrote %s. Announce these lines before the deadline, and back up %s.",
		event.Results(event.Round, level.FileName), event.Private())
	return nil
}
