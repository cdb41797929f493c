package timing

import (
	"math"
	"math/rand/v2"
	"slices"
	"time"
)

// DefaultBudget is the wall time that one contest may spend on timed runs.
const DefaultBudget = 30 * time.Second

const (
	// blockSize is the most programs in a block. The longer a block, the more the
	// machine's pace changes within it.
	blockSize = 6
	// leastPasses is how often each program runs each level, whatever the budget.
	leastPasses = 2
	// openingPasses is how often a cheap program runs each level before the first
	// look, and openingShare the part of the budget that those passes may take.
	openingPasses, openingShare = 8, 0.2
)

// leastRuns is how many equally heavy runs a time must rest on, whatever the
// budget. The larger the field, the likelier a streak of bad luck somewhere in it.
func leastRuns(programs int) float64 { return 3 + math.Log2(float64(programs))/2 }

// A Plan describes what is to be timed.
type Plan struct {
	// Pilot is the wall time of each [program][level] in its untimed run, which
	// serves for planning only. It is 0 on a level that the program is not to run.
	Pilot [][]time.Duration
	// Groups is as in [Record].
	Groups [][]int
	// Budget bounds the sum of the samples' costs, but for what each program must
	// run in any case, and for what one that joins later needs to catch up.
	Budget time.Duration
	Seed   uint64
}

// Record makes a record of the blocks that were run. They may stem from earlier
// plans, less the samples of programs that have changed since.
func (p Plan) Record(blocks []Block) Record {
	record := Record{Format: Format, Programs: len(p.Pilot), Levels: len(p.Pilot[0]), Groups: p.Groups}
	solvers := make([]int, record.Levels)
	for level := range solvers {
		solvers[level] = len(p.solvers(level))
	}
	for _, block := range blocks {
		if len(block.Order) >= min(2, max(solvers[block.Level], 1)) {
			record.Blocks = append(record.Blocks, block)
		}
	}
	return record
}

// Next returns the blocks to run next, or none if the timing is over. They may
// run in any order and on any machines, each block whole and alone.
//
// It depends on the plan and the record alone. So timing can resume anywhere,
// and when one program changes, the samples of all others still count.
func (p Plan) Next(record Record) []Block {
	d := dealer{Plan: p, random: rand.New(rand.NewPCG(p.Seed, uint64(len(record.Blocks)))), mixed: record.tables(mixedBlock)}
	required := d.required()
	batch := d.deal(d.missing(required))
	if len(batch) == 0 {
		batch = d.repeats(record.Analyze(), required)
	}
	shuffle(d.random, batch)
	return batch
}

func (p Plan) solvers(level int) []int {
	return slices.DeleteFunc(upTo(len(p.Pilot)), func(program int) bool { return p.Pilot[program][level] == 0 })
}

// passCost is what a program's untimed runs cost, in seconds.
func (p Plan) passCost(program int) (total float64) {
	for _, cost := range p.Pilot[program] {
		if cost > 0 {
			total += max(cost.Seconds(), leastCost)
		}
	}
	return total
}

// required says how many mixed samples each [program][level] needs in any case:
// some passes, and more on the levels that make up most of its time. It looks at
// a program's own samples only, so that a rival's change asks for no more.
func (d dealer) required() [][]int {
	required := make([][]int, len(d.Pilot))
	for program, passes := range d.openingPasses() {
		needs := make([]need, len(d.mixed))
		for level, t := range d.mixed {
			if d.Pilot[program][level] > 0 {
				needs[level] = need{runs: passes, cost: 1}
			}
			if t.has(program) {
				needs[level].weight = math.Exp(logOfMean(t.byProgram[program]))
			}
		}
		for effectiveRuns(needs) < leastRuns(len(d.Pilot)) {
			needs[neediest(needs)].runs++
		}
		for _, n := range needs {
			required[program] = append(required[program], n.runs)
		}
	}
	return required
}

// openingPasses gives cheap programs more passes than the least, so that one
// with no close rival still gets a useful interval.
func (p Plan) openingPasses() []int {
	passes := make([]int, len(p.Pilot))
	allowance := p.Budget.Seconds() * openingShare / float64(len(passes))
	for program := range passes {
		passes[program] = max(int(min(allowance/p.passCost(program), openingPasses)), leastPasses)
	}
	if len(passes) > 1 { // the cheapest would have to drag a costly rival along
		second := slices.Sorted(slices.Values(passes))[len(passes)-2]
		for program := range passes {
			passes[program] = min(passes[program], second)
		}
	}
	return passes
}

// missing subtracts the mixed samples that are there from those required.
func (d dealer) missing(required [][]int) [][]int {
	missing := make([][]int, len(required))
	for program := range missing {
		missing[program] = slices.Clone(required[program])
	}
	for level, t := range d.mixed {
		linked := t.linked()
		for program, points := range t.byProgram {
			if linked[program] {
				missing[program][level] -= len(points)
			}
		}
	}
	return missing
}

// A need describes one level for a program, or for some that share their blocks.
type need struct {
	weight float64 // in proportion to the level's part of the total time
	cost   float64 // seconds for one more run of each
	runs   int     // so far
}

// effectiveRuns is the number of equally heavy runs that would tell as much. It
// is infinite while nothing is known of the weights.
func effectiveRuns(needs []need) float64 {
	var total, inverse float64
	for _, n := range needs {
		if n.weight > 0 {
			total, inverse = total+n.weight, inverse+n.weight*n.weight/float64(n.runs)
		}
	}
	if total == 0 {
		return math.Inf(1)
	}
	return total * total / inverse
}

// neediest is the level where one more run narrows the variance of the total the most, per second.
func neediest(needs []need) (best int) {
	variance := func(runs int) float64 { return 1/float64(runs) + assumedVariance(1, runs) }
	most := 0.0
	for level, n := range needs {
		if n.weight == 0 {
			continue
		}
		if gain := n.weight * n.weight * (variance(n.runs) - variance(n.runs+1)) / n.cost; gain > most {
			best, most = level, gain
		}
	}
	return best
}

func shuffle[T any](random *rand.Rand, s []T) {
	random.Shuffle(len(s), func(i, j int) { s[i], s[j] = s[j], s[i] })
}
