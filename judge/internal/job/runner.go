package job

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/podium/podium/judge/internal/build"
	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/sandbox"
	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/judge/results"
)

// A Runner does single jobs on this machine. Many goroutines may use it at once.
type Runner struct {
	games   game.List
	store   store.Store
	sandbox *sandbox.Sandbox
	builder *build.Builder
	// builds maps the hash of a request to a func() (build.Result, error) that builds once.
	builds sync.Map
}

// NewRunner returns a runner for the entries and levels in a store.
func NewRunner(games game.List, s store.Store, box *sandbox.Sandbox) *Runner {
	return &Runner{games: games, store: s, sandbox: box, builder: build.New(build.Options{Cache: build.DefaultCache(), Sandbox: box})}
}

// Execute does a job. Its only error is the end of the context.
func (r *Runner) Execute(ctx context.Context, job Job) (Report, error) {
	site := Host{Sandbox: r.sandbox.Level()}
	report, err := r.execute(ctx, job)
	if ctx.Err() != nil {
		return Report{}, ctx.Err()
	}
	if err != nil {
		return job.Failed(err.Error(), site), nil
	}
	report.Host = site
	return report, nil
}

func (r *Runner) execute(ctx context.Context, job Job) (Report, error) {
	g, err := r.games.Open(job.Contest.Game)
	if err != nil {
		return Report{}, err
	}
	if job.Level == nil {
		result, err := r.build(ctx, job.Contest, job.Programs[0].Entry.Build, g.Rules().Build)
		return Report{Build: result}, err
	}
	level, err := job.Level.Load(r.store)
	if err != nil {
		return Report{}, err
	}
	// All is prepared first, so that the players of a timed block run back to back.
	matches, failures := make([]game.Run, len(job.Programs)), make([]error, len(job.Programs))
	for i, player := range job.Programs {
		matches[i], failures[i] = r.NewRun(ctx, job, player, level)
	}
	report := Report{Results: make([]game.RunResult, len(matches))}
	for i, match := range matches {
		if failures[i] == nil {
			report.Results[i], failures[i] = play(ctx, g, match, job.Mode)
		}
		if failures[i] != nil {
			report.Results[i] = game.RunResult{Verdict: results.JudgeError, Message: failures[i].Error()}
		}
	}
	return report, nil
}

func play(ctx context.Context, g game.Game, match game.Run, mode Mode) (outcome game.RunResult, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the referee panicked: %v", cause)
		}
	}()
	outcome, err = g.Referee(ctx, match)
	// Something outside the judge can take the CPU from a timed run.
	if err == nil && mode == Timed && CPUStarved(outcome) {
		return g.Referee(ctx, match)
	}
	return outcome, err
}

// NewRun builds a player of a job, and returns it ready for the game's referee.
func (r *Runner) NewRun(ctx context.Context, job Job, player Program, level game.Level) (game.Run, error) {
	g, err := r.games.Open(job.Contest.Game)
	if err != nil {
		return game.Run{}, err
	}
	result, err := r.build(ctx, job.Contest, player.Entry.Build, g.Rules().Build)
	if err != nil {
		return game.Run{}, err
	}
	at := slices.IndexFunc(result.Programs, func(p build.Program) bool { return p.Compiler == player.Compiler })
	if at < 0 {
		return game.Run{}, fmt.Errorf("the entry built once, but not on this machine: %s", result.Failure)
	}
	match := game.Run{Level: level, Limits: job.Contest.Limits, Program: result.Programs[at], Start: r.sandbox.Start}
	if request := g.Rules().Validator; request != nil {
		if match.Validator, err = r.helper(ctx, job.Contest, *request, player.Entry.Build.Policy); err != nil {
			return game.Run{}, err
		}
	}
	match.Program.Spec.Pin, match.Validator.Spec.Pin = job.Mode == Timed, job.Mode == Timed
	if newKeys := g.Rules().NewEntryKeys; newKeys != nil {
		match.EntryKeys = newKeys()
		err = json.Unmarshal(player.Entry.Keys, match.EntryKeys)
	}
	return match, err
}

// helper builds a game's own program, with the event's languages and none of the contest's restrictions.
func (r *Runner) helper(ctx context.Context, contest *Contest, request build.Request, policy build.Policy) (build.Program, error) {
	request.Source, request.Policy.Defined = contest.Game.Assets, policy.Defined
	result, err := r.build(ctx, contest, request, build.Interface{})
	if err == nil && len(result.Programs) == 0 {
		err = errors.New(result.Failure)
	}
	if err != nil {
		return build.Program{}, fmt.Errorf("the task's own program does not build: %w", err)
	}
	return result.Programs[0], nil
}

func (r *Runner) build(ctx context.Context, contest *Contest, request build.Request, iface build.Interface) (build.Result, error) {
	key := store.HashOf(contest.Game.Name, request)
	once, _ := r.builds.LoadOrStore(key, sync.OnceValues(func() (build.Result, error) {
		return r.builder.Build(ctx, r.store.TreeDir(request.Source), request, iface)
	}))
	result, err := once.(func() (build.Result, error))()
	if err != nil {
		r.builds.Delete(key) // the judge's failure may pass
	}
	return result, err
}
