package round

import (
	"regexp"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/results"
)

// Published returns the results less what the organizer withholds.
func (r *Round) Published(show config.Publish) results.Round {
	round := r.Results()
	for i := range round.Contests {
		contest := &round.Contests[i]
		contest.Standings = slices.Clone(contest.Standings)
		if !show.Passed {
			contest.PassMark = nil
		}
		for j, standing := range contest.Standings {
			contest.Standings[j] = Withhold(standing, show)
		}
	}
	return round
}

// fileAndLine matches the place before a finding, and a further one in brackets.
var fileAndLine = regexp.MustCompile(`(^|: )[^:]+:\d+: | \([^():]+:\d+[^()]*\)`)

// Withhold returns a standing less what the organizer withholds.
func Withhold(standing results.Standing, show config.Publish) results.Standing {
	if !show.Passed {
		standing.Passed = nil
	}
	if show.Authors {
		return standing
	}
	// People name files and classes after themselves, and messages quote them.
	standing.Authors, standing.Notes = nil, slices.Clone(standing.Notes)
	for i, note := range standing.Notes {
		standing.Notes[i] = fileAndLine.ReplaceAllString(note, "$1")
		// A finding may be the reason too. Any other reason is the organizer's or the judge's.
		standing.Reason = strings.Replace(standing.Reason, note, standing.Notes[i], 1)
	}
	if standing.Status == results.BuildError {
		standing.Reason = "the message is withheld, since it may name an author"
	}
	return standing
}
