package hamster

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/podium/podium/judge/internal/game"
)

func TestClockLeavesOutAStallOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		begun := time.Now()
		stalled := func() time.Duration { return min(time.Since(begun), time.Minute) }
		c := startClock(game.Limits{Step: time.Second, Total: 10 * time.Second}, stalled, func() {})
		defer c.stop()
		for i, wait := range []time.Duration{time.Minute + time.Second/2, 2 * time.Second} {
			c.beginWait(true)
			time.Sleep(wait)
			if holds := c.endWait(); holds != (i == 0) {
				t.Errorf("after a wait of %v the limits hold: %v", wait, holds)
			}
		}
	})
}
