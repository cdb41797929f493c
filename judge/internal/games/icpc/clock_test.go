package icpc

import (
	"testing"
	"time"
)

func TestTheClockLeavesOutTheValidatorsTurns(t *testing.T) {
	// Each character is a second, at whose end the entry (>) or the validator (<) may move.
	for dialogue, want := range map[string]bool{
		"<...":          false,
		"<....":         true,
		"...>":          true,
		">.......":      false,
		">........":     true,
		">.....<>....<": false,
		"..<..<..<..>":  false,
		"<.><.>":        true,
		"<.><.><":       true,
	} {
		var now time.Duration
		c := clock{limit: 3 * time.Second, patience: usualPatience, now: func() time.Duration { return now }}
		for _, event := range dialogue {
			switch now += time.Second; event {
			case '>':
				c.entryMoved()
			case '<':
				c.validatorMoved()
			}
		}
		if got := c.expire(); got != want {
			t.Errorf("after %s the entry is late: %v", dialogue, got)
		}
	}
}
