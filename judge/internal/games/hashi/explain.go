package hashi

import (
	"context"
	"fmt"
	"strings"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/reference/hashi"
)

// mostFaults is how many faults an explanation lists.
const mostFaults = 10

// Explain draws the entry's bridges with the broken rules marked, and then a
// solution or the reason why there is none.
func (g *Game) Explain(ctx context.Context, level game.Level, outcome game.RunResult) string {
	p, err := puzzleOf(level)
	if err != nil {
		return err.Error() + "\n"
	}
	// An answer that cannot be read has no bridges to draw; the outcome's message says why.
	answer, _ := hashi.ReadAnswer(p, "", outcome.Transcript)
	bridges, faults := firstWrong(p, answer)
	var out strings.Builder
	view := viewOf(p, faults)
	if len(faults) > 0 {
		fmt.Fprintf(&out, "The answer%s, with ! at each broken rule:\n%s\n", view.note(p), view.draw(p, bridges, faults))
		listFaults(&out, faults)
	} else {
		fmt.Fprintf(&out, "The puzzle%s:\n%s", view.note(p), view.draw(p, nil, nil))
	}
	switch solution, found, err := hashi.Solve(ctx, p); {
	case err != nil:
		fmt.Fprintf(&out, "\nThe reference was stopped: %v\n", err)
	case found:
		fmt.Fprintf(&out, "\nA solution%s:\n%s", view.note(p), view.draw(p, solution, nil))
	default:
		fmt.Fprintf(&out, "\nThe right answer is %q: %s.\n", hashi.Unsolvable, refutation(p))
	}
	return out.String()
}

func listFaults(out *strings.Builder, faults []hashi.Fault) {
	for _, fault := range faults[:min(len(faults), mostFaults)] {
		if fault.Line() != 0 {
			fmt.Fprintf(out, "- line %d: %s\n", fault.Line(), fault.Message)
		} else {
			fmt.Fprintf(out, "- %s\n", fault.Message)
		}
	}
	if more := len(faults) - mostFaults; more > 0 {
		fmt.Fprintf(out, "- and %d more\n", more)
	}
}

// refutation says why an unsolvable puzzle is so.
func refutation(p *hashi.Puzzle) string {
	forced := ""
	for step := range hashi.Deduce(p, nil) {
		if len(step.Bridges) == 0 {
			return forced + step.Reason
		}
		forced = "once the forced bridges are built, "
	}
	return "every way to build the bridges breaks a rule"
}
