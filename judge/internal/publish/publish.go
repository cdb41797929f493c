// Package publish writes all that leaves an event: results, the proof that
// `verify` checks, kits and feedback. It is the only package that writes to
// results/, and the same round always gives the same bytes.
package publish

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/course"
	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/level"
	"github.com/podium/podium/judge/internal/report"
	"github.com/podium/podium/judge/internal/round"
	"github.com/podium/podium/judge/results"
	"github.com/podium/podium/reference/text"
)

// Options steer [Round].
type Options struct {
	// Site adds or removes the static site. If it is nil, a round keeps the site that it has.
	Site *bool
	// Extra has more files by their names. Since they would go stale, the next publishing removes them.
	Extra map[string][]byte
	Meter human.Meter
}

// Round writes results/ROUND/ from the round as it is stored now, and the list of
// rounds beside it. It works while the round is being judged.
func Round(ctx context.Context, event *config.Event, name string, options Options) error {
	unlock, err := disk.Lock(ctx, event.Private("publish.lock"))
	if err != nil {
		return err
	}
	defer unlock()
	// Names must not stay in the rounds that were published before they were withheld.
	for _, other := range round.Names(event) {
		if !event.Publish.Authors && other != name && showsAuthors(event.RoundDir(other)) {
			if err := writeRound(ctx, event, other, Options{Meter: options.Meter}); err != nil {
				return fmt.Errorf("withholding the authors in %s: %w", event.Results(other), err)
			}
		}
	}
	return writeRound(ctx, event, name, options)
}

// withholdIDs keeps back the output of a student's program that prints who wrote it.
func withholdIDs(event *config.Event, stored, public *round.Round) error {
	for i, contest := range stored.Contests {
		grades, err := course.LoadGrades(event, stored, contest)
		if err != nil {
			return err
		}
		for j, entry := range contest.Entries {
			public.Contests[i].WithholdIDs(j, grades.IDs(entry.Name))
		}
	}
	return nil
}

func writeRound(ctx context.Context, event *config.Event, name string, options Options) error {
	stored, err := round.Load(event, name)
	if err != nil {
		return err
	}
	public, err := stored.Public(event)
	if err == nil && stored.Revealed && event.HasClass() {
		err = withholdIDs(event, stored, public)
	}
	if err != nil {
		return err
	}
	folder, err := openFolder(event.Results(name), stored.Dir, options.Meter)
	if err != nil {
		return err
	}
	if options.Site != nil {
		folder.Site = *options.Site
	}
	folder.Pseudonyms = !event.Publish.Authors
	shown := public.Results()
	err = cmp.Or(disk.WriteGoMod(event.Results()), putReports(shown, folder.put))
	if err == nil {
		err = putProof(event, public, folder.put)
	}
	if err == nil && folder.Site {
		err = putSite(ctx, public, shown, folder.put)
	}
	for file, data := range options.Extra {
		err = cmp.Or(err, folder.put(file, data))
	}
	if err == nil {
		err = folder.finish()
	}
	if err = errors.Join(err, folder.begun.Close()); err != nil {
		return err
	}
	return index(event, shown)
}

func putReports(round results.Round, put func(string, []byte) error) error {
	files, err := report.Files(round)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if err == nil {
			err = put(name, files[name])
		}
	}
	return err
}

func putProof(event *config.Event, stored *round.Round, put func(string, []byte) error) error {
	err := stored.Seal.CheckPublished(stored.Dir, event.Results(stored.Name))
	if err == nil && len(stored.Seal.Contests) > 0 {
		err = Seal(event, stored.Seal.Public())
	}
	if err != nil || !stored.Revealed {
		return err
	}
	return writeProof(stored, put)
}

// Seal writes the public part of a round's seal.
func Seal(event *config.Event, public *level.Seal) error {
	return cmp.Or(disk.WriteGoMod(event.Results()), disk.WriteJSON(event.Results(public.Round, level.FileName), public))
}

// index lists the rounds that are in results/, whichever machine judged them.
func index(event *config.Event, latest results.Round) error {
	folders, err := os.ReadDir(event.Results())
	if err != nil {
		return err
	}
	var rounds []results.Round
	for _, folder := range folders {
		round := latest
		if folder.Name() != latest.Round {
			data, err := os.ReadFile(event.Results(folder.Name(), "results.json"))
			if err == nil {
				round, err = results.Read(bytes.NewReader(data))
			}
			if err != nil {
				continue // something else of the organizer's
			}
		}
		round.Round = folder.Name()
		rounds = append(rounds, round)
	}
	return cmp.Or(removeUnfinished(event.Results()), disk.WriteFile(event.Results("README.md"), report.Index(rounds)))
}

// Into replaces the marked section of a Markdown file with a round's results.
func Into(event *config.Event, round *round.Round, file string) error {
	existing, err := text.ReadFile(file)
	if err != nil {
		return err
	}
	from, err := filepath.Abs(filepath.Dir(file))
	if err != nil {
		return err
	}
	to, err := filepath.Abs(event.Results(round.Name))
	if err != nil {
		return err
	}
	link, err := filepath.Rel(from, to)
	if err != nil {
		return err
	}
	public, err := round.Public(event)
	if err != nil {
		return err
	}
	spliced, err := report.Splice(existing, public.Results(), filepath.ToSlash(link))
	if fault, ok := errors.AsType[*text.Error](err); ok {
		return text.Errorf(file, fault.Line, "%s", fault.Cause)
	} else if err != nil {
		return text.Errorf(file, 0, "%v", err)
	}
	return disk.WriteFile(file, spliced)
}
