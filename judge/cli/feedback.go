package cli

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/course"
	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/publish"
	"github.com/podium/podium/judge/internal/report"
	"github.com/podium/podium/judge/internal/round"
	"github.com/podium/podium/judge/internal/sandbox"
)

func init() { register("", feedbackCommand) }

func feedbackCommand() *cli.Command {
	return &cli.Command{
		Name: "feedback", ArgsUsage: "CONTEST",
		Usage: "write feedback for each entrant, to mail or to upload to Moodle or ILIAS",
		Description: "Each file has the points, the checks, the build's messages, and the failures on public levels\nwith their logs. For hidden levels it has only the verdicts.\n\n" +
			examples("podium feedback hamster --out private/letters", "podium feedback hashi --zip feedback.zip"),
		Flags: []cli.Flag{
			configFlag(), roundFlag(),
			&cli.StringFlag{Name: "out", Usage: "write into `DIR`", DefaultText: "a folder under private/", TakesFile: true},
			&cli.StringFlag{Name: "zip", Usage: "write a zip `FILE` to upload to Moodle or ILIAS", TakesFile: true},
		},
		Action: feedback,
	}
}

func feedback(c *cli.Context) error {
	if c.IsSet("zip") && c.IsSet("out") {
		return usage(c, "--zip cannot be combined with --out")
	}
	event, stored, err := loadJudged(c)
	if err != nil {
		return err
	}
	contest := stored.Contests[0]
	target := cmp.Or(c.String("zip"), c.String("out"), filepath.Join(stored.Dir, "feedback", contest.Results.Name))
	if event.Publishes(target) {
		return usage(c, "feedback holds the entries' own output, so it cannot go under results/")
	}
	graded, err := course.LoadGrades(event, stored, contest)
	if err != nil {
		return err
	}
	count, warnings := 0, []string(nil)
	if c.IsSet("zip") {
		count, warnings, err = writeFeedbackZip(c, event, stored, graded, target)
	} else {
		count, err = publish.Feedback(c.Context, event, stored, contest, graded, target)
	}
	if err != nil {
		return err
	}
	if graded.HasPoints() {
		warnings = append(warnings, graded.Unfinished()...)
	}
	if contest.Sandbox == sandbox.None && !stored.Revealed {
		warnings = append(warnings, "this round ran without a sandbox, so an entry may have copied a hidden level into its log; read the files before you mail them")
	}
	warnAll(c, warnings)
	_, err = fmt.Fprintf(c.App.Writer, "Wrote %s into %s\n", report.Count(count, "file", "files"), target)
	return err
}

func writeFeedbackZip(c *cli.Context, event *config.Event, stored *round.Round, graded *course.Grades, file string) (count int, warnings []string, err error) {
	packed, err := publish.FeedbackZip(c.Context, event, stored, stored.Contests[0], graded)
	if err != nil {
		return 0, nil, err
	}
	if len(packed.Without) > 0 {
		warnings = []string{fmt.Sprintf("the zip has nothing for %s, whose folder in the platform is not known; import again with the assignment's worksheet as --roster", strings.Join(packed.Without, ", "))}
	}
	return packed.Letters, warnings, disk.WriteFile(file, packed.Data)
}
