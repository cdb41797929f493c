package tui

import (
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/human"
)

// linesEvery is the pause between plain lines about one long task.
const linesEvery = 30 * time.Second

// IsColorTerminal reports whether w is a terminal on which colour and animation are welcome.
func IsColorTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}

// A Meter is a [human.Meter] that shows bars on a terminal, and plain lines anywhere else.
type Meter struct {
	out io.Writer

	mu   sync.Mutex
	task *task
}

type task struct {
	label       string
	total, done int
	note        string
	begun, told time.Time
	idle        time.Duration
	bars        *mpb.Progress // nil for plain lines
	bar         *mpb.Bar
	shown       atomic.Value // the status, for the goroutine that draws
}

// NewMeter returns a meter that writes to out.
func NewMeter(out io.Writer) *Meter {
	return &Meter{out: out}
}

// Begin starts a task of so many steps. With a total of 0 it only counts them.
func (m *Meter) Begin(label string, total int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	t := &task{label: human.SafeLine(label), total: total, begun: time.Now(), told: time.Now()}
	m.task = t
	t.shown.Store(t.status())
	if !IsColorTerminal(m.out) {
		return
	}
	filler := mpb.BarFillerBuilder(mpb.BarStyle().Lbound("").Filler("━").Tip("╸").Padding("·").Rbound(""))
	if total == 0 {
		filler = mpb.SpinnerStyle().PositionLeft()
	}
	t.bars = mpb.New(mpb.WithOutput(m.out), mpb.WithRefreshRate(250*time.Millisecond))
	// A bar that gets its total later stays until End removes it.
	t.bar = t.bars.New(0, filler, mpb.BarWidth(24),
		mpb.PrependDecorators(decor.Name(t.label)),
		mpb.AppendDecorators(decor.Any(func(decor.Statistics) string { return t.shown.Load().(string) })))
	t.bar.SetTotal(int64(total), false)
}

// Step counts one step of the task as done.
func (m *Meter) Step() {
	m.update(func(t *task) {
		if t.done++; t.bar != nil {
			t.bar.Increment()
		}
	})
}

// Note puts a remark beside the task, in the place of the last.
func (m *Meter) Note(note string) {
	m.update(func(t *task) { t.note = human.SafeLine(note) })
}

// Idle leaves a time in which nobody could work out of the estimate of the time to go.
func (m *Meter) Idle(d time.Duration) {
	m.update(func(t *task) { t.idle += d })
}

func (m *Meter) update(change func(*task)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	t := m.task
	if t == nil {
		return
	}
	change(t)
	if t.bar != nil {
		t.shown.Store(t.status())
	} else if time.Since(t.told) >= linesEvery {
		fmt.Fprintf(m.out, "%s: %s\n", t.label, t.status())
		t.told = time.Now()
	}
}

func (t *task) status() string {
	status := fmt.Sprint(t.done)
	if t.total > 0 {
		status += fmt.Sprintf(" of %d", t.total)
	}
	if t.done > 0 && t.done < t.total {
		left := max(time.Since(t.begun)-t.idle, 0) / time.Duration(t.done) * time.Duration(t.total-t.done)
		status += fmt.Sprintf(", about %s to go", game.FormatDuration(left.Round(time.Second)))
	}
	if t.note != "" {
		status += ", " + t.note
	}
	return status
}

// End ends the task. Among plain lines, it leaves one that sums the task up.
func (m *Meter) End() {
	m.mu.Lock()
	defer m.mu.Unlock()
	t := m.task
	m.task = nil
	switch {
	case t.bar != nil:
		t.bar.Abort(true)
		t.bars.Wait()
	case t.done > 0:
		fmt.Fprintf(m.out, "%s: %d in %.1f s\n", t.label, t.done, time.Since(t.begun).Seconds())
	}
}

// Say prints a line that stays.
func (m *Meter) Say(format string, args ...any) {
	m.mu.Lock()
	defer m.mu.Unlock()
	out := m.out
	if m.task != nil && m.task.bars != nil {
		out = m.task.bars
	}
	fmt.Fprintln(out, human.SafeText(fmt.Sprintf(format, args...)))
}

// Warn prints a warning.
func (m *Meter) Warn(format string, args ...any) {
	m.Say("warning: "+format, args...)
}
