package timing

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestEveryPositionIsEquallyLikely(t *testing.T) {
	record := trial{machine: spiky, seconds: field([]float64{0.001}, 1, 1), budget: shortBudget}.run(t, 1)
	counts := map[[2]int]int{}
	for _, block := range record.Blocks {
		for position, program := range block.Order {
			counts[[2]int{position, program}]++
		}
	}
	for key, n := range counts {
		if share := float64(n) / float64(len(record.Blocks)); math.Abs(share-0.5) > 0.06 {
			t.Errorf("program %d is at position %d in %.0f%% of blocks", key[1], key[0], 100*share)
		}
	}
}

func TestTheBudget(t *testing.T) {
	for name, c := range map[string]struct {
		trial
		least, most float64 // parts of the budget
	}{
		"a lone program is cheap":  {trial{seconds: field(mixedLevels, 1)}, 0, 0.1},
		"a clear field ends early": {trial{seconds: field(mixedLevels, 1, 2, 4)}, 0, 0.4},
		"a large close field too":  {trial{seconds: field(mixedLevels, equals(20)...)}, 0.85, 1.05},
		"a close field uses it up": {trial{seconds: field(mixedLevels, equals(6)...)}, 0.9, 1.05},
	} {
		c.machine, c.budget = spiky, shortBudget
		_, total := usage(c.run(t, 1))
		if part := float64(total) / float64(c.budget); part <= c.least || part > c.most {
			t.Errorf("%s: %v of %v were spent", name, total, c.budget)
		}
	}
}

func TestVerySlowProgramsDoNotEatTheBudget(t *testing.T) {
	record := trial{machine: spiky, seconds: field(mixedLevels, 1, 1.05, 1000, 1000), budget: shortBudget}.run(t, 1)
	if runs, _ := usage(record); runs[2] > 3*len(mixedLevels) || runs[1] < 100 {
		t.Errorf("runs are %v", runs)
	}
	if result := record.Analyze(); !ranked(1, 2, 3, 3)(result) {
		t.Errorf("ranks are %v", allRanks(result))
	}
}

func TestRepeatsGoToUndecidedNeighbours(t *testing.T) {
	runs, _ := usage(trial{machine: spiky, seconds: field(mixedLevels, 0.1, 0.4, 1, 1.005), budget: shortBudget}.run(t, 1))
	if min(runs[2], runs[3]) < 4*runs[1] {
		t.Errorf("runs are %v", runs)
	}
}

func TestRepeatsGoToHeavyLevels(t *testing.T) {
	blocks := make([]int, 2)
	for _, block := range (trial{machine: spiky, seconds: field([]float64{0.00003, 0.03}, 1, 1), budget: shortBudget}).run(t, 1).Blocks {
		blocks[block.Level]++
	}
	if blocks[1] < 10*blocks[0] {
		t.Errorf("blocks by level are %v", blocks)
	}
}

func TestNoRankRestsOnOneRun(t *testing.T) {
	for _, levels := range [][]float64{{0.01}, mixedLevels, {0.0001, 0.0001, 0.0001, 0.0001, 1}} {
		record := trial{machine: quiet, seconds: field(levels, 1, 1.05, 50), budget: time.Millisecond}.run(t, 1)
		heaviest := record.tables(everyBlock)[len(levels)-1]
		if runs := len(heaviest.byProgram[2]); runs < 2 || levels[len(levels)-1] != 0.02 && runs < 4 || runs > 5 {
			t.Errorf("%v: the heaviest level was run %d times", levels, runs)
		}
		if result := record.Analyze(); !ranked(1, 1, 3)(result) {
			t.Errorf("%v: ranks are %v", levels, allRanks(result))
		}
	}
}

func TestRanksAmongASubset(t *testing.T) {
	result := trial{machine: quiet, seconds: field(mixedLevels, 1, 2, 2, 3, 4), budget: shortBudget}.run(t, 1).Analyze()
	if ranks := byProgram(result.Ranks([]int{4, 2, 1})); !slices.Equal(ranks, []int{0, 1, 1, 0, 3}) {
		t.Errorf("ranks are %v", ranks)
	}
}

// The changed program is timed while the machine is at half its earlier speed.
func TestAChangedProgramCostsItsOwnRunsAndAFewRivals(t *testing.T) {
	for _, size := range []int{3, 12, 100, 600} {
		for seed := range 3 {
			tr := trial{machine: spiky, seconds: field([]float64{0.002, 0.004}, equals(size)...), budget: shortBudget}
			kept := tr.plan(seed).Record(without(tr.run(t, seed).Blocks, 1))
			tr.speeds = []float64{2}
			after := tr.resume(t, seed, kept.Blocks)
			runs, _ := usage(Record{Programs: size, Blocks: after.Blocks[len(kept.Blocks):]})
			all, rivals := 0, 0
			for _, n := range runs {
				all, rivals = all+n, rivals+min(n, 1)
			}
			if all > 2*blockSize*runs[1] || rivals > 3*blockSize {
				t.Errorf("%d programs: %d runs of its own, and %d of %d programs", size, runs[1], all, rivals)
			}
			if result := after.Analyze(); anySplit(result) || math.Abs(math.Log(result.Ratio(1, 0).Ratio)) > 0.4 {
				t.Errorf("%d programs: the changed one has rank %d and ratio %+v", size, allRanks(result)[1], result.Ratio(1, 0))
			}
		}
	}
}

func TestProgramsThatChangeTogetherAlsoMeetTheRest(t *testing.T) {
	tr := trial{machine: quiet, seconds: field([]float64{0.002, 0.004}, equals(40)...), budget: 20 * time.Second}
	for _, changed := range []int{2, 6, 10, 14, 20, 26, 32, 38, 39} {
		tr.speeds = nil
		kept := without(tr.run(t, changed).Blocks, upTo(changed)...)
		tr.speeds = []float64{2}
		if result := tr.resume(t, changed, kept).Analyze(); anySplit(result) {
			t.Errorf("%d changed: the ranks are %v", changed, allRanks(result))
		}
	}
}

func TestAnyTrialIsConsistent(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		levels := rapid.IntRange(1, 6).Draw(rt, "levels")
		run := rapid.SampledFrom([]float64{0, 1e-9, 0.0001, 0.001, 0.00105, 0.002, 0.1, 30})
		solving := rapid.SliceOfN(run, levels, levels).Filter(func(seconds []float64) bool { return sum(seconds) > 0 })
		tr := trial{
			machine: awful,
			seconds: rapid.SliceOfN(solving, 1, 16).Draw(rt, "seconds"),
			budget:  time.Duration(rapid.IntRange(0, 3000).Draw(rt, "ms")) * time.Millisecond,
		}
		seed := rapid.Int().Draw(rt, "seed")
		// Timing is cut short somewhere, and a program changes.
		blocks := tr.run(t, seed).Blocks
		blocks = blocks[:rand.New(rand.NewPCG(uint64(seed), 3)).IntN(len(blocks)+1)]
		record := tr.resume(t, seed, without(blocks, 0))
		if err := record.check(); err != nil || !record.Covers(func(program, level int) bool { return tr.seconds[program][level] > 0 }) {
			rt.Fatalf("the record is not whole (error: %v)", err)
		}
		shuffle(rand.New(rand.NewPCG(1, 1)), record.Blocks)
		if more := tr.plan(seed).Next(record); len(more) > 0 {
			rt.Fatalf("the same blocks in another order call for %d more", len(more))
		}
		checkConsistent(rt, record.Analyze())
	})
}

// checkConsistent holds a result to what the standings promise.
func checkConsistent(t rapid.TB, result *Result) {
	if difference, _ := result.Resolution(); !(difference >= 0 && difference <= math.MaxFloat64) {
		t.Fatalf("the resolution is %v", difference)
	}
	ranks := allRanks(result)
	for a, own := range result.Times {
		if !(0 < own.Low && own.Low < own.Seconds && own.Seconds < own.High && own.High <= math.MaxFloat64) {
			t.Fatalf("program %d has %+v", a, own)
		}
		ahead := 0
		for b := range result.Times {
			c := result.Ratio(b, a)
			if !(0 < c.Low && c.Low <= c.Ratio && c.Ratio <= c.High && c.High <= math.MaxFloat64) {
				t.Fatalf("program %d over %d is %+v", b, a, c)
			}
			if c.High < 1 && ranks[b] >= ranks[a] || c.Ratio > 1 && ranks[b] < ranks[a] {
				t.Fatalf("program %d over %d is %+v, and the ranks are %v", b, a, c, ranks)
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
