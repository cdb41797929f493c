package engine

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/podium/podium/judge/internal/build"
	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/job"
	"github.com/podium/podium/judge/internal/journal"
	"github.com/podium/podium/judge/internal/level"
	"github.com/podium/podium/judge/internal/round"
	"github.com/podium/podium/judge/internal/sandbox"
	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/judge/internal/submission"
	"github.com/podium/podium/judge/results"
)

// A ExampleRunner judges the examples of a contest's task on all its levels, apart from any round.
type ExampleRunner struct {
	Contest *config.Contest
	// Executor must work from the event's store.
	Executor job.Executor
	Meter    human.Meter
}

const limitsFormat = 1

// derivedLimits is the stored form of a contest's derived time limits. Measuring
// again could give another limit, and with it other verdicts.
type derivedLimits struct {
	Format int `json:"format"`
	// Seconds is keyed by [game.Task.TimeBasis].
	Seconds map[string]float64 `json:"seconds"`
}

// SettleTime gives the contest its time limit, if that is still open.
func (b ExampleRunner) SettleTime(ctx context.Context) error {
	if !b.Contest.OpenTime {
		return nil
	}
	basis, err := b.Contest.Task.TimeBasis()
	if err != nil {
		return err
	}
	path := b.Contest.Event.Private("limits", b.Contest.Name+".json")
	stored := derivedLimits{Format: limitsFormat, Seconds: map[string]float64{}}
	if err := disk.ReadJSON(path, limitsFormat, &stored); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if seconds := stored.Seconds[basis]; seconds > 0 {
		b.Contest.SetTime(time.Duration(seconds * float64(time.Second)).Round(time.Microsecond))
		return nil
	}
	var limit time.Duration
	err = b.with(ctx, func(try game.RunExample) (err error) {
		limit, err = b.Contest.Task.TimeLimit(try)
		return err
	})
	if limit > 0 {
		b.Contest.SetTime(limit)
	}
	if err != nil {
		return err
	}
	b.Meter.Say("%s: the examples give a time limit of %s, which is kept in %s", b.Contest.Name, game.FormatDuration(limit), path)
	stored.Seconds[basis] = limit.Seconds()
	return disk.WriteJSON(path, stored)
}

// CheckExamples says of each example whether it gets what it promises.
func (b ExampleRunner) CheckExamples(ctx context.Context) (findings []game.Finding, err error) {
	// Examples that contradict each other still leave a limit to judge them by.
	if err := b.SettleTime(ctx); err != nil && b.Contest.OpenTime {
		return nil, err
	} else if err != nil {
		findings = append(findings, game.Finding{Subject: "the time limit", Status: game.Missed, Detail: err.Error()})
	}
	err = b.with(ctx, func(try game.RunExample) error {
		found, err := b.Contest.Task.CheckExamples(try, b.Contest.Limits.Time)
		findings = append(findings, found...)
		return err
	})
	return findings, err
}

// with calls use with a way to try examples, whose journal is removed afterwards.
func (b ExampleRunner) with(ctx context.Context, use func(game.RunExample) error) (err error) {
	event := b.Contest.Event
	if err := event.MakePrivate(); err != nil {
		return err
	}
	dir, err := os.MkdirTemp(event.Private(), "examples-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	b.Meter.Begin(b.Contest.Name+": trials of examples", 0)
	defer b.Meter.End()
	judge := Judge{Executor: b.Executor, Store: store.Store{Dir: event.StoreDir()}, Meter: human.Silent, Weakest: sandbox.None}
	all, err := level.Loader{Store: judge.Store, Dir: dir, Meter: judge.Meter}.Load(ctx, b.Contest)
	if err != nil {
		return err
	}
	if judge.Journal, err = journal.Open(dir); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, judge.Journal.Close()) }()
	return use(func(example game.Example) (game.ExampleResult, error) {
		defer b.Meter.Step()
		return judge.try(ctx, Contest{Contest: new(*b.Contest), Levels: slices.Clone(all)}, example)
	})
}

func (j *Judge) try(ctx context.Context, contest Contest, example game.Example) (game.ExampleResult, error) {
	contest.Name, contest.Rulings, contest.example = example.Name, nil, true
	contest.Policy = build.Policy{Defined: contest.Policy.Defined, Bounds: contest.Policy.Bounds}
	if example.Time != 0 {
		contest.SetTime(example.Time)
	}
	if example.Only != nil {
		contest.Levels = slices.DeleteFunc(contest.Levels, func(l game.Level) bool { return !example.Only(l.Name) })
	}
	if _, err := j.Store.PutTree(example.Files); err != nil {
		return game.ExampleResult{}, err
	}
	entry, err := submission.Describe(contest.Contest, example.Name, example.Files)
	if err != nil {
		return game.ExampleResult{}, err
	}
	contest.Entries = []submission.Entry{entry}
	s, err := j.sit(contest)
	if err != nil {
		return game.ExampleResult{}, err
	}
	s.sheet.Ranking.Strict = example.Only != nil
	if err := s.build(ctx); err != nil {
		return game.ExampleResult{}, err
	}
	err = s.run(ctx)
	return trialOf(s.stored), err
}

func trialOf(judged *round.Contest) game.ExampleResult {
	entry, stored := judged.Input.Entries[0], judged.Entries[0]
	switch standing := entry.Standing; {
	case standing.Status == results.Unjudged:
		return game.ExampleResult{Skipped: stored.BuildLog}
	case len(entry.Attempts) == 0 && standing.Language == "" && standing.Kind != "":
		return game.ExampleResult{Skipped: "its language is neither built in nor defined in contests.yaml"}
	case len(entry.Attempts) == 0:
		return game.ExampleResult{Failure: standing.Reason}
	}
	attempt := entry.Attempts[0]
	for i, trace := range stored.Traces[attempt.Compiler] {
		attempt.Runs[i].Message = trace.Message
	}
	return game.ExampleResult{Runs: attempt.Runs}
}
