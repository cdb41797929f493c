package cli

import (
	"github.com/urfave/cli/v2"

	"github.com/podium/podium/reference/hamster"
	"github.com/podium/podium/reference/text"
)

func init() { register("hamster", hamsterImportCommand) }

func hamsterImportCommand() *cli.Command {
	return &cli.Command{
		Name:        "import",
		Usage:       "convert a micromouse maze to a maze file, and add random corn",
		ArgsUsage:   "FILE",
		Description: examples("podium hamster import japan2019.txt --seed 7 > japan2019.maze"),
		Flags:       []cli.Flag{seedFlag()},
		Action:      importHamster,
	}
}

func importHamster(c *cli.Context) error {
	if err := wantArgs(c, 1, 1); err != nil {
		return err
	}
	data, err := text.ReadFile(c.Args().First())
	if err != nil {
		return err
	}
	maze, err := hamster.Import(c.Args().First(), data, c.Uint64("seed"))
	if err != nil {
		return err
	}
	_, err = c.App.Writer.Write(maze.Format())
	return err
}
