package timing

import "math"

const (
	// splitRisk is the chance that the final comparisons of a race split any
	// racers that are equal. It is shared out among all pairs.
	splitRisk = 0.01
	// stopRisk is the same for each look in mid-race. It is so much smaller that
	// stopping at a lucky moment adds little to splitRisk (Haybittle and Peto).
	stopRisk = splitRisk / 20
	// layoutNoise is a difference that never counts. Two builds of one source
	// can differ by it for a whole race, by where they lie in memory.
	layoutNoise = 0.002
	// resolution is the difference below which no more repeats are spent on a pair.
	resolution = 0.01
)

// A Ratio is one racer's time over another's: below 1, the first is faster.
type Ratio struct {
	Ratio float64
	// Low and High bound the interval that decides. It is wider than a 95%
	// interval, since it allows for all the comparisons that are made.
	Low, High float64
	// Decided says that the interval leaves out 1.
	Decided bool
}

// A Comparison sets two racers against each other.
type Comparison struct {
	Overall Ratio
	Levels  []Ratio
}

// Compare gives a's time over b's. It is the zero value if either failed.
func (r Result) Compare(a, b int) Comparison {
	if r.Times[a].Failed || r.Times[b].Failed {
		return Comparison{}
	}
	c := Comparison{Overall: r.overall(a, b, splitRisk)}
	for level, sheet := range r.sheets {
		direct, _, _ := sheet.meet(a, b)
		shown := r.Times[a].Levels[level] / r.Times[b].Levels[level]
		c.Levels = append(c.Levels, newRatio(shown, direct, intervalRisk/float64(len(r.sheets))))
	}
	return c
}

func (r Result) overall(a, b int, risk float64) Ratio {
	direct, _ := r.ratio(a, b)
	return newRatio(r.Times[a].Seconds/r.Times[b].Seconds, direct, risk/float64(max(r.pairs, 1)))
}

// newRatio takes its interval from the direct comparison of two racers, and
// stretches it to hold the ratio of their shown times, so that a decision never
// contradicts the table.
func newRatio(shown float64, direct estimate, risk float64) Ratio {
	margin := direct.margin(risk) + layoutNoise
	low, high := min(shown, math.Exp(direct.value-margin)), max(shown, math.Exp(direct.value+margin))
	return Ratio{Ratio: shown, Low: low, High: high, Decided: low > 1 || high < 1}
}

// settled reports whether two racers need no more repeats: they are clearly
// apart, or clearly within the resolution.
func (r Result) settled(a, b int) bool {
	ratio := r.overall(a, b, stopRisk)
	return ratio.Decided || ratio.High < 1+resolution && 1/ratio.Low < 1+resolution
}

// ratio estimates lane a's total over lane b's from the blocks that they shared.
// ok is false if they did not meet on every level, which only the copy can miss.
func (r Result) ratio(a, b int) (total estimate, ok bool) {
	type meeting struct {
		ratio, midway estimate
		a, b          float64 // seconds
	}
	meetings := make([]meeting, len(r.sheets))
	var sumA, sumB float64
	for level, sheet := range r.sheets {
		m := &meetings[level]
		if m.ratio, m.midway, ok = sheet.meet(a, b); !ok {
			return estimate{}, false
		}
		m.a, m.b = math.Exp(m.midway.value+m.ratio.value/2), math.Exp(m.midway.value-m.ratio.value/2)
		sumA, sumB = sumA+m.a, sumB+m.b
	}
	total.value = math.Log(sumA / sumB)
	for _, m := range meetings {
		shareA, shareB := m.a/sumA, m.b/sumB
		total.widen((shareA+shareB)/2, m.ratio)
		// A level that was run on a slow machine weighs too much. That matters as
		// far as the two racers differ in where they spend their time.
		total.widen(shareA-shareB, m.midway)
	}
	return total, true
}
