package cli

import (
	"context"
	"errors"

	"github.com/urfave/cli/v2"

	"github.com/podium/podium/reference/sokoslide"
)

func init() { register("sokoslide", sokoslideGenerateCommand) }

func sokoslideGenerateCommand() *cli.Command {
	least := intFlag("min-moves", 0, "each level takes at least `A` moves")
	most := intFlag("max-moves", 0, "each level takes at most `B` moves")
	least.DefaultText, most.DefaultText = "10, or 3 if B is less", "30, or A+20 if A is more"
	return &cli.Command{
		Name:      "generate",
		Usage:     "print a level file, with answers",
		ArgsUsage: " ",
		Description: examples(
			"podium sokoslide generate --count 20 --seed 7 > levels.txt",
			"podium sokoslide generate --min-moves 90 --max-moves 100"),
		Flags:  []cli.Flag{intFlag("count", 1, "make `N` levels"), seedFlag(), least, most},
		Action: generateSokoslide,
	}
}

func generateSokoslide(c *cli.Context) error {
	if err := wantArgs(c, 0, 0); err != nil {
		return err
	}
	count := c.Int("count")
	if count < 1 {
		return usage(c, "--count must be at least 1, not %d", count)
	}
	moves := sokoslide.Range{Min: c.Int("min-moves"), Max: c.Int("max-moves")}
	if c.IsSet("max-moves") && moves.Max == 0 {
		return usage(c, "--max-moves must be at least %d", sokoslide.MinMoves)
	}
	if err := moves.Validate(); err != nil {
		return badInput("%w", err)
	}
	return inOrder(c.Context, levelSeeds(c.Uint64("seed"), count), func(ctx context.Context, i int, seed uint64) (func() error, error) {
		record, err := sokoslide.Generate(ctx, seed, moves)
		if errors.Is(err, sokoslide.ErrOutOfReach) {
			err = badInput("level %d of %d: %w", i+1, count, err)
		}
		separator := "\n"
		if i == 0 {
			separator = ""
		}
		return printing(c, separator+record.String()), err
	})
}
