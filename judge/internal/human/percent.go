package human

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/podium/podium/reference/text"
)

// A Percent is a share from 0 to 100 that is written with its sign, as in 10%.
type Percent float64

var percent = regexp.MustCompile(`^(\d+(?:[.,]\d+)?)\s*%$`)

// UnmarshalText refuses a bare number, which could be a share of 1 or of 100.
func (p *Percent) UnmarshalText(written []byte) error {
	if match := percent.FindSubmatch(written); match != nil {
		if value, err := strconv.ParseFloat(strings.Replace(string(match[1]), ",", ".", 1), 64); err == nil && value <= 100 {
			*p = Percent(value)
			return nil
		}
	}
	return fmt.Errorf("%s is not a share from 0%% to 100%%; write it like 10%%", text.Quote(string(written)))
}

// MarshalText writes what UnmarshalText reads.
func (p Percent) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

func (p Percent) String() string { return strconv.FormatFloat(float64(p), 'f', -1, 64) + "%" }

// Share is the same as a number from 0 to 1.
func (p Percent) Share() float64 { return float64(p) / 100 }
