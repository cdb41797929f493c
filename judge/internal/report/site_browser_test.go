package report

import (
	"context"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/podium/podium/judge/results"
)

// A browser shows a site from a folder. When its test ends, it fails it for any
// message on the console and any request that left that folder.
type browser struct {
	testing.TB
	ctx       context.Context
	dir, root string

	mu         sync.Mutex
	complaints []string
}

func browse(tb testing.TB, round results.Round, replay replayer) *browser {
	tb.Helper()
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		tb.Skip("needs chromium: it runs the site's scripts")
	}
	b := &browser{TB: tb, dir: tb.TempDir()}
	b.root = (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(b.dir), "/") + "/"}).String()
	for name, data := range writtenSite(tb, round, replay) {
		file := filepath.Join(b.dir, name)
		b.check(os.MkdirAll(filepath.Dir(file), 0o755))
		b.check(os.WriteFile(file, []byte(data), 0o644))
	}

	const patience = 3 * time.Minute
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(chromium), chromedp.WindowSize(1280, 900), chromedp.WSURLReadTimeout(patience))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	ctx, stopClock := context.WithTimeout(context.Background(), patience)
	ctx, stopBrowser := chromedp.NewExecAllocator(ctx, options...)
	ctx, stopTab := chromedp.NewContext(ctx)
	b.ctx = ctx
	tb.Cleanup(func() {
		stopTab()
		stopBrowser()
		stopClock()
		if complaints := b.takeComplaints(); len(complaints) > 0 {
			tb.Errorf("the browser complains: %q", complaints)
		}
	})
	b.check(chromedp.Listen(ctx, b.observe))
	return b
}

func (b *browser) observe(event any) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch event := event.(type) {
	case *network.EventRequestWillBeSent:
		if to := event.Request.URL; !strings.HasPrefix(to, b.root) && !strings.HasPrefix(to, "data:") {
			b.complaints = append(b.complaints, "request for "+to)
		}
	case *runtime.EventExceptionThrown:
		b.complaints = append(b.complaints, event.ExceptionDetails.Exception.Description)
	case *runtime.EventConsoleAPICalled:
		b.complaints = append(b.complaints, "console."+string(event.Type))
	case *log.EventEntryAdded:
		b.complaints = append(b.complaints, event.Entry.Text)
	}
}

func (b *browser) takeComplaints() []string {
	b.mu.Lock()
	defer b.mu.Unlock()
	complaints := b.complaints
	b.complaints = nil
	return complaints
}

func (b *browser) check(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func (b *browser) do(actions ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	b.check(chromedp.Do(b.ctx, actions...))
}

// open loads a page afresh, and waits for its replay if it has one.
func (b *browser) open(page string) {
	b.Helper()
	b.do(chromedp.Navigate("about:blank"), chromedp.Navigate(b.root+page))
	b.await(`!document.querySelector("[aria-busy=true]")`)
}

// await asks again and again until a condition holds. chromedp.Poll would ask in
// the context that it last heard of, which may be that of the page before.
func (b *browser) await(condition string) {
	b.Helper()
	for deadline := time.Now().Add(time.Minute); !evaluate[bool](b, condition); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			b.Fatalf("gave up waiting for %s", condition)
		}
	}
}

func evaluate[T any](b *browser, expression string) T {
	b.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
	b.check(err)
	return value
}

// texts returns the text of each element that a selector finds.
func (b *browser) texts(selector string) []string {
	b.Helper()
	return evaluate[[]string](b, "[...document.querySelectorAll(`"+selector+"`)].map(element => element.textContent)")
}

func (b *browser) wantTexts(selector string, want ...string) {
	b.Helper()
	if got := b.texts(selector); !slices.Equal(got, want) {
		b.Errorf("%s: got %q, want %q", selector, got, want)
	}
}
