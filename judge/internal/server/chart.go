package server

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/podium/podium/judge/internal/report"
)

// A point is an entry's figure from a moment on: its score, or its time in a contest of speed.
type point struct {
	at    time.Time
	value float64
}

// A chart shows entries' figures over time, as steps.
type chart struct {
	// Figure says what is drawn.
	Figure   string
	From, To time.Time
	Levels   []chartLevel
	Lines    []chartLine

	low, high float64
}

// The coordinates of a chart are shares of its width and height, from the top left.
type (
	chartLevel struct {
		Y     float64
		Label string
	}
	chartLine struct {
		Name string
		// Path is for a view box of 1000 by 1000.
		Path   string
		Points [][2]float64
	}
)

// newChart returns a chart without lines that has room for all of the histories, or nil if they are empty.
func newChart(timed bool, now time.Time, histories ...[]point) *chart {
	c, whole := &chart{Figure: "Score", To: now, low: math.Inf(1), high: math.Inf(-1)}, true
	for _, history := range histories {
		for _, p := range history {
			if c.From.IsZero() || p.at.Before(c.From) {
				c.From = p.at
			}
			c.To, whole = later(c.To, p.at), whole && p.value == math.Trunc(p.value)
			c.low, c.high = min(c.low, p.value), max(c.high, p.value)
		}
	}
	if c.From.IsZero() {
		return nil
	}
	if c.To.Sub(c.From) < time.Minute {
		c.From = c.To.Add(-time.Minute)
	}
	if c.low == c.high {
		c.low, c.high = min(c.low, 0), max(c.high, 0)
	}
	label, finest := func(v float64) string { return humanize.Commaf(math.Round(v*1e6) / 1e6) }, 0.0
	if timed {
		c.Figure, label = "Time", report.Time
	} else if whole {
		finest = 1
	}
	step := max(roundStep((c.high-c.low)/4), finest)
	first, last := math.Floor(c.low/step), math.Ceil(c.high/step)
	last = max(last, first+1)
	c.low, c.high = first*step, last*step
	for i := first; i <= last; i++ {
		text := "0"
		if i != 0 {
			text = label(i * step)
		}
		c.Levels = append(c.Levels, chartLevel{c.y(i * step), text})
	}
	return c
}

// roundStep returns the least of 1, 2, 5, 10, 20 and so on, also below 1, that is at least a number.
func roundStep(least float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(max(least, 1e-9))))
	for _, factor := range []float64{1, 2, 5} {
		if factor*power >= least {
			return factor * power
		}
	}
	return 10 * power
}

func (c *chart) y(value float64) float64 { return 1 - (value-c.low)/(c.high-c.low) }

func (c *chart) line(name string, history []point) chartLine {
	line := chartLine{Name: name}
	var path strings.Builder
	for i, p := range history {
		x, y := float64(p.at.Sub(c.From))/float64(c.To.Sub(c.From)), c.y(p.value)
		if line.Points = append(line.Points, [2]float64{x, y}); i == 0 {
			fmt.Fprintf(&path, "M%.0f %.0f", 1000*x, 1000*y)
		} else if p.value != history[i-1].value {
			fmt.Fprintf(&path, "H%.0fV%.0f", 1000*x, 1000*y)
		}
	}
	if len(history) > 0 {
		line.Path = path.String() + "H1000"
	}
	return line
}
