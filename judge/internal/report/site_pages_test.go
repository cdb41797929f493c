package report

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/podium/podium/judge/internal/report/sample"
)

const (
	standingsNames = ".standings tbody td:nth-child(2) a"
	heatNames      = ".heat tbody th"
)

func TestPagesInABrowser(t *testing.T) {
	round, hostile := sample.Round(), sample.Hostile().Contests[0]
	round.Contests = append(round.Contests, hostile, sample.LongNames())
	b := browse(t, startChromium, round, labelled)
	checkSorting(b)
	checkHeatMap(b)
	checkSearch(b)
	checkPassMark(b)
	checkHostileText(b, "site/"+Slug(hostile.Name)+"/")
	checkLongNames(b)
	checkThemes(b)
	b.check(b.driver.(chromium).becomePhone())
	checkLongNames(b)
	for _, page := range []string{"index.html", "site/sprint/index.html", "site/harvest/planner.html", "site/harvest/replays/sample-1.html#a=planner&b=mapper"} {
		b.open(page)
		if got := evaluate[int](b, "document.documentElement.scrollWidth"); got != phoneWidth {
			b.Errorf("%s is %d pixels wide on a phone of %d", page, got, phoneWidth)
		}
	}
}

func checkSorting(b *browser) {
	b.open("site/harvest/index.html")
	if cue := evaluate[string](b, `getComputedStyle(document.querySelector(".standings th button"), "::after").content`); !strings.Contains(cue, "↕") {
		b.Errorf("a header that sorts shows %s", cue)
	}
	b.click(".standings th:nth-child(4) button")
	b.wantTexts("th[aria-sort=ascending]", "Score")
	b.wantTexts(standingsNames, "drifter", "mapper", "planner", "tutor")
	b.keys(kb.Enter)
	b.wantTexts(standingsNames, "tutor", "planner", "mapper", "drifter")

	b.click(standingsNames)
	b.await(`document.querySelector("h1")?.textContent === "tutor"`)
	_, _ = b.evaluate("String(history.back())") // the page may be gone before it answers
	b.await(`document.querySelector(".heat th button")`)
	b.wantTexts(standingsNames, "tutor", "planner", "mapper", "drifter")

	b.click(".standings th:nth-child(1) button")
	b.click(".standings th:nth-child(3) button")
	b.wantTexts("th[aria-sort]", "Authors")
	b.wantTexts(standingsNames, "planner", "mapper", "drifter", "tutor")
}

func checkHeatMap(b *browser) {
	b.open("site/harvest/index.html")
	evaluate[any](b, `document.querySelector(".heat a").focus()`)
	b.keys(kb.ArrowDown, kb.ArrowRight, kb.ArrowRight)
	if got := evaluate[string](b, `document.activeElement.getAttribute("href")`); got != "replays/sample-2.html#a=mapper" {
		b.Errorf("the arrow keys lead to %s", got)
	}

	// On this level greedy is the fastest, and on the second it is wrong.
	b.open("site/puzzles/index.html")
	b.click(".heat thead th:nth-child(2) button")
	if first := b.texts(heatNames)[0]; first != "greedy" {
		b.Errorf("sorted by a level, the heat map starts with %s", first)
	}
	for range 2 {
		b.click(".heat thead th:nth-child(3) button")
		if last := b.texts(heatNames)[2]; last != "greedy" {
			b.Errorf("a failed run is not the last, but that of %s", last)
		}
	}

	b.open("site/sprint/index.html")
	if figures := b.texts(".heat td[class^=shade]"); len(figures) < 45*4 || slices.ContainsFunc(figures, func(text string) bool { return len(figuresIn(text)) != 1 }) {
		b.Errorf("a heat map of many levels has the figures %q", figures)
	}
}

func checkSearch(b *browser) {
	b.open("site/harvest/index.html")
	b.click(".search input")
	b.keys("THIRD auth")
	b.wantTexts(standingsNames+", "+heatNames, "mapper", "mapper")
	b.keys("x")
	b.wantTexts(".search span, "+standingsNames, "No entry matches.")

	b.open("index.html")
	b.click(".search input")
	b.keys("grosster")
	b.wantTexts(standingsNames+", .out a", "Größter Sprung")
	b.keys(strings.Repeat(kb.Backspace, 8), "off-by")
	b.wantTexts(standingsNames+", .out a", "off-by-one")
	b.wantTexts(".heading h2", "sprint")

	// An author is found whom a long cell leaves out, and one whose entry has no row.
	for author, entry := range map[string]string{"last author": sample.LongNames().Standings[0].Entry, "hasty": "unfinished"} {
		b.open("site/long-names/index.html")
		b.click(".search input")
		b.keys(author)
		b.wantTexts(standingsNames+", .out a", entry)
	}
}

func checkPassMark(b *browser) {
	b.open("site/harvest/drifter.html")
	b.wantTexts(".facts .bad, .pass-rule", "fail", "To pass, an entry must beat the reference (score 50,000).")
	b.open("site/harvest/index.html")
	b.wantTexts(".pass-rule, .standings th:last-child, .standings small", "To pass, an entry must beat the reference (score 50,000).", "Pass", "out of competition")
}

func checkHostileText(b *browser, folder string) {
	const acted = `document.querySelectorAll("main img, main script:not([src])").length`
	markup := sample.HostileTexts[2]
	open := func(page string) {
		b.open(folder + page)
		if evaluate[int](b, acted) > 0 {
			b.Errorf("an entrant's markup acts in %s", page)
		}
	}
	open("index.html")
	names := b.texts(standingsNames)
	for _, text := range sample.HostileTexts {
		if !slices.Contains(names, Line(text)) {
			b.Errorf("no entry is called %q", Line(text))
		}
	}
	open(Slug(markup) + ".html")
	b.wantTexts("h1", markup)
	open(replayPage(markup) + "#a=" + Slug(markup))
	b.wantTexts("h1, .run h2, .notes li", markup, markup, markup)
}

func checkLongNames(b *browser) {
	b.open("site/long-names/index.html")
	b.wantInView(".standings :is(td:is([data-title=Entry], [data-title=Authors], [data-title=Score], [data-title=Pass]) > *, .out li)", false)
}

// leastContrast is that between the text and the background of the heat map's cells, as WCAG defines it.
const leastContrast = `(() => {
	const context = document.createElement("canvas").getContext("2d", {willReadFrequently: true});
	const luminance = (colour) => {
		context.fillStyle = colour;
		context.fillRect(0, 0, 1, 1);
		const [r, g, b] = [...context.getImageData(0, 0, 1, 1).data].map(c => c <= 10 ? c / 255 / 12.92 : ((c / 255 + 0.055) / 1.055) ** 2.4);
		return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
	};
	const cell = document.querySelector(".heat td");
	return Math.min(...["bad", "faint", ...Array.from({length: 10}, (_, shade) => "shade-" + shade)].map(name => {
		cell.className = name;
		const ratio = luminance(getComputedStyle(cell).color) / luminance(getComputedStyle(cell).backgroundColor);
		return Math.max(ratio, 1 / ratio);
	}));
})()`

func checkThemes(b *browser) {
	for _, theme := range []string{"dark", "light"} {
		b.driver.(chromium).setTheme(theme)
		b.open("site/harvest/index.html")
		if contrast := evaluate[float64](b, leastContrast); contrast < 4.5 {
			b.Errorf("in the %s theme the heat map has a contrast of %.2f", theme, contrast)
		}
	}
	b.open("site/harvest/replays/sample-1.html")
	light := evaluate[string](b, pictures)
	b.driver.(chromium).setTheme("dark")
	b.await(fmt.Sprintf("%s !== %q", pictures, light))
	if page := evaluate[string](b, "getComputedStyle(document.body).backgroundColor"); page != "rgb(14, 17, 24)" {
		b.Errorf("the dark page is %s", page)
	}
}
