package job

import (
	"context"
	"errors"
	"time"

	"github.com/podium/podium/judge/internal/build"
	"github.com/podium/podium/judge/internal/check"
	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/judge/results"
)

// A Check is one of a contest's checks, with all that it reads.
type Check struct {
	check.Spec
	// Files is the hash of the tree that is laid over the entry, or empty.
	Files string `json:"files,omitempty"`
	// Levels has the public levels, if the check uses them.
	Levels []game.Level `json:"levels,omitempty"`
	// Ask, if it is set, takes the place of the check: the job only reports the machine's editions of these tools.
	Ask []build.ToolUse `json:"ask,omitempty"`
}

// check does a job's check on its one entry.
func (r *Runner) check(ctx context.Context, job Job, g game.Game) (Report, error) {
	c, program := job.Check, job.Programs[0]
	if len(c.Ask) > 0 {
		return Report{Tools: r.builder.Present(ctx, c.Ask...)}, nil
	}
	if c.UsesLevels() && len(c.Levels) == 0 {
		return Report{}, errors.New("the check runs entries on the public levels, and there are none; add some")
	}
	var files store.Tree
	var err error
	if c.Files != "" {
		if files, err = r.store.Tree(c.Files); err != nil {
			return Report{}, err
		}
	}
	entry := check.Entry{Dir: r.store.TreeDir(program.Entry.Build.Source), Request: program.Entry.Build, Interface: g.Rules().Build}
	for _, level := range c.Levels {
		entry.Levels = append(entry.Levels, check.Level{Name: level.Name, Run: r.watchedRun(job, g, level)})
	}
	result, err := check.Runner{Builder: r.builder, Sandbox: r.sandbox}.Run(ctx, c.Spec, files, entry)
	if missing, ok := errors.AsType[*check.MissingTool](err); ok {
		return Report{Failure: err.Error(), Lacks: missing.Command}, nil
	}
	return Report{Check: &result, Tools: result.Tools}, err
}

// watchedRun returns a function that has the referee run a check's build of the entry on a level.
func (r *Runner) watchedRun(job Job, g game.Game, level game.Level) check.RunFunc {
	return func(ctx context.Context, program build.Program, timeLimit time.Duration, start check.StartFunc) (check.LevelResult, error) {
		loaded, err := level.Load(r.store)
		if err != nil {
			return check.LevelResult{}, err
		}
		run, err := r.NewRun(ctx, job, job.Programs[0], loaded)
		if err != nil {
			return check.LevelResult{}, err
		}
		// A watched program is many times slower, so the check's limit takes the place of the contest's.
		run.Program, run.Start, run.Limits = program, start, stretched(run.Limits, timeLimit)
		result, err := referee(ctx, g, run, Shared)
		if err == nil && result.Verdict == results.JudgeError {
			err = errors.New(result.Message)
		}
		ending := check.LevelResult{Answered: result.Verdict == results.OK || len(result.Transcript) > 0}
		if result.Verdict == results.Crash {
			ending.Crash = result.Message
		}
		return ending, err
	}
}

// stretched sets each limit on time that applies.
func stretched(limits game.Limits, limit time.Duration) game.Limits {
	for _, own := range []*time.Duration{&limits.Time, &limits.Step, &limits.Total, &limits.Startup} {
		if *own != 0 {
			*own = limit
		}
	}
	limits.Wall = 0
	return limits.Complete()
}
