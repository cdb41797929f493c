package rank

import (
	"cmp"
	"slices"
	"time"

	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/results"
)

// PenaltyMinutes is what a rejected submission costs once its contest is solved.
const PenaltyMinutes = 20

// An Outcome is what one submission counts as under [results.ByICPC].
type Outcome string

// The outcomes.
const (
	Accepted Outcome = "accepted"
	Rejected Outcome = "rejected"
	// NotBuilt costs no penalty.
	NotBuilt Outcome = "not-built"
	// Pending has no verdict to show: it waits, is frozen, met a judge error, or has not run on a new level.
	Pending Outcome = "pending"
)

// Outcome says what an evaluated submission counts as. It is accepted if one
// build of it is ok on every level.
func (e Entry) Outcome() Outcome {
	switch e.Standing.Status {
	case results.BuildError:
		return NotBuilt
	case results.Unjudged:
		return Pending
	case results.Disqualified:
		return Rejected
	}
	outcome := Rejected
	for _, attempt := range e.Attempts {
		switch status, _ := attempt.status(results.Ranking{Strict: true}); status {
		case results.Ranked:
			if !slices.ContainsFunc(attempt.Runs, func(run results.Run) bool { return run.Verdict == results.Skipped }) {
				return Accepted
			}
			outcome = Pending
		case results.Unjudged:
			outcome = Pending
		}
	}
	return outcome
}

// A Submission is one version that an entry handed in.
type Submission struct {
	At      time.Time `json:"at"`
	Outcome Outcome   `json:"outcome"`
}

// An OverallContest is what one contest brings to the overall ranking.
type OverallContest struct {
	// Results has the standings that [Input.Fill] gave.
	Results results.Contest
	// Submissions maps an entry's name to all that it handed in on time, in any
	// order. Only [results.ByICPC] reads it, and it may name entries that have no
	// standing yet.
	Submissions map[string][]Submission
}

// Overall ranks over some contests. Entries of one name, in any letter case, are
// one contestant. Minutes count from start. It returns nil for an empty method.
func Overall(method results.OverallMethod, start time.Time, contests []OverallContest) *results.Overall {
	if method == "" {
		return nil
	}
	overall := &results.Overall{Method: method, Contests: []string{}, Standings: []results.OverallStanding{}}
	for _, contest := range contests {
		overall.Contests = append(overall.Contests, contest.Results.Name)
	}
	contestants := contestantsOf(contests)
	for _, c := range contestants {
		c.score(method, start)
	}
	if method == results.ByICPC {
		markFirstSolutions(contestants, len(contests))
	}
	slices.SortFunc(contestants, func(a, b *contestant) int { return cmp.Or(a.compare(b), cmp.Compare(a.Entry, b.Entry)) })
	for i, c := range contestants {
		if c.ranked {
			if c.Rank = i + 1; i > 0 && c.compare(contestants[i-1]) == 0 {
				c.Rank = contestants[i-1].Rank
			}
		}
		overall.Standings = append(overall.Standings, c.OverallStanding)
	}
	return overall
}

// A contestant is the entries of one name in all contests.
type contestant struct {
	results.OverallStanding
	// ranked is false if it is out of competition wherever it took part.
	ranked bool
	// standings, submissions and solvedAt have an element for each contest.
	standings   []results.Standing
	submissions [][]Submission
	solvedAt    []time.Time
	lastMinute  int
}

// shareOfLowest turns a score of which less is better into one from 0 to 1 that can be added to others.
func shareOfLowest(best, standing results.Standing) float64 {
	if standing.Unscored > 0 {
		return 0
	}
	return Scoring{Method: ByLowest}.relative(standing.Score, best.Score)
}

func contestantsOf(contests []OverallContest) (all []*contestant) {
	byName := map[string]*contestant{}
	named := func(entry string) *contestant {
		c := byName[disk.Fold(entry)]
		if n := len(contests); c == nil {
			c = &contestant{standings: make([]results.Standing, n), submissions: make([][]Submission, n), solvedAt: make([]time.Time, n)}
			c.Entry, c.Parts = entry, make([]results.OverallPart, n)
			byName[disk.Fold(entry)], all = c, append(all, c)
		}
		return c
	}
	for i, contest := range contests {
		for _, standing := range contest.Results.Standings {
			c := named(standing.Entry)
			if contest.Results.Ranking.Lower {
				standing.Score = shareOfLowest(contest.Results.Standings[0], standing)
			}
			c.Name, c.standings[i], c.Parts[i].Entered = cmp.Or(c.Name, standing.Name), standing, true
		}
		for entry, submissions := range contest.Submissions {
			if len(submissions) > 0 {
				c := named(entry)
				c.submissions[i], c.Parts[i].Entered = append(c.submissions[i], submissions...), true
			}
		}
	}
	return all
}

func (c *contestant) score(method results.OverallMethod, start time.Time) {
	for i, part := range c.Parts {
		c.ranked = c.ranked || part.Entered && c.standings[i].Status != results.OutOfCompetition
	}
	for i, standing := range c.standings {
		switch {
		case c.ranked && standing.Status == results.OutOfCompetition: // adds nothing to a rank
		case method == results.ByICPC:
			c.scoreSubmissions(i, start)
		case competes(standing.Status):
			c.Parts[i].Score = standing.Score
		case standing.Status == results.Unjudged:
			c.Parts[i].Pending = 1
		}
		c.Score = rounded(c.Score + c.Parts[i].Score)
	}
}

func (c *contestant) scoreSubmissions(contest int, start time.Time) {
	part, submissions := &c.Parts[contest], c.submissions[contest]
	slices.SortStableFunc(submissions, func(a, b Submission) int { return a.At.Compare(b.At) })
	for _, submission := range submissions {
		switch submission.Outcome {
		case Rejected:
			part.Rejected++
		case Pending:
			part.Pending++
		case Accepted:
			part.Score, part.Minute = 1, int(max(submission.At.Sub(start), 0)/time.Minute)
			c.Penalty += part.Minute + PenaltyMinutes*part.Rejected
			c.solvedAt[contest], c.lastMinute = submission.At, max(c.lastMinute, part.Minute)
			return
		}
	}
}

func markFirstSolutions(contestants []*contestant, contests int) {
	for i := range contests {
		solvers := slices.DeleteFunc(slices.Clone(contestants), func(c *contestant) bool { return !c.ranked || c.Parts[i].Score == 0 })
		slices.SortFunc(solvers, func(a, b *contestant) int { return a.solvedAt[i].Compare(b.solvedAt[i]) })
		for _, c := range solvers {
			c.Parts[i].First = c.solvedAt[i].Equal(solvers[0].solvedAt[i])
		}
	}
}

func (c *contestant) compare(other *contestant) int {
	if c.ranked != other.ranked {
		if c.ranked {
			return -1
		}
		return 1
	}
	return cmp.Or(cmp.Compare(other.Score, c.Score), c.Penalty-other.Penalty, c.lastMinute-other.lastMinute)
}
