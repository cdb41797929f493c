package timing

import (
	"math"
	"slices"
)

const (
	// erraticRisk is the chance that any steady racer of a race is taken for erratic.
	erraticRisk = 0.05
	// rivalReach is how many places to each side a racer's rivals are sought.
	rivalReach = 2
	// rivalSpan bounds the ratio of a rival's time to the racer's. Laps of very
	// different length meet the machine's spikes differently.
	rivalSpan = 2
)

// chargeErratic returns the times with slow laps counted in full for each racer
// that has clearly more of them than a rival. The machine's spikes hit all who
// share a block alike, so the surplus is the racer's own.
func (r Result) chargeErratic() []Time {
	times := slices.Clone(r.Times)
	field := r.field()
	for i, racer := range field {
		nearby := field[max(i-rivalReach, 0):min(i+rivalReach+1, len(field))]
		if rival, ok := r.steadierRival(racer, nearby); ok {
			times[racer] = r.timeInFull(racer, rival)
		}
	}
	return times
}

// steadierRival finds the rival against which a racer loses most clearly once
// every second counts, if there is one beyond doubt.
func (r Result) steadierRival(racer int, nearby []int) (steadiest int, ok bool) {
	risk := erraticRisk / float64(len(r.Times)*len(nearby))
	clearest := resolution
	for _, rival := range nearby {
		if rival == racer {
			continue
		}
		usual, inFull := totalRatio(r.sheets, racer, rival, trimmed), totalRatio(r.sheets, racer, rival, whole)
		if usual.value > math.Log(rivalSpan) || inFull.value < -math.Log(rivalSpan) {
			continue
		}
		if surplus := inFull.value - usual.value - inFull.margin(risk); surplus > clearest {
			clearest, steadiest, ok = surplus, rival, true
		}
	}
	return steadiest, ok
}

// timeInFull measures a racer with a steady rival as the yardstick, so that it
// is charged its own slow laps and not the machine's.
func (r Result) timeInFull(racer, rival int) Time {
	levels := slices.Clone(r.Times[rival].Levels)
	for level, sheet := range r.sheets {
		levels[level] *= math.Exp(sheet.meet(racer, rival, whole).ratio.value)
	}
	t := r.time(racer, levels, whole)
	t.Erratic = true
	return t
}
