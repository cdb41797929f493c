package publish

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/course"
	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/report"
	"github.com/podium/podium/judge/internal/round"
	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/judge/results"
)

// Feedback writes a text file for each entry of a contest into a folder, and returns their number.
func Feedback(ctx context.Context, event *config.Event, stored *round.Round, contest *round.Contest, grades *course.Grades, dir string) (count int, err error) {
	written := map[string]bool{"": true}
	for _, row := range grades.Rows {
		if written[row.Entry] {
			continue
		}
		written[row.Entry] = true
		text, err := letter(ctx, event, stored, contest, grades, grades.Of(row.Entry), dir)
		if err == nil {
			err = disk.WriteFile(filepath.Join(dir, row.Entry+".txt"), text)
		}
		if err != nil {
			return 0, err
		}
	}
	return len(written) - 1, nil
}

// FeedbackZip returns a letter for each person, packed as the platform takes them back.
func FeedbackZip(ctx context.Context, event *config.Event, stored *round.Round, contest *round.Contest, grades *course.Grades) (course.FeedbackZip, error) {
	return grades.FeedbackZip(func(row course.Grade) (files store.Tree, err error) {
		dir, err := os.MkdirTemp(stored.Dir, "feedback-")
		if err != nil {
			return nil, err
		}
		defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
		text, err := letter(ctx, event, stored, contest, grades, []course.Grade{row}, dir)
		if err == nil {
			files, err = store.ReadTree(dir)
		}
		return append(files, store.File{Path: "feedback.txt", Data: text}), err
	})
}

// letter is the feedback on one entry, for some of its people. A team's letter has its
// points only if they are the same for all, since a mark on one member is private.
// Pictures go into the entry's own folder within dir.
func letter(ctx context.Context, event *config.Event, stored *round.Round, contest *round.Contest, grades *course.Grades, rows []course.Grade, dir string) ([]byte, error) {
	name := rows[0].Entry
	out := bytes.NewBufferString(human.SafeLine(fmt.Sprintf("%s in %s, %s", name, contest.Results.Name, stored.Name)) + "\n\n")
	differs := func(row course.Grade) bool { return row.Explanation() != rows[0].Explanation() }
	if grades.HasPoints() && slices.ContainsFunc(rows, differs) {
		fmt.Fprint(out, "The members of this team have different points; ask the organizer for yours.\n\n")
	} else if grades.HasPoints() {
		fmt.Fprintf(out, "Points:\n%s\n", rows[0].Explanation())
	}
	for _, late := range contest.Results.Late {
		if late.Entry == name {
			fmt.Fprintf(out, "Your submission of %s came after the deadline, and was not judged.\n", strings.Replace(late.At, "T", " ", 1))
		}
	}
	if problem := grades.Problem(name); problem != "" {
		fmt.Fprintf(out, "Your latest hand-in could not be read: %s\n", human.SafeLine(problem))
	}
	entry, err := round.FindEntry(stored, contest, name)
	if err != nil { // it was not judged
		return out.Bytes(), nil
	}
	if !event.Publish.Authors {
		names, err := round.NewPseudonyms(event)
		if err != nil {
			return nil, err
		}
		fmt.Fprintf(out, "The published results call this entry %s.\n", names.Of(name))
	}
	err = writeFeedback(ctx, out, entry, filepath.Join(dir, name))
	for _, result := range entry.Stored.Checks {
		result.ForEntrant().Write(out)
	}
	return out.Bytes(), err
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
			row = []string{run.Level, "public", string(run.Verdict), fmt.Sprintf("%.10g", run.Score), fmt.Sprintf("%.3f s", cmp.Or(run.Seconds, run.WallSeconds))}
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
