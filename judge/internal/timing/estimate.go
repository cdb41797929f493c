package timing

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"
)

const (
	// trim is the part of a sample that is set aside at each end.
	trim = 0.25
	// assumedNoise is the standard deviation of the logarithm of a ratio of two
	// laps on a bad machine. It stands in while a sample is too small to show its
	// own noise, and fades as the sample grows.
	assumedNoise = 0.3
	// usualNoise is the same on a usual machine. It only steers repeats.
	usualNoise = 0.1
)

// An estimate is a value with its uncertainty. Values are logarithms
// throughout, so a difference of 0.01 is about 1%.
type estimate struct {
	value    float64
	variance float64
	// doubt is the variance squared over its degrees of freedom. Unlike those, it
	// adds up over independent estimates (Welch and Satterthwaite).
	doubt float64
}

// trimmedMean estimates the middle of a sample, with Yuen's variance. It sorts the sample.
func trimmedMean(sample []float64) estimate {
	slices.Sort(sample)
	n := float64(len(sample))
	cut := int(n * trim)
	kept := sample[cut : len(sample)-cut]
	e := estimate{value: mean(kept), variance: assumedNoise * assumedNoise / (n * n * n)}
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
	measured := squares / (h * (h - 1))
	e.variance += measured
	e.doubt = measured * measured / (h - 1)
	return e
}

// lapsVariance is the variance that trimmedMean is expected to find for n ratios.
func lapsVariance(n int) float64 {
	x := float64(n)
	return usualNoise*usualNoise/x + assumedNoise*assumedNoise/(x*x*x)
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
	// Beyond this, Student's distribution is the normal one.
	const mostFreedom = 1000
	freedom := float64(mostFreedom)
	if e.doubt > 0 {
		freedom = min(freedom, e.variance*e.variance/e.doubt)
	}
	x := mathext.InvRegIncBeta(freedom/2, 0.5, risk)
	return math.Sqrt(e.variance * freedom * (1 - x) / x)
}
