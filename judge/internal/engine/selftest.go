package engine

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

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
	"github.com/podium/podium/reference/text"
)

// A self-test judges one entry for its author. It is a round like any
// other, on levels that are not hidden, in a folder that is removed afterwards.

// SelfTestOptions say what to test.
type SelfTestOptions struct {
	// Event is nil where the contest is a built-in game with its defaults.
	Event   *config.Event
	Contest *config.Contest
	Games   game.List
	// Path is the entry, and Against another to compare it with, if any.
	Path, Against string
	// Levels and Generate, if either is set, take the place of the public levels.
	Levels   []string
	Generate int
	Seed     uint64
	// Level, if set, names the only level to run.
	Level string

	// Dir is an empty folder, which must last as long as the result is used.
	Dir     string
	Sandbox *sandbox.Sandbox
	Jobs    int
	Meter   human.Meter
}

// A SelfTestResult is a finished self-test.
type SelfTestResult struct {
	// Own is the entry under test. It is the first of the contest's entries.
	Own round.EntryResult
	// Other is the entry that it was compared with, or nil.
	Other *round.EntryResult
}

// Store is where the test keeps its entries and levels.
func (o SelfTestOptions) Store() store.Store { return store.Store{Dir: filepath.Join(o.Dir, "store")} }

// SelfTest does a self-test.
func SelfTest(ctx context.Context, options SelfTestOptions) (result SelfTestResult, err error) {
	tested, err := options.loadEntries(options.Store())
	if err != nil {
		return SelfTestResult{}, err
	}
	err = options.withJudge(ctx, func(judge *Judge, contest *Contest) error {
		judged, err := judge.judgeAll(ctx, contest, tested, len(tested) > 1)
		if err != nil {
			return err
		}
		stored := &round.Round{Name: "self-test", Contests: []*round.Contest{judged}, Dir: options.Dir, Store: judge.Store, Games: options.Games}
		if result.Own, err = round.FindEntry(stored, judged, tested[0].Name); err == nil && len(tested) > 1 {
			result.Other = new(round.EntryResult)
			*result.Other, err = round.FindEntry(stored, judged, tested[1].Name)
		}
		return err
	})
	return result, err
}

// withJudge calls use with a judge, and the contest as a self-test sees it.
func (o SelfTestOptions) withJudge(ctx context.Context, use func(*Judge, *Contest) error) (err error) {
	if o.Contest, err = o.deriveTime(ctx); err != nil {
		return err
	}
	settings, levels, err := o.loadLevels(ctx)
	if err != nil {
		return err
	}
	judge := &Judge{Executor: o.runner(o.Store()), Store: o.Store(), Meter: o.Meter, Weakest: sandbox.None}
	if judge.Journal, err = journal.Open(o.Dir); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, judge.Journal.Close()) }()
	contest, err := judge.Prepare(ctx, settings, levels)
	if err != nil {
		return err
	}
	if settings.PassMark, err = o.adaptPassMark(ctx, judge, contest); err != nil {
		return err
	}
	return use(judge, contest)
}

func (o SelfTestOptions) runner(files store.Store) *job.Runner {
	runner := job.NewRunner(o.Games, files, o.Sandbox)
	runner.Jobs = o.Jobs
	return runner
}

// deriveTime works in the event's store, since the hidden levels must stay out of the test's.
func (o SelfTestOptions) deriveTime(ctx context.Context) (*config.Contest, error) {
	if o.Contest.Task == nil {
		return o.Contest, nil
	}
	return ExampleRunner{Contest: o.Contest, Executor: o.runner(store.Store{Dir: o.Contest.Event.StoreDir()}), Meter: o.Meter}.DeriveTime(ctx)
}

// loadLevels returns the test's own copy of the contest's settings, and its levels.
func (o SelfTestOptions) loadLevels(ctx context.Context) (settings *config.Contest, levels []game.Level, err error) {
	settings = new(*o.Contest)
	// The organizer's decisions about entries have no place in a self-test.
	settings.Overrides, settings.Hidden = nil, nil
	if len(o.Levels) > 0 || o.Generate > 0 {
		if settings.Public, err = o.sources(); err != nil {
			return nil, nil, err
		}
	}
	loader := level.Loader{
		Store: o.Store(), Dir: o.Dir, Meter: o.Meter,
		Seed: func(_ string, number int) (uint64, error) { return o.Seed<<20 + uint64(number), nil },
	}
	if levels, err = loader.Load(ctx, settings); err != nil || o.Level == "" {
		return settings, levels, err
	}
	settings.Checks = nil // someone who names one level wants just that
	var names []string
	for _, level := range levels {
		names = append(names, level.Name)
	}
	at := slices.Index(names, o.Level)
	if at < 0 {
		return nil, nil, text.Errorf("--level", 0, "there is no level %s; %s", text.Quote(o.Level), human.Suggest(o.Level, names))
	}
	return settings, levels[at : at+1], nil
}

func (o SelfTestOptions) sources() ([]config.Source, error) {
	var sources []config.Source
	rules := o.Contest.Game.Rules()
	for _, pattern := range o.Levels {
		sources = append(sources, config.FileSource(pattern, rules))
	}
	if o.Generate == 0 {
		return sources, nil
	}
	if rules.NewGenerator == nil {
		return nil, text.Errorf("--generate", 0, "%s has no generator; use its public levels", o.Contest.GameName)
	}
	return append(sources, config.Source{Generator: rules.NewGenerator(), Count: o.Generate}), nil
}

func (o SelfTestOptions) loadEntries(s store.Store) ([]submission.Entry, error) {
	own, err := LoadEntry(o.Contest, o.Path, s)
	if err != nil || o.Against == "" {
		return []submission.Entry{own}, err
	}
	other, err := LoadEntry(o.Contest, o.Against, s)
	if disk.Fold(other.Name) == disk.Fold(own.Name) {
		other.Name += " (other)"
	}
	return []submission.Entry{own, other}, err
}

// LoadEntry reads the entry at a path that the user named. A fault in its files is an error.
func LoadEntry(contest *config.Contest, path string, s store.Store) (submission.Entry, error) {
	found, err := submission.EntryAt(path)
	if err != nil {
		return submission.Entry{}, err
	}
	entry, err := found.Load(contest, s)
	if fault := entry.Fault; fault != nil {
		if filepath.Base(path) != fault.File {
			path = filepath.Join(path, fault.File)
		}
		err = text.Errorf(path, fault.Line, "%s", fault.Cause)
	}
	return entry, err
}
