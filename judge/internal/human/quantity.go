// Package human deals with text that people write and read: durations, sizes and
// dates, "did you mean" advice, and entrants' text made safe for a terminal. What
// could be read in two ways is refused with an example, never guessed.
package human

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/podium/podium/reference/text"
)

// A quantity is one kind of number with a unit.
type quantity struct {
	name    string
	example string
	units   map[string]float64 // keyed by a list of spellings
}

var durations = quantity{"duration", "90s, 3 min or 1h30m", map[string]float64{
	"us µs μs":                         float64(time.Microsecond),
	"ms msec millisecond milliseconds": float64(time.Millisecond),
	"s sec secs second seconds":        float64(time.Second),
	"m min mins minute minutes":        float64(time.Minute),
	"h hr hrs hour hours":              float64(time.Hour),
	"d day days":                       float64(24 * time.Hour),
}}

// Sizes count in powers of two however they are spelled, as contests do.
var sizes = quantity{"size", "512 MB or 1GiB", map[string]float64{
	"b byte bytes": 1,
	"k kb kib":     1 << 10,
	"m mb mib":     1 << 20,
	"g gb gib":     1 << 30,
}}

// ParseDuration reads a duration such as "90s", "3 min", "1,5s" or "1h 30m".
func ParseDuration(s string) (time.Duration, error) {
	n, err := durations.parse(s)
	return time.Duration(n), err
}

// ParseSize reads a number of bytes such as "512 MB" or "1GiB".
func ParseSize(s string) (int64, error) {
	return sizes.parse(s)
}

var (
	term    = regexp.MustCompile(`^(\d*[.,]?\d+)[\s\p{Zs}]*(\pL*)[\s\p{Zs}]*`)
	twoWays = regexp.MustCompile(`^[1-9]\d{0,2}(,\d{3}|\.\d00)$`)
)

// AmbiguousNumber says that a number's separator may be for a fraction or for thousands.
// A dot is taken for a fraction, unless zeros follow that no fraction needs.
func AmbiguousNumber(number string) bool { return twoWays.MatchString(number) }

func (q quantity) parse(s string) (int64, error) {
	refuse := func(cause string) (int64, error) {
		return 0, fmt.Errorf("%s %s; write a %s like %s", text.Quote(s), cause, q.name, q.example)
	}
	total, previous := 0.0, math.Inf(1)
	for rest := strings.ToLower(strings.TrimSpace(s)); rest != "" || math.IsInf(previous, 1); {
		match := term.FindStringSubmatch(rest)
		if match == nil {
			return refuse("is not a " + q.name)
		}
		number, unit := match[1], q.unit(match[2])
		switch {
		case match[2] == "":
			return refuse("has no unit")
		case unit == 0:
			return refuse("has an unknown unit")
		case unit >= previous:
			return refuse("is not a " + q.name)
		case AmbiguousNumber(number):
			return refuse("could be a fraction or thousands")
		}
		value, err := strconv.ParseFloat(strings.Replace(number, ",", ".", 1), 64)
		if total += value * unit; err != nil || total > math.MaxInt64/4 {
			return refuse("is too large")
		}
		rest, previous = rest[len(match[0]):], unit
	}
	if total < 1 {
		return refuse("is not above zero")
	}
	return int64(math.Round(total)), nil
}

func (q quantity) unit(word string) float64 {
	for spellings, value := range q.units {
		if strings.Contains(" "+spellings+" ", " "+word+" ") {
			return value
		}
	}
	return 0
}
