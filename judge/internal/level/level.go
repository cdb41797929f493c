// Package level puts together a contest's public and hidden levels, with the
// reference's answers. Generated levels are drawn once and kept, so that a newer
// generator never changes a round.
package level

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/job"
	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/reference/text"
)

// A Loader loads the levels of one round.
type Loader struct {
	Store store.Store
	// Dir is the round's private folder.
	Dir string
	// Seed gives the seed of a contest's generated level, numbered from 1. That
	// of 0 is for the set as a whole.
	Seed func(contest string, number int) (uint64, error)
	// Spent holds the hashes of levels that an earlier round has used. Hidden
	// levels among them are left out.
	Spent map[string]bool
	Meter human.Meter
}

// ForRound returns the loader of an event's round, which draws from the event's secret.
func ForRound(event *config.Event, round string) Loader {
	secret := sync.OnceValues(func() (Secret, error) { return LoadSecret(event) })
	return Loader{
		Store: store.Store{Dir: event.StoreDir()},
		Dir:   event.RoundDir(round),
		Seed: func(contest string, number int) (uint64, error) {
			s, err := secret()
			return binary.BigEndian.Uint64(s.Derive("level", round, contest, fmt.Sprint(number))), err
		},
	}
}

// A draft is a level on its way into a set.
type draft struct {
	game.Level
	// For a generated level: its source, and its place in the source and in the contest.
	source        *config.Source
	index, number int
}

// Load returns a contest's levels, the public ones first.
func (l Loader) Load(ctx context.Context, contest *config.Contest) ([]game.Level, error) {
	drafts, err := l.draft(contest)
	if err != nil {
		return nil, err
	}
	ledger, err := openLedger(filepath.Join(l.Dir, "levels", contest.Name))
	if err != nil {
		return nil, err
	}
	l.Meter.Begin(contest.Name+": levels", len(drafts))
	defer l.Meter.End()
	// Of several bad levels the first is reported, whichever is solved first.
	faults := make([]error, len(drafts))
	var group errgroup.Group
	group.SetLimit(runtime.NumCPU())
	var failed atomic.Bool
	for i := 0; i < len(drafts) && !failed.Load(); i++ {
		group.Go(func() error {
			defer l.Meter.Step()
			if faults[i] = l.finish(ctx, contest, &drafts[i], ledger); faults[i] != nil {
				failed.Store(true)
			}
			return faults[i]
		})
	}
	if group.Wait() != nil {
		return nil, cmp.Or(faults...)
	}
	var levels []game.Level
	for _, d := range drafts {
		levels = append(levels, d.Level)
	}
	if err := ledger.save(levels); err != nil {
		return nil, err
	}
	return inForms(levels, contest.Game.Rules().Forms), nil
}

// draft reads and names all levels. The generated ones have no data yet.
func (l Loader) draft(contest *config.Contest) ([]draft, error) {
	var drafts []draft
	add := func(levels []game.Level, hidden bool) {
		for _, level := range levels {
			// A task's levels are scored as a whole, so none of them is ever spent.
			if level.Hidden = level.Hidden || hidden; !level.Hidden || level.Fetch != nil || !l.Spent[store.Hash(level.Data)] {
				drafts = append(drafts, draft{Level: level})
			}
		}
	}
	if contest.Public == nil {
		samples, err := contest.Game.Samples()
		if err != nil {
			return nil, err
		}
		add(samples, false)
	}
	generated := 0
	for i, source := range slices.Concat(contest.Public, contest.Hidden) {
		hidden := i >= len(contest.Public)
		levels, err := Read(contest.Game, source)
		if err != nil {
			return nil, err
		}
		add(levels, hidden)
		for index := range source.Count {
			generated++
			name := path.Join(source.Folder, fmt.Sprintf("generated-%d", generated))
			level := game.Level{Name: name, Hidden: hidden, Origin: name}
			drafts = append(drafts, draft{Level: level, source: &source, index: index, number: generated})
		}
	}
	return drafts, cmp.Or(checkSet(contest, drafts), checkHidden(contest, drafts))
}

// Read returns the levels in a source's files, named, and neither solved nor stored.
func Read(g game.Game, source config.Source) ([]game.Level, error) {
	if source.Own != nil {
		return source.Own()
	}
	files, err := source.Files()
	if err != nil {
		return nil, err
	}
	var all []game.Level
	for _, file := range files {
		data, err := text.ReadFile(file)
		if err != nil {
			return nil, err
		}
		levels, err := g.Read(file, data)
		if err != nil {
			return nil, err
		}
		for i := range levels {
			levels[i].Name = game.LevelName(file, i, len(levels))
			levels[i].Origin = cmp.Or(levels[i].Origin, file)
		}
		all = append(all, levels...)
	}
	return all, nil
}

// finish gives a draft its data and its answer, and stores it.
func (l Loader) finish(ctx context.Context, contest *config.Contest, d *draft, ledger *ledger) (err error) {
	if d.source != nil {
		d.Data, err = l.draw(ctx, contest, d, ledger)
	} else if d.Fetch != nil {
		d.Data, err = d.Fetch()
	}
	if err != nil {
		return err
	}
	if err := identify(contest.Game, &d.Level, l.Store); err != nil {
		return err
	}
	rules := contest.Game.Rules()
	d.Answer, err = remember(ledger, ledger.Answers, store.HashOf(contest.GameName, rules.Revision, d.Hash, d.Answer), func() (game.Answer, error) {
		release, err := job.Reserve(ctx, job.Shared, runtime.NumCPU())
		if err != nil {
			return game.Answer{}, err
		}
		defer release()
		return contest.Game.Solve(ctx, d.Level)
	})
	if err != nil {
		return atOrigin(ctx, err, d.Origin)
	}
	if d.Hidden {
		err = disk.WriteFile(filepath.Join(ledger.dir, d.Name+rules.Extensions[0]), d.Data)
	}
	d.Data, d.Fetch = nil, nil
	return err
}

// identify stores a level's data, and gives it its hashes.
func identify(g game.Game, level *game.Level, files store.Store) (err error) {
	if level.Hash, err = files.Put(level.Data); err != nil {
		return err
	}
	if cases, ok := g.(game.Cases); ok {
		level.Content, err = cases.Content(*level)
	}
	return err
}

// atOrigin makes an error in a level one about its file.
func atOrigin(ctx context.Context, err error, origin string) error {
	if err == nil || ctx.Err() != nil || errors.As(err, new(*text.Error)) {
		return err
	}
	return text.Errorf(origin, 0, "%s", strings.TrimPrefix(err.Error(), origin+": "))
}

func (l Loader) draw(ctx context.Context, contest *config.Contest, d *draft, ledger *ledger) ([]byte, error) {
	recipe := strings.TrimSpace(fmt.Sprintf("%s %d %d %s", contest.GameName, d.number, d.index, d.source.Recipe))
	hash, err := remember(ledger, ledger.Drawn, recipe, func() (string, error) {
		seed, err := l.Seed(contest.Name, d.number)
		if err != nil {
			return "", err
		}
		// A generator mixes its levels by their index. Starting at a secret one
		// keeps a level's number from telling its kind, such as "unsolvable".
		start, err := l.Seed(contest.Name, 0)
		if err != nil {
			return "", err
		}
		level, err := d.source.Generator.Generate(ctx, seed, d.index+int(start%(1<<20)))
		if err != nil {
			return "", cmp.Or(ctx.Err(), d.source.Errorf("cannot generate %s: %v", d.Name, err))
		}
		return l.Store.Put(level.Data)
	})
	if err != nil {
		return nil, err
	}
	return l.Store.Get(hash)
}

// inForms sets each level once in each form.
func inForms(levels []game.Level, forms []string) []game.Level {
	if len(forms) == 0 {
		return levels
	}
	var all []game.Level
	for _, level := range levels {
		name := level.Name
		for _, level.Form = range forms {
			if len(forms) > 1 {
				level.Name = name + "." + level.Form
			}
			all = append(all, level)
		}
	}
	return all
}
