package timing

import (
	"cmp"
	"math"
	"slices"
)

const (
	// intervalRisk makes the interval of a time a 95% interval.
	intervalRisk = 0.05
	// noisyTie is the difference that a tie may leave open before it says too little.
	noisyTie = 0.1
)

// A Result is what a record shows.
type Result struct {
	// Times has an element for each program.
	Times []Time

	groups [][]int
	// all has a table for each level, and mixed one of its mixed blocks alone.
	all, mixed []table
	// placed has what the mixed blocks say of each program.
	placed []placement
	// residuals holds, in order, those of the mixed samples that weigh in a total.
	residuals []float64
	final     comparer
}

// A Time is a program's total over the levels that it ran, in seconds at the
// machine's usual pace.
type Time struct {
	Seconds float64
	// Low and High bound the 95% interval. It allows for all the wandering of the
	// machine, which cancels in a comparison.
	Low, High float64
	// Levels holds the seconds on each level. They add up to Seconds.
	Levels []float64
	// Erratic says that the program had clearly more slow runs than the others in
	// the same blocks, so that they are its own and count in full.
	Erratic bool
}

// Analyze computes the result of a record of this format that [Record.Covers] its programs.
func (r Record) Analyze() *Result {
	unmixed := make([]bool, r.Levels)
	for _, block := range r.Blocks {
		unmixed[block.Level] = unmixed[block.Level] || !block.Mixed
	}
	result := &Result{groups: r.Groups, all: r.tables(func(b Block) bool { return unmixed[b.Level] }), mixed: r.tables(mixedBlock)}
	for level, mixed := range result.mixed {
		mixed.fitUsual()
		if mixed.fit(); unmixed[level] {
			copy(result.all[level].usual, mixed.usual)
			result.all[level].fit()
		} else {
			result.all[level] = mixed
		}
	}
	result.place(r.Programs)
	wandering := result.wandering()
	for program := range r.Programs {
		result.Times = append(result.Times, result.time(program, wandering))
	}
	result.final = result.comparer(splitRisk)
	return result
}

func levelSeconds(tables []table, program int) []float64 {
	seconds := make([]float64, len(tables))
	for level, t := range tables {
		seconds[level] = t.seconds(program)
	}
	return seconds
}

// wandering is the variance of the machine's pace from block to block. A slow
// spell can outlast the timing, so more blocks do not average it away.
func (r *Result) wandering() float64 {
	var squares float64
	rows := 0
	for _, t := range r.all {
		rows += len(t.pace)
		for _, pace := range t.pace {
			squares += pace * pace
		}
	}
	return squares / float64(max(rows, 1))
}

func (r *Result) time(program int, wandering float64) Time {
	const normalQuantile = 1.96 // for intervalRisk
	t := Time{Levels: levelSeconds(r.all, program)}
	r.chargeSlowRuns(program, &t)
	t.Seconds = sum(t.Levels)
	factor := math.Exp(normalQuantile * math.Sqrt(wandering+r.placed[program].total.variance))
	t.Low, t.High = t.Seconds/factor, t.Seconds*factor
	return t
}

// Resolution is the difference that the best tie leaves open, or without a tie
// the difference that the first two programs could have shown: 0.01 is 1%.
// Noisy says that there is a tie, and that it says too little.
func (r *Result) Resolution() (difference float64, noisy bool) {
	for _, group := range r.groups {
		sorted := sortedByTime(r.Times, group)
		for i := 1; i < len(sorted); i++ {
			ratio := r.Ratio(sorted[i], sorted[i-1])
			if !ratio.Decided {
				return ratio.High - 1, ratio.High-1 > noisyTie
			}
			difference = cmp.Or(difference, math.Sqrt(ratio.High/ratio.Low)-1)
		}
	}
	return difference, false
}

// sortedByTime returns some programs with the fastest first.
func sortedByTime(times []Time, programs []int) []int {
	return slices.SortedFunc(slices.Values(programs), func(a, b int) int {
		return cmp.Or(cmp.Compare(times[a].Seconds, times[b].Seconds), cmp.Compare(a, b))
	})
}
