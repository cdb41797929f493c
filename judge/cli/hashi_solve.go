package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/podium/podium/judge/internal/disk"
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
	switch {
	case c.Bool("count"):
		return countHashiSolutions(c, puzzles)
	case c.IsSet("out"):
		return saveHashiSolutions(c, puzzles)
	}
	return printHashiSolutions(c, puzzles)
}

func countHashiSolutions(c *cli.Context, puzzles []namedPuzzle) error {
	limit := c.Int("limit")
	return inOrder(c.Context, slices.All(puzzles), func(ctx context.Context, _ int, p namedPuzzle) (func() error, error) {
		count, err := hashi.Count(ctx, p.Puzzle, limit)
		return printing(c, fmt.Sprintln(count)), err
	})
}

func printHashiSolutions(c *cli.Context, puzzles []namedPuzzle) error {
	solving := hashiSolving(c)
	write := func(ctx context.Context, w io.Writer, p namedPuzzle) error {
		if len(puzzles) > 1 {
			fmt.Fprintf(w, "# %s\n", human.SafeLine(p.name))
		}
		_, err := solving.Write(ctx, w, p.Puzzle)
		return undrawable(p, err)
	}
	return inOrder(c.Context, slices.All(puzzles), func(ctx context.Context, _ int, p namedPuzzle) (func() error, error) {
		answer := heldAnswer{bounded: solving.Limit != 1}
		err := write(ctx, &answer, p)
		return func() error {
			if errors.Is(err, errAnswerTooLong) {
				out := bufio.NewWriter(c.App.Writer)
				return cmp.Or(write(ctx, out, p), out.Flush())
			}
			_, writeErr := c.App.Writer.Write(answer.data)
			return cmp.Or(err, writeErr)
		}, nil
	})
}

// A heldAnswer is an answer that waits for its turn to be printed. With --all it may
// have no practical end, so a long one is given up, and printed as it is found again.
type heldAnswer struct {
	data    []byte
	bounded bool
}

const longestHeldAnswer = 1 << 20

var errAnswerTooLong = errors.New("the answer is too long to hold")

func (a *heldAnswer) Write(data []byte) (int, error) {
	if a.bounded && len(a.data)+len(data) > longestHeldAnswer {
		return 0, errAnswerTooLong
	}
	a.data = append(a.data, data...)
	return len(data), nil
}

func saveHashiSolutions(c *cli.Context, puzzles []namedPuzzle) error {
	solving, dir := hashiSolving(c), c.String("out")
	if err := prepareOut(dir, puzzles); err != nil {
		return err
	}
	first := map[string]int{}
	for i, p := range slices.Backward(puzzles) {
		first[disk.Fold(p.name)] = i
	}
	save := func(ctx context.Context, p namedPuzzle) (func() error, error) {
		solved, err := solving.Save(ctx, filepath.Join(dir, p.name), p.Puzzle)
		if err != nil {
			return nil, badInput("cannot write into the folder of --out: %w", err)
		}
		word := hashi.Unsolvable
		if solved {
			word = "solved"
		}
		return printing(c, human.SafeLine(p.name)+": "+word+"\n"), nil
	}
	return inOrder(c.Context, slices.All(puzzles), func(ctx context.Context, i int, p namedPuzzle) (func() error, error) {
		if first[disk.Fold(p.name)] == i {
			return save(ctx, p)
		}
		// One puzzle in two formats has one solution file, which must not be written twice at once.
		return func() error {
			report, err := save(ctx, p)
			if err != nil {
				return err
			}
			return report()
		}, nil
	})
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
