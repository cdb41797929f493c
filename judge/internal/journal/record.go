package journal

import (
	"github.com/podium/podium/judge/internal/build"
	"github.com/podium/podium/judge/internal/check"
	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/job"
)

// A Record is one finished run.
type Record struct {
	RunID
	// Key is the hash of all that the result depends on.
	Key string `json:"key"`
	job.Host
	Result game.RunResult `json:"outcome"`
	// Check is set in the record of a check, which has no level and no other result.
	Check *check.Result `json:"check,omitempty"`
	// Tools has what that check used. The record counts for as long as they stay the same.
	Tools []build.ToolUse `json:"tools,omitempty"`
	// Editions has those of its tools that the check was done with before, or was redone for.
	Editions []string `json:"editions,omitempty"`
	// Attached locates the result's transcript and log.
	Attached Attachment `json:"attached,omitzero"`
	Timed    Timed      `json:"timed,omitzero"`
}

// Timed says where a timed run stood among others.
type Timed struct {
	// Block is the same for just the runs of one block, and Position orders them.
	Block    string `json:"block"`
	Position int    `json:"position"`
	// Mixed is as in a block of package timing.
	Mixed bool `json:"mixed,omitempty"`
}

// A RunID says which run a record is of.
type RunID struct {
	Contest string `json:"contest"`
	// Entry is empty for the game's reference entry.
	Entry    string `json:"entry"`
	Level    string `json:"level"`
	Compiler string `json:"compiler,omitempty"`
	// Block numbers a timed block from 1, and is 0 for a run that is not timed.
	Block int `json:"block,omitempty"`
}

// HiddenRuns says that an entry with these sources was run on a contest's hidden levels.
type HiddenRuns struct {
	Contest string `json:"contest"`
	Entry   string `json:"entry"`
	Source  string `json:"source"`
}

// A line of the journal says one thing.
type line struct {
	Run    *Record     `json:"run,omitempty"`
	Hidden *HiddenRuns `json:"hidden,omitempty"`
	// Fresh names a contest whose earlier records no longer count, and Token that fresh start.
	Fresh string `json:"fresh,omitempty"`
	Token string `json:"token,omitempty"`
	// Finished names a contest whose fresh start has been judged to its end.
	Finished string `json:"finished,omitempty"`
	// Damaged counts the damaged lines that have been reported.
	Damaged int `json:"damaged,omitempty"`
}
