// Package selftest judges one entry for its author. It is a round like any
// other, on levels that are not hidden, in a folder that is removed afterwards.
package selftest

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/podium/podium/judge/internal/archive"
	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/entries"
	"github.com/podium/podium/judge/internal/inspect"
	"github.com/podium/podium/judge/internal/job"
	"github.com/podium/podium/judge/internal/journal"
	"github.com/podium/podium/judge/internal/levels"
	"github.com/podium/podium/judge/internal/nearest"
	"github.com/podium/podium/judge/internal/progress"
	"github.com/podium/podium/judge/internal/round"
	"github.com/podium/podium/judge/internal/sandbox"
	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/judge/results"
	"github.com/podium/podium/reference/text"
)

// Options say what to test.
type Options struct {
	// Event is nil where the contest is a built-in game with its defaults.
	Event   *config.Event
	Contest *config.Contest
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
	Meter   *progress.Meter
}

// A Result is a finished self-test.
type Result struct {
	// Own is the entry under test. It is the first on the sheet.
	Own inspect.Entry
	// Other is the entry that it was compared with, or nil.
	Other *inspect.Entry
}

// Run does a self-test.
func Run(ctx context.Context, options Options) (_ Result, err error) {
	stored := &archive.Round{Name: "self-test", Dir: options.Dir, Store: store.Store{Dir: filepath.Join(options.Dir, "store")}}
	contest, err := options.prepare(ctx, stored)
	if err != nil {
		return Result{}, err
	}
	record, err := journal.Open(stored.Dir)
	if err != nil {
		return Result{}, err
	}
	defer func() { err = errors.Join(err, record.Close()) }()
	judge := round.Judge{
		Executor: job.Local{Runner: job.NewRunner(stored.Store, options.Sandbox), Jobs: options.Jobs},
		Journal:  record, Store: stored.Store, Meter: options.Meter, Weakest: sandbox.None, Untimed: options.Against == "",
	}
	if err := options.adaptMark(ctx, &judge, &contest); err != nil {
		return Result{}, err
	}
	judged, err := judge.Contest(ctx, contest)
	if err != nil {
		return Result{}, err
	}
	stored = stored.Only(judged)
	var result Result
	if result.Own, err = inspect.Find(stored, judged, contest.Entries[0].Name); err == nil && options.Against != "" {
		result.Other = new(inspect.Entry)
		*result.Other, err = inspect.Find(stored, judged, contest.Entries[1].Name)
	}
	return result, err
}

func (o Options) prepare(ctx context.Context, stored *archive.Round) (contest round.Contest, err error) {
	contest.Contest = new(*o.Contest)
	if contest.Entries, err = o.loadEntries(stored.Store); err != nil {
		return contest, err
	}
	// The organizer's verdicts on entries have no place in a self-test.
	contest.Rulings, contest.Hidden = nil, nil
	if len(o.Levels) > 0 || o.Generate > 0 {
		if contest.Public, err = o.sources(); err != nil {
			return contest, err
		}
	}
	loader := levels.Loader{
		Store: stored.Store, Dir: stored.Dir, Meter: o.Meter,
		Seed: func(_ string, number int) (uint64, error) { return o.Seed<<20 + uint64(number), nil },
	}
	if contest.Levels, err = loader.Load(ctx, contest.Contest); err != nil || o.Level == "" {
		return contest, err
	}
	var names []string
	for _, level := range contest.Levels {
		names = append(names, level.Name)
	}
	at := slices.Index(names, o.Level)
	if at < 0 {
		return contest, text.Errorf("--level", 0, "there is no level %s; %s", text.Quote(o.Level), nearest.Advice(o.Level, names))
	}
	contest.Levels = contest.Levels[at : at+1]
	return contest, nil
}

func (o Options) sources() ([]config.Source, error) {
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

func (o Options) loadEntries(s store.Store) ([]entries.Entry, error) {
	own, err := Load(o.Contest, o.Path, s)
	if err != nil || o.Against == "" {
		return []entries.Entry{own}, err
	}
	other, err := Load(o.Contest, o.Against, s)
	if disk.Fold(other.Name) == disk.Fold(own.Name) {
		other.Name += " (other)"
	}
	return []entries.Entry{own, other}, err
}

// Load reads the entry at a path that the user named. A fault in its files is an error.
func Load(contest *config.Contest, path string, s store.Store) (entries.Entry, error) {
	found, err := entries.At(path)
	if err != nil {
		return entries.Entry{}, err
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

// adaptMark restates the contest's pass mark for the levels of this test.
func (o Options) adaptMark(ctx context.Context, judge *round.Judge, contest *round.Contest) error {
	mark := contest.PassMark
	ownLevels := len(o.Levels) > 0 || o.Generate > 0 || o.Level != ""
	// A total over other levels says nothing about these.
	if mark.Score != nil && (ownLevels || len(o.Contest.Hidden) > 0) || mark.Public != "" && ownLevels || mark.Entry != "" {
		contest.PassMark = config.PassMark{}
	}
	if mark.Entry == "" {
		return nil
	}
	found, err := entries.Find(o.Event.Submissions(contest.Name))
	at := slices.IndexFunc(found, func(f entries.Found) bool { return disk.Fold(f.Name) == disk.Fold(mark.Entry) })
	if err != nil || at < 0 {
		return err
	}
	entry, err := found[at].Load(o.Contest, judge.Store)
	if err != nil {
		return err
	}
	untimed := *judge
	untimed.Untimed = true
	judged, err := untimed.Contest(ctx, round.Contest{Contest: contest.Contest, Levels: contest.Levels, Entries: []entries.Entry{entry}})
	if err != nil {
		return err
	}
	contest.PassMark.Levels = map[string]float64{}
	for _, run := range judged.Results.Standings[0].Runs {
		if run.Verdict != results.JudgeError {
			contest.PassMark.Levels[run.Level] = run.Score
		}
	}
	return nil
}
