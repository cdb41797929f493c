package report

import (
	"context"
	"os"
	"os/exec"
	"strings"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// chromium also plays a phone and a dark theme, and reports each request that leaves the site.
type chromium struct {
	ctx context.Context
}

func startChromium(b *browser) driver {
	b.Helper()
	program, err := exec.LookPath("chromium")
	if err != nil {
		b.Skip("needs chromium: it runs the site's scripts")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(program), chromedp.WindowSize(1280, 900), chromedp.WSURLReadTimeout(browserPatience),
		// Back then loads a page anew, as it may in any browser.
		chromedp.Flag("disable-back-forward-cache", true))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	ctx, stopClock := context.WithTimeout(context.Background(), browserPatience)
	ctx, stopBrowser := chromedp.NewExecAllocator(ctx, options...)
	ctx, stopTab := chromedp.NewContext(ctx)
	b.Cleanup(func() {
		stopTab()
		stopBrowser()
		stopClock()
	})
	b.check(chromedp.Listen(ctx, func(event any) {
		switch event := event.(type) {
		case *network.EventRequestWillBeSent:
			if to := event.Request.URL; !strings.HasPrefix(to, b.root) && !strings.HasPrefix(to, "data:") {
				b.complain("request for " + to)
			}
		case *runtime.EventExceptionThrown:
			b.complain(event.ExceptionDetails.Exception.Description)
		case *runtime.EventConsoleAPICalled:
			b.complain("console." + string(event.Type))
		case *log.EventEntryAdded:
			b.complain(event.Entry.Text)
		}
	}))
	return chromium{ctx}
}

func (c chromium) navigate(address string) error {
	return chromedp.Do(c.ctx, chromedp.Navigate(address))
}

func (c chromium) evaluate(expression string) (string, error) {
	return chromedp.Run(c.ctx, chromedp.Evaluate[string](expression, chromedp.EvalAwaitPromise))
}

func (c chromium) press(keys string) error {
	return chromedp.Do(c.ctx, chromedp.KeyEvent(keys))
}

func (c chromium) drag(from, to point) error {
	for _, event := range []input.DispatchMouseEventParams{
		{Type: "mousePressed", X: from.X, Y: from.Y}, {Type: "mouseMoved", X: to.X, Y: to.Y}, {Type: "mouseReleased", X: to.X, Y: to.Y},
	} {
		event.Button, event.ClickCount = "left", 1
		if _, err := chromedp.Call(c.ctx, input.DispatchMouseEvent, event); err != nil {
			return err
		}
	}
	return nil
}

// swipe drags a finger in small moves, so that the browser can take it for scrolling.
func (c chromium) swipe(from point, down float64) {
	const moves = 6
	touch := func(event input.DispatchTouchEventParams) {
		must(chromedp.Call(c.ctx, input.DispatchTouchEvent, event))
	}
	touch(input.DispatchTouchEventParams{Type: "touchStart", TouchPoints: []*input.TouchPoint{{X: from.X, Y: from.Y}}})
	for i := range moves {
		touch(input.DispatchTouchEventParams{Type: "touchMove", TouchPoints: []*input.TouchPoint{{X: from.X, Y: from.Y + down*float64(i+1)/moves}}})
	}
	touch(input.DispatchTouchEventParams{Type: "touchEnd", TouchPoints: []*input.TouchPoint{}})
}

// The part of a common phone's screen that its browser leaves to the page.
const phoneWidth, phoneHeight = 390, 664

func (c chromium) becomePhone() error {
	return chromedp.Do(c.ctx, chromedp.EmulateViewport(phoneWidth, phoneHeight, chromedp.EmulateMobile, chromedp.EmulateTouch))
}

func (c chromium) setTheme(theme string) {
	must(chromedp.Call(c.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: theme}},
	}))
}
