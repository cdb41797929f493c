package game

import (
	"context"
	"errors"
	"time"

	"github.com/podium/podium/judge/internal/build"
	"github.com/podium/podium/judge/internal/sandbox"
	"github.com/podium/podium/judge/results"
)

// ErrUnprovable marks a transcript that cannot be checked again.
var ErrUnprovable = errors.New("cannot be rechecked")

// A Run is one entry on one level, ready for its referee.
type Run struct {
	Level  Level
	Limits Limits
	// EntryKeys is what [Rules.NewEntryKeys] returned, filled in.
	EntryKeys any
	Program   build.Program
	// Sources is the folder of the entry's files as they were handed in. Language
	// and Main are as in [build.Result].
	Sources, Language, Main string
	// Programs are a task's own, by name. They are pinned where the entry is.
	Programs map[string]build.Program
	// Unchecked says that the game has source rules, and that the entry could not be checked against them.
	Unchecked bool
	// Start starts a program in the sandbox.
	Start func(context.Context, sandbox.Spec) (sandbox.Process, error)
}

// Spec returns the entry's command under the run's limits.
func (m Run) Spec() sandbox.Spec {
	spec := m.Program.Spec
	spec.Limits = sandbox.Limits{
		CPU:       m.Limits.Time,
		Wall:      m.Limits.Wall,
		Memory:    int64(m.Limits.Memory),
		Stack:     int64(m.Limits.Stack),
		Collected: int64(m.Limits.Output),
	}
	return spec
}

// A RunResult is a referee's verdict on a run, with its figures.
type RunResult struct {
	Verdict results.Verdict `json:"verdict"`
	Score   float64         `json:"score,omitempty"`
	// Details holds a figure for each of [Rules.Columns].
	Details map[string]float64 `json:"details,omitempty"`
	// Message explains a verdict other than ok in a line or two. It may quote
	// the level and the entry, and so is never published.
	Message string `json:"message,omitempty"`
	// Overdue says that a limit on elapsed time ended the run.
	Overdue bool `json:"overdue,omitempty"`
	// Starved says that it was overdue because the machine was too busy to run it.
	Starved bool `json:"starved,omitempty"`

	// Elapsed is the time that the game counts, and Startup the time before `ready`.
	Elapsed time.Duration `json:"elapsed,omitempty"`
	Startup time.Duration `json:"startup,omitempty"`
	// Wall, CPU, Waited and Memory are as in [sandbox.Usage], but Waited is at least the stall.
	Wall   time.Duration `json:"wall,omitempty"`
	CPU    time.Duration `json:"cpu,omitempty"`
	Waited time.Duration `json:"waited,omitempty"`
	Memory int64         `json:"memory,omitempty"`

	// Transcript is what the entry did, as text of bounded size, in the form that
	// [Game.Recheck] reads.
	Transcript []byte `json:"-"`
	// Log is the head and the tail of the entry's standard error.
	Log []byte `json:"-"`
	// Feedback holds the pictures and the [TeamMessage] that a task's own programs left, by file name.
	Feedback map[string][]byte `json:"-"`
}
