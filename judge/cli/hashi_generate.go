package cli

import (
	"context"
	"fmt"

	"github.com/urfave/cli/v2"

	hashigame "github.com/podium/podium/judge/internal/games/hashi"
	"github.com/podium/podium/reference/hashi"
)

func init() { register("hashi", hashiGenerateCommand) }

func hashiGenerateCommand() *cli.Command {
	return &cli.Command{
		Name:  "generate",
		Usage: "make puzzles from a seed",
		Description: examples("podium hashi generate --size 15x10 --difficulty medium --format plain",
			"podium hashi generate --islands 400 --unique --count 20 --out puzzles"),
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "size", Usage: "the grid, as `WxH` or the side of a square", DefaultText: "to suit --islands, or 10x10"},
			intFlag("islands", 0, "the number `N` of islands; 0 for a sixth of the cells"),
			choiceFlag("difficulty", "the `GRADE` of difficulty", hashi.AnyDifficulty.Choices()...),
			&cli.BoolFlag{Name: "unique", Usage: "make puzzles with exactly one solution"},
			&cli.BoolFlag{Name: "unsolvable", Usage: "make puzzles with no solution, though their numbers have an even sum"},
			seedFlag(),
			choiceFlag("format", "the `FORMAT`", hashigame.XY.Choices()...),
			intFlag("count", 1, "make `N` puzzles, from consecutive seeds; needs --out"),
			&cli.StringFlag{Name: "out", Usage: "write each puzzle into `DIR`, named for its size and seed"},
		},
		Action: hashiGenerate,
	}
}

func hashiGenerate(c *cli.Context) error {
	if err := wantArgs(c, 0, 0); err != nil {
		return err
	}
	count := c.Int("count")
	if count < 1 || count > 1 && !c.IsSet("out") {
		return usage(c, "--count takes a number from 1, and above 1 needs --out DIR, since a file holds one puzzle")
	}
	keys := hashigame.Generator{
		Size: c.String("size"), Islands: c.Int("islands"), Difficulty: hashi.Difficulty(c.String("difficulty")),
		Unique: c.Bool("unique"), Unsolvable: new(c.Bool("unsolvable")),
	}
	options, err := keys.Options()
	if err != nil {
		return badInput("%w", err)
	}
	seeds := func(yield func(int, uint64) bool) {
		for i := 0; i < count && yield(i, c.Uint64("seed")+uint64(i)); {
			i++
		}
	}
	return inOrder(c.Context, seeds, func(ctx context.Context, _ int, seed uint64) (func() error, error) {
		p, err := hashi.Generate(ctx, options, seed)
		if err != nil {
			return nil, badInput("%w", err)
		}
		width, height := p.Size()
		named := namedPuzzle{Puzzle: p, name: fmt.Sprintf("%dx%d-seed-%d", width, height, seed)}
		return func() error { return emitPuzzles(c, []namedPuzzle{named}) }, nil
	})
}
