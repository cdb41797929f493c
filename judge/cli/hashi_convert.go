package cli

import (
	"fmt"

	"github.com/urfave/cli/v2"

	hashigame "github.com/podium/podium/judge/internal/games/hashi"
	"github.com/podium/podium/reference/hashi"
)

func init() { register("hashi", hashiConvertCommand) }

func hashiConvertCommand() *cli.Command {
	return &cli.Command{
		Name:      "convert",
		Usage:     "write puzzles, or a solution, as xy or plain",
		ArgsUsage: "PUZZLE...",
		Description: examples("podium hashi convert small.xy --format plain", "podium hashi convert ids.txt *.has --out puzzles",
			"podium hashi convert small.xy --solution small.xy.solution --format plain"),
		Flags: []cli.Flag{
			choiceFlag("format", "the `FORMAT` to write", hashigame.XY.Choices()...),
			&cli.StringFlag{Name: "out", Usage: "write each puzzle into `DIR`, as NAME.xy or NAME.plain"},
			&cli.StringFlag{Name: "solution", Usage: "print this solution `FILE` of the puzzle instead"},
		},
		Action: hashiConvert,
	}
}

func hashiConvert(c *cli.Context) error {
	if err := wantArgs(c, 1, -1); err != nil {
		return err
	}
	if c.IsSet("solution") {
		return convertSolution(c)
	}
	puzzles, err := readPuzzles(c.Args().Slice())
	if err != nil {
		return err
	}
	if len(puzzles) > 1 && !c.IsSet("out") {
		return usage(c, "these are %d puzzles and a file holds one, so give --out DIR", len(puzzles))
	}
	return emitPuzzles(c, puzzles)
}

func convertSolution(c *cli.Context) error {
	if c.NArg() > 1 || c.IsSet("out") {
		return usage(c, "--solution takes one puzzle and prints the result, without --out")
	}
	p, answer, err := readAnswer(c.Args().First(), c.String("solution"))
	if err != nil {
		return err
	}
	var out []byte
	if answer.Unsolvable {
		out = fmt.Appendln(out, hashi.Unsolvable)
	}
	for _, bridges := range answer.Solutions {
		data, err := hashigame.Format(c.String("format")).Solution(p.Puzzle, bridges)
		if err != nil {
			return badInput("%s: %w", c.String("solution"), err)
		}
		out = append(out, data...)
	}
	_, err = c.App.Writer.Write(out)
	return err
}
