package sandbox

import "fmt"

// A CommandError says that [Spec.Command] cannot be executed. It is the fault
// of whoever gave the command, and not the sandbox's.
type CommandError struct {
	Command, Reason string
}

func (e *CommandError) Error() string {
	return fmt.Sprintf("cannot run %s: %s", e.Command, e.Reason)
}

// A HideError says that a path of [Options.Hide] cannot be kept from programs.
type HideError struct {
	Path, Reason string
}

func (e *HideError) Error() string {
	return fmt.Sprintf("cannot hide %s from entries: %s; move it to a folder of its own, such as one in your home folder", e.Path, e.Reason)
}

// An IsolationError says that the machine does not offer the level that is asked for.
type IsolationError struct {
	Want, Have Isolation
	// Advice says why, and how to fix it.
	Advice string
}

func (e *IsolationError) Error() string {
	return fmt.Sprintf("the sandbox %q is asked for, and this machine offers only %q: %s; or, for entries that you trust, add --sandbox %s",
		e.Want, e.Have, e.Advice, e.Have)
}
