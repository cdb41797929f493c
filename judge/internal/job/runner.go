package job

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"github.com/podium/podium/judge/internal/build"
	"github.com/podium/podium/judge/internal/check"
	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/sandbox"
	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/judge/results"
)

// A Runner does single jobs on this machine. Many goroutines may use it at once.
type Runner struct {
	// Jobs is the most shared jobs at once. With 0, all cores are used as far as memory allows.
	Jobs int

	games   game.List
	store   store.Store
	sandbox *sandbox.Sandbox
	builder *build.Builder
	// builds maps the hash of a request to a func() (build.Result, error) that builds once.
	builds sync.Map
	// slots maps a memory limit to its [Runner.machineSlots].
	slots sync.Map
}

// NewRunner returns a runner for the entries and levels in a store.
func NewRunner(games game.List, s store.Store, box *sandbox.Sandbox) *Runner {
	return &Runner{games: games, store: s, sandbox: box, builder: build.New(build.Options{Cache: build.DefaultCache(), Sandbox: box})}
}

// Execute does a job when the machine's scheduler has room for it. An error means
// that no job can be done, as at the end of the context.
func (r *Runner) Execute(ctx context.Context, job Job) (Report, error) {
	release, err := Reserve(ctx, job.Mode, max(r.Jobs, r.machineSlots(job)))
	if err != nil {
		return Report{}, err
	}
	defer release()
	host := Host{Sandbox: r.sandbox.Isolation()}
	report, err := r.execute(ctx, job)
	if ctx.Err() != nil {
		return Report{}, ctx.Err()
	}
	if err != nil {
		return job.Failed(err.Error(), host), nil
	}
	report.Host = host
	return report, nil
}

// machineSlots is the number of such jobs that the cores and the memory can take at once.
func (r *Runner) machineSlots(job Job) int {
	memory := job.Contest.Limits.Memory
	if job.Check != nil {
		memory = max(memory, check.MemoryLimit)
	}
	slots, known := r.slots.Load(memory)
	if !known {
		slots, _ = r.slots.LoadOrStore(memory, sandbox.Slots(int64(memory)))
	}
	return slots.(int)
}

func (r *Runner) execute(ctx context.Context, job Job) (Report, error) {
	g, err := r.games.Open(job.Contest.Game)
	if err != nil {
		return Report{}, err
	}
	if job.Check != nil {
		return r.check(ctx, job, g)
	}
	if job.Level == nil {
		// The cache is asked again, since a build that was damaged or had failed may have been fixed.
		r.builds.Delete(buildKey(job.Contest, job.Programs[0].Entry.Build))
		result, err := r.build(ctx, job.Contest, job.Programs[0].Entry.Build, g.Rules().Build)
		return Report{Build: result}, err
	}
	level, err := job.Level.Load(r.store)
	if err != nil {
		return Report{}, err
	}
	// All is prepared first, so that the programs of a timed block run back to back.
	runs, failures := make([]game.Run, len(job.Programs)), make([]error, len(job.Programs))
	for i, program := range job.Programs {
		runs[i], failures[i] = r.newRun(ctx, g, job, program, level)
	}
	report := Report{Results: make([]game.RunResult, len(runs))}
	for i, run := range runs {
		if failures[i] == nil {
			report.Results[i], failures[i] = referee(ctx, g, run, job.Mode)
		}
		if failures[i] != nil {
			report.Results[i] = game.RunResult{Verdict: results.JudgeError, Message: failures[i].Error()}
		}
	}
	return report, nil
}

// busyRetries is how often a run that is alone is done again if it was kept waiting for a CPU.
const busyRetries = 2

// ErrBusy is the judge's failure on a run that other programs kept from a CPU each time.
var ErrBusy = errors.New("other programs kept this run waiting for a CPU; judge again when the machine is less busy")

func referee(ctx context.Context, g game.Game, run game.Run, mode Mode) (result game.RunResult, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the referee panicked: %v", cause)
		}
	}()
	for range 1 + busyRetries {
		// A shared run goes back to the engine, which asks for it alone.
		if result, err = g.Referee(ctx, run); err != nil || mode == Shared || !CPUStarved(result) {
			return result, err
		}
	}
	return game.RunResult{}, ErrBusy
}

// NewRun builds a program of a job, and returns it ready for the game's referee.
func (r *Runner) NewRun(ctx context.Context, job Job, program Program, level game.Level) (game.Run, error) {
	g, err := r.games.Open(job.Contest.Game)
	if err != nil {
		return game.Run{}, err
	}
	return r.newRun(ctx, g, job, program, level)
}

func (r *Runner) newRun(ctx context.Context, g game.Game, job Job, program Program, level game.Level) (game.Run, error) {
	result, err := r.build(ctx, job.Contest, program.Entry.Build, g.Rules().Build)
	if err != nil {
		return game.Run{}, err
	}
	at := slices.IndexFunc(result.Programs, func(p build.Program) bool { return p.Compiler == program.Compiler })
	if at < 0 {
		return game.Run{}, fmt.Errorf("the entry built once, but not on this machine: %s", result.Failure)
	}
	run := game.Run{
		Level: level, Limits: job.Contest.Limits, Program: result.Programs[at], Start: r.sandbox.Start,
		Sources: r.store.TreeDir(program.Entry.Build.Source), Language: result.Language, Unchecked: result.Unchecked, Main: result.Main, Programs: map[string]build.Program{},
	}
	run.Program.Spec.Pin = job.Mode == Timed
	for name, own := range g.Rules().Programs {
		if built, err := r.taskProgram(ctx, job.Contest, own, program.Entry.Build); err == nil {
			built.Spec.Pin = job.Mode == Timed
			run.Programs[name] = built
		} else if !own.Optional {
			return game.Run{}, err
		}
	}
	if newKeys := g.Rules().NewEntryKeys; newKeys != nil {
		run.EntryKeys = newKeys()
		err = json.Unmarshal(program.Entry.Keys, run.EntryKeys)
	}
	return run, err
}

// taskProgram builds a task's own, with the event's languages and none of the contest's restrictions.
func (r *Runner) taskProgram(ctx context.Context, contest *Contest, own game.TaskProgram, entry build.Request) (build.Program, error) {
	own.Request.Policy.Defined, own.Request.Fresh = entry.Policy.Defined, entry.Fresh
	dir := filepath.Join(r.store.TreeDir(contest.Game.Assets), own.Folder)
	result, err := r.buildOnce(ctx, store.HashOf(own.Request), dir, own.Request, build.Interface{})
	if err == nil && len(result.Programs) == 0 {
		err = errors.New(result.Failure)
	}
	if err != nil {
		return build.Program{}, fmt.Errorf("the task's own program %s does not build: %w", own.Folder, err)
	}
	return result.Programs[0], nil
}

func (r *Runner) build(ctx context.Context, contest *Contest, request build.Request, iface build.Interface) (build.Result, error) {
	if iface.Include != "" {
		iface.IncludeDir = filepath.Join(r.store.TreeDir(contest.Game.Assets), game.IncludeFolder)
	}
	return r.buildOnce(ctx, buildKey(contest, request), r.store.TreeDir(request.Source), request, iface)
}

func (r *Runner) buildOnce(ctx context.Context, key, dir string, request build.Request, iface build.Interface) (build.Result, error) {
	once, _ := r.builds.LoadOrStore(key, sync.OnceValues(func() (build.Result, error) {
		return r.builder.Build(ctx, dir, request, iface)
	}))
	result, err := once.(func() (build.Result, error))()
	if err != nil || len(result.Programs) == 0 {
		r.builds.Delete(key) // the cause may pass
	}
	return result, err
}

func buildKey(contest *Contest, request build.Request) string {
	return store.HashOf(contest.Game, request)
}
