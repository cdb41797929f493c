package hamster

import (
	"math"
	"sync"
	"time"

	"github.com/podium/podium/judge/internal/game"
)

// A clock counts the time that the judge waits for an entry: since its last step, and in all.
// Its limits leave out the time for which the machine stalled the run.
//
// Setting a timer for each wait would slow down every round trip. One timer is set
// for the earliest moment at which a limit could be passed, and set again if none is.
type clock struct {
	limits  game.Limits
	stalled func() time.Duration
	expire  func() // called when a limit is passed during a wait

	mu               sync.Mutex
	timer            *time.Timer
	since            time.Time // the start of this wait; zero while the judge works
	step, total      time.Duration
	stalledAtStep    time.Duration
	stopped, expired bool
}

func startClock(limits game.Limits, stalled func() time.Duration, expire func()) *clock {
	c := &clock{limits: limits, stalled: stalled, expire: expire}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.timer = time.AfterFunc(min(c.left()), c.check)
	return c
}

// left returns what remains of each limit, this wait aside.
func (c *clock) left() (step, total time.Duration) {
	step, total = math.MaxInt64, math.MaxInt64
	stalled := c.stalled()
	if c.limits.Step != 0 {
		step = c.limits.Step - c.step + max(stalled-c.stalledAtStep, 0)
	}
	if c.limits.Total != 0 {
		total = c.limits.Total - c.total + stalled
	}
	return step, total
}

func (c *clock) check() {
	c.mu.Lock()
	defer c.mu.Unlock()
	left := min(c.left())
	if !c.since.IsZero() {
		left -= time.Since(c.since)
	}
	switch {
	case c.stopped:
	case left <= 0 && !c.since.IsZero():
		c.expired = true
		c.expire()
	default:
		c.timer.Reset(max(left, time.Millisecond))
	}
}

// beginWait runs the clocks. Stepped says that there was a step since the last wait.
func (c *clock) beginWait(stepped bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if stepped {
		c.step, c.stalledAtStep = 0, c.stalled()
	}
	c.since = time.Now()
}

// endWait halts the clocks, and reports whether both limits still hold.
func (c *clock) endWait() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	waited := time.Since(c.since)
	c.step, c.total, c.since = c.step+waited, c.total+waited, time.Time{}
	return !c.expired && min(c.left()) > 0
}

// stepFirst reports, once a limit is passed, whether the one on a step was passed first.
func (c *clock) stepFirst() bool {
	step, total := c.left()
	return step <= total
}

func (c *clock) stop() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.stopped = true
	c.timer.Stop()
}
