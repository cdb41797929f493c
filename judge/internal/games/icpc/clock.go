package icpc

import (
	"sync"
	"time"
)

// A clock holds the entry of a dialogue to its elapsed time. Like a chess clock it
// leaves out the validator's turns, but whose turn a silence was shows only when
// one side ends it, by speaking or by ending.
type clock struct {
	limit time.Duration
	// A silence that may yet prove to be the validator's can outlast the limit by
	// patience. After the validator's own turn it cannot, unless slow is set.
	patience time.Duration
	slow     bool
	// now is the time since the entry's start.
	now func() time.Duration

	mu sync.Mutex
	// used and lent are the sums of the entry's turns and of the validator's.
	// waited is the part of lent that came before one of the entry's.
	used, lent, waited time.Duration
	// answered says that the latest turn was the validator's.
	answered bool
	// late says that the entry has passed its limit, and doubted that only a silence says so.
	late, doubted bool
}

func (c *clock) entryMoved() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.used, c.waited, c.answered = c.now()-c.lent, c.lent, false
	c.late = c.late || c.used > c.limit
}

func (c *clock) validatorMoved() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lent, c.answered = c.now()-c.used, true
}

// expire says that the entry is to be stopped, and then stays at that.
func (c *clock) expire() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if over := c.now() - c.lent - c.limit; !c.late && (c.answered && !c.slow && over > 0 || over > c.patience) {
		c.late, c.doubted = true, true
	}
	return c.late
}

// read is for an entry that has ended.
func (c *clock) read() (waited time.Duration, late, doubted bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.waited, c.late, c.doubted
}
