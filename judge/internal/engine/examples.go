package engine

import (
	"cmp"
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
	"github.com/podium/podium/reference/text"
)

// An ExampleRunner judges the examples of a contest's task on all its levels, apart from any round.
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

// DeriveTime returns the contest with its time limit, if that is still open. If the
// examples contradict each other, the contest with the best limit comes with the error.
func (b ExampleRunner) DeriveTime(ctx context.Context) (*config.Contest, error) {
	if !b.Contest.OpenTime {
		return b.Contest, nil
	}
	basis, err := b.Contest.Task.TimeBasis()
	if err != nil {
		return nil, err
	}
	path := b.Contest.Event.Private("limits", b.Contest.Name+".json")
	// Two commands that start at once must come to the same limit.
	if err := b.Contest.Event.MakePrivate(); err != nil {
		return nil, err
	}
	unlock, err := disk.Lock(ctx, path+".lock")
	if err != nil {
		return nil, err
	}
	defer unlock()
	stored := derivedLimits{Format: limitsFormat, Seconds: map[string]float64{}}
	if err := disk.ReadJSON(path, limitsFormat, &stored); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if seconds := stored.Seconds[basis]; seconds > 0 {
		return b.Contest.WithTime(time.Duration(seconds * float64(time.Second)).Round(time.Microsecond)), nil
	}
	var limit time.Duration
	err = b.with(ctx, func(run game.RunExample) (err error) {
		limit, err = b.Contest.Task.TimeLimit(run)
		return err
	})
	switch {
	case limit == 0:
		return nil, err
	case err != nil:
		return b.Contest.WithTime(limit), err
	}
	b.Meter.Say("%s: the examples give a time limit of %s, which is kept in %s", b.Contest.Name, game.FormatDuration(limit), path)
	stored.Seconds[basis] = limit.Seconds()
	return b.Contest.WithTime(limit), disk.WriteJSON(path, stored)
}

// CheckExamples checks the task's data, and says of each example whether it gets what it
// promises. The limits are zero if none could be derived.
func (b ExampleRunner) CheckExamples(ctx context.Context) (limits game.Limits, findings []game.Finding, err error) {
	if findings, err = b.Contest.Task.CheckData(ctx); err != nil {
		return limits, nil, err
	}
	// The examples of a task that is still being written are judged on its samples.
	if _, missing := b.Contest.Task.Levels(true); missing != nil {
		findings = append(findings, game.Finding{Subject: "the secret cases", Status: game.Missed, Detail: missing.Error()})
		b.Contest = new(*b.Contest)
		b.Contest.Hidden = nil
		if samples, err := b.Contest.Task.Levels(false); len(samples) == 0 {
			return b.Contest.Limits, findings, err
		}
	}
	// Examples that contradict each other still leave a limit to judge them by.
	limited, err := b.DeriveTime(ctx)
	if err != nil && !errors.As(err, new(*text.Error)) {
		return limits, nil, err
	} else if err != nil {
		findings = append(findings, game.Finding{Subject: "the time limit", Status: game.Missed, Detail: err.Error()})
	}
	if b.Contest = limited; limited == nil {
		return limits, findings, nil
	}
	err = b.with(ctx, func(run game.RunExample) error {
		found, err := b.Contest.Task.CheckExamples(ctx, run, b.Contest.Limits.Time)
		findings = append(findings, found...)
		return err
	})
	return b.Contest.Limits, findings, err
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
	b.Meter.Begin(b.Contest.Name+": examples", 0)
	defer b.Meter.End()
	judge := Judge{Executor: b.Executor, Store: store.Store{Dir: event.StoreDir()}, Meter: human.Silent, Weakest: sandbox.None}
	// No entry meets these generated levels, so they need no secret.
	seed := func(_ string, number int) (uint64, error) { return uint64(number), nil }
	all, err := level.Loader{Store: judge.Store, Dir: dir, Seed: seed, Meter: judge.Meter}.Load(ctx, b.Contest)
	if err != nil {
		return err
	}
	if judge.Journal, err = journal.Open(dir); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, judge.Journal.Close()) }()
	return use(func(example game.Example) (game.ExampleResult, error) {
		defer b.Meter.Step()
		return judge.runExample(ctx, *b.Contest, slices.Clone(all), example)
	})
}

// runExample takes the settings by value, since it adapts them to the example.
func (j *Judge) runExample(ctx context.Context, settings config.Contest, levels []game.Level, example game.Example) (game.ExampleResult, error) {
	settings.Name, settings.Overrides, settings.OpenTime = example.Name, nil, false
	settings.Scoring = nil // the task looks at the groups itself
	settings.Policy = build.Policy{Defined: settings.Policy.Defined, Bounds: settings.Policy.Bounds}
	if example.Time != 0 {
		settings = *settings.WithTime(example.Time)
	}
	if settings.Ranking.Strict = example.Only != nil; example.Only != nil {
		levels = slices.DeleteFunc(levels, func(l game.Level) bool { return !example.Only(l.Name) })
	}
	hash, err := j.Store.PutTree(example.Files)
	if err != nil {
		return game.ExampleResult{}, err
	}
	entry, err := submission.Describe(&settings, submission.New(example.Name, hash), example.Files)
	if err != nil {
		return game.ExampleResult{}, err
	}
	entry.Build.Settings = cmp.Or(example.Settings, entry.Build.Settings)
	contest, err := j.Prepare(ctx, &settings, levels)
	if err != nil {
		return game.ExampleResult{}, err
	}
	contest.optional = true
	evaluations, err := j.Evaluate(ctx, contest, entry)
	if err != nil {
		return game.ExampleResult{}, err
	}
	result := exampleResult(evaluations[0])
	// No limit may follow from the time for which a busy machine kept an example waiting.
	for i := range result.Runs {
		if record := j.lookup(contest.newRecord(levelRun{contest.buildOf(&evaluations[0], 0), i}).Key); record != nil {
			run, waited := &result.Runs[i], record.Result.Waited.Seconds()
			run.Seconds, run.WallSeconds = max(run.Seconds-waited, 0), max(run.WallSeconds-waited, 0)
		}
	}
	return result, nil
}

func exampleResult(e round.Evaluation) game.ExampleResult {
	entry, stored := e.Result, e.Entry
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
