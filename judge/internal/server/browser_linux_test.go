package server

import (
	"bytes"
	"context"
	"fmt"
	"image/png"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// A browser is one person's. When its test ends, it fails it for any script's
// error and any breach of the content security policy.
type browser struct {
	*site
	ctx context.Context
}

func (s *site) browser(link string) *browser {
	s.Helper()
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		s.Skip("needs chromium: it runs the site's scripts")
	}
	const patience = 5 * time.Minute
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(chromium), chromedp.WindowSize(1200, 900), chromedp.WSURLReadTimeout(patience))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	ctx, stopClock := context.WithTimeout(context.Background(), patience)
	ctx, stopBrowser := chromedp.NewExecAllocator(ctx, options...)
	ctx, stopTab := chromedp.NewContext(ctx)
	var mu sync.Mutex
	var complaints []string
	s.Cleanup(func() {
		stopTab()
		stopBrowser()
		stopClock()
		mu.Lock()
		defer mu.Unlock()
		if len(complaints) > 0 {
			s.Errorf("the browser complains: %q", complaints)
		}
	})
	s.check(chromedp.Listen(ctx, func(event any) {
		mu.Lock()
		defer mu.Unlock()
		switch event := event.(type) {
		case *runtime.EventExceptionThrown:
			complaints = append(complaints, event.ExceptionDetails.Exception.Description)
		case *log.EventEntryAdded:
			if strings.Contains(event.Entry.Text, "Content Security Policy") {
				complaints = append(complaints, event.Entry.Text)
			}
		}
	}))
	b := &browser{s, ctx}
	b.do(chromedp.Navigate(link))
	return b
}

func (b *browser) do(actions ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	b.check(chromedp.Do(b.ctx, actions...))
}

func (b *browser) open(path string) {
	b.Helper()
	b.do(chromedp.Navigate(b.url + path))
}

// until asks again and again, since a page may be on its way out when it is asked.
func (b *browser) until(script string) {
	b.Helper()
	defer func() {
		if b.Failed() {
			text, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string]("document.body.innerText"))
			b.Logf("the page reads:\n%s", text)
		}
	}()
	eventually(b.TB, script, func() bool {
		holds, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool]("document.readyState === 'complete' && Boolean("+script+")"))
		return err == nil && holds
	})
}

func (b *browser) sees(selector, text string) {
	b.Helper()
	b.until(fmt.Sprintf("[...document.querySelectorAll(%q)].some(e => (e.innerText || e.value || '').includes(%q))", selector, text))
}

// keys focuses an element, and types.
func (b *browser) keys(selector, keys string) {
	b.Helper()
	b.until(fmt.Sprintf("(window.confirm = () => true, document.querySelector(%q).focus(), document.activeElement.matches(%[1]q))", selector))
	b.do(chromedp.KeyEvent(keys))
}

// mark and unreloaded tell an update in place from a new page.
func (b *browser) mark()       { b.until("window.marked = true") }
func (b *browser) unreloaded() { b.until("window.marked") }

func TestAContestantsWayThroughABrowser(t *testing.T) {
	s := newSite(t, eventFile("signup: open", "deadline: 2099-03-03 23:59"), map[string]string{"mine/main.sh": guesser})
	b := s.browser(s.url + "/signup")
	b.keys("[name=name]", "adder\tshort enough"+kb.Enter)
	b.sees("h1", "Spring contest")
	_, err := chromedp.Call(b.ctx, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: "Asia/Tokyo"})
	s.check(err)
	b.keys(".task h2 a", kb.Enter)
	b.sees(".clock", "08:59")
	b.until(`/^\d+ d \d\d:\d\d:\d\d$/.test(document.querySelector(".countdown").textContent) && document.querySelector(".statement img").naturalWidth`)

	b.keys("#hand-in", kb.Enter)
	b.sees(".outcome", "There is no file")
	b.do(chromedp.SetUploadFiles(chromedp.CSS("[data-way=files] input"), []string{filepath.Join(s.dir, "mine", "main.sh")}))
	b.keys("#try", kb.Enter)
	b.sees("#fate", "This is a trial")
	b.sees("#result", "ok")

	b.open("/contests/sum")
	b.keys("[value=files]", kb.ArrowRight+kb.ArrowRight+"\tmain.sh\t"+strings.TrimSpace(adder))
	s.gate.Lock()
	b.keys("#hand-in", kb.Enter)
	b.sees("#result", "building")
	b.mark()
	s.gate.Unlock()
	b.sees("#result", "ok, 1 of 1 solved")
	b.sees("#fate", "This version counts")
	b.sees(".findings", "saw 1")
	b.unreloaded()

	b.open("/board")
	b.mark()
	s.contestant("rival").judged("exit 1")
	b.sees("#board tbody tr:last-child", "rival")
	b.sees("#board tr.mine", "adder")
	s.organizer.post("/organize/messages", "text", "Ten minutes more")
	b.sees("#news", "Ten minutes more")
	s.restart()
	s.contestant("third").judged("exit 1")
	b.sees("#board", "third")
	b.unreloaded()

	b.open("/messages")
	b.keys("#compose textarea", "May they be negative?\t"+kb.Enter)
	b.sees("#thread", "Not answered yet")
	b.mark()
	s.organizer.post("/organize/messages/2", "text", "They may not.")
	b.sees("#thread", "They may not.")
	b.unreloaded()

	b.do(chromedp.EmulateViewport(360, 700))
	for _, path := range []string{"/", "/contests/sum", "/board", "/board/sum/adder", "/messages", "/account"} {
		b.open(path)
		b.until("document.documentElement.scrollWidth <= 360")
	}
}

func TestAnOrganizersWayThroughABrowser(t *testing.T) {
	s := newSite(t, eventFile("", ""))
	right, lucky := s.contestant("adder"), s.contestant("guesser")
	b := s.browser(s.organizer.Link)
	b.open("/organize")
	s.gate.Lock()
	told := right.upload(adder)
	b.sees("#round table", "adder")
	s.gate.Unlock()
	right.await(told)
	lucky.judged(guesser)

	// An answer that is half typed outlives the next question.
	right.post("/messages", "text", "First?")
	b.open("/messages")
	b.keys("#reply-1 textarea", "Half")
	lucky.post("/messages", "text", "Second?")
	b.sees("#thread", "Second?")
	b.do(chromedp.KeyEvent(" and half\t\t" + kb.Enter))
	b.sees(".done", "That is done")
	right.sees("/messages", "Half and half")

	b.open("/organize/submissions?entry=guesser")
	b.keys("#list td a", kb.Enter)
	b.keys("#upload a[href$=source]", kb.Enter)
	b.sees(".source", "echo 3")

	b.open("/organize")
	b.keys("#preview", kb.Enter)
	b.sees("#operation", "No verdict, score or rank would change")
	b.keys("#close", kb.Enter)
	b.keys("#judge", kb.Enter)
	b.keys("#round a[href='/organize/projector/sum']", kb.Enter)
	b.keys("#step", kb.ArrowRight)
	b.sees("tr.latest", "guesser")
	b.sees("tr.frozen", "adder")
	b.until("!document.querySelector('[aria-busy=true]')")
	b.keys("#step", kb.PageDown)
	b.sees("tr.latest", "adder")

	b.open("/organize")
	b.keys("#publish", kb.Enter)
	b.keys("#reveal", kb.Enter)
	b.sees("#operation", "Revealing is done")
	b.keys("#round a[href='/results/']", kb.Enter)
	b.sees(".podium", "adder")
}

func TestAReplayOfEachGamePlaysInABrowser(t *testing.T) {
	s := newSite(t, "languages: {sh: {extensions: [.sh], run: 'sh {main}'}}\ncontests: {hashi: {}, sokoslide: {}, hamster: {}}")
	team := s.contestant("silent")
	b := s.browser(team.Link)
	for _, contest := range []string{"hashi", "sokoslide", "hamster"} {
		var told Report
		team.send("/api/submissions", "problem", contest, "@main.sh", `printf 'left\nleft\nleft\nstop\n'`).want(http.StatusCreated).decode(&told)
		told = team.await(told)
		b.open("/submissions/" + told.ID)
		b.keys("#verdicts td a", kb.Enter)
		b.until("document.querySelector('#runs:not([aria-busy=true]) canvas.viewport')?.width > 0")
		b.sees("#runs", string(told.Standing.Runs[0].Verdict))
	}
	b.until("(window.last = Number(document.querySelector('#scrub').max)) > 1")
	b.keys("#scrub", kb.Home)
	b.until("document.querySelector('#scrub').value == 0")
	b.keys("#play", kb.Enter)
	b.until("document.querySelector('#scrub').value == window.last")
}

func TestAVisualizersPicturesShowInABrowserToThoseTheyAreFor(t *testing.T) {
	const draw = `svg() { echo "<svg xmlns='http://www.w3.org/2000/svg' width='$1' height='20'><rect width='9' height='9'/></svg>"; }
		svg 31 >"$3/teamimage.svg"; svg 47 >"$3/judgeimage.svg"`
	s := unstartedSite(t, eventFile("live: hidden", ""), map[string]string{"sum/output_visualizer/run": draw})
	s.write("sum/problem.yaml", "problem_format_version: 2025-09\nname: Sum\n")
	s.start()
	team := s.contestant("adder")
	runs := "/submissions/" + team.judged(adder).ID + "/runs/"
	team.get(runs + "2").want(http.StatusNotFound)
	const widths = "[...document.querySelectorAll('main img')].map(picture => picture.naturalWidth).join() == "
	b := s.browser(team.Link)
	b.open(runs + "1")
	b.until(widths + "'31'")
	b.do(chromedp.Navigate(s.organizer.Link))
	b.keys("main button", kb.Enter)
	b.sees("nav", "Organize")
	b.open(runs + "2")
	b.until(widths + "'31,47'")
}

// onePagePDF has no table of offsets, which a reader makes for itself.
const onePagePDF = `%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 200 200]/Contents 4 0 R>> endobj
4 0 obj <</Length 25>> stream
1 0 1 rg 0 0 200 200 re f
endstream endobj
trailer <</Root 1 0 R>>
%%EOF
`

func TestAPDFStatementIsDrawnWithinTheTasksPage(t *testing.T) {
	s := newSite(t, eventFile("", "statement: task.pdf"), map[string]string{"task.pdf": onePagePDF})
	b := s.browser(s.contestant("reader").Link)
	b.open("/contests/sum")
	eventually(t, "the PDF's magenta page", func() bool {
		data, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
		s.check(err)
		shot, err := png.Decode(bytes.NewReader(data))
		s.check(err)
		for x := range shot.Bounds().Dx() {
			if red, green, blue, _ := shot.At(x, 400).RGBA(); red > 0xf000 && green < 0x1000 && blue > 0xf000 {
				return true
			}
		}
		return false
	})
}
