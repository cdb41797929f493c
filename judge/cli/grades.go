package cli

import (
	"bytes"
	"fmt"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/publish"
	"github.com/podium/podium/judge/internal/report"
	"github.com/podium/podium/judge/internal/tui"
)

func init() { register("", gradesCommand) }

func gradesCommand() *cli.Command {
	return &cli.Command{
		Name: "grades", Category: forOrganizers, ArgsUsage: "CONTEST",
		Usage:       "write a grading sheet under private/, with a row for each author",
		Description: examples("podium grades hamster"),
		Flags:       []cli.Flag{configFlag(), roundFlag()},
		Action:      grades,
	}
}

func grades(c *cli.Context) error {
	_, round, err := loadJudged(c)
	if err != nil {
		return err
	}
	contest := round.Contests[0]
	rows, warnings, err := publish.Grades(contest)
	if err != nil {
		return err
	}
	var sheet bytes.Buffer
	if err := report.WriteCSV(&sheet, rows); err != nil {
		return err
	}
	file := filepath.Join(round.Dir, "grades-"+contest.Results.Name+".csv")
	if err := disk.WriteFile(file, sheet.Bytes()); err != nil {
		return err
	}
	for _, warning := range warnings {
		tui.NewMeter(c.App.ErrWriter).Warn("%s", human.SafeLine(warning))
	}
	_, err = fmt.Fprintf(c.App.Writer, "Wrote %s\n", file)
	return err
}
