package timing

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// usage counts the laps of each racer, and adds up the cost of all.
func usage(record Record) (laps []int, total time.Duration) {
	laps = make([]int, record.Racers)
	for _, heat := range record.Heats {
		for i, lap := range heat.Laps {
			laps[heat.Racer(i)]++
			total += lap.Cost
		}
	}
	return laps, total
}

func TestAReplayAsksForTheSameBlocks(t *testing.T) {
	tr := trial{machine: awful, seconds: field(mixedLevels, 1, 1, 1.02, 3, 3), budget: shortBudget}
	first := tr.run(t, 1)
	again, err := Race(t.Context(), tr.plan(1), func(_ context.Context, blocks []Block) (laps [][]Sample, _ error) {
		for _, block := range blocks {
			laps = append(laps, first.Heats[block.Index].Laps)
		}
		return laps, nil
	})
	if err != nil || !reflect.DeepEqual(first, again) {
		t.Errorf("the replay differs (error: %v)", err)
	}
}

func TestEveryPositionIsEquallyLikely(t *testing.T) {
	record := trial{machine: spiky, seconds: field([]float64{0.001}, 1, 1), budget: shortBudget}.run(t, 1)
	counts := map[[2]int]int{}
	for _, heat := range record.Heats {
		for position, racer := range heat.Order {
			counts[[2]int{position, racer}]++
		}
	}
	for key, n := range counts {
		if share := float64(n) / float64(len(record.Heats)); math.Abs(share-1.0/3) > 0.06 {
			t.Errorf("racer %d is at position %d in %.0f%% of blocks", key[1], key[0], 100*share)
		}
	}
}

func TestTheBudget(t *testing.T) {
	for name, c := range map[string]struct {
		trial
		least, most float64 // parts of the budget
	}{
		"a lone racer is cheap":    {trial{seconds: field(mixedLevels, 1)}, 0, 0.1},
		"a clear field ends early": {trial{seconds: field(mixedLevels, 1, 2, 4)}, 0, 0.4},
		"a close field uses it up": {trial{seconds: field(mixedLevels, equals(6)...)}, 0.9, 1.05},
	} {
		c.machine, c.budget = spiky, shortBudget
		_, total := usage(c.run(t, 1))
		if part := float64(total) / float64(c.budget); part <= c.least || part > c.most {
			t.Errorf("%s: %v of %v were spent", name, total, c.budget)
		}
	}
}

func TestOnePassIsTheFloor(t *testing.T) {
	result := trial{machine: quiet, seconds: field(mixedLevels, 1, 1.05, 50), budget: time.Millisecond}.run(t, 1).Analyze()
	if result.Blocks != len(mixedLevels) || !ranked(1, 1, 3)(result) || !result.Noisy {
		t.Errorf("%d blocks, ranks %v, noisy %v", result.Blocks, allRanks(result), result.Noisy)
	}
	if own := result.Times[0]; own.High/own.Low < 1.5 {
		t.Errorf("one pass claims %+v", own)
	}
}

func TestVerySlowRacersDoNotEatTheBudget(t *testing.T) {
	record := trial{machine: spiky, seconds: field(mixedLevels, 1, 1.05, 1000, 1000), budget: shortBudget}.run(t, 1)
	if laps, _ := usage(record); laps[2] != len(mixedLevels) || laps[1] < 100 {
		t.Errorf("laps are %v", laps)
	}
	if result := record.Analyze(); !ranked(1, 2, 3, 3)(result) {
		t.Errorf("ranks are %v", allRanks(result))
	}
}

func TestRepeatsGoToUndecidedNeighbours(t *testing.T) {
	laps, _ := usage(trial{machine: spiky, seconds: field(mixedLevels, 0.1, 0.4, 1, 1.005), budget: shortBudget}.run(t, 1))
	if min(laps[2], laps[3]) < 4*laps[1] {
		t.Errorf("laps are %v", laps)
	}
}

func TestRepeatsGoToHeavyLevels(t *testing.T) {
	blocks := make([]int, 2)
	for _, heat := range (trial{machine: spiky, seconds: field([]float64{0.00003, 0.03}, 1, 1), budget: shortBudget}).run(t, 1).Heats {
		blocks[heat.Level]++
	}
	if blocks[1] < 10*blocks[0] {
		t.Errorf("blocks by level are %v", blocks)
	}
}

func TestAFailedRacerIsOut(t *testing.T) {
	tr := trial{machine: spiky, seconds: field(mixedLevels, 0.2, 1, 1.1), budget: shortBudget}
	tr.quirk = func(_ *rand.Rand, block Block, racer int, lap *Sample) { lap.Failed = racer == 0 && block.Index == 2 }
	record := tr.run(t, 1)
	if last := record.Heats[len(record.Heats)-1]; slices.Contains(last.Order, 0) {
		t.Errorf("it still runs in %+v", last.Block)
	}
	result := record.Analyze()
	if !ranked(0, 1, 2)(result) || !result.Times[0].Failed || result.Control < 1 {
		t.Errorf("ranks %v, control %d, times %+v", allRanks(result), result.Control, result.Times)
	}
}

func TestRanksAmongASubset(t *testing.T) {
	result := trial{machine: quiet, seconds: field(mixedLevels, 1, 2, 2, 3, 4), budget: shortBudget}.run(t, 1).Analyze()
	if ranks := result.Ranks([]int{4, 2, 1}); !slices.Equal(ranks, []int{3, 1, 1}) {
		t.Errorf("ranks are %v", ranks)
	}
}

func TestRaceRefuses(t *testing.T) {
	tr := trial{seconds: field(mixedLevels, 1, 2)}
	for name, plan := range map[string]Plan{
		"no racer": {},
		"no level": {Pilot: [][]time.Duration{{}}},
		"ragged":   {Pilot: [][]time.Duration{{1}, {1, 2}}},
	} {
		if _, err := Race(t.Context(), plan, tr.measure(1)); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
	noLaps := func(_ context.Context, blocks []Block) ([][]Sample, error) { return make([][]Sample, len(blocks)), nil }
	if _, err := Race(t.Context(), tr.plan(1), noLaps); err == nil {
		t.Error("missing laps: no error")
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Race(ctx, tr.plan(1), tr.measure(1)); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
}

func TestAnyRaceIsConsistent(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		levels := rapid.IntRange(1, 6).Draw(rt, "levels")
		lap := rapid.SampledFrom([]float64{0, 0.0001, 0.001, 0.00105, 0.002, 0.1, 30})
		failures := rapid.SampledFrom([]float64{0, 0, 0.002, 0.05, 1}).Draw(rt, "failures")
		tr := trial{
			machine: awful,
			seconds: rapid.SliceOfN(rapid.SliceOfN(lap, levels, levels), 1, 8).Draw(rt, "seconds"),
			budget:  time.Duration(rapid.IntRange(0, 3000).Draw(rt, "ms")) * time.Millisecond,
			quirk:   func(random *rand.Rand, _ Block, _ int, lap *Sample) { lap.Failed = random.Float64() < failures },
		}
		record := tr.run(t, rapid.Int().Draw(rt, "seed"))
		if err := record.check(); err != nil {
			rt.Fatal(err)
		}
		checkConsistent(rt, record.Analyze())
	})
}

// checkConsistent holds a result to what the standings promise.
func checkConsistent(t rapid.TB, result Result) {
	if !(result.NoiseFloor >= 0 && result.NoiseFloor <= math.MaxFloat64) {
		t.Fatalf("the noise floor is %v", result.NoiseFloor)
	}
	ranks := allRanks(result)
	in := result.field()
	for _, a := range in {
		own := result.Times[a]
		if !(0 < own.Low && own.Low < own.Seconds && own.Seconds < own.High && own.High <= math.MaxFloat64) {
			t.Fatalf("racer %d has %+v", a, own)
		}
		ahead := 0
		for _, b := range in {
			c := result.Compare(b, a).Overall
			if !(0 < c.Low && c.Low <= c.Ratio && c.Ratio <= c.High && c.High <= math.MaxFloat64) {
				t.Fatalf("racer %d over %d is %+v", b, a, c)
			}
			if c.High < 1 && ranks[b] >= ranks[a] || c.Ratio > 1 && ranks[b] < ranks[a] {
				t.Fatalf("racer %d over %d is %+v, and the ranks are %v", b, a, c, ranks)
			}
			if ranks[b] < ranks[a] {
				ahead++
			}
		}
		if ranks[a] != ahead+1 {
			t.Fatalf("ranks are %v", ranks)
		}
	}
}

// largeTrial has 200 racers, each 2% slower than the last, on 200 levels that span a factor of 1000.
func largeTrial() trial {
	var levels, factors []float64
	for i := range 200 {
		levels = append(levels, 0.00001*math.Pow(1000, float64(i)/199))
		factors = append(factors, math.Pow(1.02, float64(i)))
	}
	return trial{machine: drifty, seconds: field(levels, factors...), budget: shortBudget}
}

func TestALargeField(t *testing.T) {
	ranks := allRanks(largeTrial().run(t, 1).Analyze())
	for racer := 40; racer < len(ranks); racer++ {
		if ranks[racer] <= ranks[racer-40] {
			t.Fatalf("racer %d is not behind one that is twice as fast: %v", racer, ranks)
		}
	}
}

// BenchmarkLargeField plans, analyzes and ranks 200 racers on 200 levels.
func BenchmarkLargeField(b *testing.B) {
	for b.Loop() {
		allRanks(largeTrial().run(b, 1).Analyze())
	}
}

// shortBudget is what the trials on made-up machines may spend.
const shortBudget = 15 * time.Second
