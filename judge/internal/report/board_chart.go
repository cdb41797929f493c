package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/podium/podium/judge/results"
)

// A barChart compares entries by the figure that ranks them. Its places run from 0
// at the left to 1 at the right.
type barChart struct {
	// Figure names what is shown, and Reading says how to read it.
	Figure, Reading string
	Bars            []chartBar
	Ticks           []axisTick
	// PassMark is nil where the contest has no score to beat.
	PassMark *axisTick
}

// Title is the figure with its reading.
func (c barChart) Title() string {
	return c.Figure + ". " + c.Reading
}

// A chartBar is one entry's figure.
type chartBar struct {
	Standing results.Standing
	Label    string
	From, To float64
	// Low and High bound its whisker. They are equal where there is none.
	Low, High float64
	winner    bool
}

// Length is the share of the axis that the bar takes.
func (b chartBar) Length() float64 { return b.To - b.From }

// Class names the bar's colour in the style sheets.
func (b chartBar) Class() string {
	switch {
	case b.Standing.Rank == 0:
		return "aside"
	case b.winner:
		return "first"
	}
	return "bar"
}

// An axisTick is a labelled place on the axis.
type axisTick struct {
	At    float64
	Label string
}

// topChart charts as much of the leaderboard as a reader can take in.
func topChart(contest results.Contest) barChart {
	const mostBars = 25
	listed := Listed(contest)
	chart := chartOf(contest, listed[:min(len(listed), mostBars)])
	for i, bar := range chart.Bars {
		chart.Bars[i].winner = medal(contest, bar.Standing) == 1
	}
	if len(listed) > mostBars {
		chart.Figure += fmt.Sprintf(", first %d of %d", mostBars, len(listed))
	}
	return chart
}

// chartOf charts times in a contest of speed, and otherwise scores.
func chartOf(contest results.Contest, standings []results.Standing) barChart {
	if onSpeed(contest) {
		return timeChart(standings)
	}
	return scoreChart(contest, standings)
}

func scoreChart(contest results.Contest, standings []results.Standing) barChart {
	chart := barChart{Figure: "Total score", Reading: "More is better."}
	if contest.Ranking.Lower {
		chart.Reading = "Less is better, but entries with fewer unscored levels come first."
	}
	scores := each(standings, func(s results.Standing) float64 { return s.Score })
	extent := append([]float64{0, 1}, scores...)
	if !contest.Ranking.Points {
		chart.Figure = "Levels solved"
		extent = append(extent, float64(len(contest.Levels)))
	}
	hasMark := contest.PassMark != nil && contest.PassMark.Score != nil
	if hasMark {
		extent = append(extent, *contest.PassMark.Score)
	}
	low, high := slices.Min(extent), slices.Max(extent)
	place := func(v float64) float64 { return (v - low) / (high - low) }
	step := max(1, roundStep(high-low))
	for n := math.Ceil(low / step); n*step <= high; n++ {
		chart.Ticks = append(chart.Ticks, axisTick{place(n * step), Number(n * step)})
	}
	if hasMark {
		chart.PassMark = &axisTick{place(*contest.PassMark.Score), "pass mark"}
	}
	decimals := decimalsFor(scores...)
	for _, s := range standings {
		chart.Bars = append(chart.Bars, chartBar{Standing: s, Label: fixed(s.Score, decimals), From: place(min(0, s.Score)), To: place(max(0, s.Score))})
	}
	return chart
}

func timeChart(standings []results.Standing) barChart {
	var extent []float64
	for _, s := range standings {
		_, high := whisker(s)
		extent = append(extent, s.Seconds, high)
	}
	chart, place := timeAxis(slices.DeleteFunc(extent, func(s float64) bool { return s <= 0 }))
	for _, s := range standings {
		bar := chartBar{Standing: s, Label: Time(s.Seconds), To: place(s.Seconds)}
		if low, high := whisker(s); low < high {
			bar.Low, bar.High = max(place(low), 0), place(high)
		}
		chart.Bars = append(chart.Bars, bar)
	}
	if slices.ContainsFunc(chart.Bars, func(bar chartBar) bool { return bar.Low < bar.High }) {
		chart.Reading += " A whisker that reaches the winner is too close to tell."
	}
	return chart
}

// timeAxis is logarithmic where a linear axis would squeeze the winners into a sliver.
func timeAxis(seconds []float64) (barChart, func(float64) float64) {
	const widestLinear = 30
	if len(seconds) == 0 {
		seconds = []float64{1}
	}
	low, high := slices.Min(seconds), slices.Max(seconds)
	chart := barChart{Figure: "Total time", Reading: "Less is better."}
	if high/low <= widestLinear {
		step := roundStep(high)
		for n := 0.0; n*step <= high; n++ {
			chart.Ticks = append(chart.Ticks, axisTick{n * step / high, roundTime(n * step)})
		}
		return chart, func(s float64) float64 { return max(0, s/high) }
	}
	chart.Reading += " The scale is logarithmic."
	start := math.Floor(math.Log10(low / 2))
	place := func(s float64) float64 {
		return (math.Log10(max(s, math.Pow(10, start))) - start) / (math.Log10(high) - start)
	}
	for power := int(start); math.Pow10(power) <= high; power++ {
		chart.Ticks = append(chart.Ticks, axisTick{place(math.Pow10(power)), roundTime(math.Pow10(power))})
	}
	return chart, place
}

// roundStep returns 1, 2 or 5 times a power of ten that cuts a span into at most six parts.
func roundStep(span float64) float64 {
	power := math.Pow10(int(math.Floor(math.Log10(span / 6))))
	for _, factor := range []float64{1, 2, 5} {
		if span/(factor*power) <= 6 {
			return factor * power
		}
	}
	return 10 * power
}

func roundTime(seconds float64) string {
	if seconds == 0 {
		return "0"
	}
	c := clockFor(seconds)
	c.decimals = 4
	return strings.TrimSuffix(strings.TrimRight(c.bare(seconds), "0"), ".") + " " + c.unit
}
