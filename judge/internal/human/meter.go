package human

import "time"

// A Meter tells the user how far the work is, one task at a time. Any goroutine may call it.
type Meter interface {
	// Begin starts a task of so many steps. With a total of 0 it only counts them.
	Begin(label string, total int)
	// Step counts one step of the task as done.
	Step()
	// Note puts a remark beside the task, in the place of the last.
	Note(note string)
	// Idle leaves a time in which nobody could work out of the estimate of the time to go.
	Idle(d time.Duration)
	// End ends the task.
	End()
	// Say prints a line that stays, and Warn marks that line as a warning.
	Say(format string, args ...any)
	Warn(format string, args ...any)
}

// Silent is the meter that shows nothing. Embed it to show only a part.
var Silent Meter = silent{}

type silent struct{}

func (silent) Begin(string, int)   {}
func (silent) Step()               {}
func (silent) Note(string)         {}
func (silent) Idle(time.Duration)  {}
func (silent) End()                {}
func (silent) Say(string, ...any)  {}
func (silent) Warn(string, ...any) {}
