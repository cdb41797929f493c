package timing

import (
	"cmp"
	"math"
	"slices"
)

// intervalRisk makes the interval of a time a 95% interval.
const intervalRisk = 0.05

// A Result is what a record shows.
type Result struct {
	// Times has an element for each racer.
	Times []Time
	// Blocks counts the blocks that were run.
	Blocks int
	// Control is the racer that also ran as a copy, or -1 if it failed.
	Control int
	// NoiseFloor is the largest difference between the control and its copy that
	// the 95% interval of their ratio leaves open: 0.01 is 1%.
	NoiseFloor float64
	// Noisy says that the control was told apart from its own copy, or that
	// neighbours are tied while the noise floor is above 5%.
	Noisy bool

	sheets []sheet
	// drift is the uncertainty of the machine's usual pace.
	drift estimate
	// pairs counts the comparisons that could split racers.
	pairs int
}

// A Time is a racer's total over the level set, in seconds at the machine's usual pace.
type Time struct {
	// Failed says that the racer dropped out. It then has no other field.
	Failed  bool
	Seconds float64
	// Low and High bound the 95% interval. It includes the wandering of the
	// machine, which cancels in a comparison: racers whose intervals overlap may
	// still be told apart.
	Low, High float64
	// Levels holds the seconds on each level. They add up to Seconds.
	Levels []float64
	// Erratic says that the racer had clearly more slow laps than its rivals in
	// the same blocks, so that they are its own and count in full.
	Erratic bool
}

// Analyze computes the result of a record that came from [Race] or from JSON.
func (r Record) Analyze() Result {
	result := Result{Times: make([]Time, r.Racers), Blocks: len(r.Heats), Control: -1}
	failed := r.failed()
	if len(r.Heats) > 0 {
		if control := r.Heats[len(r.Heats)-1].Control; !failed[control] {
			result.Control = control
		}
	}
	result.sheets = r.sheets(failed, result.Control)
	result.drift = drift(result.sheets, len(r.Heats))
	for racer, out := range failed {
		result.Times[racer].Failed = out
		if !out {
			result.Times[racer] = result.time(racer, result.usualLevels(racer), trimmed)
		}
	}
	result.Times = result.chargeErratic()
	in := len(result.field())
	result.pairs = in * (in - 1) / 2
	result.NoiseFloor, result.Noisy = result.noise()
	return result
}

func (r Result) usualLevels(racer int) []float64 {
	levels := make([]float64, len(r.sheets))
	for level, sheet := range r.sheets {
		levels[level] = math.Exp(sheet.usual[racer])
	}
	return levels
}

// time adds up a racer's seconds on the levels. The interval comes from the
// scatter of its own laps and from the drift.
func (r Result) time(racer int, levels []float64, avg average) Time {
	t := Time{Levels: levels}
	for _, seconds := range levels {
		t.Seconds += seconds
	}
	total := r.drift
	for level, sheet := range r.sheets {
		total.widen(levels[level]/t.Seconds, sheet.meet(racer, racer, avg).midway)
	}
	factor := math.Exp(total.margin(intervalRisk))
	t.Low, t.High = t.Seconds/factor, t.Seconds*factor
	return t
}

// field lists the racers that are still in, the fastest first.
func (r Result) field() []int {
	racers := make([]int, len(r.Times))
	for racer := range racers {
		racers[racer] = racer
	}
	return r.sorted(racers)
}

// sorted returns those of the racers that are still in, the fastest first.
func (r Result) sorted(racers []int) []int {
	in := slices.DeleteFunc(slices.Clone(racers), func(racer int) bool { return r.Times[racer].Failed })
	slices.SortFunc(in, func(a, b int) int {
		return cmp.Or(cmp.Compare(r.Times[a].Seconds, r.Times[b].Seconds), cmp.Compare(a, b))
	})
	return in
}
