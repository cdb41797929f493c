// Package engine judges, in three steps. [Judge.Evaluate] builds a submission and runs
// it on the levels, and depends on no rival. [Judge.Compare] times evaluations against
// each other. [Standings] is a pure function of both. A round, a self-test and the
// server are loops around these.
//
// A run that the journal holds is never done again, so the same call both starts
// the work and goes on with it after an interruption.
package engine

import (
	"cmp"
	"context"
	"fmt"

	"github.com/podium/podium/judge/internal/check"
	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/job"
	"github.com/podium/podium/judge/internal/journal"
	"github.com/podium/podium/judge/internal/round"
	"github.com/podium/podium/judge/internal/sandbox"
	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/judge/results"
)

// A Judge has jobs done and records them. Any goroutine may call it.
type Judge struct {
	Executor job.Executor
	Journal  *journal.Journal
	Store    store.Store
	Meter    human.Meter
	// Weakest is the weakest sandbox whose recorded runs still count.
	Weakest sandbox.Isolation
	// Evaluations keeps each evaluation. If it is empty, none is kept.
	Evaluations round.Evaluations
	// Progress, if set, is called after a submission's build and after each of its runs.
	// Runs that are still to come have no verdict. It must copy what it keeps.
	Progress func(round.Evaluation)
}

// NewJudge returns the judge of a round. The caller closes its journal.
func NewJudge(event *config.Event, stored *round.Round, executor job.Executor, meter human.Meter) (*Judge, error) {
	record, err := journal.Open(stored.Dir)
	return &Judge{Executor: executor, Journal: record, Store: stored.Store, Meter: meter, Weakest: event.Sandbox, Evaluations: round.EvaluationsOf(event, stored.Name)}, err
}

// A Contest is one with its levels, ready for any number of submissions.
type Contest struct {
	*config.Contest
	Levels []game.Level
	// Basis is the hash of the rules, the limits and the levels.
	Basis string

	shared *job.Contest
	// levelKeys has, for each level, the hash of all but the program that a run on it depends on.
	levelKeys []string
	// reference has the runs of the game's reference entry, where that is the pass mark.
	reference []results.Run
	checks    []job.Check
	// readsSources is [game.Rules.ReadsSources].
	readsSources bool
	// fresh is the token of a fresh start, which every build takes.
	fresh string
	// kept says that a later round has taken over contests.yaml.
	kept bool
	// optional says that its entries are a task's examples, which may be skipped.
	optional bool
}

// Prepare makes a contest ready to be judged on some levels, which must be in the
// store. It derives the time limit where that is open, and runs the reference entry.
func (j *Judge) Prepare(ctx context.Context, settings *config.Contest, levels []game.Level) (*Contest, error) {
	settings, err := ExampleRunner{settings, j.Executor, j.Meter}.DeriveTime(ctx)
	if err != nil {
		return nil, err
	}
	spec, err := j.describe(settings)
	if err != nil {
		return nil, err
	}
	c := newContest(settings, spec, levels)
	if err = j.prepareChecks(c); err == nil && j.Evaluations != "" {
		err = j.Evaluations.SaveLevels(c.Name, c.Basis, levels)
	}
	return c, cmp.Or(err, j.runReference(ctx, c))
}

// describe returns the spec of a contest's game, whose assets are then in the store.
func (j *Judge) describe(settings *config.Contest) (game.Spec, error) {
	spec, err := game.Describe(settings.GameName, settings.Game)
	switch {
	case settings.Assets != "":
		spec.Assets = settings.Assets
	case err == nil && spec.Assets != "":
		_, err = j.Store.PutTree(settings.Task.Assets())
	}
	return spec, err
}

func newContest(settings *config.Contest, spec game.Spec, levels []game.Level) *Contest {
	c := &Contest{Contest: settings, Levels: levels, shared: &job.Contest{Name: settings.Name, Game: spec, Limits: settings.Limits}}
	if settings.Game.Rules().Build.SourceRules != nil {
		c.checks = []job.Check{{Spec: check.Rules}}
	}
	c.readsSources = settings.Game.Rules().ReadsSources
	rules, copies := store.HashOf(c.shared), map[string]int{}
	var names []string
	for _, level := range levels {
		key := store.HashOf(rules, level.Hash, level.Form, level.Answer.Text)
		copies[key]++ // a level that is listed twice is run twice
		c.levelKeys = append(c.levelKeys, store.HashOf(key, copies[key]))
		names = append(names, fmt.Sprint(level.Name, " ", level.Hidden))
	}
	const basisLength = 16
	c.Basis = store.HashOf(rules, c.levelKeys, names)[:basisLength]
	return c
}

// do has a batch done under a label for the user, if it has any jobs.
func (j *Judge) do(ctx context.Context, c *Contest, label string, batch job.Batch) error {
	if len(batch.Jobs) == 0 {
		return nil
	}
	j.Meter.Begin(c.Name+": "+label, len(batch.Jobs))
	defer j.Meter.End()
	done := batch.Done
	batch.Done = func(index int, report job.Report) error {
		defer j.Meter.Step()
		return done(index, report)
	}
	return j.Executor.Do(ctx, batch)
}

// lookup returns the journal's record of a key, if it has one that still counts.
func (j *Judge) lookup(key string) *journal.Record {
	record := j.Journal.Lookup(key)
	if record == nil || record.Result.Verdict == results.JudgeError || record.Entry != "" && !record.Sandbox.AtLeast(j.Weakest) {
		return nil
	}
	return record
}
