package cli

import (
	"cmp"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/engine"
	"github.com/podium/podium/judge/internal/publish"
	"github.com/podium/podium/judge/internal/tui"
)

func init() { register("", kitCommand) }

func kitCommand() *cli.Command {
	return &cli.Command{
		Name: "kit", ArgsUsage: "CONTEST",
		Usage:       "pack the rules, public levels, starters and limits for contestants",
		Description: examples("podium kit hamster", "podium kit hamster --out site/hamster.zip"),
		Flags: []cli.Flag{
			configFlag(), roundFlag(),
			&cli.StringFlag{Name: "out", Usage: "write the zip to `FILE`", DefaultText: "CONTEST-kit.zip", TakesFile: true},
		},
		Action: kit,
	}
}

func kit(c *cli.Context) (err error) {
	if err := wantArgs(c, 1, 1); err != nil {
		return err
	}
	options := engine.SelfTestOptions{Meter: tui.NewMeter(c.App.ErrWriter)}
	if options.Event, options.Contest, err = loadContest(c, c.Args().First()); err != nil {
		return err
	}
	return withSelfTest(options, func(options engine.SelfTestOptions) error {
		packed, err := publish.Kit(c.Context, options)
		if err != nil {
			return err
		}
		file := cmp.Or(c.String("out"), options.Contest.Name+"-kit.zip")
		if err := disk.WriteFile(file, packed); err != nil {
			return err
		}
		_, err = fmt.Fprintf(c.App.Writer, "Wrote %s\n", file)
		return err
	})
}
