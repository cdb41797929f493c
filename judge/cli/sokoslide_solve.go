package cli

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/urfave/cli/v2"

	"github.com/podium/podium/judge/internal/plain"
	"github.com/podium/podium/reference/sokoslide"
	"github.com/podium/podium/reference/text"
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
	files := make([][]sokoslide.Record, c.NArg())
	for i, path := range c.Args().Slice() {
		data, err := text.ReadFile(path)
		if err != nil {
			return err
		}
		if files[i], err = sokoslide.Read(path, data); err != nil {
			return err
		}
	}
	for i, records := range files {
		for _, record := range records {
			if err := solveSokoslideLevel(c, c.Args().Get(i), record); err != nil {
				return err
			}
		}
	}
	return nil
}

func solveSokoslideLevel(c *cli.Context, path string, record sokoslide.Record) error {
	solve := sokoslide.Solve
	if c.String("solver") == "bfs" {
		solve = sokoslide.SolveBFS
	}
	moves, err := solve(c.Context, record.Level)
	line := strconv.Itoa(len(moves))
	if errors.Is(err, sokoslide.ErrUnsolvable) {
		line = "unsolvable"
	} else if err != nil {
		return err
	}
	if record.Answer != 0 && record.Answer != len(moves) {
		fmt.Fprintf(c.App.ErrWriter, "podium: warning: %s:%d: the file states %d, but the answer is %s\n",
			plain.Line(path), record.Line, record.Answer, line)
	}
	if c.Bool("moves") {
		for _, move := range moves {
			line += " " + move.String()
		}
	}
	_, err = fmt.Fprintln(c.App.Writer, line)
	return err
}
