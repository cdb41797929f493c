package setup

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/report"
	"github.com/podium/podium/judge/results"
)

// WriteExamples prints what came of a task's checks, and returns how many have each status.
func WriteExamples(w io.Writer, limits game.Limits, findings []game.Finding) (map[game.Status]int, error) {
	if limits.Time != 0 {
		fmt.Fprintf(w, "Limits: %s of CPU time, %v of memory\n\n", game.FormatDuration(limits.Time), limits.Memory)
	}
	if err := writeGroups(w, limits.Time, findings); err != nil {
		return nil, err
	}
	out, counts := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0), map[game.Status]int{}
	for _, finding := range findings {
		counts[finding.Status]++
		head := fmt.Sprintf("%s\t%s", finding.Status, human.SafeLine(finding.Subject))
		for line := range strings.SplitSeq(finding.Detail, "\n") {
			if line = strings.TrimSpace(line); line != "" || head != "\t" {
				fmt.Fprintf(out, "  %s\t%s\n", head, human.SafeLine(line))
			}
			head = "\t"
		}
	}
	fmt.Fprintf(out, "\n%d as promised, %d missed, %d skipped", counts[game.Kept], counts[game.Missed], counts[game.Skipped])
	if counts[game.Unjudged] > 0 {
		fmt.Fprintf(out, ", %d not judged", counts[game.Unjudged])
	}
	fmt.Fprintln(out)
	return counts, out.Flush()
}

// shortVerdicts are those that problem setters know, and that keep a table of many groups narrow.
var shortVerdicts = map[results.Verdict]string{
	results.OK: "AC", results.WrongAnswer: "WA", results.TimeLimit: "TLE",
	results.Crash: "RTE", results.MemoryLimit: "MLE", results.OutputLimit: "OLE",
}

// mostGroupColumns is as many as fit a terminal.
const mostGroupColumns = 10

// groupColumns gives each group a column. Too many share one, with a letter for each that is not accepted.
func groupColumns(groups []game.GroupResult) (titles, cells []string) {
	var letters strings.Builder
	for _, group := range groups {
		cell := cmp.Or(shortVerdicts[group.Verdict], string(group.Verdict))
		letters.WriteString(strings.Replace(cell[:1], "A", ".", 1))
		if group.Score != nil {
			cell += fmt.Sprintf(" %.10g", *group.Score)
		}
		titles, cells = append(titles, strings.TrimPrefix(group.Name, "secret/")), append(cells, cell)
	}
	if len(groups) > mostGroupColumns {
		return []string{titles[0] + " to " + titles[len(titles)-1] + " (. is AC)"}, []string{letters.String()}
	}
	return titles, cells
}

// writeGroups prints a table of the examples against the groups.
func writeGroups(w io.Writer, limit time.Duration, findings []game.Finding) error {
	var header []string
	var rows [][]string
	for _, finding := range findings {
		if len(finding.Groups) == 0 {
			continue
		}
		titles, cells := groupColumns(finding.Groups)
		header = append([]string{"Example"}, titles...) // all examples have the same groups
		row := append([]string{finding.Subject}, cells...)
		share := fmt.Sprintf("%.0f%%", 100*finding.Slowest.Seconds()/limit.Seconds())
		if slices.ContainsFunc(finding.Groups, func(g game.GroupResult) bool { return g.Verdict == results.TimeLimit }) {
			share = "over"
		}
		rows = append(rows, append(row, fmt.Sprintf("%.2f s", finding.Slowest.Seconds()), share))
	}
	if len(rows) == 0 {
		return nil
	}
	err := report.WriteTable(w, append(header, "Slowest", "Of the limit"), rows)
	fmt.Fprintln(w)
	return err
}
