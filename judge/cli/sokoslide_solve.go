package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/urfave/cli/v2"

	sokoslidegame "github.com/podium/podium/judge/internal/games/sokoslide"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/reference/sokoslide"
)

func init() { register("sokoslide", sokoslideSolveCommand) }

func sokoslideSolveCommand() *cli.Command {
	return &cli.Command{
		Name:        "solve",
		Usage:       "print each level's least number of moves, or \"unsolvable\"",
		ArgsUsage:   "FILE...",
		Description: examples("podium sokoslide solve levels.txt", "podium sokoslide solve --moves --solver bfs levels.txt"),
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "moves", Usage: "add a shortest solution to each line", DisableDefaultText: true},
			choiceFlag("solver", "the `SEARCH` to use", "fast", "bfs"),
		},
		Action: solveSokoslide,
	}
}

func solveSokoslide(c *cli.Context) error {
	if err := wantArgs(c, 1, -1); err != nil {
		return err
	}
	// A bad file stops the command before it prints half of the answers.
	var levels []sokoslideLevel
	err := eachLevelFile(sokoslidegame.New(), c.Args().Slice(), func(path string, data []byte) error {
		records, err := sokoslide.Read(path, data)
		for _, record := range records {
			levels = append(levels, sokoslideLevel{record, path})
		}
		return err
	})
	if err != nil {
		return err
	}
	solve := sokoslide.Solve
	if c.String("solver") == "bfs" {
		solve = sokoslide.SolveBFS
	}
	return inOrder(c.Context, slices.All(levels), func(ctx context.Context, _ int, level sokoslideLevel) (func() error, error) {
		moves, err := solve(ctx, level.Level)
		answer := strconv.Itoa(len(moves))
		if errors.Is(err, sokoslide.ErrUnsolvable) {
			answer, err = "unsolvable", nil
		}
		return func() error { return printSokoslideAnswer(c, level, answer, moves) }, err
	})
}

type sokoslideLevel struct {
	sokoslide.Record
	path string
}

func printSokoslideAnswer(c *cli.Context, record sokoslideLevel, line string, moves []sokoslide.Move) error {
	if record.Answer != 0 && record.Answer != len(moves) {
		fmt.Fprintf(c.App.ErrWriter, "podium: warning: %s:%d: the file states %d, but the answer is %s\n",
			human.SafeLine(record.path), record.Line, record.Answer, line)
	}
	if c.Bool("moves") {
		for _, move := range moves {
			line += " " + move.String()
		}
	}
	_, err := fmt.Fprintln(c.App.Writer, line)
	return err
}
