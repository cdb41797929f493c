// Package engine plans a contest's jobs, has them done and records them: first the
// builds, then every entry on every level, then the timed heats. A run that the
// journal holds is never done again, so the same call both starts a round and
// goes on with one.
package engine

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/job"
	"github.com/podium/podium/judge/internal/journal"
	"github.com/podium/podium/judge/internal/rank"
	"github.com/podium/podium/judge/internal/round"
	"github.com/podium/podium/judge/internal/sandbox"
	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/judge/internal/submission"
	"github.com/podium/podium/judge/results"
)

// A Judge judges contests, one at a time.
type Judge struct {
	Executor job.Executor
	Journal  *journal.Journal
	Store    store.Store
	Meter    human.Meter
	// Weakest is the weakest sandbox whose recorded runs still count.
	Weakest sandbox.Isolation
	// Untimed leaves the heats out.
	Untimed bool
}

// A Contest is one with its levels and entries, ready to be judged.
type Contest struct {
	*config.Contest
	Levels  []game.Level
	Entries []submission.Entry
	Late    []results.Late
	// example says that its one entry is a task's example, which may be skipped.
	example bool
}

// A contestRun is the judging of one contest.
type contestRun struct {
	*Judge
	contest Contest
	shared  *job.Contest
	// rulesHash and levelHashes go into the key of every run.
	rulesHash   string
	levelHashes []string

	stored *round.Contest
	sheet  *rank.Input
	// racers lists every attempt of the sheet, and players what runs each.
	racers  []rank.BuildID
	players map[rank.BuildID]player
	// machines holds those that built or ran anything.
	machines map[string]bool
}

// A player is what a job runs, with the hash of all about it that an outcome depends on.
type player struct {
	job.Program
	hash string
}

// Contest judges a contest.
func (j *Judge) Contest(ctx context.Context, contest Contest) (*round.Contest, error) {
	if err := (ExampleRunner{contest.Contest, j.Executor, j.Meter}).SettleTime(ctx); err != nil {
		return nil, err
	}
	s, err := j.sit(contest)
	if err != nil {
		return nil, err
	}
	for _, phase := range []func(context.Context) error{s.build, s.run, s.setMark, s.race} {
		if err := phase(ctx); err != nil {
			return nil, err
		}
	}
	s.stored.Results.Judge.Machine = cmp.Or(strings.Join(slices.Sorted(maps.Keys(s.machines)), "; "), thisMachine())
	s.sheet.Fill(&s.stored.Results)
	if mark := contest.PassMark.Entry; mark != "" && (s.stored.Results.PassMark == nil || s.stored.Results.PassMark.Score == nil) {
		j.Meter.Warn("%s: the pass mark is the entry %s, which has no score in this round, so nobody passes or fails", contest.Name, mark)
	}
	if timed := s.stored.Results.Timing; timed != nil && timed.Noisy {
		j.Meter.Warn("%s: the machine was too noisy for these times; close other programs or raise `timing: {budget: ...}`, and time again with --fresh", contest.Name)
	}
	return s.stored, j.Journal.Sync()
}

// Build builds a contest's entries, and runs none of them.
func (j *Judge) Build(ctx context.Context, contest Contest) (*round.Contest, error) {
	s, err := j.sit(contest)
	if err != nil {
		return nil, err
	}
	return s.stored, s.build(ctx)
}

func (j *Judge) sit(contest Contest) (*contestRun, error) {
	spec, err := game.Describe(contest.GameName, contest.Game)
	if err == nil && spec.Assets != "" {
		_, err = j.Store.PutTree(contest.Task.Assets())
	}
	if err != nil {
		return nil, err
	}
	rules := contest.Game.Rules()
	s := &contestRun{
		Judge: j, contest: contest, players: map[rank.BuildID]player{}, machines: map[string]bool{},
		shared: &job.Contest{Name: contest.Name, Game: spec, Limits: contest.Limits},
		stored: &round.Contest{
			Game: spec, Levels: contest.Levels, PublishSources: contest.PublishSources,
			Input: rank.Input{Ranking: rules.Ranking, Scoring: rules.Scoring},
			Results: results.Contest{
				Name: contest.Name, Game: contest.GameName, Ranking: rules.Ranking, Columns: rules.Columns,
				Late: contest.Late, Limits: contest.Limits.Spelled(),
				Judge: results.Judge{Version: job.Version()},
			},
		},
	}
	s.sheet, s.rulesHash = &s.stored.Input, store.HashOf(s.shared)
	for _, level := range contest.Levels {
		s.levelHashes = append(s.levelHashes, store.HashOf(level.Hash, level.Form, level.Answer.Text))
		s.stored.Results.Levels = append(s.stored.Results.Levels, results.Level{Name: level.Name, Hidden: level.Hidden})
		s.stored.Results.Bound += level.Answer.Bound
	}
	return s, nil
}

// do has a batch done under a label for the user, if it has any jobs.
func (s *contestRun) do(ctx context.Context, label string, batch job.Batch) error {
	if len(batch.Jobs) == 0 {
		return nil
	}
	s.Meter.Begin(s.contest.Name+": "+label, len(batch.Jobs))
	defer s.Meter.End()
	done := batch.Done
	batch.Done = func(index int, report job.Report) error {
		defer s.Meter.Step()
		return done(index, report)
	}
	return s.Executor.Do(ctx, batch)
}

func always(int) bool { return true }

var thisMachine = sync.OnceValue(job.Machine)

// noteSite keeps the weakest sandbox that was in force, and what did the work.
func (s *contestRun) noteSite(site job.Host) {
	if site.Sandbox == "" { // nothing ran
		return
	}
	if s.stored.Sandbox == "" || !site.Sandbox.AtLeast(s.stored.Sandbox) {
		s.stored.Sandbox = site.Sandbox
	}
	s.machines[cmp.Or(site.Machine, thisMachine())] = true
	judge := &s.stored.Results.Judge
	judge.Toolchains = slices.Compact(slices.Sorted(slices.Values(append(judge.Toolchains, site.Toolchains...))))
}
