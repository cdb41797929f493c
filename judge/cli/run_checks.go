package cli

import (
	"fmt"
	"io"
	"slices"

	"github.com/podium/podium/judge/internal/check"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/round"
)

// A checkTally is how one check went for all entries of a contest.
type checkTally struct {
	name                string
	passed, judgeErrors int
	ranTests            int
	// example is an entry that ran no test.
	example string
}

func tallyChecks(contest *round.Contest) (tallies []*checkTally) {
	for _, entry := range contest.Entries {
		for _, result := range entry.Checks {
			if result.Name == check.RulesName { // the standings show those
				continue
			}
			at := slices.IndexFunc(tallies, func(t *checkTally) bool { return t.name == result.Name })
			if at < 0 {
				at, tallies = len(tallies), append(tallies, &checkTally{name: result.Name})
			}
			switch t := tallies[at]; {
			case result.Error != "":
				t.judgeErrors++
			case result.Passed:
				t.passed++
				t.ranTests++
			case result.NoTest:
				t.example = entry.Name
			case !result.Skipped():
				t.ranTests++
			}
		}
	}
	return tallies
}

// printChecks sums up a round's checks, which are not published.
func printChecks(w io.Writer, meter human.Meter, stored *round.Round) {
	for _, contest := range stored.Contests {
		name, tallies := contest.Results.Name, tallyChecks(contest)
		if len(tallies) > 0 {
			fmt.Fprintln(w)
		}
		for _, t := range tallies {
			unjudged := ""
			if t.judgeErrors > 0 {
				unjudged = fmt.Sprintf("; the judge failed on %d", t.judgeErrors)
			}
			fmt.Fprintf(w, "%s: %d of %d entries pass the check %s%s.\n", name, t.passed, len(contest.Entries), t.name, unjudged)
		}
		for _, t := range tallies {
			if t.example != "" && t.ranTests == 0 {
				meter.Warn("%s: no entry ran a test in the check %s, so its command or its files may be wrong; `%s` shows what it printed. "+
					"If the tests write no JUnit XML, `tests: 0` lets their exit status decide",
					name, t.name, human.ShellCommand("podium", "show", name, t.example, "--round", stored.Name))
			}
		}
	}
}
