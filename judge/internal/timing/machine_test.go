package timing

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

// A machine makes up runs. Noise is given as the logarithm of a factor.
type machine struct {
	jitter float64   // standard deviation of each run
	spikes float64   // chance that a run takes up to 6 times as long
	drift  float64   // standard deviation of a pace that wanders from run to run
	speeds []float64 // factors, one of which is drawn for each block
}

var (
	quiet   = machine{jitter: 0.01}
	spiky   = machine{jitter: 0.04, spikes: 0.08}
	drifty  = machine{jitter: 0.03, drift: 0.25}
	unequal = machine{jitter: 0.04, speeds: []float64{0.5, 1, 1, 2}}
	awful   = machine{jitter: 0.05, spikes: 0.05, drift: 0.2, speeds: []float64{0.7, 1, 1.4}}

	machines = map[string]machine{"quiet": quiet, "spiky": spiky, "drifty": drifty, "unequal": unequal, "awful": awful}
)

// A trial is a contest whose truth is known.
type trial struct {
	machine
	seconds [][]float64 // [program][level], and 0 where it is not solved
	budget  time.Duration
	// quirk, if set, may alter each run.
	quirk func(random *rand.Rand, block Block, program int, sample *Sample)
}

// field gives programs that each take a multiple of the same level times.
func field(levels []float64, factors ...float64) [][]float64 {
	seconds := make([][]float64, len(factors))
	for program, factor := range factors {
		for _, level := range levels {
			seconds[program] = append(seconds[program], factor*level)
		}
	}
	return seconds
}

// mixedLevels take 38 ms in all.
var mixedLevels = []float64{0.001, 0.002, 0.005, 0.01, 0.02}

const startCost = time.Millisecond

func duration(seconds float64) time.Duration { return time.Duration(seconds * float64(time.Second)) }

// shortBudget is what most trials may spend.
const shortBudget = 15 * time.Second

func (tr trial) plan(seed int) Plan {
	plan := Plan{Groups: [][]int{upTo(len(tr.seconds))}, Budget: tr.budget, Seed: uint64(seed)}
	random := rand.New(rand.NewPCG(plan.Seed, 2))
	for _, levels := range tr.seconds {
		pilot := make([]time.Duration, len(levels))
		for level, seconds := range levels {
			if noise := math.Exp(0.2 * random.NormFloat64()); seconds > 0 {
				pilot[level] = startCost + duration(seconds*noise)
			}
		}
		plan.Pilot = append(plan.Pilot, pilot)
	}
	return plan
}

// resume runs what a plan asks for beyond some earlier blocks.
func (tr trial) resume(tb testing.TB, seed int, earlier []Block) Record {
	const memory = 0.98 // of the wandering pace, from one run to the next
	random := rand.New(rand.NewPCG(uint64(seed), uint64(len(earlier))+7))
	pace := tr.drift * random.NormFloat64()
	plan := tr.plan(seed)
	record := plan.Record(earlier)
	for batch, batches := plan.Next(record), 0; len(batch) > 0; batch, batches = plan.Next(record), batches+1 {
		if batches > 100 {
			tb.Fatal("the timing does not end")
		}
		for _, block := range batch {
			speed := 1.0
			if len(tr.speeds) > 0 {
				speed = tr.speeds[random.IntN(len(tr.speeds))]
			}
			for _, program := range block.Order {
				pace = memory*pace + tr.drift*math.Sqrt(1-memory*memory)*random.NormFloat64()
				seconds := tr.seconds[program][block.Level] * speed * math.Exp(pace+tr.jitter*random.NormFloat64())
				if random.Float64() < tr.spikes {
					seconds *= 1 + 5*random.Float64()
				}
				sample := Sample{Elapsed: duration(seconds)}
				if tr.quirk != nil {
					tr.quirk(random, block, program, &sample)
				}
				sample.Cost = sample.Elapsed + startCost
				block.Samples = append(block.Samples, sample)
			}
			record.Blocks = append(record.Blocks, block)
		}
		record = plan.Record(record.Blocks)
	}
	return record
}

func (tr trial) run(tb testing.TB, seed int) Record { return tr.resume(tb, seed, nil) }

// count runs the trial with each of some seeds, and counts the results for which holds is true.
func (tr trial) count(tb testing.TB, seeds int, holds func(*Result) bool) int {
	n := 0
	for seed := range seeds {
		if holds(tr.run(tb, seed).Analyze()) {
			n++
		}
	}
	return n
}

// slowSpells makes runs take 40 times as long in one second of every four.
func slowSpells() func(*rand.Rand, Block, int, *Sample) {
	var clock time.Duration
	return func(_ *rand.Rand, _ Block, _ int, sample *Sample) {
		if clock/time.Second%4 == 0 {
			sample.Elapsed *= 40
		}
		clock += sample.Elapsed + startCost
	}
}

// without takes the samples of some programs out of blocks, as a change to them does.
func without(blocks []Block, changed ...int) (rest []Block) {
	for _, block := range blocks {
		kept := Block{Level: block.Level, Mixed: block.Mixed}
		for i, program := range block.Order {
			if !slices.Contains(changed, program) {
				kept.Order, kept.Samples = append(kept.Order, program), append(kept.Samples, block.Samples[i])
			}
		}
		rest = append(rest, kept)
	}
	return rest
}

// usage counts the runs of each program, and adds up the cost of all.
func usage(record Record) (runs []int, total time.Duration) {
	runs = make([]int, record.Programs)
	for _, block := range record.Blocks {
		for i, program := range block.Order {
			runs[program]++
			total += block.Samples[i].Cost
		}
	}
	return runs, total
}

func allRanks(result *Result) []int { return byProgram(result.Ranks(upTo(len(result.Times)))) }

func byProgram(sorted, ranks []int) []int {
	all := make([]int, slices.Max(sorted)+1)
	for i, program := range sorted {
		all[program] = ranks[i]
	}
	return all
}
