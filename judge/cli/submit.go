package cli

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/course"
	"github.com/podium/podium/judge/internal/engine"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/job"
	"github.com/podium/podium/judge/internal/report"
	"github.com/podium/podium/judge/internal/round"
	"github.com/podium/podium/judge/internal/submission"
	"github.com/podium/podium/judge/internal/tui"
	"github.com/podium/podium/judge/results"
	"github.com/podium/podium/reference/text"
)

func init() { register("", submitCommand) }

// shortHash is how much of the hash of a submission's files is shown.
const shortHash = 12

func submitCommand() *cli.Command {
	return &cli.Command{
		Name: "submit", ArgsUsage: "CONTEST [PATH]",
		Usage: "submit an entry from a file, a folder, a zip or a tar.gz",
		Description: "Every version is kept, and the last before the deadline counts. Without a PATH, it lists\nthe submissions.\n\n" +
			examples(`podium submit hamster mail/entry.zip --as mapper --at "2027-03-03 21:15"`, "podium submit hamster --list mail/all.csv", "podium submit hamster",
				"podium submit hamster my-entry --server https://judge.example.org --wait"),
		Flags: append([]cli.Flag{
			configFlag(), roundFlag(), sandboxFlag(),
			&cli.StringFlag{Name: "as", Usage: "the entry's `NAME`"},
			&cli.StringFlag{Name: "at", Usage: "the `TIME` at which it was handed in; required after the deadline", DefaultText: "now"},
			&cli.StringFlag{Name: "list", Usage: "submit many entries from a CSV `FILE` with the columns path, name and time", TakesFile: true},
		}, serverFlags()...),
		Action: submit,
	}
}

func submit(c *cli.Context) error {
	if c.IsSet("server") {
		return asBadInput(submitToServer(c))
	}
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
	for _, upload := range submissions {
		if err := course.RefuseClass(upload.Path, contest.Name); err != nil {
			return err
		}
	}
	meter := tui.NewMeter(c.App.ErrWriter)
	receipts, err := submission.Submit(contest, submissions, time.Now(), meter)
	if err != nil {
		return err
	}
	stored, err := round.Open(event, event.Round)
	revealed := err == nil && stored.State() == round.IsRevealed
	var counting []submission.Entry
	for _, receipt := range receipts {
		printReceipt(c.App.Writer, contest, receipt, revealed)
		if receipt.State == submission.Counts {
			counting = append(counting, receipt.Entry)
		}
	}
	if len(counting) == 0 {
		return nil
	}
	return withLocal(c, event, meter, func(executor job.Executor) error {
		built, err := (&engine.Judge{Executor: executor, Meter: meter}).Build(c.Context, contest, counting...)
		if err != nil {
			return err
		}
		return printBuilds(c.App.Writer, contest, built)
	})
}

func submissionsOf(c *cli.Context) ([]submission.Upload, error) {
	single := c.NArg() == 2 || c.IsSet("as") || c.IsSet("at")
	switch file := c.String("list"); {
	case file != "" && single:
		return nil, usage(c, "--list cannot be combined with PATH, --as or --at")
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

func printReceipt(w io.Writer, contest *config.Contest, receipt submission.Receipt, revealed bool) {
	s, kept, fate := receipt.Submission, "kept", "It counts."
	if receipt.Again {
		kept = "already had"
	}
	switch {
	case receipt.State == submission.Superseded:
		fate = "It does not count: there is a later one."
	case receipt.State == submission.Late && roundInTime(contest, s) != "":
		fate = fmt.Sprintf("It is late for %s, and in time for %s.", contest.Event.Round, roundInTime(contest, s))
	case receipt.State == submission.Counts && revealed:
		fate = fmt.Sprintf("It counts in the next round: %s is revealed, and takes no entries.", contest.Event.Round)
	case receipt.State == submission.Late:
		fate = fmt.Sprintf("It is late, and will not be judged: the deadline was %s.", submission.FormatTime(contest.DeadlineOf(s.Owner).Last()))
	case contest.Event.ByICPC():
		fate = "It counts, unless an earlier version is accepted."
	case receipt.Entry.Submission.Fixes != "":
		fate = fmt.Sprintf("It counts, with the changes that were made by hand in %s.", contest.Event.Submissions(contest.Name, s.Owner))
	}
	fmt.Fprintf(w, "%s: %s version %s of %s. %s\n", human.SafeLine(s.Owner), kept, s.ID, submission.FormatTime(s.At), human.SafeLine(fate))
}

// roundInTime names the first round of contests.yaml whose deadline a submission meets, or returns "".
func roundInTime(contest *config.Contest, s submission.Submission) string {
	for _, name := range contest.Event.PlannedRounds() {
		event, err := contest.Event.ForRound(name)
		if err != nil {
			continue
		}
		if other, err := event.Contest(contest.Name); err == nil && other.SetsInRound("deadline") && !s.IsLate(other) {
			return name
		}
	}
	return ""
}

func printBuilds(w io.Writer, contest *config.Contest, built []round.Evaluation) error {
	var failures []string
	for _, e := range built {
		standing := e.Result.Standing
		found := "builds"
		if reason := contest.Override(standing.Entry).Disqualified; reason != "" {
			found = fmt.Sprintf("%s: %s", results.Disqualified, reason)
		} else if standing.Reason != "" {
			found = fmt.Sprintf("%s: %s", standing.Status, standing.Reason)
		}
		if detected := strings.TrimSpace(standing.Language + " " + standing.Kind); detected != "" {
			found = detected + "; " + found
		}
		fmt.Fprintf(w, "%s: %s\n", human.SafeLine(standing.Entry), human.SafeLine(found))
		for _, note := range standing.Notes {
			fmt.Fprintf(w, "  note: %s\n", human.SafeLine(note))
		}
		if len(e.Result.Attempts) == 0 {
			round.EntryResult{Stored: e.Entry}.Build(w)
		}
		if cause := engine.Failure(e); cause != "" {
			failures = append(failures, fmt.Sprintf("%s/%s: %s", contest.Name, standing.Entry, cause))
		}
	}
	if len(failures) > 0 {
		return judgeFailed(failures)
	}
	return nil
}

func listVersions(w io.Writer, event *config.Event, contest *config.Contest) error {
	ledger, err := submission.OpenLedger(contest)
	if err != nil {
		return err
	}
	if len(ledger.All) == 0 {
		_, err := fmt.Fprintf(w, "Nothing was submitted to %s. To add an entry: podium submit %[1]s PATH --as NAME\n", contest.Name)
		return err
	}
	judged, states := round.EvaluationsOf(event, event.Round).Latest(contest.Name), ledger.States()
	fixes := map[string]submission.Submission{}
	if stored, err := round.Open(event, event.Round); err == nil && stored.Find(contest.Name) != nil {
		for _, entry := range stored.Find(contest.Name).Entries {
			if fixes[entry.LastVersion().Fixes] = entry.LastVersion(); entry.Latest.Owner != "" {
				ignoreAfter(entry.Submission, ledger.All, states)
			}
		}
	}
	var rows [][]string
	add := func(s submission.Submission, state string) {
		isJudged := map[bool]string{true: "yes", false: "no"}[judged[s.ID] != ""]
		rows = append(rows, []string{s.Owner, submission.FormatTime(s.At), state, s.Tree[:min(len(s.Tree), shortHash)], s.File, s.ID, isJudged})
	}
	for _, s := range ledger.All {
		add(s, string(states[s.ID]))
		if fix, isFixed := fixes[s.ID]; isFixed {
			add(fix, "fixed by hand")
		}
	}
	return report.WriteTable(w, []string{"Entry", "Handed in", "State", "Hash", "File", "Version", "Judged"}, rows)
}

// ignoreAfter corrects the states of an entry's versions, of which an accepted one counts in the place of the last.
func ignoreAfter(accepted submission.Submission, all []submission.Submission, states map[string]submission.State) {
	for _, s := range all {
		if s.Owner == accepted.Owner && !s.Void && states[s.ID] != submission.Late && !s.At.Before(accepted.At) {
			states[s.ID] = submission.Ignored
		}
	}
	states[accepted.Original()] = submission.Counts
}
