package setup

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/sandbox"
)

var meanings = map[sandbox.Isolation]string{
	sandbox.Full:     "namespaces and a seccomp filter",
	sandbox.Landlock: "Landlock and a seccomp filter",
	sandbox.None:     "limits only",
}

// Write prints the report for a person.
func (r Report) Write(w io.Writer) error {
	out := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintf(out, "Sandbox: %s (%s)\n", r.Level, meanings[r.Level])
	fmt.Fprintf(out, "Runs at once: %d (with %v each)\n", r.Slots, game.DefaultMemory)
	fmt.Fprintln(out, "\nAn entry")
	for _, finding := range r.Guards {
		fmt.Fprintf(out, "  %s\t%s\n", finding.Status, finding.Promise)
	}
	advice := slices.Clone(r.Warnings)
	fmt.Fprintln(out, "\nToolchains")
	for _, tool := range r.Toolchains {
		if tool.Problem != "" {
			tool.Version = strings.TrimSpace(tool.Version + " (does not work)")
			advice = append(advice, fmt.Sprintf("for entries in %s: %s", tool.Language, human.SafeLine(tool.Problem)))
		} else if !tool.Found {
			tool.Version = "not found"
			advice = append(advice, fmt.Sprintf("for entries in %s: %s", tool.Language, tool.Install))
		}
		fmt.Fprintf(out, "  %s\t%s\n", tool.Language, human.SafeLine(tool.Version))
	}
	if len(advice) > 0 {
		fmt.Fprintf(out, "\nTo improve\n  - %s\n", strings.Join(advice, "\n  - "))
	} else if r.Failures() == 0 {
		fmt.Fprintln(out, "\nThere is nothing to improve.")
	}
	return out.Flush()
}
