package cli

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/urfave/cli/v2"

	hashigame "github.com/podium/podium/judge/internal/games/hashi"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/reference/hashi"
)

func init() { register("hashi", hashiSolveCommand) }

func hashiSolveCommand() *cli.Command {
	return &cli.Command{
		Name:      "solve",
		Usage:     "print a solution of each puzzle, or the word unsolvable",
		ArgsUsage: "FILE...",
		Description: examples("podium hashi solve small.xy --format plain --explain",
			"podium hashi solve puzzles/*.xy --out solutions", "podium hashi solve puzzles/*.xy --count"),
		Flags: []cli.Flag{
			choiceFlag("format", "the `FORMAT` of printed solutions", hashigame.XY.Choices()...),
			&cli.StringFlag{Name: "out", Usage: "write NAME.xy.solution, and NAME.plain.solution where it can be drawn, into `DIR`"},
			&cli.BoolFlag{Name: "all", Usage: "give every solution"},
			&cli.BoolFlag{Name: "count", Usage: "print only the number of solutions"},
			intFlag("limit", 0, "with --all or --count, stop at `N` solutions; 0 for no limit"),
			&cli.BoolFlag{Name: "explain", Usage: "give each deduction, as a comment above the solution"},
		},
		Action: hashiSolve,
	}
}

func hashiSolve(c *cli.Context) error {
	if err := wantArgs(c, 1, -1); err != nil {
		return err
	}
	switch {
	case c.Bool("count") && (c.Bool("all") || c.Bool("explain") || c.IsSet("out")):
		return usage(c, "--count prints only numbers, and does not go with --all, --explain or --out")
	case c.Int("limit") < 0 || c.IsSet("limit") && !c.Bool("all") && !c.Bool("count"):
		return usage(c, "--limit takes a number from 0, and goes with --all or --count")
	}
	puzzles, err := readPuzzles(c.Args().Slice())
	if err != nil {
		return err
	}
	solve := printHashiSolutions
	if c.Bool("count") {
		solve = printHashiCount
	} else if c.IsSet("out") {
		solve = saveHashiSolutions
		if err := prepareOut(c.String("out"), puzzles); err != nil {
			return err
		}
	}
	for _, p := range puzzles {
		if len(puzzles) > 1 && !c.Bool("count") && !c.IsSet("out") {
			fmt.Fprintf(c.App.Writer, "# %s\n", human.SafeLine(p.name))
		}
		if err := solve(c, p); err != nil {
			return err
		}
	}
	return nil
}

func printHashiCount(c *cli.Context, p namedPuzzle) error {
	count, err := hashi.Count(c.Context, p.Puzzle, c.Int("limit"))
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(c.App.Writer, count)
	return err
}

func printHashiSolutions(c *cli.Context, p namedPuzzle) error {
	out := bufio.NewWriter(c.App.Writer)
	_, err := hashiSolving(c).Write(c.Context, out, p.Puzzle)
	return cmp.Or(undrawable(p, err), out.Flush())
}

func saveHashiSolutions(c *cli.Context, p namedPuzzle) error {
	solved, err := hashiSolving(c).Save(c.Context, filepath.Join(c.String("out"), p.name), p.Puzzle)
	if err != nil {
		return badInput("cannot write into the folder of --out: %w", err)
	}
	word := hashi.Unsolvable
	if solved {
		word = "solved"
	}
	_, err = fmt.Fprintf(c.App.Writer, "%s: %s\n", human.SafeLine(p.name), word)
	return err
}

func hashiSolving(c *cli.Context) hashigame.Solving {
	s := hashigame.Solving{Format: hashigame.Format(c.String("format")), Limit: 1, Explain: c.Bool("explain")}
	if c.Bool("all") {
		s.Limit = c.Int("limit")
	}
	return s
}

// undrawable makes a solution that the format cannot show a matter of usage.
func undrawable(p namedPuzzle, err error) error {
	if errors.Is(err, hashi.ErrUndrawable) {
		return badInput("%s: %w", p.path, err)
	}
	return err
}
