package icpc

import (
	"bytes"
	"fmt"

	"github.com/podium/podium/reference/text"
)

// The files in which a validator gives a score.
const (
	scoreFile      = "score.txt"
	multiplierFile = "score_multiplier.txt"
)

// A scoreRule says what a case scores.
type scoreRule struct {
	Kind scoreKind `json:"kind"`
	// Accepted and Rejected are the scores where the validator gives none.
	Accepted float64 `json:"accepted"`
	Rejected float64 `json:"rejected,omitempty"`
}

// A scoreKind says which scores a validator may give on a case.
type scoreKind string

// The kinds of worth.
const (
	// kindUnscored cases are those of a pass-fail problem, where a score has no meaning.
	kindUnscored scoreKind = "unscored"
	// kindFixed cases, in a pass-fail group, may be given none.
	kindFixed scoreKind = "fixed"
	// kindBounded cases may be given one up to Accepted, or a share of that.
	kindBounded scoreKind = "bounded"
	// kindUnbounded cases must be given one.
	kindUnbounded scoreKind = "unbounded"
	// kindFree cases, in a legacy package, may be given any.
	kindFree scoreKind = "free"
	// kindSample cases may be given anything, which counts only in a self-test.
	kindSample scoreKind = "sample"
)

// Score returns the score that follows from a validator's word and its feedback
// files. An error is the validator's fault.
func (w scoreRule) Score(accepted bool, feedback map[string][]byte) (float64, error) {
	_, scored := feedback[scoreFile]
	_, multiplied := feedback[multiplierFile]
	name, scale := scoreFile, 1.0
	if multiplied {
		name, scale = multiplierFile, w.Accepted
	}
	value, isNumber := parseNumber(bytes.TrimSpace(feedback[name]))
	var fault string
	switch strict := w.Kind == kindFixed || w.Kind == kindBounded || w.Kind == kindUnbounded; {
	case !accepted && strict && (scored || multiplied):
		fault = "for a case that it rejects"
	case !accepted:
		return w.Rejected, nil
	case w.Kind == kindUnbounded && !scored && !multiplied:
		return 0, fmt.Errorf("it wrote no %s, which a case without a max_score needs", scoreFile)
	case w.Kind == kindUnscored, !scored && !multiplied, w.Kind == kindSample && !isNumber:
		return w.Accepted, nil
	case w.Kind == kindSample:
	case w.Kind == kindFixed:
		fault = "for a case in a pass-fail group"
	case scored && multiplied:
		fault = "and " + scoreFile + " too"
	case multiplied && w.Kind != kindBounded:
		fault = "for a case without a max_score"
	case !isNumber:
		fault = "with " + text.Quote(string(feedback[name])) + ", which is no number"
	case strict && value < 0, multiplied && value > 1, w.Kind == kindBounded && value*scale > w.Accepted+rounding:
		fault = fmt.Sprintf("with %.10g, which is out of range", value)
	}
	if fault == "" && (value > largestScore || value < -largestScore) {
		fault = fmt.Sprintf("with %.10g, which is past the limit of %g", value, largestScore)
	}
	if fault != "" {
		return 0, fmt.Errorf("it wrote %s %s", name, fault)
	}
	if w.Kind == kindBounded {
		return min(value*scale, w.Accepted), nil
	}
	return value * scale, nil
}

const (
	// rounding forgives a validator that prints 100/3 as 33.333334.
	rounding = 1e-6
	// largestScore keeps every sum finite.
	largestScore = 1e100
)
