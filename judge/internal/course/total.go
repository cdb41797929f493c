package course

import (
	"cmp"
	"slices"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/disk"
)

// dropped is the reason of an assignment that is among a person's worst.
const dropped = "dropped"

// name is how a total calls an assignment.
func (a assignment) name() string { return a.Round + "/" + a.Contest.Name }

// weight is the product of those given for the contest, the round and the two together.
func weight(total config.Total, round, contest string) float64 {
	product := 1.0
	for name, weight := range total.Weights {
		if slices.Contains([]string{disk.Fold(round), disk.Fold(contest), disk.Fold(round + "/" + contest)}, disk.Fold(name)) {
			product *= weight
		}
	}
	return product
}

// totalOf grades a course. A person's total is the weighted mean of their shares of each
// assignment's points, out of 100, without what is excused and without the worst ones.
func totalOf(assignments []assignment, total config.Total, rosters []*Roster) *Grades {
	class := classOf(assignments, rosters)
	sum := &Grades{Name: config.TotalMark, Graded: true, class: class}
	var all []map[int]Grade
	for _, a := range assignments { // the first pass completes the class
		a.gradeClass(class)
	}
	for _, a := range assignments {
		grades := a.gradeClass(class)
		for _, warning := range grades.Warnings {
			sum.warn("%s: %s", a.name(), warning)
		}
		all = append(all, grades.byPerson())
	}
	elsewhere := excusedElsewhere(assignments, rosters, class)
	for person, p := range class.List {
		row := Grade{Person: p, Maximum: 100, person: person}
		var counted []weighted
		for i, a := range assignments {
			g := all[i][person]
			if doubt := elsewhere[person]; doubt != "" && a.gradebook == nil && g.Final() {
				if g.Status == statusMissing && len(g.Overrides) == 0 {
					g.Open = []string{doubt}
				} else {
					sum.warn("%s in %s: %s", p.Label(), a.name(), doubt)
				}
			}
			part := PartGrade{Name: a.name(), Points: g.Points, Maximum: g.Maximum}
			if g.Excused {
				part.Points, part.Reason = 0, config.ExcusedMark
			} else if len(g.Open) > 0 {
				part.Open = a.name() + ": " + g.Open[0]
				row.Open = append(row.Open, part.Open)
			} else {
				counted = append(counted, weighted{i, g.Points / g.Maximum, weight(total, a.Round, a.Contest.Name)})
			}
			row.Parts = append(row.Parts, part)
		}
		mean, worst := meanOfBest(counted, int(total.Drop))
		if row.Points, row.Excused = hundredths(100*mean), len(counted) == 0 && len(row.Open) == 0; row.Final() {
			row.Label = total.Scale.Grade(row.Points / 100)
			for _, result := range worst {
				row.Parts[result.index].Reason = dropped
			}
		}
		sum.Rows = append(sum.Rows, row)
	}
	return sum
}

type weighted struct {
	index         int
	share, weight float64
}

// meanOfBest drops the lowest shares, but never the last one. Of equal shares the heavier goes first.
func meanOfBest(results []weighted, drop int) (mean float64, worst []weighted) {
	results = slices.SortedStableFunc(slices.Values(results), func(a, b weighted) int {
		return cmp.Or(cmp.Compare(a.share, b.share), cmp.Compare(b.weight, a.weight))
	})
	drop = max(min(drop, len(results)-1), 0)
	weights := 0.0
	for _, result := range results[drop:] {
		mean, weights = mean+result.share*result.weight, weights+result.weight
	}
	if weights == 0 {
		return 0, nil
	}
	return mean / weights, results[:drop]
}
