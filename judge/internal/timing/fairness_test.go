package timing

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

func ranked(want ...int) func(*Result) bool {
	return func(r *Result) bool { return slices.Equal(allRanks(r), want) }
}

func anySplit(r *Result) bool { return slices.Max(allRanks(r)) > 1 }

func equals(n int) []float64 { return slices.Repeat([]float64{1}, n) }

func TestCopiesTieAndFivePercentRanksBehind(t *testing.T) {
	for name, m := range machines {
		tr := trial{machine: m, seconds: field(mixedLevels, 1, 1.05, 1), budget: shortBudget}
		if right := tr.count(t, 20, ranked(1, 3, 1)); right < 19 {
			t.Errorf("%s machine: %d of 20 trials are right", name, right)
		}
	}
}

func TestOnePercentIsResolvedOnAQuietMachine(t *testing.T) {
	tr := trial{machine: quiet, seconds: field(mixedLevels, 1.01, 1), budget: shortBudget}
	if right := tr.count(t, 20, ranked(2, 1)); right < 19 {
		t.Errorf("%d of 20 trials are right", right)
	}
}

// The promised rate is under 2%. The bound leaves room for chance.
func TestEqualsAreRarelySplit(t *testing.T) {
	for name, tr := range map[string]trial{
		"no budget":      {seconds: field(mixedLevels, 1, 1)},
		"a few passes":   {seconds: field(mixedLevels, 1, 1), budget: 500 * time.Millisecond},
		"many looks":     {seconds: field(mixedLevels, 1, 1), budget: 8 * time.Second},
		"many programs":  {seconds: field(mixedLevels, equals(12)...), budget: 8 * time.Second},
		"many levels":    {seconds: field(slices.Repeat([]float64{0.005}, 60), 1, 1), budget: 3 * time.Second},
		"one long level": {seconds: field([]float64{0.3}, 1, 1), budget: shortBudget},
		"equal in total": {seconds: [][]float64{{0.002, 0.01}, {0.01, 0.002}}, budget: 2 * time.Second},
	} {
		splits := 0
		for _, tr.machine = range machines {
			splits += tr.count(t, 15, anySplit)
		}
		if trials := 15 * len(machines); splits > trials*4/100 {
			t.Errorf("%s: equals were split in %d of %d trials", name, splits, trials)
		}
	}
}

func TestIntervalsCoverTheTruth(t *testing.T) {
	const trials, seconds, ratio = 100, 0.038, 1.02
	for name, m := range machines {
		tr := trial{machine: m, seconds: field(mixedLevels, ratio, 1), budget: 4 * time.Second}
		times, ratios := 0, 0
		for seed := range trials {
			result := tr.run(t, seed).Analyze()
			if own := result.Times[1]; own.Low < seconds && seconds < own.High {
				times++
			}
			if c := result.Ratio(0, 1); c.Low < ratio && ratio < c.High {
				ratios++
			}
		}
		t.Logf("%s machine: times %d, ratios %d", name, times, ratios)
		if times < 93 || ratios < 95 {
			t.Errorf("%s machine: of %d trials, %d cover the time and %d the ratio", name, trials, times, ratios)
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
		if ranks[0] >= ranks[22] || ranks[7] >= ranks[29] {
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
	for level := range seconds[0] {
		c, _ := result.LevelRatio(0, 1, level)
		if truth := seconds[0][level] / seconds[1][level]; !c.Decided || c.Low > truth || c.High < truth {
			t.Errorf("level %d: %+v, and the truth is %.2f", level, c, truth)
		}
	}
}

func TestAStallInOneRunDoesNotDecide(t *testing.T) {
	tr := trial{machine: quiet, seconds: field(mixedLevels, 1, 1, 20)}
	for seed := range 20 {
		stalled := false
		tr.quirk = func(_ *rand.Rand, _ Block, program int, sample *Sample) {
			if program == 1 && !stalled {
				sample.Elapsed, stalled = sample.Elapsed+5*time.Second, true
			}
		}
		if ranks := allRanks(tr.run(t, seed).Analyze()); ranks[0] != ranks[1] {
			t.Errorf("seed %d: ranks are %v", seed, ranks)
		}
	}
}

// Program 0 is usually the faster one, and on average far slower.
func TestAProgramsOwnSlowRunsCount(t *testing.T) {
	const usual, chance, factor = 0.85, 0.1, 10
	tr := trial{machine: drifty, seconds: field(mixedLevels, usual, 1), budget: shortBudget}
	tr.quirk = func(random *rand.Rand, _ Block, program int, sample *Sample) {
		if program == 0 && random.Float64() < chance {
			sample.Elapsed *= factor
		}
	}
	right := tr.count(t, 20, func(r *Result) bool {
		c, truth := r.Ratio(0, 1), usual*(1+chance*(factor-1))
		return ranked(2, 1)(r) && r.Times[0].Erratic && !r.Times[1].Erratic && c.Low < truth && truth < c.High
	})
	if right < 18 {
		t.Errorf("%d of 20 trials are right", right)
	}
}

func TestTheMachinesSpikesAreNobodysFault(t *testing.T) {
	tr := trial{machine: spiky, seconds: field(mixedLevels, 1, 1.01, 1.1, 30), budget: 8 * time.Second}
	blamed := tr.count(t, 40, func(r *Result) bool {
		return slices.ContainsFunc(r.Times, func(t Time) bool { return t.Erratic })
	})
	if blamed > 2 {
		t.Errorf("a steady program was called erratic in %d of 40 trials", blamed)
	}
}

// The slow program runs only early, while the machine is at half its later speed.
func TestTimesAreComparedWithinBlocksOnly(t *testing.T) {
	tr := trial{machine: quiet, seconds: field(mixedLevels, 1, 1, 10), budget: shortBudget}
	runs := 0
	tr.quirk = func(_ *rand.Rand, _ Block, _ int, sample *Sample) {
		if runs++; runs < 90 {
			sample.Elapsed *= 2
		}
	}
	if ratio := tr.run(t, 1).Analyze().Ratio(2, 0).Ratio; math.Abs(ratio-10) > 0.3 {
		t.Errorf("ratio is %.2f, want 10", ratio)
	}
}

func TestATieSaysWhatItLeavesOpen(t *testing.T) {
	wild := machine{jitter: 0.5}
	for name, c := range map[string]struct {
		trial
		noisy     bool
		low, high float64
	}{
		"quiet":            {trial{machine: quiet, seconds: field(mixedLevels, 1, 1)}, false, 0, 0.01},
		"wild, with a tie": {trial{machine: wild, seconds: field(mixedLevels, 1, 1)}, true, 0.1, 0.4},
		"wild, yet clear":  {trial{machine: wild, seconds: field(mixedLevels, 1, 10)}, false, 0.05, 2},
	} {
		c.budget = shortBudget
		if difference, noisy := c.run(t, 1).Analyze().Resolution(); noisy != c.noisy || difference <= c.low || difference > c.high {
			t.Errorf("%s: noisy is %v, with a resolution of %.3f", name, noisy, difference)
		}
	}
}

func TestALargeFieldOfEqualsTies(t *testing.T) {
	for name, m := range machines {
		tr := trial{machine: m, seconds: field([]float64{0.005, 0.005}, equals(1500)...), budget: DefaultBudget}
		if name == "quiet" {
			tr.quirk = slowSpells()
		}
		if ranks := allRanks(tr.run(t, 1).Analyze()); slices.Max(ranks) > 1 {
			t.Errorf("%s machine: the ranks are %v", name, slices.Compact(slices.Sorted(slices.Values(ranks))))
		}
	}
}

func TestALargeFieldIsRankedAndItsFirstPlacesFinely(t *testing.T) {
	factors := []float64{0.9, 0.95}
	for i := range 298 {
		factors = append(factors, math.Pow(1.01, float64(i)))
	}
	ranks := allRanks(trial{machine: drifty, seconds: field([]float64{0.001, 0.003}, factors...), budget: DefaultBudget}.run(t, 1).Analyze())
	if !slices.Equal(ranks[:2], []int{1, 2}) || slices.Min(ranks[2:]) != 3 {
		t.Errorf("the first ranks are %v", ranks[:10])
	}
	for program := 70; program < len(ranks); program++ {
		if ranks[program] <= ranks[program-70] {
			t.Fatalf("program %d is not behind one that is twice as fast: %v", program, ranks)
		}
	}
}

func TestProgramsThatSolvedOtherLevelsAreComparedByTheirOwnTotals(t *testing.T) {
	seconds := [][]float64{{0.01, 0.06, 0}, {0.25, 0.01, 0}, {0, 0.15, 0.15}, {0.06, 0, 0.01}}
	if right := (trial{machine: spiky, seconds: seconds, budget: DefaultBudget}).count(t, 10, func(r *Result) bool {
		ranks := allRanks(r)
		return ranks[0] == 1 && ranks[3] == 1 && ranks[1] == 3
	}); right < 10 {
		t.Errorf("%d of 10 trials are right", right)
	}
}

func TestInterruptedRunsAreLeftOut(t *testing.T) {
	margin := func(marked bool) float64 {
		tr := trial{machine: quiet, seconds: field([]float64{0.01}, 1, 1), budget: 3 * time.Second}
		tr.quirk = func(random *rand.Rand, _ Block, _ int, sample *Sample) {
			if random.Float64() < 0.25 {
				sample.Elapsed, sample.Interrupted = sample.Elapsed+duration(0.003*random.Float64()), marked
			}
		}
		total, _ := tr.run(t, 1).Analyze().direct(0, 1)
		return total.margin(splitRisk)
	}
	if marked, unmarked := margin(true), margin(false); marked > 0.8*unmarked {
		t.Errorf("the margin is %.4f with marks and %.4f without", marked, unmarked)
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

// BenchmarkSynthetic reports, for each made-up machine, the percentage of trials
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

// BenchmarkEquals reports the percentage of trials that split a field of equals,
// taking turns among the made-up machines, with and without slow spells, on one
// level and on several.
func BenchmarkEquals(b *testing.B) {
	names := []string{"quiet", "spiky", "drifty", "unequal", "awful"}
	for _, size := range []int{2, 3, 7, 30, 150, 1500} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			splits := 0
			for seed := 0; b.Loop(); seed++ {
				levels := [][]float64{{0.005}, {0.005, 0.005}, mixedLevels}[seed%3]
				tr := trial{machine: machines[names[seed%len(names)]], seconds: field(levels, equals(size)...), budget: DefaultBudget}
				if seed%2 == 0 {
					tr.quirk = slowSpells()
				}
				if anySplit(tr.run(b, seed).Analyze()) {
					splits++
				}
			}
			b.ReportMetric(100*float64(splits)/float64(b.N), "%split")
		})
	}
}
