package cli

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/podium/podium/judge/internal/course"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/report"
	"github.com/podium/podium/judge/internal/tui"
)

func init() { register("", importCommand) }

func importCommand() *cli.Command {
	return &cli.Command{
		Name: "import", ArgsUsage: "CONTEST PATH",
		Usage: "import a class from a Moodle, Canvas or ILIAS zip, or a folder of clones",
		Description: "Importing again takes only what changed. Moodle's grading worksheet says who is in which\ngroup, and when the work was handed in.\n\n" +
			examples("podium import hashi Abgaben.zip --roster Bewertungen.csv", "podium import hashi clones --round sheet-2"),
		Flags: []cli.Flag{
			configFlag(), roundFlag(),
			&cli.StringFlag{Name: "roster", Usage: "read the class from a Moodle worksheet, a Canvas gradebook or a CSV `FILE`", DefaultText: "the roster in contests.yaml", TakesFile: true},
		},
		Action: importClass,
	}
}

func importClass(c *cli.Context) error {
	if err := wantArgs(c, 2, 2); err != nil {
		return err
	}
	event, contest, err := loadContest(c, c.Args().First())
	if err != nil {
		return err
	}
	options := course.ImportOptions{
		Contest: contest, Path: c.Args().Get(1), Named: c.IsSet("roster"), Now: time.Now().Truncate(time.Second), Meter: tui.NewMeter(c.App.ErrWriter),
	}
	if file := cmp.Or(c.String("roster"), event.RosterFile()); file != "" {
		if options.Roster, err = course.ReadRoster(file); err != nil {
			return err
		}
	}
	imported, err := course.Import(c.Context, options)
	if err != nil {
		return err
	}
	if err := printImport(c.App.Writer, imported); err != nil {
		return err
	}
	warnAll(c, imported.Warnings)
	return nil
}

func printImport(w io.Writer, imported course.Imported) error {
	var rows [][]string
	var doubts []string
	counts := map[course.Change]int{}
	for _, row := range imported.Rows {
		var names []string
		for _, person := range row.People {
			names = append(names, person.Label())
		}
		who, files, at := strings.Join(names, ", "), "", ""
		if row.Files > 0 {
			files = strconv.Itoa(row.Files)
		}
		if !row.At.IsZero() {
			at = row.At.Format("2006-01-02 15:04")
		}
		counts[row.Change]++
		rows = append(rows, []string{who, row.Entry, string(row.Change), files, strings.TrimSpace(at + " " + row.Late)})
		for _, doubt := range row.Doubts {
			doubts = append(doubts, human.SafeLine(cmp.Or(row.Entry, who)+": "+doubt))
		}
	}
	if err := report.WriteTable(w, []string{"Who", "Entry", "Hand-in", "Files", "Time"}, rows); err != nil {
		return err
	}
	if len(doubts) > 0 {
		fmt.Fprintf(w, "\nCheck these by hand:\n  %s\n", strings.Join(doubts, "\n  "))
	}
	_, err := fmt.Fprintf(w, "\nFrom %s: %d new, %d changed, %d unchanged, %d damaged; %d handed in nothing.\n", cmp.Or(string(imported.Platform), "the folders"),
		counts[course.New], counts[course.Changed], counts[course.Unchanged], counts[course.Damaged], counts[course.Nothing])
	return err
}
