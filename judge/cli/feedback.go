package cli

import (
	"cmp"
	"fmt"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"github.com/podium/podium/judge/internal/publish"
	"github.com/podium/podium/judge/internal/report"
	"github.com/podium/podium/judge/internal/sandbox"
	"github.com/podium/podium/judge/internal/tui"
)

func init() { register("", feedbackCommand) }

func feedbackCommand() *cli.Command {
	return &cli.Command{
		Name: "feedback", Category: forOrganizers, ArgsUsage: "CONTEST",
		Usage: "write a file to mail back to each entrant",
		Description: "It has the build's messages, the failures on public levels with their logs, and bare\nverdicts from hidden ones.\n\n" +
			examples("podium feedback hamster --out private/letters"),
		Flags: []cli.Flag{
			configFlag(), roundFlag(),
			&cli.StringFlag{Name: "out", Usage: "write into `DIR`", DefaultText: "a folder under private/", TakesFile: true},
		},
		Action: feedback,
	}
}

func feedback(c *cli.Context) error {
	event, round, err := loadJudged(c)
	if err != nil {
		return err
	}
	contest := round.Contests[0]
	dir := cmp.Or(c.String("out"), filepath.Join(round.Dir, "feedback", contest.Results.Name))
	if event.Publishes(dir) {
		return usage(c, "feedback holds the entries' own output, so it cannot go under results/")
	}
	count, err := publish.Feedback(c.Context, round, contest, dir)
	if err != nil {
		return err
	}
	if contest.Sandbox == sandbox.None && !round.Revealed {
		tui.NewMeter(c.App.ErrWriter).Warn("this round ran without a sandbox, so an entry may have copied a hidden level into its log; read the files before you mail them")
	}
	_, err = fmt.Fprintf(c.App.Writer, "Wrote %s into %s\n", report.Count(count, "file", "files"), dir)
	return err
}
