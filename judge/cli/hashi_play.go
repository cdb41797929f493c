package cli

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/urfave/cli/v2"

	hashigame "github.com/podium/podium/judge/internal/games/hashi"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/tui"
	"github.com/podium/podium/judge/internal/tui/hashiplay"
	"github.com/podium/podium/reference/hashi"
)

func init() { register("hashi", hashiPlayCommand) }

func hashiPlayCommand() *cli.Command {
	seed := seedFlag()
	seed.DefaultText = "a random one"
	return &cli.Command{
		Name:      "play",
		Usage:     "play puzzles in the terminal, or watch a solution being played",
		ArgsUsage: "[PUZZLE...]",
		Description: "A PUZZLE is a file or a folder. With none, puzzles are generated. In the game, ? lists the keys.\n\n" +
			examples("podium hashi play", "podium hashi play puzzles/ --undo 20", "podium hashi play small.xy --solution small.xy.solution"),
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "solution", Usage: "play the bridges of `FILE` as clicks; the exit status is 1 unless they are valid and solve the puzzle", TakesFile: true},
			intFlag("undo", 5, "undo goes back at most `N` moves"),
			&cli.StringFlag{
				Name: "colors", Aliases: []string{"colours"}, EnvVars: []string{"PODIUM_HASHI_COLORS"},
				Usage: "a `LIST` such as complete=blue,bridge=#c08040; the parts are " + strings.Join(hashiplay.Parts(), ", "),
			},
			&cli.StringFlag{Name: "size", Value: "9x9", Usage: "the grid of a generated puzzle, as `WxH`"},
			choiceFlag("difficulty", "the `GRADE` of a generated puzzle", hashi.AnyDifficulty.Choices()...),
			seed,
		},
		Action: hashiPlay,
	}
}

func hashiPlay(c *cli.Context) (err error) {
	options := hashiplay.Options{Undo: c.Int("undo")}
	if options.Undo < 0 {
		return usage(c, "--undo takes a number from 0")
	}
	if options.Colors, err = hashiplay.ParseColors(c.String("colors")); err != nil {
		return badInput("--colors: %w", err)
	}
	switch {
	case c.NArg() > 0 && (c.IsSet("size") || c.IsSet("difficulty") || c.IsSet("seed")):
		return usage(c, "--size, --difficulty and --seed are for a generated puzzle; leave them out, or the files")
	case c.IsSet("solution"):
		options.Levels, err = solutionsToPlay(c)
	case c.NArg() > 0:
		options.Levels, err = puzzlesToPlay(c.Args().Slice())
	default:
		options.More, options.Levels = generateToPlay(c), make([]hashiplay.Level, 1)
		options.Levels[0], err = options.More()
	}
	if err != nil {
		return err
	}
	if err := tui.Run(c.Context, c.App.Writer, hashiplay.New(c.Context, options)); err != nil || !c.IsSet("solution") {
		return terminalError(err)
	}
	for _, level := range options.Levels {
		lines, valid := hashiplay.Report(level)
		fmt.Fprintln(c.App.Writer, human.SafeText(strings.Join(lines, "\n")))
		if !valid {
			err = checkFailed("")
		}
	}
	return err
}

func puzzlesToPlay(paths []string) (levels []hashiplay.Level, err error) {
	puzzles, err := readPuzzles(paths)
	for _, p := range puzzles {
		levels = append(levels, hashiplay.Level{Name: p.name, Puzzle: p.Puzzle})
	}
	return levels, err
}

// solutionsToPlay returns a level for each solution in the file of --solution.
func solutionsToPlay(c *cli.Context) (levels []hashiplay.Level, err error) {
	path := c.String("solution")
	if c.NArg() != 1 {
		return nil, usage(c, "--solution needs exactly one PUZZLE")
	}
	p, answer, err := readAnswer(c.Args().First(), path)
	if err == nil && answer.Unsolvable {
		err = badInput("%s says that the puzzle is unsolvable, so there is nothing to play; `podium hashi check` tells whether that is right", path)
	}
	for i, bridges := range answer.Solutions {
		levels = append(levels, hashiplay.Level{Name: p.name, Puzzle: p.Puzzle, Solution: path, Bridges: bridges})
		if len(answer.Solutions) > 1 {
			levels[i].Name += fmt.Sprintf("-solution-%d", i+1)
		}
	}
	return levels, err
}

// generateToPlay returns a maker of puzzles with one solution, from seeds in a row.
func generateToPlay(c *cli.Context) func() (hashiplay.Level, error) {
	const shortSeeds = 100_000 // easy to type again
	seed := rand.Uint64N(shortSeeds)
	if c.IsSet("seed") {
		seed = c.Uint64("seed")
	}
	keys := hashigame.Generator{Size: c.String("size"), Difficulty: hashi.Difficulty(c.String("difficulty")), Unique: true}
	return func() (level hashiplay.Level, err error) {
		defer func() { seed++ }()
		options, err := keys.Options()
		if err == nil {
			level.Puzzle, err = hashi.Generate(c.Context, options, seed)
		}
		if err != nil {
			return level, badInput("%w", err)
		}
		width, height := level.Puzzle.Size()
		level.Name = fmt.Sprintf("%dx%d-seed-%d", width, height, seed)
		return level, nil
	}
}
