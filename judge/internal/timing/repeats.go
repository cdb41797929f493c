package timing

import (
	"math"
	"slices"
)

const (
	// resolution is the difference below which no more repeats are spent on a pair.
	resolution = 0.007
	// settlingRuns is how many runs close rivals need before they can be settled, so
	// that an occasional slow run has a chance to show. Rivals of which one is twice
	// as fast need a quarter of it.
	settlingRuns = 64
	// assuredShare is the part of an equal share of the budget that an unsettled
	// program gets even when the budget is spent, as it may be for one that joins later.
	assuredShare = 0.7
	// leadersShare is the part of a batch that goes to the best places of a large field.
	leadersShare = 1.0 / 3
	// batchShare is the largest part of the budget that is planned at once, so that
	// a machine which slows down cannot overrun it by much.
	batchShare = 0.25
	// lastShare is the part of the budget that is not worth another batch.
	lastShare = 0.02
)

// repeats spends more of the budget on neighbours that are not settled. Each of
// them gets the same time, so that a slow one is repeated less often. A batch
// costs about as much as all before it, which keeps the looks at the data few.
func (d dealer) repeats(result *Result, required [][]int) []Block {
	clusters := result.comparer(stopRisk).unsettled()
	if len(clusters) == 0 {
		return nil
	}
	budget := d.Budget.Seconds()
	assured := assuredShare * budget / float64(len(d.Pilot))
	spent := result.charge(required, assured)
	left := budget - spent
	if left < lastShare*budget {
		left = 0
	}
	if batch := d.share(result, clusters, min(left, spent, budget*batchShare), assured); len(batch) > 0 {
		return batch
	}
	return d.share(result, clusters, left, assured)
}

// charge is what has been spent of the budget, in seconds. What a program has to
// run in any case is charged up to a limit, so that a slow one takes nothing from the others.
func (r *Result) charge(required [][]int, limit float64) (spent float64) {
	for program, runs := range required {
		var unavoidable float64
		for level, n := range r.needs([]int{program}) {
			spent += n.cost * float64(n.runs)
			unavoidable += n.cost * float64(runs[level])
		}
		spent -= max(unavoidable-limit, 0)
	}
	return spent
}

// share divides an allowance, in seconds, among clusters. One that fits into a
// block shares its blocks, and the members of all larger ones are mixed.
func (d dealer) share(result *Result, clusters [][]int, allowance, assured float64) (batch []Block) {
	together := func(programs []int, allowance, assured float64) {
		for level, runs := range result.allot(programs, allowance, assured) {
			for range runs {
				order := slices.DeleteFunc(slices.Clone(programs), func(program int) bool { return d.Pilot[program][level] == 0 })
				if len(order) == 1 && len(d.solvers(level)) > 1 {
					order = append(order, d.cheapestBeside(order[0], level))
				}
				shuffle(d.random, order)
				batch = append(batch, Block{Level: level, Order: order})
			}
		}
	}
	open := len(slices.Concat(clusters...))
	if leaders := clusters[0][:min(len(clusters[0]), blockSize)]; float64(len(leaders)) < leadersShare*float64(open) {
		together(leaders, allowance*leadersShare, 0)
		allowance *= 1 - leadersShare
	}
	mixed := slices.Repeat([][]int{make([]int, len(d.mixed))}, len(d.Pilot))
	for _, cluster := range clusters {
		if len(cluster) <= blockSize {
			together(cluster, allowance*float64(len(cluster))/float64(open), assured)
			continue
		}
		for _, program := range cluster {
			mixed[program] = result.allot([]int{program}, allowance/float64(open), assured)
		}
	}
	return append(batch, d.deal(mixed)...)
}

func (p Plan) cheapestBeside(program, level int) int {
	others := slices.DeleteFunc(p.solvers(level), func(other int) bool { return other == program })
	return slices.MinFunc(others, func(a, b int) int { return int(p.Pilot[a][level] - p.Pilot[b][level]) })
}

// allot says how often some programs run each level for an allowance, in seconds,
// which it raises while they have had much less than is assured to each. It stops
// at the first level that it cannot afford: lighter levels are no substitute.
func (r *Result) allot(programs []int, allowance, assured float64) (runs []int) {
	needs := r.needs(programs)
	var had float64
	for _, n := range needs {
		had += n.cost * float64(n.runs)
	}
	// The slack keeps a program that is just short of its share from asking again.
	const slack = 0.75
	if assured *= float64(len(programs)); had < slack*assured {
		allowance = max(allowance, min(had, assured-had))
	}
	runs = make([]int, len(needs))
	for {
		level := neediest(needs)
		if allowance -= needs[level].cost; allowance < 0 {
			return runs
		}
		needs[level].runs++
		runs[level]++
	}
}

func (r *Result) needs(programs []int) []need {
	needs := make([]need, len(r.all))
	for level, t := range r.all {
		n := &needs[level]
		for _, program := range programs {
			if runs := len(t.byProgram[program]); runs > 0 {
				n.weight += r.Times[program].Levels[level] / r.Times[program].Seconds
				n.cost += t.cost(program) / float64(runs)
				if n.runs == 0 || runs < n.runs {
					n.runs = runs
				}
			}
		}
	}
	return needs
}

// unsettled lists the clusters of neighbours that need more repeats, the best first.
func (c comparer) unsettled() (clusters [][]int) {
	for _, group := range c.groups {
		sorted := sortedByTime(c.Times, group)
		first, reach := 0, 0
		for i, program := range sorted {
			reach = max(reach, i)
			for reach+1 < len(sorted) && !c.settled(program, sorted[reach+1]) {
				reach++
			}
			if reach > i {
				continue
			}
			if i > first {
				clusters = append(clusters, sorted[first:i+1])
			}
			first = i + 1
		}
	}
	return clusters
}

// settled reports whether two programs need no more repeats: they are clearly
// apart, or clearly within the resolution. Counting every second must point the
// same way, or timing goes on to learn whether one of them is erratic.
func (c comparer) settled(faster, slower int) bool {
	ratio := c.ratio(slower, faster)
	runs := min(effectiveRuns(c.needs([]int{faster})), effectiveRuns(c.needs([]int{slower})))
	if runs < settlingRuns/(ratio.Ratio*ratio.Ratio) {
		return false
	}
	inFull := math.Log(ratio.Ratio) + c.placed[slower].surplus - c.placed[faster].surplus
	if ratio.Decided {
		return inFull > 0
	}
	return max(ratio.High, 1/ratio.Low, math.Exp(math.Abs(inFull))) < 1+resolution
}
