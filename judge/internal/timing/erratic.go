package timing

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

const (
	// erraticRisk is the chance that any steady program is taken for erratic.
	erraticRisk = 0.01
	// leastSurplus is how much slow runs must add for certain before they count.
	leastSurplus = 0.01
	// rivalSpan bounds the ratio of a rival's time to the program's. Runs of very
	// different length meet the machine's spikes differently.
	rivalSpan = 2
	// fewRuns is the number of runs on a level that cannot show a habit.
	fewRuns = 4
)

// chargeSlowRuns counts a program's slow runs in full if it has clearly more of
// them than its rivals. The machine's spikes hit all who share a block alike, so
// the surplus is the program's own.
func (r *Result) chargeSlowRuns(program int, t *Time) {
	inFull := make([]float64, len(t.Levels))
	errors := make([]estimate, len(t.Levels))
	var ratios []float64
	for level, table := range r.all {
		inFull[level] = t.Levels[level]
		if own, rivals := table.besideRivals(program); len(own) > fewRuns {
			errors[level], _ = whole(own, rivals)
			errors[level].variance += assumedVariance(table.noise, len(own))
			inFull[level] *= math.Exp(errors[level].value)
			for i := range own {
				ratios = append(ratios, own[i].log-rivals[i].log)
			}
		}
	}
	total := sum(inFull)
	surplus := estimate{value: math.Log(total / sum(t.Levels))}
	for level, e := range errors {
		surplus.widen(inFull[level]/total, e)
	}
	placed := &r.placed[program]
	placed.surplus = surplus.value
	risk := erraticRisk / float64(len(r.placed))
	if surplus.value > leastSurplus && oftenSlower(ratios, surplus.value, risk) && surplus.value-surplus.margin(risk) > leastSurplus {
		t.Levels, t.Erratic, placed.surplus = inFull, true, 0
		placed.total.value += surplus.value
		placed.total.widen(1, surplus)
	}
}

// oftenSlower is a sign test: far more of some ratios' logarithms show a slow run
// of the program's than of its rivals'. A few long stalls can make any mean look clear.
func oftenSlower(ratios []float64, surplus, risk float64) bool {
	slow := min(surplus/trim, math.Ln2) // trimming hides only runs that are rare, and so this slow
	var own, rivals float64
	for _, ratio := range ratios {
		if ratio > slow {
			own++
		} else if ratio < -slow {
			rivals++
		}
	}
	return own > rivals && mathext.RegIncBeta(own, rivals+1, 0.5) < risk
}

// besideRivals pairs each of a program's samples with that of a rival of similar
// speed in the same block, scaled as if the rival were as fast.
func (t table) besideRivals(program int) (own, rivals []point) {
	points := t.byProgram[program]
	if len(points) <= fewRuns {
		return nil, nil
	}
	fastest, slowest := t.usual[program]-math.Log(rivalSpan), logOfMean(points)+math.Log(rivalSpan)
	for turn, p := range points {
		row := t.byRow[p.row]
		for i := range row {
			rival := row[(turn+i)%len(row)]
			if usual := t.usual[rival.program]; rival.program != p.program && usual >= fastest && usual <= slowest {
				rival.log += t.usual[program] - usual
				own, rivals = append(own, p), append(rivals, rival)
				break
			}
		}
	}
	return own, rivals
}
