package report

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
)

// fixed writes a number with so many decimals, and commas between thousands.
func fixed(v float64, decimals int) string {
	digits := strconv.FormatFloat(math.Abs(v), 'f', decimals, 64)
	point := len(digits)
	if i := strings.IndexByte(digits, '.'); i >= 0 {
		point = i
	}
	for i := point - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	if v < 0 && strings.Trim(digits, "0.") != "" {
		return "-" + digits
	}
	return digits
}

// decimalsFor returns the decimals that a column of scores needs: none if all
// are whole, else enough to tell different scores apart.
func decimalsFor(values ...float64) int {
	if !slices.ContainsFunc(values, func(v float64) bool { return v != math.Trunc(v) }) {
		return 0
	}
	const fewest, most = 2, 6
	distinct := slices.Compact(slices.Sorted(slices.Values(values)))
	for decimals := fewest; decimals < most; decimals++ {
		if len(slices.Compact(each(distinct, func(v float64) string { return fixed(v, decimals) }))) == len(distinct) {
			return decimals
		}
	}
	return most
}

// Number writes a score or a count that stands alone.
func Number(v float64) string {
	return fixed(v, decimalsFor(v))
}

// Count writes a number with its noun: 1 level, 2 levels.
func Count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return Number(float64(n)) + " " + many
}

func percent(share float64) string {
	return fixed(100*share, 1) + "%"
}

func ratio(r float64) string {
	return fixed(r, 2) + "×"
}

// bound writes the lower or the upper end of an interval, rounded away from its middle.
func bound(v float64, decimals int, upper bool) string {
	scale, round := math.Pow10(decimals), math.Floor
	if upper {
		round = math.Ceil
	}
	// Rounding to millionths first keeps 1.14 from being read as 1.139999.
	return fixed(round(math.Round(v*scale*1e6)/1e6)/scale, decimals)
}

// percentOver writes by how much an end of a ratio's interval exceeds 1: 14%, or 0.8%.
func percentOver(r float64, upper bool) string {
	over, decimals := 100*(r-1), 0
	if over < 0.1 {
		decimals = 2
	} else if over < 10 {
		decimals = 1
	}
	return bound(over, decimals, upper) + "%"
}

// factor writes an end of a large ratio's interval: 2.4, or 130.
func factor(r float64, upper bool) string {
	switch {
	case r < 1.1:
		return bound(r, 2, upper)
	case r < 20:
		return bound(r, 1, upper)
	}
	return bound(r, 0, upper)
}

func memory(bytes int64) string {
	if bytes == 0 {
		return ""
	}
	return fixed(float64(bytes)/humanize.MiByte, 1) + " MiB"
}

// A clock writes times in one unit and with the same decimals, so that they line up.
type clock struct {
	unit      string
	perSecond float64
	decimals  int
}

// clockFor returns a clock that gives the shortest of the times three digits.
func clockFor(seconds ...float64) clock {
	shortest, longest := math.Inf(1), 0.0
	for _, s := range seconds {
		if s > 0 {
			shortest, longest = min(shortest, s), max(longest, s)
		}
	}
	c := clock{unit: "s", perSecond: 1}
	if longest > 0 && (longest < 1 || shortest < 0.1) {
		c = clock{unit: "ms", perSecond: 1000}
	}
	for digits := shortest * c.perSecond; digits < 100 && c.decimals < 3; digits *= 10 {
		c.decimals++
	}
	return c
}

func (c clock) bare(seconds float64) string {
	return fixed(seconds*c.perSecond, c.decimals)
}

func (c clock) time(seconds float64) string {
	return c.bare(seconds) + " " + c.unit
}

// cell is empty for a time that was not measured.
func (c clock) cell(seconds float64) Cell {
	if seconds == 0 {
		return Cell{}
	}
	return Cell{Text: c.time(seconds), Value: seconds}
}

// Time writes a time that stands alone.
func Time(seconds float64) string {
	return clockFor(seconds).time(seconds)
}
