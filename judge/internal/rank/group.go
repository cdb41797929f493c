package rank

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/podium/podium/judge/results"
)

// A Group scores the levels whose names are paths beneath its own. Its members
// are its groups and the levels in none of them, in the order of their names.
type Group struct {
	// Name is empty for a group that holds only groups.
	Name    string  `json:"name"`
	Combine Combine `json:"combine"`
	// Worth is the score of an accepted group that combines by [Whole].
	Worth float64 `json:"worth,omitempty"`
	// Accept says when it is accepted. If it is not, it scores 0.
	Accept Accept `json:"accept,omitempty"`
	// FirstError gives it the verdict of its first member that is not accepted, and not the worst.
	FirstError bool `json:"first_error,omitempty"`
	// Custom leaves its verdict and its score to a [Grader], which gets GraderArgs.
	Custom     bool     `json:"custom,omitempty"`
	GraderArgs []string `json:"grader_args,omitempty"`
	// Break leaves out the members after the first that is not accepted.
	Break bool `json:"break,omitempty"`
	// Requires names earlier groups. Unless all their levels are ok, it is not accepted.
	Requires []string `json:"requires,omitempty"`
	// Low and High, if set, bound its score.
	Low    *float64 `json:"low,omitempty"`
	High   *float64 `json:"high,omitempty"`
	Groups []Group  `json:"groups,omitempty"`
}

// A Combine makes one score of a group's members' scores.
type Combine string

// The ways to combine.
const (
	Sum     Combine = "sum"
	Average Combine = "avg"
	Least   Combine = "min"
	Most    Combine = "max"
	Whole   Combine = "pass-fail"
)

// An Accept says how many of a group's members must be accepted.
type Accept string

// The values of an Accept.
const (
	IfAll  Accept = ""
	IfAny  Accept = "any"
	Always Accept = "always"
)

// A GroupScores is what a group makes of an attempt's runs.
type GroupScores struct {
	Grade
	// Unscored counts the levels that added nothing because of a failure.
	Unscored int
	// Groups has the score of each named group, the inner ones first.
	Groups     []results.Group
	RangeError *RangeError
}

// A RangeError is a group's score outside its range, which is the judge's fault.
type RangeError struct {
	// Level is the index of a level in that group.
	Level int
	Cause string
}

// Scores scores runs. The grader is called for the groups that are custom.
func (g Group) Scores(runs []results.Run, grader Grader) GroupScores {
	c := counter{runs: runs, grader: grader, barred: map[string]bool{}}
	top := c.count(g)
	c.Grade, c.Unscored = Grade{top.Verdict, rounded(top.Score)}, -top.scored
	for _, run := range runs {
		if g.covers(run.Level) {
			c.Unscored++
		}
	}
	return c.GroupScores
}

func (g Group) covers(level string) bool {
	return within(level, g.Name) || slices.ContainsFunc(g.Groups, func(inner Group) bool { return inner.covers(level) })
}

func within(level, group string) bool { return strings.HasPrefix(level, group+"/") }

// A counter adds up the scores of groups.
type counter struct {
	GroupScores
	runs   []results.Run
	grader Grader
	// barred holds the groups whose requirements are not met.
	barred map[string]bool
}

type member struct {
	name string
	Grade
	// scored counts the levels whose scores went into its own.
	scored int
}

func (c *counter) count(g Group) member {
	result := member{name: g.Name, Grade: Grade{Verdict: results.WrongAnswer}}
	if c.barred[g.Name] = slices.ContainsFunc(g.Requires, c.failed); !c.barred[g.Name] {
		members := c.members(g)
		if grade := c.grade(g, members); grade.Verdict != results.OK || len(members) == 0 {
			result.Verdict = grade.Verdict
		} else {
			result.Grade = grade
			c.checkRange(g, rounded(result.Score))
			for _, m := range members {
				result.scored += m.scored
			}
		}
	}
	if g.Name != "" {
		c.Groups = append(c.Groups, results.Group{Name: g.Name, Score: rounded(result.Score)})
	}
	return result
}

func (c *counter) grade(g Group, members []member) Grade {
	switch {
	case len(members) == 0:
		return Grade{Verdict: g.verdict(nil)}
	case !g.Custom:
		return Grade{g.verdict(members), g.combine(members)}
	}
	grades := make([]Grade, len(members))
	for i, m := range members {
		grades[i] = m.Grade
	}
	return c.grader(g, grades)
}

// countsScore is 1 for a run that is ok, or whose failure has a penalty as its score.
func countsScore(run results.Run) int {
	if run.Verdict == results.OK || run.Score > 0 {
		return 1
	}
	return 0
}

func (c *counter) failed(group string) bool {
	return c.barred[group] || slices.ContainsFunc(c.runs, func(run results.Run) bool {
		return within(run.Level, group) && run.Verdict != results.OK
	})
}

func (c *counter) members(g Group) (members []member) {
	for _, inner := range g.Groups {
		members = append(members, c.count(inner))
	}
	for _, run := range c.runs {
		if within(run.Level, g.Name) && !(Group{Groups: g.Groups}).covers(run.Level) {
			members = append(members, member{run.Level, Grade{run.Verdict, run.Score}, countsScore(run)})
		}
	}
	slices.SortStableFunc(members, func(a, b member) int { return strings.Compare(a.name, b.name) })
	if at := slices.IndexFunc(members, rejected); g.Break && at >= 0 {
		return members[:at+1]
	}
	return members
}

func rejected(m member) bool { return m.Verdict != results.OK }

func (g Group) accepts(members []member) bool {
	if g.Accept == IfAny {
		return slices.ContainsFunc(members, func(m member) bool { return !rejected(m) })
	}
	return g.Accept == Always || !slices.ContainsFunc(members, rejected)
}

func (g Group) combine(members []member) float64 {
	sum, least, most := 0.0, members[0].Score, members[0].Score
	for _, m := range members {
		sum, least, most = sum+m.Score, min(least, m.Score), max(most, m.Score)
	}
	return map[Combine]float64{Sum: sum, Average: sum / float64(len(members)), Least: least, Most: most, Whole: g.Worth}[g.Combine]
}

func (c *counter) checkRange(g Group, score float64) {
	side, bound := "above", g.High
	if g.Low != nil && score < *g.Low {
		side, bound = "below", g.Low
	} else if g.High == nil || score <= *g.High {
		return
	}
	if at := slices.IndexFunc(c.runs, func(run results.Run) bool { return g.covers(run.Level) }); at >= 0 && c.RangeError == nil {
		c.RangeError = &RangeError{at, fmt.Sprintf("%s scores %.10g, which is %s its bound of %.10g", cmp.Or(g.Name, "the entry"), score, side, *bound)}
	}
}
