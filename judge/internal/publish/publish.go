// Package publish writes all that leaves an event: results, the proof that
// `verify` checks, kits and feedback. It is the only package that writes to
// results/, and the same round always gives the same bytes.
package publish

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/level"
	"github.com/podium/podium/judge/internal/report"
	"github.com/podium/podium/judge/internal/round"
	"github.com/podium/podium/judge/results"
	"github.com/podium/podium/reference/text"
)

const manifestFormat = 1

// A manifest is published.json in the round's private folder. It lists what was
// written, so that a file which no longer belongs can be removed, and no other.
type manifest struct {
	Format int      `json:"format"`
	Site   bool     `json:"site,omitempty"`
	Files  []string `json:"files"`
}

// Options steer [Round].
type Options struct {
	// Site adds or removes the static site. If it is nil, a round keeps the site that it has.
	Site *bool
}

// Round writes results/ROUND/, and the list of rounds beside it.
func Round(ctx context.Context, event *config.Event, round *round.Round, options Options) error {
	path, dir := filepath.Join(round.Dir, "published.json"), event.Results(round.Name)
	var before manifest
	if err := disk.ReadJSON(path, manifestFormat, &before); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	now := manifest{Format: manifestFormat, Site: before.Site}
	if options.Site != nil {
		now.Site = *options.Site
	}
	written := map[string]bool{}
	put := func(name string, data []byte) error {
		written[name] = true
		return disk.WriteFile(filepath.Join(dir, name), data)
	}
	shown := round.Published(event.Publish)
	err := cmp.Or(disk.WriteGoMod(event.Results()), putReports(shown, put))
	if err == nil {
		err = putProof(event, round, put)
	}
	if err == nil && now.Site {
		err = putSite(ctx, round, shown, put)
	}
	for _, name := range before.Files {
		if err != nil {
			written[name] = true // it is removed when a later attempt succeeds
		} else if !written[name] {
			err = remove(dir, name)
		}
	}
	now.Files = slices.Sorted(maps.Keys(written))
	if err = errors.Join(err, disk.WriteJSON(path, now)); err != nil {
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

func putProof(event *config.Event, round *round.Round, put func(string, []byte) error) error {
	sealed, err := level.OpenSeal(round.Dir, event.Results(round.Name))
	if err == nil && len(sealed.Contests) > 0 {
		err = Seal(event, sealed.Public())
	}
	if err != nil || !round.Revealed {
		return err
	}
	return writeProof(round, sealed, event.Publish, put)
}

// Seal writes the public part of a round's seal.
func Seal(event *config.Event, public *level.Seal) error {
	return cmp.Or(disk.WriteGoMod(event.Results()), disk.WriteJSON(event.Results(public.Round, level.FileName), public))
}

// remove removes a file, and the folders that it leaves empty.
func remove(dir, name string) error {
	if !filepath.IsLocal(name) {
		return nil
	}
	if err := os.Remove(filepath.Join(dir, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for name = filepath.Dir(name); name != "." && os.Remove(filepath.Join(dir, name)) == nil; {
		name = filepath.Dir(name)
	}
	return nil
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
	return disk.WriteFile(event.Results("README.md"), report.Index(rounds))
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
	spliced, err := report.Splice(existing, round.Published(event.Publish), filepath.ToSlash(link))
	if fault, ok := errors.AsType[*text.Error](err); ok {
		return text.Errorf(file, fault.Line, "%s", fault.Cause)
	} else if err != nil {
		return text.Errorf(file, 0, "%v", err)
	}
	return disk.WriteFile(file, spliced)
}
