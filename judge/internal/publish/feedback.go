package publish

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"path/filepath"

	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/report"
	"github.com/podium/podium/judge/internal/round"
	"github.com/podium/podium/judge/results"
)

// Feedback writes a text file for each entrant of a contest into a folder, and returns their number.
func Feedback(ctx context.Context, stored *round.Round, contest *round.Contest, dir string) (int, error) {
	letters := map[string]*bytes.Buffer{}
	letterTo := func(entry string) *bytes.Buffer {
		if letters[entry] == nil {
			letters[entry] = bytes.NewBufferString(human.SafeLine(fmt.Sprintf("%s in %s, %s", entry, contest.Results.Name, stored.Name)) + "\n\n")
		}
		return letters[entry]
	}
	for _, late := range contest.Results.Late {
		fmt.Fprintf(letterTo(late.Entry), "Your submission of %s came after the deadline, and was not judged.\n", late.At)
	}
	for _, standing := range contest.Results.Standings {
		entry, err := round.FindEntry(stored, contest, standing.Entry)
		if err == nil {
			err = writeFeedback(ctx, letterTo(standing.Entry), entry, filepath.Join(dir, standing.Entry))
		}
		if err != nil {
			return 0, err
		}
	}
	for entry, letter := range letters {
		if err := disk.WriteFile(filepath.Join(dir, entry+".txt"), letter.Bytes()); err != nil {
			return 0, err
		}
	}
	return len(letters), nil
}

func writeFeedback(ctx context.Context, w io.Writer, entry round.EntryResult, dir string) error {
	standing := entry.Standing
	writeStanding(w, entry.Contest.Results, standing)
	if standing.Status != results.Unjudged { // the judge's troubles are not for entrants
		entry.Build(w)
	}
	if len(standing.Runs) == 0 {
		return nil
	}
	var rows [][]string
	for _, run := range standing.Runs {
		row := []string{run.Level, "hidden", string(run.Verdict), "", ""}
		if !run.Hidden {
			row = []string{run.Level, "public", string(run.Verdict), fmt.Sprintf("%.10g", run.Score), fmt.Sprintf("%.3f s", run.Seconds)}
		}
		rows = append(rows, row)
	}
	fmt.Fprintln(w)
	if err := report.WriteTable(w, []string{"Level", "Set", "Verdict", "Score", "Time"}, rows); err != nil {
		return err
	}
	for i := range standing.Runs {
		if err := entry.WriteForEntrant(ctx, w, i, dir); err != nil {
			return err
		}
	}
	return nil
}

func writeStanding(w io.Writer, contest results.Contest, standing results.Standing) {
	switch {
	case standing.Status == results.Ranked:
		fmt.Fprintf(w, "Rank %d, with a score of %.10g.\n", standing.Rank, standing.Score)
	case standing.Reason != "":
		fmt.Fprintf(w, "Not ranked (%s): %s\n", standing.Status, human.SafeLine(standing.Reason))
	default:
		fmt.Fprintf(w, "Not ranked (%s), with a score of %.10g.\n", standing.Status, standing.Score)
	}
	if standing.Passed != nil && contest.PassMark != nil {
		verdict := map[bool]string{true: "Passed", false: "Not passed"}[*standing.Passed]
		fmt.Fprintf(w, "%s: an entry must %s.\n", verdict, human.SafeLine(contest.PassMark.Rule))
	}
	for _, note := range standing.Notes {
		fmt.Fprintf(w, "Note: %s\n", human.SafeLine(note))
	}
}
