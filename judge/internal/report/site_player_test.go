package report

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/performance"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const (
	scoreGauges = ".gauges div:first-child dd"
	pictures    = `[...document.querySelectorAll(".viewport")].map(canvas => canvas.toDataURL()).join()`
	hamsterPage = "site/hamster/replays/level.html"
)

// bothHamsters shows the long run of the mapper beside a short one.
var bothHamsters = hamsterPage + "#a=mapper&b=" + Slug("Wanderer/1")

func TestReplaysInABrowser(t *testing.T) {
	p := playAllGames(t)
	for name, start := range map[string]func(*browser) driver{"chromium": startChromium, "firefox": startFirefox} {
		t.Run(name, func(t *testing.T) {
			b := browse(t, start, p.round, p.replay)
			checkPlayback(b, p)
			checkAddress(b)
			checkUnknownEntry(b)
			checkWrongAnswer(b, p.answers["sokoslide"])
			checkFaultPlaces(b)
			checkTaskPicture(b)
			checkEmbeddedScene(b, p)
			if c, isChromium := b.driver.(chromium); isChromium {
				checkReplaysOnAPhone(b, c)
			}
			checkMissingScene(b)
		})
	}
}

func checkPlayback(b *browser, p *played) {
	mapper, wanderer := p.round.Contests[0].Standings[0], p.round.Contests[0].Standings[1]
	b.open(bothHamsters)
	b.wantTexts(".run h2", mapper.Entry, wanderer.Entry)
	b.wantTexts(scoreGauges+", .finished", "0", "0")
	first := evaluate[string](b, pictures)
	b.keys(kb.End)
	b.wantTexts(scoreGauges, Number(mapper.Score), Number(wanderer.Score))
	if mapper.Score <= 0 || evaluate[string](b, pictures) == first {
		b.Errorf("the mapper scored %v, or its last frame looks like its first", mapper.Score)
	}
	b.click("#back")
	b.wantTexts(".run:first-child .finished")
	b.wantTexts(".run:last-child .finished", "finished")
	b.keys(kb.Home)
	if evaluate[string](b, pictures) != first {
		b.Error("going back does not restore the first frame")
	}

	frames := evaluate[float64](b, `Number(document.querySelector("#scrub").max)`)
	if seconds := frames / evaluate[float64](b, `Number(document.querySelector("#speed").value)`); seconds < 10 || seconds > 60 {
		b.Errorf("%v frames take %v s at the default speed", frames, seconds)
	}
	b.click("#play")
	b.await(`document.querySelector("#scrub").value > 2`)
	b.choose("#speed", "20000")
	b.await(fmt.Sprintf(`document.querySelector("#play").ariaLabel === "Play" && location.hash.endsWith("&frame=%v")`, frames))
	b.choose("#b", "")
	b.await(`document.querySelectorAll(".run").length === 1 && !location.hash.includes("b=")`)
	b.wantTexts(scoreGauges, Number(mapper.Score))
}

// address returns a value in the page's address, once it is there.
func (b *browser) address(key string) string {
	b.Helper()
	b.await(fmt.Sprintf(`new URLSearchParams(location.hash.slice(1)).has(%q)`, key))
	return must(url.ParseQuery(evaluate[string](b, "location.hash.slice(1)"))).Get(key)
}

func checkAddress(b *browser) {
	b.open(bothHamsters)
	b.keys(kb.ArrowRight, kb.ArrowRight, kb.ArrowRight, "+++")
	b.choose(".run:last-child .layer", "1")
	at := b.centre(".viewport")
	b.check(b.drag(at, point{at.X - 50, at.Y - 50}))
	b.address("a.at")
	view := evaluate[string](b, pictures)

	// The clipboard is not the test's to read.
	evaluate[any](b, `void (navigator.clipboard.writeText = async (text) => { window.copied = text; })`)
	b.click("#copy")
	b.await(`window.copied === location.href`)
	b.wantTexts("#copied", "Copied")

	b.open(strings.TrimPrefix(evaluate[string](b, "window.copied"), b.root))
	if counter := b.texts("#counter")[0]; !strings.HasPrefix(counter, "action 3 of ") || evaluate[string](b, pictures) != view {
		b.Errorf("%s shows another view, at %s", evaluate[string](b, "location.hash"), counter)
	}

	evaluate[any](b, `void (navigator.clipboard.writeText = () => Promise.reject(new Error("refused")))`)
	b.click("#copy")
	b.await(`document.activeElement.value === location.href`)

	b.open(hamsterPage + "#a=mapper")
	usual := evaluate[string](b, pictures)
	b.open(hamsterPage + "#a=mapper&frame=x&a.layer=7&a.zoom=-1&a.at=1&a.note=3")
	if evaluate[string](b, pictures) != usual {
		b.Error("an address that makes no sense changes the view")
	}
}

func checkUnknownEntry(b *browser) {
	b.open(hamsterPage + "#a=nobody")
	b.wantTexts("#notice", "This level has no replay of “nobody”, which the link names. You see mapper instead.")
	b.choose("#a", Slug("Wanderer/1"))
	b.await(`document.querySelector("#notice").hidden`)
}

func checkWrongAnswer(b *browser, shortest string) {
	b.open("site/sokoslide/replays/level.html#a=guesser&frame=999")
	b.wantTexts("#counter", fmt.Sprintf("move %s of %[1]s", shortest))
	b.wantTexts(".notes .bad", "Wrong: answered 3, the shortest is "+shortest+".")
}

func checkFaultPlaces(b *browser) {
	b.open("site/hashi/replays/level.html")
	if notes := b.texts(".notes .bad"); len(notes) < 2 || !strings.Contains(notes[0], "passes through an island") {
		b.Errorf("the broken rules are %q", notes)
	}
	b.wantTexts("#controls")
	whole := evaluate[string](b, pictures)
	b.click(".notes button")
	if at, zoom := b.address("a.at"), must(strconv.ParseFloat(b.address("a.zoom"), 64)); at != "42,40" || zoom < 2 || evaluate[string](b, pictures) == whole {
		b.Errorf("a click on the fault at 42,40 shows %s at a zoom of %v", at, zoom)
	}
	b.click(".notes button")
	if evaluate[string](b, pictures) != whole {
		b.Error("a second click does not show the whole puzzle again")
	}
}

// checkTaskPicture expects the entrant's picture, without its script, and not the organizer's.
func checkTaskPicture(b *browser) {
	b.open("site/task/replays/level.html")
	b.keys("+", kb.End)
	b.await(`[...document.images].map(image => image.checkVisibility() && image.naturalWidth).join() === "120" && !window.acted`)
	b.wantTexts(".viewport, .tools, #notice")
}

// checkEmbeddedScene shows the page that a server makes of one run.
func checkEmbeddedScene(b *browser, p *played) {
	contest := p.round.Contests[0]
	standing := contest.Standings[0]
	run := must(NewReplayRun(contest, standing, standing.Runs[0], *p.scenes[[2]string{contest.Name, standing.Entry}]))
	var page strings.Builder
	b.check(Templates().ExecuteTemplate(&page, "replay.html", Page{Assets: "site/", Static: true, Body: ReplayView{Runs: []ReplayRun{run}}}))
	b.write("embedded.html", page.String())
	b.open("embedded.html")
	b.keys(kb.End)
	b.wantTexts(scoreGauges, Number(standing.Score))
}

func checkReplaysOnAPhone(b *browser, c chromium) {
	b.check(c.becomePhone())
	b.open(bothHamsters + "&a.zoom=3")
	b.wantInView(".viewport, .tools button, .gauges dd, #play, #scrub", true)
	if !evaluate[bool](b, `document.querySelector(".run:last-child").getBoundingClientRect().bottom <= document.querySelector("#controls").getBoundingClientRect().top`) {
		b.Error("the controls cover a run")
	}
	const row = `Number(new URLSearchParams(location.hash).get("a.at")?.split(",")[1])`
	at := b.centre(".viewport")
	c.swipe(at, 70)
	b.address("a.at")
	top := evaluate[float64](b, row)
	c.swipe(at, -70)
	c.swipe(at, -70)
	b.await(fmt.Sprintf("%s > %v + 1.5", row, top))
}

func checkMissingScene(b *browser) {
	b.check(os.RemoveAll(filepath.Join(b.dir, "site/hashi/replays/level")))
	if complaints := b.takeComplaints(); len(complaints) > 0 {
		b.Errorf("the browser complains: %q", complaints)
	}
	b.open("site/hashi/replays/level.html")
	b.await(`document.querySelector("#notice").textContent.includes("is missing")`)
	evaluate[any](b, `console.log("heard")`)
	b.open("index.html")
	if len(b.takeComplaints()) == 0 {
		b.Error("the test does not hear the browser's console")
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
	b := browse(bench, startChromium, p.round, p.replay)
	for bench.Loop() {
		b.open("site/hamster/replays/level.html")
	}
	must(chromedp.Call(b.driver.(chromium).ctx, performance.Enable, performance.EnableParams{TimeDomain: "threadTicks"}))
	rate := evaluate[float64](b, scrubbing)
	for _, metric := range must(chromedp.Call(b.driver.(chromium).ctx, performance.GetMetrics, struct{}{})).Metrics {
		if metric.Name == "TaskDuration" {
			bench.ReportMetric(1000*metric.Value/jumps, "cpu-ms/jump")
		}
	}
	b.keys(kb.End)
	b.wantTexts(".gauges div:nth-child(5) dd", "100,000")
	bench.ReportMetric(float64(bench.Elapsed().Milliseconds())/float64(bench.N), "ms/open")
	bench.ReportMetric(rate, "jumps/s")
}
