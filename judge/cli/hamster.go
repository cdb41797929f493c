package cli

import "github.com/urfave/cli/v2"

func init() { register("", hamsterCommand) }

func hamsterCommand() *cli.Command {
	return &cli.Command{
		Name:        "hamster",
		Usage:       "make, change and watch Hamster mazes",
		Description: examples("podium hamster generate --seed 7 > cellar.maze"),
	}
}
