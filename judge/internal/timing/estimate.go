package timing

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"
)

// trim is the part of a sample that is set aside at each end. Ratios of real
// laps have a sharp peak and long tails, so much trimming narrows the interval.
const trim = 1.0 / 3

// An estimate is a value with its uncertainty. Values are logarithms
// throughout, so a difference of 0.01 is about 1%.
type estimate struct {
	value    float64
	variance float64
	// doubt is the variance squared over its degrees of freedom. Unlike those, it
	// adds up over independent estimates (Welch and Satterthwaite).
	doubt float64
	// slack is an error that no variance can show. It adds to every margin.
	slack float64
}

// An average estimates, from the laps of two lanes in the same blocks, the
// ratio of the first lane's time to the second's, and the time midway between them.
type average func(a, b []float64) (ratio, midway estimate)

// trimmed is the average that spikes cannot move.
func trimmed(a, b []float64) (ratio, midway estimate) {
	ratios, midways := make([]float64, len(a)), make([]float64, len(a))
	for i := range a {
		ratios[i], midways[i] = a[i]-b[i], (a[i]+b[i])/2
	}
	return trimmedMean(ratios, trim), trimmedMean(midways, trim)
}

// whole is the average in which every second counts.
func whole(a, b []float64) (ratio, midway estimate) {
	meanA, meanB := logMeanExp(a), logMeanExp(b)
	ratios, midways := make([]float64, len(a)), make([]float64, len(a))
	for i := range a {
		// To first order, a lap moves the logarithm of a mean by its distance from that mean.
		x, y := meanA+math.Expm1(a[i]-meanA), meanB+math.Expm1(b[i]-meanB)
		ratios[i], midways[i] = x-y, (x+y)/2
	}
	return trimmedMean(ratios, 0), trimmedMean(midways, 0)
}

func logMeanExp(logs []float64) float64 {
	var sum float64
	for _, x := range logs {
		sum += math.Exp(x)
	}
	return math.Log(sum / float64(len(logs)))
}

// trimmedMean is the mean of a sample less a part at each end, with Yuen's
// variance. It sorts the sample.
func trimmedMean(sample []float64, part float64) estimate {
	slices.Sort(sample)
	n := float64(len(sample))
	cut := int((n - 1) * part)
	kept := sample[cut : len(sample)-cut]
	e := estimate{value: mean(kept)}
	if len(kept) < 2 {
		return e
	}
	// In the variance, what was set aside counts as the nearest value that was kept.
	low, high, h := kept[0], kept[len(kept)-1], float64(len(kept))
	centre := (e.value*h + float64(cut)*(low+high)) / n
	var squares float64
	for _, x := range sample {
		d := min(max(x, low), high) - centre
		squares += d * d
	}
	e.variance = squares / (h * (h - 1))
	e.doubt = e.variance * e.variance / (h - 1)
	return e
}

func mean(sample []float64) float64 {
	var sum float64
	for _, x := range sample {
		sum += x
	}
	return sum / float64(len(sample))
}

// median sorts the sample.
func median(sample []float64) float64 {
	slices.Sort(sample)
	return (sample[(len(sample)-1)/2] + sample[len(sample)/2]) / 2
}

// widen adds the uncertainty of an independent term that enters with a weight.
func (e *estimate) widen(weight float64, term estimate) {
	square := weight * weight
	e.variance += square * term.variance
	e.doubt += square * square * term.doubt
}

// margin is half the width of the interval that misses the truth with the given risk.
func (e estimate) margin(risk float64) float64 {
	// assumedVariance already guards a small sample that looks steady by luck,
	// so it is spared the vast tails of one or two degrees of freedom. At the
	// upper bound, Student's distribution is the normal one.
	const leastFreedom, mostFreedom = 8, 1000
	freedom := float64(mostFreedom)
	if e.doubt > 0 {
		freedom = min(max(e.variance*e.variance/e.doubt, leastFreedom), mostFreedom)
	}
	x := mathext.InvRegIncBeta(freedom/2, 0.5, risk)
	return math.Sqrt(e.variance*freedom*(1-x)/x) + e.slack
}
