package timing

import "math"

// packSpan is the largest ratio of times within a pack. It keeps the slow end
// of a long chain of neighbours from setting the price of the fast end's blocks.
const packSpan = 2

// packs lists the runs of neighbours that are not settled yet. The racers of a
// pack share their next blocks. Two packs may overlap in one racer.
func (r Result) packs() [][]int {
	var packs [][]int
	field := r.field()
	first := 0
	for last, open := range r.openGaps(field) {
		switch {
		case !open:
			if last > first {
				packs = append(packs, field[first:last+1])
			}
			first = last + 1
		case last > first && r.Times[field[last+1]].Seconds > packSpan*r.Times[field[first]].Seconds:
			packs = append(packs, field[first:last+1])
			first = last
		}
	}
	return packs
}

// openGaps reports for each of some sorted racers whether the gap behind it
// lies between two racers that are not settled.
func (r Result) openGaps(sorted []int) []bool {
	open := make([]bool, len(sorted))
	reach := 0
	for i, racer := range sorted {
		reach = max(reach, i)
		for reach+1 < len(sorted) && !r.settled(racer, sorted[reach+1]) {
			reach++
		}
		open[i] = reach > i
	}
	return open
}

// A need describes one level for a pack.
type need struct {
	weight float64 // the level's part of the total time
	cost   float64 // seconds for one block
	blocks int     // run so far
}

func (r Result) needs(pack []int, control int) []need {
	needs := make([]need, len(r.sheets))
	for level, sheet := range r.sheets {
		n := need{blocks: math.MaxInt}
		for _, racer := range pack {
			n.weight += r.Times[racer].Levels[level] / r.Times[racer].Seconds
			n.blocks = min(n.blocks, len(sheet.laps[racer]))
		}
		for _, racer := range lanes(pack, control) {
			if racer == Copy {
				racer = control
			}
			n.cost += sheet.meanCost(racer)
		}
		needs[level] = n
	}
	return needs
}

// gain is by how much one more block narrows the variance of the total, per second.
func (n need) gain() float64 {
	return n.weight * n.weight * (expectedVariance(n.blocks) - expectedVariance(n.blocks+1)) / n.cost
}

// expectedVariance is that of a ratio from some blocks, where one block's is 1.
func expectedVariance(blocks int) float64 {
	return 1/float64(blocks) + assumedVariance(1, blocks)
}

// allot spends an allowance, in seconds, on the levels that gain the most. It
// stops at the first that it cannot afford: lighter levels are no substitute.
func allot(allowance float64, needs []need) (levels []int) {
	for {
		best := 0
		for level, n := range needs {
			if n.gain() > needs[best].gain() {
				best = level
			}
		}
		if allowance -= needs[best].cost; allowance < 0 {
			return levels
		}
		needs[best].blocks++
		levels = append(levels, best)
	}
}
