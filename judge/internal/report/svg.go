package report

import (
	"bytes"
	"fmt"
	"html"

	"github.com/podium/podium/judge/results"
)

// The chart's measures, in pixels.
const (
	chartWidth  = 760
	chartMargin = 20
	chartTop    = 62
	chartBottom = 40
	rowHeight   = 28
	barHeight   = 16
	// letterWidth is generous, since the reader's font is unknown.
	letterWidth = 8
)

// barNameWidth is in letters.
const barNameWidth = 26

// The chart brings its own background, so it is legible whatever theme the page around it has.
const chartStyle = `<style>
svg{font:13px system-ui,-apple-system,"Segoe UI",Helvetica,Arial,sans-serif;--background:#fff;--text:#1f2430;--faint:#667085;--rule:#e3e6ec}
@media (prefers-color-scheme:dark){svg{--background:#151922;--text:#e6e9f0;--faint:#98a2b3;--rule:#2b3242}}
text{fill:var(--text,#1f2430)}.faint{fill:var(--faint,#667085);font-size:12px}.strong{font-weight:600}
.background{fill:var(--background,#fff);stroke:var(--rule,#e3e6ec)}.rule{stroke:var(--rule,#e3e6ec)}
.bar{fill:#6487e6}.first{fill:#eba417}.aside{fill:#98a2b3}
.interval{stroke:var(--text,#1f2430);fill:none}.mark{stroke:var(--faint,#667085);stroke-dasharray:4 3}
</style>
`

// svgChart draws the figure that ranks a contest as an SVG, one bar an entry.
func svgChart(contest results.Contest) []byte {
	c := topChart(contest)
	names := make([]string, len(c.Bars))
	nameWidth, labelWidth := 0, 0
	for i, bar := range c.Bars {
		names[i] = Clip(Name(contest, bar.Standing), barNameWidth)
		nameWidth, labelWidth = max(nameWidth, textWidth(names[i])), max(labelWidth, textWidth(bar.Label))
	}
	p := plot{
		left:   float64(chartMargin + (nameWidth+1)*letterWidth),
		right:  float64(chartWidth - chartMargin - (labelWidth+2)*letterWidth),
		bottom: chartTop + len(c.Bars)*rowHeight,
	}
	height := p.bottom + chartBottom
	p.printf(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" role="img">`, chartWidth, height)
	p.printf(`<title>%s</title>`, html.EscapeString(Line(contest.Name)+": "+c.Title()))
	p.out.WriteString(chartStyle)
	p.printf(`<rect class="background" x="0.5" y="0.5" width="%d" height="%d" rx="10"/>`, chartWidth-1, height-1)
	p.printf(`<text x="%d" y="30"><tspan class="strong">%s</tspan> <tspan class="faint" dx="6">%s</tspan></text>`, chartMargin, c.Figure, c.Reading)
	p.axis(c)
	for i, bar := range c.Bars {
		p.bar(chartTop+i*rowHeight+rowHeight/2, names[i], bar)
	}
	p.printf(`</svg>`)
	return p.out.Bytes()
}

type plot struct {
	out         bytes.Buffer
	left, right float64
	bottom      int
}

func (p *plot) printf(format string, args ...any) {
	fmt.Fprintf(&p.out, format+"\n", args...)
}

func (p *plot) x(place float64) float64 {
	return p.left + place*(p.right-p.left)
}

func (p *plot) axis(c barChart) {
	upright := func(class string, tick axisTick, labelY int) {
		p.printf(`<path class="%s" d="M%.1f %dV%d"/>`, class, p.x(tick.At), chartTop-4, p.bottom+4)
		p.printf(`<text class="faint" x="%.1f" y="%d" text-anchor="middle">%s</text>`, p.x(tick.At), labelY, tick.Label)
	}
	for _, tick := range c.Ticks {
		upright("rule", tick, p.bottom+20)
	}
	if c.PassMark != nil {
		upright("mark", *c.PassMark, chartTop-10)
	}
}

func (p *plot) bar(y int, name string, bar chartBar) {
	p.printf(`<text x="%d" y="%d">%s</text>`, chartMargin, y+4, html.EscapeString(name))
	p.printf(`<rect class="%s" x="%.1f" y="%d" width="%.1f" height="%d" rx="3"/>`,
		bar.Class(), p.x(bar.From), y-barHeight/2, max(1, p.x(bar.To)-p.x(bar.From)), barHeight)
	if bar.Low < bar.High {
		p.printf(`<path class="interval" d="M%.1f %dv8m0 -4H%.1fm0 -4v8"/>`, p.x(bar.Low), y-4, p.x(bar.High))
	}
	p.printf(`<text x="%d" y="%d" text-anchor="end">%s</text>`, chartWidth-chartMargin, y+4, bar.Label)
}
