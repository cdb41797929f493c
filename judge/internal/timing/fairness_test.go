package timing

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

func ranked(want ...int) func(Result) bool {
	return func(r Result) bool { return slices.Equal(allRanks(r), want) }
}

func anySplit(r Result) bool { return slices.Max(allRanks(r)) > 1 }

func equals(n int) []float64 { return slices.Repeat([]float64{1}, n) }

func TestCopiesTieAndFivePercentRanksBehind(t *testing.T) {
	for name, m := range machines {
		tr := trial{machine: m, seconds: field(mixedLevels, 1, 1.05, 1), budget: shortBudget}
		if right := tr.count(t, 20, ranked(1, 3, 1)); right < 19 {
			t.Errorf("%s machine: %d of 20 races are right", name, right)
		}
	}
}

func TestOnePercentIsResolvedOnAQuietMachine(t *testing.T) {
	tr := trial{machine: quiet, seconds: field(mixedLevels, 1.01, 1), budget: shortBudget}
	if right := tr.count(t, 20, ranked(2, 1)); right < 19 {
		t.Errorf("%d of 20 races are right", right)
	}
}

// The promised rate is under 2%. The bound leaves room for chance.
func TestEqualsAreRarelySplit(t *testing.T) {
	for name, tr := range map[string]trial{
		"one pass":       {seconds: field(mixedLevels, 1, 1)},
		"a few passes":   {seconds: field(mixedLevels, 1, 1), budget: 500 * time.Millisecond},
		"many looks":     {seconds: field(mixedLevels, 1, 1), budget: 8 * time.Second},
		"many racers":    {seconds: field(mixedLevels, equals(12)...), budget: 8 * time.Second},
		"many levels":    {seconds: field(slices.Repeat([]float64{0.005}, 60), 1, 1), budget: 3 * time.Second},
		"one long level": {seconds: field([]float64{0.3}, 1, 1), budget: shortBudget},
		"equal in total": {seconds: [][]float64{{0.002, 0.01}, {0.01, 0.002}}, budget: 2 * time.Second},
	} {
		splits := 0
		for _, tr.machine = range machines {
			splits += tr.count(t, 30, anySplit)
		}
		if races := 30 * len(machines); splits > races*4/100 {
			t.Errorf("%s: equals were split in %d of %d races", name, splits, races)
		}
	}
}

func TestIntervalsCoverTheTruth(t *testing.T) {
	const races, seconds, ratio = 100, 0.038, 1.02
	for name, m := range machines {
		tr := trial{machine: m, seconds: field(mixedLevels, ratio, 1), budget: 4 * time.Second}
		times, ratios := 0, 0
		for seed := range races {
			result := tr.run(t, seed).Analyze()
			if own := result.Times[1]; own.Low < seconds && seconds < own.High {
				times++
			}
			if c := result.Compare(0, 1).Overall; c.Low < ratio && ratio < c.High {
				ratios++
			}
		}
		t.Logf("%s machine: times %d, ratios %d", name, times, ratios)
		// A race sees only the paces that it lives through, so under slow drift
		// the long-run time is missed more often. Ratios do not suffer.
		least := 90
		if m.drift > 0 {
			least = 75
		}
		if times < least || ratios < 95 {
			t.Errorf("%s machine: of %d races, %d cover the time and %d the ratio", name, races, times, ratios)
		}
	}
}

func TestAChainOfNearEqualsDoesNotMerge(t *testing.T) {
	var factors []float64
	for i := range 30 {
		factors = append(factors, 1+0.005*float64(i))
	}
	for seed := range 5 {
		result := trial{machine: spiky, seconds: field(mixedLevels, factors...), budget: 30 * time.Second}.run(t, seed).Analyze()
		ranks := allRanks(result)
		if ranks[0] >= ranks[15] || ranks[15] >= ranks[29] {
			t.Errorf("seed %d: ranks are %v", seed, ranks)
		}
	}
}

func TestTheTotalRanksAndNotTheCountOfLevels(t *testing.T) {
	seconds := [][]float64{{0.0001, 0.0001, 0.0001, 0.11}, {0.0003, 0.0003, 0.0003, 0.1}}
	result := trial{machine: drifty, seconds: seconds, budget: shortBudget}.run(t, 1).Analyze()
	if !ranked(2, 1)(result) {
		t.Errorf("ranks are %v", allRanks(result))
	}
	for level, c := range result.Compare(0, 1).Levels {
		if truth := seconds[0][level] / seconds[1][level]; !c.Decided || c.Low > truth || c.High < truth {
			t.Errorf("level %d: %+v, and the truth is %.2f", level, c, truth)
		}
	}
}

func TestAStallInTheOnlyPassDoesNotDecide(t *testing.T) {
	tr := trial{machine: quiet, seconds: field(mixedLevels, 1, 1, 20)}
	tr.quirk = func(_ *rand.Rand, block Block, racer int, lap *Sample) {
		if racer == 1 && block.Level == 0 {
			lap.Elapsed += 90 * time.Millisecond
		}
	}
	if right := tr.count(t, 20, ranked(1, 1, 3)); right < 20 {
		t.Errorf("%d of 20 races are right", right)
	}
}

// Racer 0 is usually the faster one, and on average far slower.
func TestARacersOwnSlowLapsCount(t *testing.T) {
	const usual, chance, factor = 0.85, 0.1, 10
	tr := trial{machine: drifty, seconds: field(mixedLevels, usual, 1), budget: shortBudget}
	tr.quirk = func(random *rand.Rand, _ Block, racer int, lap *Sample) {
		if racer == 0 && random.Float64() < chance {
			lap.Elapsed *= factor
		}
	}
	right := tr.count(t, 20, func(r Result) bool {
		c, truth := r.Compare(0, 1).Overall, usual*(1+chance*(factor-1))
		return ranked(2, 1)(r) && r.Times[0].Erratic && !r.Times[1].Erratic && c.Low < truth && truth < c.High
	})
	if right < 18 {
		t.Errorf("%d of 20 races are right", right)
	}
}

func TestTheMachinesSpikesAreNobodysFault(t *testing.T) {
	tr := trial{machine: spiky, seconds: field(mixedLevels, 1, 1.01, 1.1, 30), budget: 8 * time.Second}
	blamed := tr.count(t, 40, func(r Result) bool {
		return slices.ContainsFunc(r.Times, func(t Time) bool { return t.Erratic })
	})
	if blamed > 2 {
		t.Errorf("a steady racer was called erratic in %d of 40 races", blamed)
	}
}

// The slow racer runs only early, while the machine is at half its later speed.
func TestTimesAreComparedWithinBlocksOnly(t *testing.T) {
	tr := trial{machine: quiet, seconds: field(mixedLevels, 1, 1, 10), budget: shortBudget}
	tr.quirk = func(_ *rand.Rand, block Block, _ int, lap *Sample) {
		if block.Index < 30 {
			lap.Elapsed *= 2
		}
	}
	if ratio := tr.run(t, 1).Analyze().Compare(2, 0).Overall.Ratio; math.Abs(ratio-10) > 0.3 {
		t.Errorf("ratio is %.2f, want 10", ratio)
	}
}

func TestTheControlShowsTheNoise(t *testing.T) {
	wild := machine{jitter: 0.5}
	for name, c := range map[string]struct {
		trial
		noisy     bool
		low, high float64
	}{
		"quiet":            {trial{machine: quiet, seconds: field(mixedLevels, 1, 1)}, false, 0, 0.01},
		"wild, with a tie": {trial{machine: wild, seconds: field(mixedLevels, 1, 1)}, true, 0.05, 0.3},
		"wild, yet clear":  {trial{machine: wild, seconds: field(mixedLevels, 1, 10)}, false, 0.05, 2},
	} {
		c.budget = shortBudget
		if r := c.run(t, 1).Analyze(); r.Noisy != c.noisy || r.NoiseFloor <= c.low || r.NoiseFloor > c.high {
			t.Errorf("%s: noisy is %v, with a floor of %.3f", name, r.Noisy, r.NoiseFloor)
		}
	}
}

func TestAControlThatDiffersFromItsCopyWarns(t *testing.T) {
	record := trial{machine: quiet, seconds: field(mixedLevels, 1, 1.5), budget: shortBudget}.run(t, 1)
	if record.Analyze().Noisy {
		t.Fatal("a quiet race is called noisy")
	}
	for _, heat := range record.Heats {
		heat.Laps[slices.Index(heat.Order, Copy)].Elapsed *= 2
	}
	if !record.Analyze().Noisy {
		t.Error("no warning")
	}
}

func TestTrimmedMeanAgainstAWorkedExample(t *testing.T) {
	// 3, 4 and 8 are kept. Drawn in, the sample is 3 3 3 4 8 8 8, whose squared
	// distances from its mean add up to 276/7; that is divided by 3 * 2.
	e := trimmedMean([]float64{100, 3, 8, -50, 4, 9, 1}, trim)
	if e.value != 5 || math.Abs(e.variance-46.0/7) > 1e-9 {
		t.Errorf("got %+v", e)
	}
	// Student's t for 10 degrees of freedom, from a table.
	if margin := (estimate{variance: 4, doubt: 1.6}).margin(0.05); math.Abs(margin-2*2.228) > 0.001 {
		t.Errorf("margin is %v", margin)
	}
}

// BenchmarkSynthetic reports, for each made-up machine, the percentage of races
// that split two copies, and that put an entry with more work behind another.
func BenchmarkSynthetic(b *testing.B) {
	for _, name := range []string{"quiet", "spiky", "drifty", "unequal", "awful"} {
		b.Run(name, func(b *testing.B) {
			percents := []int{0, 1, 2, 5}
			hits := make([]int, len(percents))
			for seed := 0; b.Loop(); seed++ {
				for i, percent := range percents {
					tr := trial{machine: machines[name], seconds: field(mixedLevels, 1, 1+float64(percent)/100), budget: shortBudget}
					if r := tr.run(b, seed).Analyze(); ranked(1, 2)(r) || percent == 0 && anySplit(r) {
						hits[i]++
					}
				}
			}
			for i, percent := range percents {
				b.ReportMetric(100*float64(hits[i])/float64(b.N), fmt.Sprintf("%%split-at-%d%%", percent))
			}
		})
	}
}
