package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/podium/podium/judge/internal/course"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/report"
)

func init() { register("", markCommand) }

func markCommand() *cli.Command {
	return &cli.Command{
		Name: "mark", ArgsUsage: "CONTEST [WHO PART=POINTS...]",
		Usage: "enter points by hand, or override the judge's points after an appeal",
		Description: "WHO is an entry, or one person's id, mail address or name. PART is a name under `points`, or\n" +
			"total or days-late. excused=yes leaves the contest out of that person's total. The value none\ntakes a mark back. Without WHO, it lists all marks.\n\n" +
			examples("podium mark hashi group-a design=17.5", `podium mark hashi student-1 tests=15 --why "test 4 was wrong"`, "podium mark hashi --list marks.csv"),
		Flags: []cli.Flag{
			configFlag(), roundFlag(),
			&cli.StringFlag{Name: "why", Usage: "the `REASON`, which the student sees; an override needs one"},
			&cli.StringFlag{Name: "list", Usage: "read marks from a CSV `FILE` with the columns entry (or id or email), one for each part, and optionally why", TakesFile: true},
		},
		Action: mark,
	}
}

func mark(c *cli.Context) error {
	switch {
	case c.NArg() == 0 || c.NArg() == 2:
		return usage(c, "too few arguments: this command takes %s", c.Command.ArgsUsage)
	case c.IsSet("list") && (c.NArg() > 1 || c.IsSet("why")):
		return usage(c, "--list cannot be combined with WHO, points or --why")
	}
	event, stored, err := loadRound(c)
	if err != nil {
		return err
	}
	contest, err := stored.Contest(c.Args().First())
	if err != nil {
		return err
	}
	graded, err := course.LoadGrades(event, stored, contest)
	if err != nil {
		return err
	}
	if c.NArg() == 1 && !c.IsSet("list") {
		return printMarks(c, graded.Marks())
	}
	marks, err := marksOf(c, graded)
	if err == nil {
		err = graded.AddMarks(c.Context, marks...)
	}
	if err != nil {
		return err
	}
	return printMarks(c, marks)
}

func marksOf(c *cli.Context, graded *course.Grades) (marks []course.Mark, err error) {
	if c.IsSet("list") {
		return graded.ReadMarks(c.String("list"))
	}
	given := c.Args().Slice()[2:]
	if len(given) == 2 && !slices.ContainsFunc(given, func(word string) bool { return strings.Contains(word, "=") }) {
		given = []string{given[0] + "=" + given[1]}
	}
	for _, word := range given {
		part, value, ok := strings.Cut(word, "=")
		if !ok {
			return nil, usage(c, "%q is not PART=POINTS, as in design=17.5", word)
		}
		mark, err := graded.NewMark(c.Args().Get(1), part, value, c.String("why"))
		if err != nil {
			return nil, usage(c, "%s", human.SafeLine(err.Error()))
		}
		marks = append(marks, mark)
	}
	return marks, nil
}

func printMarks(c *cli.Context, marks []course.Mark) error {
	if len(marks) == 0 {
		_, err := fmt.Fprintln(c.App.Writer, map[bool]string{true: "The list has no new mark.", false: "Nothing is marked yet."}[c.IsSet("list")])
		return err
	}
	var rows [][]string
	for _, mark := range marks {
		rows = append(rows, []string{mark.Who(), mark.String(), mark.At.Format("2006-01-02 15:04")})
	}
	return report.WriteTable(c.App.Writer, []string{"Who", "Mark", "Given"}, rows)
}
