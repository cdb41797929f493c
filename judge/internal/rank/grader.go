package rank

import (
	"slices"

	"github.com/podium/podium/judge/results"
)

// A Grade is the result of a level or a group.
type Grade struct {
	Verdict results.Verdict `json:"verdict"`
	Score   float64         `json:"score"`
}

// A Grader stands in for a task's own program, which makes a group's grade of its members' grades.
type Grader func(g Group, members []Grade) Grade

// Grades holds what such a program has said, by the names of the groups.
type Grades map[string]Grade

// Grader repeats the grades. A group without one counts as the judge's failure.
func (grades Grades) Grader(g Group, _ []Grade) Grade {
	if grade, known := grades[g.Name]; known {
		return grade
	}
	return Grade{Verdict: results.JudgeError}
}

// HasGrader says that the group, or one inside it, needs a task's own program.
func (g Group) HasGrader() bool { return g.Custom || slices.ContainsFunc(g.Groups, Group.HasGrader) }

// worstFirst orders the verdicts of a group that is not accepted.
var worstFirst = []results.Verdict{results.JudgeError, results.Crash, results.MemoryLimit, results.TimeLimit, results.OutputLimit}

// verdict is that of a group with these members.
func (g Group) verdict(members []member) results.Verdict {
	if g.accepts(members) {
		return results.OK
	}
	for _, worst := range worstFirst {
		if !g.FirstError && slices.ContainsFunc(members, func(m member) bool { return m.Verdict == worst }) {
			return worst
		}
	}
	if at := slices.IndexFunc(members, rejected); at >= 0 {
		return members[at].Verdict
	}
	return results.WrongAnswer
}
