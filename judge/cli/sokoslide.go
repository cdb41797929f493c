package cli

import "github.com/urfave/cli/v2"

func init() { register("", sokoslideCommand) }

func sokoslideCommand() *cli.Command {
	return &cli.Command{
		Name:        "sokoslide",
		Usage:       "solve and generate Sokoslide levels",
		Description: examples("podium sokoslide generate --count 5 --seed 7 > levels.txt", "podium sokoslide solve --moves levels.txt"),
	}
}
