package setup

import (
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/human"
)

// WriteExamples prints what came of a task's examples, and returns how many have each status.
func WriteExamples(w io.Writer, limits game.Limits, findings []game.Finding) (map[game.Status]int, error) {
	out, counts := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0), map[game.Status]int{}
	fmt.Fprintf(out, "Limits: %s of CPU time, %v of memory\n\n", game.FormatDuration(limits.Time), limits.Memory)
	for _, finding := range findings {
		counts[finding.Status]++
		fmt.Fprintf(out, "  %s\t%s\t%s\n", finding.Status, human.SafeLine(finding.Subject), human.SafeLine(finding.Detail))
	}
	fmt.Fprintf(out, "\n%d as promised, %d missed, %d skipped\n", counts[game.Kept], counts[game.Missed], counts[game.Skipped])
	return counts, out.Flush()
}
