package cli

import (
	"bytes"
	"cmp"
	"fmt"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/course"
	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/games"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/report"
	"github.com/podium/podium/judge/internal/tui"
)

func init() { register("", gradesCommand) }

func gradesCommand() *cli.Command {
	return &cli.Command{
		Name: "grades", ArgsUsage: "[CONTEST]",
		Usage:       "write each person's points as CSV, or into the platform's grading sheet",
		Description: "Without a contest, it gives the total over all contests and rounds.\n\n" + examples("podium grades hashi --sheet Bewertungen.csv --out filled.csv", "podium grades"),
		Flags: []cli.Flag{
			configFlag(), roundFlag(),
			&cli.StringFlag{Name: "sheet", Usage: "fill in a copy of this Moodle worksheet, Canvas gradebook or CSV `FILE`", TakesFile: true},
			&cli.StringFlag{Name: "column", Usage: "with --sheet: the `NAME` of the column for the grades"},
			&cli.StringFlag{Name: "out", Usage: "write to `FILE`", DefaultText: "a file under private/", TakesFile: true},
		},
		Action: grades,
	}
}

func grades(c *cli.Context) (err error) {
	switch {
	case c.IsSet("column") && !c.IsSet("sheet"):
		return usage(c, "--column needs --sheet")
	case c.IsSet("round") && c.NArg() == 0:
		return usage(c, "--round needs a contest; the total is over all rounds")
	}
	var sheets []*course.Roster
	if c.IsSet("sheet") {
		sheet, err := course.ReadRoster(c.String("sheet"))
		if err != nil {
			return err
		}
		sheet.Column, sheets = c.String("column"), append(sheets, sheet)
	}
	event, graded, dir, err := loadGrades(c, sheets...)
	if err != nil {
		return err
	}
	if c.IsSet("out") && event.Publishes(c.String("out")) {
		return usage(c, "grades name people and their ids, so they cannot go under results/")
	}
	var table bytes.Buffer
	if err := report.WriteCSV(&table, graded.Table()); err != nil {
		return err
	}
	file := filepath.Join(dir, "grades-"+graded.Name+".csv")
	if err := disk.WriteFile(file, table.Bytes()); err != nil {
		return err
	}
	data, warnings, detail := table.Bytes(), graded.Warnings, ""
	if graded.Graded {
		warnings = append(warnings, graded.Unfinished()...)
	}
	for _, sheet := range sheets {
		filled, err := sheet.Fill(graded)
		if err == nil {
			err = graded.KeepGradebook(c.Context)
		}
		if err != nil {
			return err
		}
		data, warnings, file = filled.Data, append(warnings, filled.Warnings...), filepath.Join(dir, "sheet-"+graded.Name+".csv")
		detail = fmt.Sprintf(", with %d of %d rows filled in under %s", filled.Rows, len(sheet.List), human.SafeLine(filled.Column))
	}
	file = cmp.Or(c.String("out"), file)
	if err := disk.WriteFile(file, data); err != nil {
		return err
	}
	if rows := graded.Overview(); graded.Graded {
		if err := report.WriteTable(c.App.Writer, rows[0], rows[1:]); err != nil {
			return err
		}
		fmt.Fprintln(c.App.Writer)
	}
	warnAll(c, warnings)
	_, err = fmt.Fprintf(c.App.Writer, "Wrote %s%s\n", file, detail)
	return err
}

func warnAll(c *cli.Context, warnings []string) {
	meter := tui.NewMeter(c.App.ErrWriter)
	for _, warning := range warnings {
		meter.Warn("%s", human.SafeLine(warning))
	}
}

// loadGrades returns the grades of the contest that the arguments name, or else the total,
// and the private folder for them.
func loadGrades(c *cli.Context, sheets ...*course.Roster) (*config.Event, *course.Grades, string, error) {
	if c.NArg() > 0 {
		event, stored, err := loadJudged(c)
		if err != nil {
			return nil, nil, "", err
		}
		graded, err := course.LoadGrades(event, stored, stored.Contests[0], sheets...)
		return event, graded, stored.Dir, err
	}
	event, err := config.LoadHead(games.All, c.String("config"))
	if err != nil {
		return nil, nil, "", err
	}
	graded, err := course.LoadTotal(event, sheets...)
	return event, graded, event.Private(), err
}
