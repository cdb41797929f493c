// Package job is the unit of work. A job is a plain value that names its entries
// and levels by hash, so the same job runs here, in a self-test or on a worker.
package job

import (
	"context"
	"encoding/json"

	"github.com/podium/podium/judge/internal/build"
	"github.com/podium/podium/judge/internal/check"
	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/sandbox"
	"github.com/podium/podium/judge/results"
)

// A Job builds entries and, if it has a level, runs them on it one after another.
type Job struct {
	Contest  *Contest  `json:"contest"`
	Programs []Program `json:"players"`
	// Level is nil in a job that only builds its one program, or does a Check on it.
	Level *game.Level `json:"level,omitempty"`
	Check *Check      `json:"check,omitempty"`
	Mode  Mode        `json:"mode,omitempty"`
	// Block tells a timed block from every other of the same programs and level.
	Block string `json:"block,omitempty"`
}

// OnlyBuilds says that the job has neither a level nor a check.
func (j Job) OnlyBuilds() bool { return j.Level == nil && j.Check == nil }

// A Mode says what may run beside a job.
type Mode string

// The modes of a job.
const (
	// Shared jobs run side by side.
	Shared Mode = ""
	// An Alone job has the machine to itself.
	Alone Mode = "alone"
	// A Timed job is alone, and pinned to one CPU.
	Timed Mode = "timed"
)

// A Contest is what all jobs of one contest share.
type Contest struct {
	Name   string      `json:"name"`
	Game   game.Spec   `json:"game"`
	Limits game.Limits `json:"limits"`
}

// An Entry is all that it takes to build and run one.
type Entry struct {
	Name  string        `json:"name"`
	Build build.Request `json:"build"`
	// Keys holds the game's own keys of entry.yaml.
	Keys json.RawMessage `json:"keys,omitempty"`
}

// A Program is an entry as one compiler builds it.
type Program struct {
	Entry    *Entry `json:"entry"`
	Compiler string `json:"compiler,omitempty"`
}

// A Report is what came of a job.
type Report struct {
	// Build is the result of a job without a level.
	Build build.Result `json:"build,omitzero"`
	// Check is the result of a job with a check.
	Check *check.Result `json:"check,omitempty"`
	// Tools has what a check used, or what the machine has of those that [Check.Ask] names.
	Tools []build.ToolUse `json:"tools,omitempty"`
	// Failure says why the judge could not build, or check.
	Failure string `json:"failure,omitempty"`
	// Lacks names the program for want of which a check failed, so that another machine may do it.
	Lacks string `json:"lacks,omitempty"`
	// Results has one element for each program of a job with a level.
	Results []game.RunResult `json:"outcomes,omitempty"`
	Host    Host             `json:"site"`
}

// A Host is where a job was done.
type Host struct {
	Sandbox sandbox.Isolation `json:"sandbox"`
	// Worker, its Machine and the Toolchains that it used for the job are empty
	// on the organizer's own machine.
	Worker     string   `json:"worker,omitempty"`
	Machine    string   `json:"machine,omitempty"`
	Toolchains []string `json:"toolchains,omitempty"`
}

// Failed is the report of a job that the judge could not do.
func (j Job) Failed(cause string, host Host) Report {
	if j.Level == nil {
		return Report{Failure: cause, Host: host}
	}
	report := Report{Host: host}
	for range j.Programs {
		report.Results = append(report.Results, game.RunResult{Verdict: results.JudgeError, Message: cause})
	}
	return report
}

// A Batch is jobs of one contest and one mode, which may be done in any order.
type Batch struct {
	Jobs []Job
	// Wanted is asked just before a job would start. If it says no, the job is dropped.
	Wanted func(index int) bool
	// Done receives each job's report, once. An error ends the batch.
	// No two calls of Done and Wanted overlap.
	Done func(index int, report Report) error
	// Optional jobs fail if no machine that is present has their toolchain.
	// Others wait for one that has.
	Optional bool
}

// An Executor does jobs, on this machine or on others.
type Executor interface {
	// Do returns when every wanted job is done. The judge's failure on one job is
	// in that job's report; an error means that the batch could not go on.
	Do(ctx context.Context, batch Batch) error
}
