package publish

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/level"
	"github.com/podium/podium/judge/internal/rank"
	"github.com/podium/podium/judge/internal/report"
	"github.com/podium/podium/judge/internal/round"
)

// writeProof hands put each file of a revealed round, by its path in the round's folder.
func writeProof(round *round.Round, sealed *level.Seal, show config.Publish, put func(path string, data []byte) error) error {
	// The hashes must survive a checkout on Windows.
	if err := put(path.Join(top, ".gitattributes"), []byte("* -text\n")); err != nil {
		return err
	}
	for _, contest := range round.Contests {
		name := contest.Results.Name
		commitment, _ := sealed.Contest(name)
		w := writer{round, contest, func(file string, data []byte) error { return put(path.Join(contestDir(name), file), data) }}
		if err := w.write(commitment.Salt, show); err != nil {
			return fmt.Errorf("revealing %s: %w", name, err)
		}
	}
	return nil
}

type writer struct {
	round   *round.Round
	contest *round.Contest
	put     func(path string, data []byte) error
}

func (w writer) write(salt string, show config.Publish) (err error) {
	p := proof{Format: format, Game: w.contest.Game, Salt: salt, Sheet: w.contest.Input, Reference: len(w.contest.Reference) > 0}
	if p.Levels, err = w.levels(); err != nil {
		return err
	}
	if !show.Passed {
		p.Sheet.PassMark, p.Reference = rank.PassMark{}, false
	}
	p.Sheet.Entries = slices.Clone(p.Sheet.Entries)
	for i, entry := range p.Sheet.Entries {
		p.Sheet.Entries[i].Standing = round.Withhold(entry.Standing, show)
		if show.Authors && w.contest.PublishSources {
			err = w.sources(w.contest.Entries[i])
		}
		if err = cmp.Or(err, w.transcripts(entry, w.contest.Entries[i])); err != nil {
			return err
		}
	}
	data, err := json.Marshal(p)
	return cmp.Or(err, w.put(fileName, append(data, '\n')))
}

func (w writer) levels() ([]provenLevel, error) {
	g, err := w.round.Games.Open(w.contest.Game)
	if err != nil {
		return nil, err
	}
	var all []provenLevel
	for _, stored := range w.contest.Levels {
		l := provenLevel{stored, path.Join("levels", report.Slug(stored.Name)+g.Rules().Extensions[0])}
		l.Origin = "" // a path on the organizer's machine
		data, err := w.round.Store.Get(l.Hash)
		if err != nil {
			return nil, err
		}
		if err := w.put(l.File, data); err != nil {
			return nil, err
		}
		all = append(all, l)
	}
	return all, w.put(answersName, answers(all))
}

func (w writer) transcripts(entry rank.Entry, stored round.Entry) error {
	for i, attempt := range entry.Attempts {
		for j, trace := range stored.Traces[attempt.Compiler] {
			transcript, _, err := trace.Attached.Read(w.round.Dir)
			if err == nil && len(transcript) > 0 {
				err = w.put(transcriptFile(entry, i, attempt.Runs[j].Level), transcript)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func (w writer) sources(entry round.Entry) error {
	if entry.Source == "" {
		return nil
	}
	tree, err := w.round.Store.Tree(entry.Source)
	if err != nil {
		return err
	}
	for _, file := range tree {
		if err := w.put(path.Join("sources", report.Slug(entry.Name), inert(file.Path)), file.Data); err != nil {
			return err
		}
	}
	return nil
}

var sourceExtensions = strings.Fields(".c .cc .cpp .cxx .h .hh .hpp .go .java .py .rs .sh .toml .txt .yaml .yml .pdf")

// inert adds .txt to all but known sources, so that no web host serves an
// entrant's file as a page, and neither it nor git takes one for its own settings.
func inert(file string) string {
	if slices.Contains(sourceExtensions, strings.ToLower(path.Ext(file))) || path.Base(file) == "Makefile" {
		return file
	}
	return file + ".txt"
}
