package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"github.com/urfave/cli/v2"

	"github.com/podium/podium/reference/hamster"
)

func init() { register("hamster", hamsterGenerateCommand) }

func hamsterGenerateCommand() *cli.Command {
	bySeed := func(name, usage, choices string) cli.Flag {
		flag := intFlag(name, 0, usage)
		flag.DefaultText = choices + ", by the seed"
		return flag
	}
	return &cli.Command{
		Name:      "generate",
		Usage:     "print a maze, or write several into a folder",
		ArgsUsage: " ",
		Description: examples(
			"podium hamster generate --seed 7 > cellar.maze",
			"podium hamster generate --width 1000 --height 20 --floors 1 --style loops > long.maze",
			"podium hamster generate --count 12 --out mazes"),
		Flags: []cli.Flag{
			seedFlag(),
			bySeed("width", "each floor is `N` fields wide", "8 to 32"),
			bySeed("height", "each floor is `N` fields high", "6 to 20"),
			bySeed("floors", "make `N` floors", "1 to 3"),
			bySeed("corn", "put a pile on `PERCENT` of the fields", "4 to 12"),
			choiceFlag("style", "the `KIND` of floor", hamster.Mixed.Choices()...),
			intFlag("count", 1, "make `N` mazes; more than one needs --out"),
			&cli.StringFlag{Name: "out", Usage: "write maze-1.maze and so on into `DIR`"},
		},
		Action: generateHamster,
	}
}

func generateHamster(c *cli.Context) error {
	if err := wantArgs(c, 0, 0); err != nil {
		return err
	}
	for _, name := range []string{"width", "height", "floors", "corn", "count"} {
		if c.IsSet(name) && c.Int(name) < 1 {
			return usage(c, "--%s must be at least 1, not %d", name, c.Int(name))
		}
	}
	count, dir := c.Int("count"), c.String("out")
	if count > 1 && dir == "" {
		return usage(c, "a file holds one maze, so --count %d needs --out DIR", count)
	}
	options := hamster.Options{
		Width: c.Int("width"), Height: c.Int("height"), Floors: c.Int("floors"), Corn: c.Int("corn"),
		Style: hamster.Style(c.String("style")),
	}
	if err := options.Validate(); err != nil {
		return badInput("%w", err)
	}
	return inOrder(c.Context, levelSeeds(c.Uint64("seed"), count), func(ctx context.Context, i int, seed uint64) (func() error, error) {
		maze, err := hamster.Generate(ctx, seed, options)
		if err != nil {
			return nil, err
		}
		data := maze.Format()
		if dir == "" {
			return printing(c, string(data)), nil
		}
		path := filepath.Join(dir, fmt.Sprintf("maze-%0*d.maze", len(strconv.Itoa(count)), i+1))
		return func() error {
			if err := writeNewMaze(path, data); err != nil {
				return err
			}
			_, err := fmt.Fprintln(c.App.Writer, path)
			return err
		}, nil
	})
}

// writeNewMaze never replaces a file, which may be a maze that was edited since.
func writeNewMaze(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return badInput("%w; name another folder with --out", err)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if errors.Is(err, fs.ErrExist) {
		return badInput("%s exists already; remove it, or name another folder with --out", path)
	}
	if err != nil {
		return badInput("%w; name another folder with --out", err)
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}
