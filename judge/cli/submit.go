package cli

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/engine"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/job"
	"github.com/podium/podium/judge/internal/report"
	"github.com/podium/podium/judge/internal/round"
	"github.com/podium/podium/judge/internal/submission"
	"github.com/podium/podium/judge/internal/tui"
	"github.com/podium/podium/reference/text"
)

func init() { register("", submitCommand) }

// shortHash is how much of a version's hash is shown.
const shortHash = 12

func submitCommand() *cli.Command {
	return &cli.Command{
		Name: "submit", Category: forOrganizers, ArgsUsage: "CONTEST [PATH]",
		Usage: "take in an entry: a file, a folder, a zip or a tar.gz",
		Description: "Every version is kept, and the last before the deadline counts. With the contest alone,\nit lists the versions.\n\n" +
			examples(`podium submit hamster mail/entry.zip --as mapper --at "2027-03-03 21:15"`, "podium submit hamster --list mail/all.csv", "podium submit hamster"),
		Flags: []cli.Flag{
			configFlag(),
			&cli.StringFlag{Name: "as", Usage: "the entry's `NAME`"},
			&cli.StringFlag{Name: "at", Usage: "the `TIME` at which it was handed in; required after the deadline", DefaultText: "now"},
			&cli.StringFlag{Name: "list", Usage: "take many from a CSV `FILE` with the columns path, name and time", TakesFile: true},
		},
		Action: submit,
	}
}

func submit(c *cli.Context) error {
	if err := wantArgs(c, 1, 2); err != nil {
		return err
	}
	event, contest, err := loadContest(c, c.Args().First())
	if err != nil {
		return err
	}
	submissions, err := submissionsOf(c)
	if err != nil {
		return err
	}
	if len(submissions) == 0 {
		return listVersions(c.App.Writer, event, contest)
	}
	meter := tui.NewMeter(c.App.ErrWriter)
	receipts, err := submission.Submit(event, contest, submissions, time.Now(), meter)
	if err != nil {
		return err
	}
	counting := engine.Contest{Contest: contest}
	for _, receipt := range receipts {
		printReceipt(c.App.Writer, contest, receipt)
		if receipt.State == submission.Counts {
			counting.Entries = append(counting.Entries, receipt.Entry)
		}
	}
	if len(counting.Entries) == 0 {
		return nil
	}
	return withLocal(c, event, meter, func(executor job.Executor) error {
		built, err := (&engine.Judge{Executor: executor, Meter: meter}).Build(c.Context, counting)
		if err != nil {
			return err
		}
		return printBuilds(c.App.Writer, built)
	})
}

func submissionsOf(c *cli.Context) ([]submission.Upload, error) {
	single := c.NArg() == 2 || c.IsSet("as") || c.IsSet("at")
	switch file := c.String("list"); {
	case file != "" && single:
		return nil, usage(c, "--list takes the place of PATH, --as and --at")
	case file != "":
		data, err := text.ReadFile(file)
		if err != nil {
			return nil, err
		}
		return submission.ReadList(file, data)
	case !single:
		return nil, nil
	case c.NArg() < 2 || !c.IsSet("as"):
		return nil, usage(c, "a submission needs both a PATH and --as NAME")
	}
	return []submission.Upload{{Path: c.Args().Get(1), Name: c.String("as"), At: c.String("at")}}, nil
}

func printReceipt(w io.Writer, contest *config.Contest, receipt submission.Receipt) {
	v, kept, fate := receipt.Version, "kept", "It counts."
	if receipt.Again {
		kept = "already had"
	}
	switch receipt.State {
	case submission.Superseded:
		fate = "It does not count: there is a later one."
	case submission.Late:
		fate = fmt.Sprintf("It is late, and will not be judged: the deadline was %s.", submission.FormatTime(contest.DeadlineOf(v.Entry).Last()))
	}
	fmt.Fprintf(w, "%s: %s version %s of %s. %s\n", human.SafeLine(v.Entry), kept, v.Hash[:shortHash], submission.FormatTime(v.At), fate)
}

func printBuilds(w io.Writer, built *round.Contest) error {
	for i, entry := range built.Input.Entries {
		standing := entry.Standing
		found := "builds"
		if standing.Reason != "" {
			found = fmt.Sprintf("%s: %s", standing.Status, standing.Reason)
		}
		if detected := strings.TrimSpace(standing.Language + " " + standing.Kind); detected != "" {
			found = detected + "; " + found
		}
		fmt.Fprintf(w, "%s: %s\n", human.SafeLine(standing.Entry), human.SafeLine(found))
		for _, note := range standing.Notes {
			fmt.Fprintf(w, "  note: %s\n", human.SafeLine(note))
		}
		if len(entry.Attempts) == 0 {
			round.EntryResult{Stored: built.Entries[i]}.Build(w)
		}
	}
	if failures := engine.Failures(built); len(failures) > 0 {
		return judgeFailed(failures)
	}
	return nil
}

func listVersions(w io.Writer, event *config.Event, contest *config.Contest) error {
	ledger, err := submission.OpenLedger(event, contest)
	if err != nil {
		return err
	}
	if len(ledger.Versions) == 0 {
		_, err := fmt.Fprintf(w, "Nothing was submitted to %s. To take an entry in: podium submit %[1]s PATH --as NAME\n", contest.Name)
		return err
	}
	var rows [][]string
	for _, v := range ledger.Versions {
		rows = append(rows, []string{v.Entry, submission.FormatTime(v.At), string(ledger.State(v)), v.Hash[:shortHash], v.File})
	}
	return report.WriteTable(w, []string{"Entry", "Handed in", "State", "Hash", "File"}, rows)
}
