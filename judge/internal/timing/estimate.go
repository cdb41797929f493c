package timing

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"
)

// trim is the part of a sample that is set aside at each end. Ratios of real
// runs have a sharp peak and long tails, so much trimming narrows the interval.
const trim = 1.0 / 3

// An estimate is a value with its uncertainty. Values are logarithms
// throughout, so a difference of 0.01 is about 1%.
type estimate struct {
	value    float64
	variance float64
	// doubt is the variance squared over its degrees of freedom. Unlike those, it
	// adds up over independent estimates (Welch and Satterthwaite).
	doubt float64
}

// An average estimates, from the samples of two programs in the same blocks, the
// ratio of the first one's time to the second's, and the time midway between them.
type average func(a, b []point) (ratio, midway estimate)

// trimmed is the average that spikes cannot move.
func trimmed(a, b []point) (ratio, midway estimate) {
	ratios, midways := make([]float64, len(a)), make([]float64, len(a))
	for i := range a {
		ratios[i], midways[i] = a[i].log-b[i].log, (a[i].log+b[i].log)/2
	}
	return trimmedMean(ratios, trim), trimmedMean(midways, trim)
}

// sharpest is [trimmed], unless there are enough samples to see that another way
// to set some aside scatters less: trimming fewer, as suits even noise, or first
// dropping the blocks in which either run had to wait for its CPU.
func sharpest(a, b []point) (ratio, midway estimate) {
	const enough, lightTrim = 100, 0.15
	ratio, midway = trimmed(a, b)
	if len(a) < enough {
		return ratio, midway
	}
	var all, undisturbed []float64
	for i := range a {
		if all = append(all, a[i].log-b[i].log); !a[i].interrupted && !b[i].interrupted {
			undisturbed = append(undisturbed, all[i])
		}
	}
	candidates := []estimate{trimmedMean(all, lightTrim)}
	// A program gains nothing by making its slow runs wait: they still count in its
	// time, which no decision may contradict.
	if len(undisturbed) >= enough/2 {
		candidates = append(candidates, trimmedMean(undisturbed, trim), trimmedMean(undisturbed, lightTrim))
	}
	for _, candidate := range candidates {
		if candidate.variance < ratio.variance {
			ratio = candidate
		}
	}
	return ratio, midway
}

// whole is the average in which every second counts.
func whole(a, b []point) (ratio, midway estimate) {
	meanA, meanB := logOfMean(a), logOfMean(b)
	ratios, midways := make([]float64, len(a)), make([]float64, len(a))
	for i := range a {
		// To first order, a sample moves the logarithm of a mean by its distance from that mean.
		x, y := meanA+math.Expm1(a[i].log-meanA), meanB+math.Expm1(b[i].log-meanB)
		ratios[i], midways[i] = x-y, (x+y)/2
	}
	return trimmedMean(ratios, 0), trimmedMean(midways, 0)
}

func logOfMean(points []point) float64 {
	var sum float64
	for _, p := range points {
		sum += math.Exp(p.log)
	}
	return math.Log(sum / float64(len(points)))
}

// middle is the value of [trimmedMean] at the usual trim. It may sort the sample.
func middle(sample []float64) float64 {
	cut := int(float64(len(sample)-1) * trim)
	if cut > 0 {
		slices.Sort(sample)
	}
	return mean(sample[cut : len(sample)-cut])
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

func mean(sample []float64) float64 { return sum(sample) / float64(len(sample)) }

func sum(values []float64) (total float64) {
	for _, x := range values {
		total += x
	}
	return total
}

// widen adds the uncertainty of an independent term that enters with a weight.
func (e *estimate) widen(weight float64, term estimate) {
	square := weight * weight
	e.variance += square * term.variance
	e.doubt += square * square * term.doubt
}

// margin is half the width of the interval that misses the truth with the given risk.
func (e estimate) margin(risk float64) float64 {
	return math.Sqrt(e.variance) * studentQuantile(e.freedom(), risk)
}

func (e estimate) freedom() float64 {
	// assumedVariance already guards a small sample that looks steady by luck,
	// so it is spared the vast tails of one or two degrees of freedom. At the
	// upper bound, Student's distribution is the normal one.
	const leastFreedom, mostFreedom = 8, 1000
	if e.doubt > 0 {
		return min(max(e.variance*e.variance/e.doubt, leastFreedom), mostFreedom)
	}
	return mostFreedom
}

// studentQuantile is the t that is passed, to either side, with the given risk.
func studentQuantile(freedom, risk float64) float64 {
	x := mathext.InvRegIncBeta(freedom/2, 0.5, risk)
	return math.Sqrt(freedom * (1 - x) / x)
}
