package report

import (
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/podium/podium/judge/results"
)

const browserPatience = 5 * time.Minute

// A driver is a running browser of one make.
type driver interface {
	navigate(address string) error
	// evaluate awaits an expression whose value is a string.
	evaluate(expression string) (string, error)
	press(keys string) error
	// drag presses the mouse button at one point, and lets go of it at another.
	drag(from, to point) error
}

type point struct{ X, Y float64 }

// A browser shows a site from a folder. When its test ends, it fails it for any message on the console.
type browser struct {
	testing.TB
	driver
	dir, root string

	mu         sync.Mutex
	complaints []string
}

func browse(tb testing.TB, start func(*browser) driver, round results.Round, replay replayer) *browser {
	tb.Helper()
	b := &browser{TB: tb, dir: tb.TempDir()}
	b.root = (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(b.dir), "/") + "/"}).String()
	tb.Cleanup(func() {
		if complaints := b.takeComplaints(); len(complaints) > 0 {
			tb.Errorf("the browser complains: %q", complaints)
		}
	})
	b.driver = start(b)
	for name, data := range writtenSite(tb, round, replay) {
		b.write(name, data)
	}
	return b
}

func (b *browser) write(name, data string) {
	file := filepath.Join(b.dir, name)
	b.check(os.MkdirAll(filepath.Dir(file), 0o755))
	b.check(os.WriteFile(file, []byte(data), 0o644))
}

func (b *browser) complain(complaint string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.complaints = append(b.complaints, complaint)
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

// open loads a page afresh, and waits for its replay if it has one.
func (b *browser) open(page string) {
	b.Helper()
	b.check(b.navigate("about:blank"))
	b.check(b.navigate(b.root + page))
	b.await(`!document.querySelector("[aria-busy=true]")`)
}

// await asks again and again until a condition holds, also while one page gives way to another.
func (b *browser) await(condition string) {
	b.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
		holds, err := b.evaluate("String(Boolean(" + condition + "))")
		if holds == "true" {
			return
		}
		if time.Now().After(deadline) {
			b.Fatalf("gave up waiting for %s (%v)", condition, err)
		}
	}
}

func evaluate[T any](b *browser, expression string) (value T) {
	b.Helper()
	text, err := b.evaluate("Promise.resolve(" + expression + ").then(value => JSON.stringify(value ?? null))")
	b.check(err)
	b.check(json.Unmarshal([]byte(text), &value))
	return value
}

// centre brings an element into view, and returns where it is.
func (b *browser) centre(selector string) point {
	b.Helper()
	return evaluate[point](b, fmt.Sprintf(`[document.querySelector(%q)].map(element => {
		element.scrollIntoView({block: "center", inline: "center"});
		const {x, y, width, height} = element.getBoundingClientRect();
		return {x: x + width / 2, y: y + height / 2};
	})[0]`, selector))
}

func (b *browser) click(selector string) {
	b.Helper()
	at := b.centre(selector)
	b.check(b.drag(at, at))
}

func (b *browser) keys(keys ...string) {
	b.Helper()
	b.check(b.press(strings.Join(keys, "")))
}

// choose picks an option of a <select>.
func (b *browser) choose(selector, value string) {
	b.Helper()
	evaluate[bool](b, fmt.Sprintf(`Object.assign(document.querySelector(%q), {value: %q}).dispatchEvent(new Event("change"))`, selector, value))
}

// texts returns the text of each element that a selector finds and the page shows.
func (b *browser) texts(selector string) []string {
	b.Helper()
	return evaluate[[]string](b, fmt.Sprintf(`[...document.querySelectorAll(%q)].filter(element => element.checkVisibility()).map(element => element.textContent)`, selector))
}

func (b *browser) wantTexts(selector string, want ...string) {
	b.Helper()
	if got := b.texts(selector); !slices.Equal(got, want) {
		b.Errorf("%s: got %q, want %q", selector, got, want)
	}
}

// wantInView fails unless a selector finds elements, and all of them are shown whole
// within the window's width and, if asked, its height.
func (b *browser) wantInView(selector string, height bool) {
	b.Helper()
	inView := evaluate[[]bool](b, fmt.Sprintf(`[...document.querySelectorAll(%q)].map(element => {
		const box = element.getBoundingClientRect(), card = element.closest(".card").getBoundingClientRect();
		return box.width > 0 && box.left >= 0 && box.right <= Math.min(innerWidth, card.right) && (!%t || box.top >= 0 && box.bottom <= innerHeight + 1);
	})`, selector, height))
	if len(inView) == 0 || slices.Contains(inView, false) {
		b.Errorf("%s in view: %v", selector, inView)
	}
}
