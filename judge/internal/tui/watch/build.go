package watch

import (
	"context"
	"errors"
	"strings"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/engine"
	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/games/hamster"
	"github.com/podium/podium/judge/internal/job"
	"github.com/podium/podium/judge/internal/sandbox"
	"github.com/podium/podium/judge/internal/store"
)

// A BuildError is an entry's failure to build, with the compiler's message.
type BuildError struct{ error }

// Build builds the entry at a path as a round would, and returns its run on a
// level. The store must last as long as the source is used.
func Build(ctx context.Context, contest *config.Contest, path string, level game.Level, box *sandbox.Sandbox, files store.Store) (Source, error) {
	entry, err := engine.LoadEntry(contest, path, files)
	if err != nil {
		return Source{}, err
	}
	spec, err := game.Describe(contest.GameName, contest.Game)
	if err != nil {
		return Source{}, err
	}
	runner, player := job.NewRunner(game.List{contest.GameName: hamster.New}, files, box), job.Program{Entry: &entry.Entry}
	work := job.Job{Contest: &job.Contest{Name: contest.Name, Game: spec, Limits: contest.Limits}, Programs: []job.Program{player}}
	report, err := runner.Execute(ctx, work)
	switch {
	case err != nil:
		return Source{}, err
	case report.Failure != "":
		return Source{}, errors.New(report.Failure)
	case len(report.Build.Programs) == 0:
		return Source{}, BuildError{errors.New(strings.TrimSpace(entry.Name + " does not build: " + report.Build.Failure + "\n" + report.Build.Log))}
	}
	player.Compiler = report.Build.Programs[0].Compiler
	run, err := runner.NewRun(ctx, work, player, level)
	return Live(entry.Name, run), err
}
