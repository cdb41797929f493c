package timing

import (
	"context"
	"math"
	"math/rand/v2"
	"testing"
	"time"
)

// A machine makes up laps. Noise is given as the logarithm of a factor.
type machine struct {
	jitter float64   // standard deviation of each lap
	spikes float64   // chance that a lap takes up to 6 times as long
	drift  float64   // standard deviation of a pace that wanders from lap to lap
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

// A trial is a race whose truth is known.
type trial struct {
	machine
	seconds [][]float64 // [racer][level]
	budget  time.Duration
	// quirk, if set, may alter each lap.
	quirk func(random *rand.Rand, block Block, racer int, lap *Sample)
}

// field gives racers that each take a multiple of the same level times.
func field(levels []float64, factors ...float64) [][]float64 {
	seconds := make([][]float64, len(factors))
	for racer, factor := range factors {
		for _, level := range levels {
			seconds[racer] = append(seconds[racer], factor*level)
		}
	}
	return seconds
}

// mixedLevels take 38 ms in all.
var mixedLevels = []float64{0.001, 0.002, 0.005, 0.01, 0.02}

const startCost = time.Millisecond

func duration(seconds float64) time.Duration { return time.Duration(seconds * float64(time.Second)) }

func (tr trial) plan(seed uint64) Plan {
	plan := Plan{Budget: tr.budget, Seed: seed}
	random := rand.New(rand.NewPCG(seed, 2))
	for _, levels := range tr.seconds {
		var pilot []time.Duration
		for _, seconds := range levels {
			pilot = append(pilot, startCost+duration(seconds*math.Exp(0.2*random.NormFloat64())))
		}
		plan.Pilot = append(plan.Pilot, pilot)
	}
	return plan
}

func (tr trial) measure(seed uint64) func(context.Context, []Block) ([][]Sample, error) {
	const memory = 0.98 // of the wandering pace, from one lap to the next
	random := rand.New(rand.NewPCG(seed, 1))
	pace := tr.drift * random.NormFloat64()
	return func(_ context.Context, blocks []Block) ([][]Sample, error) {
		laps := make([][]Sample, len(blocks))
		for b, block := range blocks {
			speed := 1.0
			if len(tr.speeds) > 0 {
				speed = tr.speeds[random.IntN(len(tr.speeds))]
			}
			for i := range block.Order {
				pace = memory*pace + tr.drift*math.Sqrt(1-memory*memory)*random.NormFloat64()
				seconds := tr.seconds[block.Racer(i)][block.Level] * speed * math.Exp(pace+tr.jitter*random.NormFloat64())
				if random.Float64() < tr.spikes {
					seconds *= 1 + 5*random.Float64()
				}
				lap := Sample{Elapsed: duration(seconds)}
				if tr.quirk != nil {
					tr.quirk(random, block, block.Racer(i), &lap)
				}
				lap.Cost = lap.Elapsed + startCost
				laps[b] = append(laps[b], lap)
			}
		}
		return laps, nil
	}
}

func (tr trial) run(tb testing.TB, seed int) Record {
	tb.Helper()
	record, err := Race(tb.Context(), tr.plan(uint64(seed)), tr.measure(uint64(seed)))
	if err != nil {
		tb.Fatal(err)
	}
	return record
}

// count runs the trial with each of some seeds, and counts the results for which holds is true.
func (tr trial) count(tb testing.TB, seeds int, holds func(Result) bool) int {
	tb.Helper()
	n := 0
	for seed := range seeds {
		if holds(tr.run(tb, seed).Analyze()) {
			n++
		}
	}
	return n
}

func allRanks(result Result) []int {
	racers := make([]int, len(result.Times))
	for i := range racers {
		racers[i] = i
	}
	return result.Ranks(racers)
}
