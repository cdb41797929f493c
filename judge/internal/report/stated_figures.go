package report

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/podium/podium/judge/results"
)

// agrees tells whether a stated cell says what is due, in whichever words. Names
// must be the same, and figures the same up to their rounding.
func agrees(column Column, stated, due string) bool {
	switch {
	case stated == due:
		return true
	case column.Wraps, keyword(stated) != keyword(due) && (column.Numeric || keyword(stated) != ""):
		return false
	}
	return !column.Numeric || sameFigures(stated, due)
}

// keyword returns the verdict, or the pass or fail, that a cell starts with.
func keyword(text string) string {
	word, _, _ := strings.Cut(text, " ")
	isFault := slices.ContainsFunc(faults, func(f faultMark) bool { return string(f.verdict) == word })
	if isFault || word == string(results.OK) || word == "pass" || word == "fail" {
		return word
	}
	return ""
}

// sameFigures compares two texts by as many figures as both have.
func sameFigures(a, b string) bool {
	these, those := figuresIn(a), figuresIn(b)
	for i := range min(len(these), len(those)) {
		if !these[i].covers(those[i].value, those[i].rounding) {
			return false
		}
	}
	return (len(these) == 0) == (len(those) == 0)
}

// A statedFigure is a number in a text. A time is in seconds.
type statedFigure struct {
	// rounding is half of the last digit's worth.
	value, rounding float64
	isTime          bool
}

func (f statedFigure) covers(value, rounding float64) bool {
	return math.Abs(f.value-value) <= max(f.rounding, rounding)*(1+1e-6)
}

var (
	// figureOrRange matches 1,024.5, 3 ms and 2.1–6.7 ms.
	figureOrRange  = regexp.MustCompile(`(-?\d[\d,]*(?:\.\d+)?)(?:–(\d[\d,]*(?:\.\d+)?))?(?: (s|ms|µs)\b)?`)
	secondsPerUnit = map[string]float64{"": 1, "s": 1, "ms": 1e-3, "µs": 1e-6}
)

func figuresIn(text string) []statedFigure {
	var figures []statedFigure
	for _, match := range figureOrRange.FindAllStringSubmatch(text, -1) {
		scale := secondsPerUnit[match[3]]
		for _, digits := range match[1:3] {
			if value, err := strconv.ParseFloat(strings.ReplaceAll(digits, ",", ""), 64); err == nil {
				_, decimals, _ := strings.Cut(digits, ".")
				figures = append(figures, statedFigure{value * scale, scale * math.Pow10(-len(decimals)) / 2, match[3] != ""})
			}
		}
	}
	return figures
}
