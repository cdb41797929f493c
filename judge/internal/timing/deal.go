package timing

import (
	"cmp"
	"math/rand/v2"
	"slices"
)

// A dealer puts programs into blocks.
type dealer struct {
	Plan
	random *rand.Rand
	// mixed has the mixed samples so far, by level.
	mixed []table
}

// deal makes mixed blocks in which each [program][level] runs so many times.
func (d dealer) deal(runs [][]int) (batch []Block) {
	costs := make([]float64, len(runs))
	for program := range costs {
		costs[program] = d.passCost(program)
	}
	for level, t := range d.mixed {
		byCost := d.solvers(level)
		slices.SortStableFunc(byCost, func(a, b int) int { return cmp.Compare(costs[a], costs[b]) })
		linked := t.linked()
		for pass := 0; ; pass++ {
			wanted := func(program int) bool { return runs[program][level] > pass }
			pool := slices.DeleteFunc(slices.Clone(byCost), func(program int) bool { return !wanted(program) })
			if len(pool) == 0 {
				break
			}
			// Programs that only ever met each other could not be placed among the rest.
			unlinked := len(t.byRow) > 0 && slices.ContainsFunc(pool, func(program int) bool { return !linked[program] })
			size, withPartners := blockSize, len(pool) < len(byCost) && (unlinked || len(pool) <= 2*blockSize || t.behind(pool, len(byCost)))
			if withPartners {
				size -= partnersPerBlock
			}
			shuffle(d.random, pool)
			for left := (len(pool) + size - 1) / size; left > 0; left-- {
				order := slices.Clone(pool[:len(pool)/left])
				if pool = pool[len(order):]; withPartners {
					unfit := func(program int) bool { return wanted(program) || len(t.byRow) > 0 && !linked[program] }
					order = append(order, d.partners(order[0], byCost, costs, unfit, unlinked || len(order) == 1)...)
				}
				shuffle(d.random, order)
				batch = append(batch, Block{Level: level, Order: order, Mixed: true})
			}
		}
	}
	return batch
}

const partnersPerBlock = 2

// behind reports whether some of the level's solvers have clearly fewer samples than the rest.
func (t table) behind(some []int, solvers int) bool {
	var theirs, all int
	for _, program := range some {
		theirs += len(t.byProgram[program])
	}
	for _, row := range t.byRow {
		all += len(row)
	}
	return 4*theirs*(solvers-len(some)) < 3*(all-theirs)*len(some)
}

// partners draws some programs to run beside one, from the few that are nearest
// to it in cost, and cheaper if possible. A much costlier one is taken only if
// one is needed. Untimed runs give the costs: picking by measured times would
// put together programs that had the same luck.
func (d dealer) partners(program int, byCost []int, costs []float64, unfit func(int) bool, needed bool) []int {
	const candidates, costlier = 2 * partnersPerBlock, 2
	at := slices.Index(byCost, program)
	nearest := slices.Concat(byCost[:at], byCost[at+1:])
	slices.Reverse(nearest[:at])
	var found []int
	for _, other := range nearest {
		if len(found) < candidates && !unfit(other) && (costs[other] <= costlier*costs[program] || needed && len(found) == 0) {
			found = append(found, other)
		}
	}
	shuffle(d.random, found)
	return found[:min(len(found), partnersPerBlock)]
}

// linked marks the largest set of programs that are connected by shared blocks.
func (t table) linked() []bool {
	set := make([]int, len(t.byProgram)) // counts from 1
	largest, most := -1, 0
	for first := range set {
		if set[first] != 0 || !t.has(first) {
			continue
		}
		set[first] = first + 1
		members := []int{first}
		for i := 0; i < len(members); i++ {
			for _, own := range t.byProgram[members[i]] {
				for _, p := range t.byRow[own.row] {
					if set[p.program] == 0 {
						set[p.program], members = first+1, append(members, int(p.program))
					}
				}
			}
		}
		if len(members) > most {
			largest, most = first+1, len(members)
		}
	}
	linked := make([]bool, len(set))
	for program := range linked {
		linked[program] = set[program] == largest
	}
	return linked
}
