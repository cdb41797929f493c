package timing

import "math"

const (
	// goodNoise and badNoise bound the standard deviation that is assumed for the
	// logarithm of a ratio of two laps. The lower bound allows for racers that are
	// less steady than the control.
	goodNoise, badNoise = 0.1, 0.3
	// noisyFloor is the noise floor above which a tie says too little.
	noisyFloor = 0.05
)

// assumedNoise takes the machine for a bad one until the control and its twin,
// the lane of its copy, show otherwise.
func assumedNoise(sheets []sheet, control, twin int) float64 {
	const imaginedBlocks = 4
	if control < 0 {
		return badNoise
	}
	squares, blocks := imaginedBlocks*badNoise*badNoise, imaginedBlocks
	for _, s := range sheets {
		as, bs := s.shared(control, twin)
		for i := range as {
			squares += (as[i] - bs[i]) * (as[i] - bs[i])
		}
		blocks += len(as)
	}
	return min(max(math.Sqrt(squares/float64(blocks)), goodNoise), badNoise)
}

// assumedVariance stands in while a few blocks cannot show their own scatter.
// It is all the variance of one block, and fades faster than the measured one.
func assumedVariance(noise float64, blocks int) float64 {
	n := float64(blocks)
	return noise * noise / (n * n)
}

// drift measures how the pace wandered over a race of some blocks. Laps that
// are close in time are alike, so their scatter hides it; whole stretches of the
// race are compared instead.
func drift(sheets []sheet, blocks int) estimate {
	const stretches = 4
	var paces [stretches][]float64
	for _, s := range sheets {
		for row, block := range s.blocks {
			stretch := block * stretches / blocks
			paces[stretch] = append(paces[stretch], s.pace[row])
		}
	}
	var squares float64
	for _, sample := range paces {
		if len(sample) > 0 {
			pace := trimmedMean(sample, trim).value
			squares += pace * pace
		}
	}
	variance := squares / (stretches - 1) / stretches
	return estimate{variance: variance, doubt: variance * variance / (stretches - 1)}
}

// noise compares the control with its copy, where the true ratio is known to be 1.
func (r Result) noise() (floor float64, noisy bool) {
	if r.Control < 0 {
		return 0, false
	}
	ratio := totalRatio(r.sheets, r.Control, len(r.Times), trimmed)
	floor = math.Expm1(math.Abs(ratio.value) + ratio.margin(intervalRisk))
	split := math.Abs(ratio.value) > ratio.margin(splitRisk)+layoutNoise
	return floor, split || floor > noisyFloor && r.hasTie()
}

func (r Result) hasTie() bool {
	field := r.field()
	for i := 1; i < len(field); i++ {
		if !r.overall(field[i-1], field[i], splitRisk).Decided {
			return true
		}
	}
	return false
}
