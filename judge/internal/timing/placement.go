package timing

import (
	"math"
	"slices"
)

// A placement is a program's time by the mixed blocks. These draw on the whole
// field, so the errors of any two placements are close to independent, and
// programs that never met can be compared.
type placement struct {
	total estimate
	// shares has each level's part of the total.
	shares []float64
	// runs is the number of equally heavy runs that would tell as much.
	runs float64
	// surplus is how much its slow runs would add if they counted in full.
	surplus float64
}

// place sets the placements, the residuals, and the noise that the tables assume.
func (r *Result) place(programs int) {
	r.placed = make([]placement, programs)
	for program := range r.placed {
		p := &r.placed[program]
		p.shares = levelSeconds(r.mixed, program)
		seconds := sum(p.shares)
		p.total.value = math.Log(seconds)
		var inverse float64
		for level, t := range r.mixed {
			if !t.has(program) {
				continue
			}
			residuals, share := t.residuals(program), p.shares[level]/seconds
			n := float64(len(residuals))
			p.total.widen(share, trimmedMean(residuals, trim))
			p.shares[level], inverse = share, inverse+share*share/n
			if share >= 0.5/float64(len(r.mixed)) {
				for _, x := range residuals {
					r.residuals = append(r.residuals, x*math.Sqrt(n/(n-1))) // the fit drew them in
				}
			}
		}
		p.runs = 1 / inverse
	}
	slices.Sort(r.residuals)
	r.assumeNoise()
}

func (r *Result) assumeNoise() {
	var squares float64
	for _, x := range r.residuals {
		squares += x * x
	}
	noise := assumedNoise(squares, len(r.residuals))
	for level := range r.all {
		r.all[level].noise = noise
	}
	// With enough residuals, [Result.streakMargin] allows for a bad machine more exactly.
	const enough = 200
	if len(r.residuals) >= enough {
		noise = goodNoise
	}
	for program := range r.placed {
		p := &r.placed[program]
		for level, t := range r.mixed {
			if t.has(program) { // a ratio takes two placements, and each bears half
				p.total.widen(p.shares[level], estimate{variance: assumedVariance(noise, len(t.byProgram[program])) / 2})
			}
		}
	}
}

// streakMargin is how far a streak of bad or good luck could move a placement of
// so many runs, whatever their own scatter. Half of them must be off by that much,
// and the residuals of the whole field show how often one run is. By Chernoff's
// bound, half of n runs meet a chance p with a risk below (4p(1-p))^(n/2).
func (r *Result) streakMargin(runs, risk float64) float64 {
	chance := (1 - math.Sqrt(1-math.Pow(risk, 2/runs))) / 2
	tail := int(chance * float64(len(r.residuals)))
	return max(-r.residuals[tail], r.residuals[len(r.residuals)-1-tail])
}
