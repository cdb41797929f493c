package report

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/performance"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/podium/podium/judge/internal/report/sample"
)

const (
	standingsNames = ".standings tbody td:nth-child(2)"
	scoreGauges    = ".gauges div:first-child dd"
	viewportPixels = `document.querySelector(".viewport").toDataURL()`
)

func TestPagesInABrowser(t *testing.T) {
	round, hostile := sample.Round(), sample.Hostile().Contests[0]
	round.Contests = append(round.Contests, hostile)
	b := browse(t, round, labelled)
	checkSorting(b)
	checkHeatMapKeys(b)
	checkHostileText(b, "site/"+Slug(hostile.Name)+"/")
	checkThemes(b)
	checkPhone(b)
}

func checkSorting(b *browser) {
	b.open("site/harvest/index.html")
	b.do(chromedp.Click(chromedp.CSS(".standings th:nth-child(4) button")))
	b.wantTexts("th[aria-sort=ascending]", "Score")
	b.wantTexts(standingsNames, "drifter", "mapper", "planner", "tutor")
	b.do(chromedp.KeyEvent(kb.Enter))
	b.wantTexts(standingsNames, "tutor", "planner", "mapper", "drifter")
	b.do(chromedp.Click(chromedp.CSS(".standings th:nth-child(1) button")), chromedp.Click(chromedp.CSS(".standings th:nth-child(3) button")))
	b.wantTexts("th[aria-sort]", "Authors")
	b.wantTexts(standingsNames, "planner", "mapper", "drifter", "tutor")
}

func checkHeatMapKeys(b *browser) {
	b.open("site/harvest/index.html")
	b.do(chromedp.Focus(chromedp.CSS(".heat a")), chromedp.KeyEvent(kb.ArrowDown+kb.ArrowRight+kb.ArrowRight))
	if got := evaluate[string](b, `document.activeElement.getAttribute("href")`); got != "replays/sample-2.html#a=mapper" {
		b.Errorf("the arrow keys lead to %s", got)
	}
}

func checkHostileText(b *browser, folder string) {
	const acted = "main img, main script:not([src])"
	b.open(folder + "index.html")
	b.wantTexts(acted)
	names := b.texts(standingsNames)
	for _, text := range sample.HostileTexts {
		if !slices.Contains(names, Line(text)) {
			b.Errorf("no entry is called %q", Line(text))
		}
	}
	markup := sample.HostileTexts[2]
	b.open(folder + Slug(markup) + ".html")
	b.wantTexts("h1, "+acted, markup)
	b.open(folder + replayPage(markup) + "#a=" + Slug(markup))
	b.wantTexts("h1, .run h2, .notes li, "+acted, markup, markup, markup)
}

func checkThemes(b *browser) {
	b.open("site/harvest/replays/sample-1.html")
	light := evaluate[string](b, viewportPixels)
	dark := emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: "dark"}}}
	must(chromedp.Call(b.ctx, emulation.SetEmulatedMedia, dark))
	b.await(fmt.Sprintf("%s !== %q", viewportPixels, light))
	if page := evaluate[string](b, "getComputedStyle(document.body).backgroundColor"); page != "rgb(14, 17, 24)" {
		b.Errorf("the dark page is %s", page)
	}
}

func checkPhone(b *browser) {
	const width = 360
	b.do(chromedp.EmulateViewport(width, 720, chromedp.EmulateMobile))
	for _, page := range []string{"index.html", "site/sprint/index.html", "site/harvest/planner.html", "site/harvest/replays/sample-1.html#a=planner&b=mapper"} {
		b.open(page)
		if got := evaluate[int](b, "document.documentElement.scrollWidth"); got != width {
			b.Errorf("%s is %d pixels wide on a phone of %d", page, got, width)
		}
	}
	b.open("site/harvest/index.html")
	b.wantTexts(".standings th:nth-child(4)", "Score")
	if right := evaluate[float64](b, `document.querySelector(".standings th:nth-child(4)").getBoundingClientRect().right`); right > width {
		b.Errorf("on a phone the scores end at %v, out of sight", right)
	}
}

func TestReplaysInABrowser(t *testing.T) {
	p := playAllGames(t)
	b := browse(t, p.round, p.replay)
	mapper, wanderer := p.round.Contests[0].Standings[0], p.round.Contests[0].Standings[1]

	b.open("site/hamster/replays/level.html#a=mapper&b=" + Slug(wanderer.Entry))
	b.wantTexts(".run h2", mapper.Entry, wanderer.Entry)
	b.wantTexts(scoreGauges, "0", "0")
	first := evaluate[string](b, viewportPixels)
	b.do(chromedp.KeyEvent(kb.End))
	b.wantTexts(scoreGauges, Number(mapper.Score), Number(wanderer.Score))
	if mapper.Score <= 0 || evaluate[string](b, viewportPixels) == first {
		t.Errorf("the mapper scored %v, or its last frame looks like its first", mapper.Score)
	}
	b.do(chromedp.KeyEvent(kb.Home))
	if evaluate[string](b, viewportPixels) != first {
		t.Error("winding back does not restore the first frame")
	}
	checkControls(b, Number(mapper.Score))

	b.open("site/sokoslide/replays/level.html#a=guesser&frame=999")
	b.wantTexts("#counter", fmt.Sprintf("move %s of %[1]s", p.answers["sokoslide"]))

	b.open("site/hashi/replays/level.html")
	if notes := b.texts(".notes .bad"); len(notes) < 2 || !strings.Contains(notes[0], "passes through an island") {
		t.Errorf("the broken rules are %q", notes)
	}
	b.wantTexts("#controls:not([hidden])")
	checkMissingScene(b)
}

func checkControls(b *browser, finalScore string) {
	b.do(chromedp.KeyEvent(kb.ArrowRight+kb.ArrowRight+kb.ArrowRight), chromedp.Click(chromedp.ID("back")))
	if counter := b.texts("#counter")[0]; !strings.HasPrefix(counter, "action 2 of ") {
		b.Errorf("three steps on and one back lead to %q", counter)
	}
	b.do(chromedp.Click(chromedp.ID("play")))
	b.await(`document.querySelector("#scrub").value > 2`)
	b.do(chromedp.SetValue(chromedp.ID("speed"), "10000"))
	b.await(`document.querySelector("#play").ariaLabel === "Play"`)
	b.do(chromedp.SetValue(chromedp.ID("b"), ""))
	b.await(`document.querySelectorAll(".run").length === 1`)
	b.wantTexts(scoreGauges, finalScore)
}

func checkMissingScene(b *browser) {
	b.check(os.RemoveAll(filepath.Join(b.dir, "site/hashi/replays/level")))
	before := b.takeComplaints()
	b.open("site/hashi/replays/level.html")
	b.await(`document.querySelector("#failure").textContent.includes("is missing")`)
	b.open("index.html")
	if after := b.takeComplaints(); len(before) > 0 || len(after) == 0 {
		b.Errorf("the browser complains of %q with its files and of %q without", before, after)
	}
}

// BenchmarkLongReplay opens a run of 100,000 steps in a maze of 1000x20 fields.
// Then it jumps far along the run for each picture that the browser shows.
func BenchmarkLongReplay(bench *testing.B) {
	const jumps = 200
	scrubbing := fmt.Sprintf(`(async () => {
		const scrub = document.querySelector("#scrub"), jumps = %d;
		const begin = await new Promise(requestAnimationFrame);
		for (let i = 1; i <= jumps; i++) {
			scrub.value = (i * 0.618034 %% 1) * scrub.max;
			scrub.dispatchEvent(new Event("input"));
			await new Promise(requestAnimationFrame);
		}
		return 1000 * jumps / (performance.now() - begin);
	})()`, jumps)
	p := playLongRun(bench, 100_000)
	b := browse(bench, p.round, p.replay)
	for bench.Loop() {
		b.open("site/hamster/replays/level.html")
	}
	must(chromedp.Call(b.ctx, performance.Enable, performance.EnableParams{TimeDomain: "threadTicks"}))
	rate := evaluate[float64](b, scrubbing)
	for _, metric := range must(chromedp.Call(b.ctx, performance.GetMetrics, struct{}{})).Metrics {
		if metric.Name == "TaskDuration" {
			bench.ReportMetric(1000*metric.Value/jumps, "cpu-ms/jump")
		}
	}
	b.do(chromedp.KeyEvent(kb.End))
	b.wantTexts(".gauges div:nth-child(5) dd", "100,000")
	bench.ReportMetric(float64(bench.Elapsed().Milliseconds())/float64(bench.N), "ms/open")
	bench.ReportMetric(rate, "jumps/s")
}
