package timing

import "math"

const (
	// splitRisk is the chance that the final comparisons split any programs that
	// are equal. It is shared out among all pairs.
	splitRisk = 0.01
	// stopRisk is the same for each look while timing goes on. It is so much smaller
	// that stopping at a lucky moment adds little to splitRisk (Haybittle and Peto).
	stopRisk = splitRisk / 20
	// layoutNoise is a difference that never counts. Two builds of one source
	// can differ by it throughout, by where they lie in memory.
	layoutNoise = 0.002
	// unpairedNoise is allowed for on a level that only one of two programs solved,
	// since nothing there cancels the machine's pace.
	unpairedNoise = 0.05
	// leastPlacedFreedom spares a placement Student's widest tails, since
	// [Result.streakMargin] guards runs that look steady by luck.
	leastPlacedFreedom = 30
)

// A Ratio is one program's time over another's: below 1, the first is faster.
type Ratio struct {
	Ratio float64
	// Low and High bound the interval that decides. It is wider than a 95%
	// interval, since it allows for all the comparisons that are made.
	Low, High float64
	// Decided says that the interval leaves out 1.
	Decided bool
}

// newRatio stretches an interval to hold the ratio of the shown times, so that a
// decision never contradicts the table.
func newRatio(shown, logRatio, margin float64) Ratio {
	margin += layoutNoise
	low, high := min(shown, math.Exp(logRatio-margin)), max(shown, math.Exp(logRatio+margin))
	return Ratio{Ratio: shown, Low: low, High: high, Decided: low > 1 || high < 1}
}

// Ratio gives a's total time over b's.
func (r *Result) Ratio(a, b int) Ratio { return r.final.ratio(a, b) }

// LevelRatio gives a's time over b's on one level, if they shared blocks there.
func (r *Result) LevelRatio(a, b, level int) (ratio Ratio, shared bool) {
	p := r.all[level].pair(a, b, r.average(a, b))
	if p.blocks < leastPasses {
		return Ratio{}, false
	}
	return newRatio(r.Times[a].Levels[level]/r.Times[b].Levels[level], p.ratio.value, p.ratio.margin(intervalRisk/float64(len(r.all)))), true
}

// average picks the average for two programs. It is the same for both.
func (r *Result) average(a, b int) average {
	if r.Times[a].Erratic || r.Times[b].Erratic {
		return whole
	}
	return sharpest
}

// A comparer compares programs at one risk.
type comparer struct {
	*Result
	pairRisk float64
	// margins has the margin of each program's placement, and paceMargins that of
	// the usual pace on each level.
	margins, paceMargins []float64
}

func (r *Result) comparer(risk float64) comparer {
	pairs := 0
	for _, group := range r.groups {
		pairs += len(group) * (len(group) - 1) / 2
	}
	c := comparer{Result: r, pairRisk: risk / float64(max(pairs, 1)), paceMargins: make([]float64, len(r.mixed))}
	// Quantiles are slow to compute, so programs with about the same freedom share one.
	quantiles := map[float64]float64{}
	for _, p := range r.placed {
		const step = 10
		freedom := max(math.Floor(p.total.freedom()/step)*step, leastPlacedFreedom)
		if quantiles[freedom] == 0 {
			quantiles[freedom] = studentQuantile(freedom, c.pairRisk)
		}
		c.margins = append(c.margins, max(quantiles[freedom]*math.Sqrt(p.total.variance), r.streakMargin(p.runs, risk/float64(len(r.placed)))))
	}
	for level, t := range r.mixed {
		if len(t.pace) > 0 {
			pace := trimmedMean(append([]float64(nil), t.pace...), trim)
			pace.variance += assumedVariance(badNoise, len(t.pace))
			c.paceMargins[level] = pace.margin(c.pairRisk)
		}
	}
	return c
}

// ratio takes the narrower of two intervals: that of the blocks which the two
// programs shared, and that of their placements.
func (c comparer) ratio(a, b int) Ratio {
	value, margin := c.placed[a].total.value-c.placed[b].total.value, math.Hypot(c.margins[a], c.margins[b])
	var paceSquares, unpaired float64
	for level, t := range c.mixed {
		apart := math.Abs(c.placed[a].shares[level] - c.placed[b].shares[level])
		paceSquares += apart * apart * c.paceMargins[level] * c.paceMargins[level]
		if t.has(a) != t.has(b) {
			unpaired += apart * unpairedNoise
		}
	}
	// The times draw on all blocks. Where they disagree with the placements, either may be right.
	shown := c.Times[a].Seconds / c.Times[b].Seconds
	disagreement := (math.Log(shown) - value) / 2
	value, margin = value+disagreement, math.Sqrt(margin*margin+paceSquares)+math.Abs(disagreement)
	if direct, ok := c.direct(a, b); ok {
		if m := direct.margin(c.pairRisk); m < margin {
			value, margin = direct.value, m
		}
	}
	return newRatio(shown, value, margin+unpaired)
}

// placedApart is a quick test that two programs must pass for their placements to tell them apart.
func (c comparer) placedApart(a, b int) bool {
	gap := c.placed[a].total.value - c.placed[b].total.value
	return gap*gap > c.margins[a]*c.margins[a]+c.margins[b]*c.margins[b]
}

// direct estimates a's total over b's from the blocks that they shared, if there
// are some on every level that both ran, and enough in all.
func (r *Result) direct(a, b int) (estimate, bool) {
	var levels []paired
	for _, t := range r.all {
		switch {
		case t.has(a) && t.has(b):
			if levels = append(levels, t.pair(a, b, r.average(a, b))); levels[len(levels)-1].blocks < leastPasses {
				return estimate{}, false
			}
		case t.has(a):
			own := t.pair(a, a, r.average(a, b))
			levels = append(levels, paired{midway: own.midway, a: own.a, blocks: own.blocks})
		case t.has(b):
			own := t.pair(b, b, r.average(a, b))
			levels = append(levels, paired{midway: own.midway, b: own.b, blocks: own.blocks})
		}
	}
	total, sumA, sumB := totalRatio(levels)
	var inverse float64
	for _, p := range levels {
		share := (p.a/sumA + p.b/sumB) / 2
		inverse += share * share / float64(p.blocks)
	}
	return total, 1/inverse >= leastRuns(len(r.Times))
}
