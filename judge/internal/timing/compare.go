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
	// leastBlocks is how many blocks close rivals share before they can be
	// settled, so that an occasional slow lap has a chance to show. Rivals of which
	// one is twice as fast need a quarter of it.
	leastBlocks = 64
	// longestStall, in seconds, is how long a virtual machine may stand still.
	longestStall = 0.1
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
	for level := range r.sheets {
		direct := totalRatio(r.sheets[level:level+1], a, b, r.average(a, b))
		shown := r.Times[a].Levels[level] / r.Times[b].Levels[level]
		c.Levels = append(c.Levels, newRatio(shown, direct, intervalRisk/float64(len(r.sheets))))
	}
	return c
}

func (r Result) overall(a, b int, risk float64) Ratio {
	direct := totalRatio(r.sheets, a, b, r.average(a, b))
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
// apart, or clearly within the resolution. Counting every second must point the
// same way, or the race goes on to learn whether one of them is erratic.
func (r Result) settled(a, b int) bool {
	apart := max(r.Times[a].Seconds/r.Times[b].Seconds, r.Times[b].Seconds/r.Times[a].Seconds)
	if r.sharedBlocks(a, b) < leastBlocks/(apart*apart) {
		return false
	}
	ratio := r.overall(a, b, stopRisk)
	inFull := totalRatio(r.sheets, a, b, whole).value
	if ratio.Decided {
		return inFull > 0 == (ratio.Ratio > 1)
	}
	return max(ratio.High, 1/ratio.Low, math.Exp(math.Abs(inFull))) < 1+resolution
}

// sharedBlocks counts the blocks that two racers shared, as the number of equally
// heavy ones that would tell as much.
func (r Result) sharedBlocks(a, b int) float64 {
	var inverse float64
	for level, sheet := range r.sheets {
		shared, _ := sheet.shared(a, b)
		weight := (r.Times[a].Levels[level]/r.Times[a].Seconds + r.Times[b].Levels[level]/r.Times[b].Seconds) / 2
		inverse += weight * weight / float64(len(shared))
	}
	return 1 / inverse
}

// average picks the average for two racers. It is the same for both.
func (r Result) average(a, b int) average {
	if r.Times[a].Erratic || r.Times[b].Erratic {
		return whole
	}
	return trimmed
}

// totalRatio estimates lane a's total over lane b's from the blocks that they shared.
func totalRatio(sheets []sheet, a, b int, avg average) estimate {
	var meetings []meeting
	var sumA, sumB float64
	for _, sheet := range sheets {
		// Racers all meet in the first pass. Only a late control's copy misses levels.
		if m := sheet.meet(a, b, avg); m.blocks > 0 {
			sumA, sumB = sumA+m.a, sumB+m.b
			meetings = append(meetings, m)
		}
	}
	total := estimate{value: math.Log(sumA / sumB)}
	for _, m := range meetings {
		shareA, shareB := m.a/sumA, m.b/sumB
		total.widen((shareA+shareB)/2, m.ratio)
		// A level that was run on a slow machine weighs too much. That matters as
		// far as the two racers differ in where they spend their time.
		total.widen(shareA-shareB, m.midway)
		if m.blocks == 1 {
			total.slack = max(total.slack, stallSlack(m.a-m.b, sumA), stallSlack(m.b-m.a, sumB))
		}
	}
	return total
}

// stallSlack is by how much a total shrinks if the seconds that it lost in one
// lap, which was never repeated, were a stall of the machine.
func stallSlack(lost, total float64) float64 {
	return -math.Log1p(-min(lost, longestStall) / total)
}
