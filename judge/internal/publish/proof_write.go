package publish

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/report"
	"github.com/podium/podium/judge/internal/round"
)

// writeProof hands put each file of a revealed round, by its path in the round's folder.
func writeProof(public *round.Round, put func(path string, data []byte) error) error {
	// The hashes must survive a checkout on Windows.
	if err := put(path.Join(top, ".gitattributes"), []byte("* -text\n")); err != nil {
		return err
	}
	for _, contest := range public.Contests {
		name := contest.Results.Name
		w := proofWriter{round: public, contest: contest}
		w.put = func(file string, data []byte) error { return put(path.Join(contestDir(name), file), data) }
		if err := w.write(); err != nil {
			return fmt.Errorf("revealing %s: %w", name, err)
		}
	}
	return nil
}

type proofWriter struct {
	round   *round.Round
	contest *round.Contest
	put     func(path string, data []byte) error
	proof   proof
}

func (w *proofWriter) write() error {
	c := w.contest
	sealed, _ := w.round.Seal.Contest(c.Results.Name)
	w.proof = proof{Format: format, Game: c.Game, Salt: sealed.Salt, Input: c.Input, Reference: len(c.Reference) > 0, Start: c.Settings.Start, History: c.History}
	if err := w.levels(); err != nil {
		return err
	}
	for i := range c.Entries {
		if err := cmp.Or(w.sources(c.Entries[i]), w.transcripts(i)); err != nil {
			return err
		}
	}
	data, err := json.Marshal(w.proof)
	return cmp.Or(err, w.put(fileName, append(data, '\n')))
}

func (w *proofWriter) levels() error {
	g, err := w.round.Games.Open(w.contest.Game)
	if err != nil {
		return err
	}
	put := func(stored game.Level, dir string) (provenLevel, error) {
		l := provenLevel{stored, path.Join(dir, report.Slug(stored.Name)+g.Rules().Extensions[0])}
		l.Origin = "" // a path on the organizer's machine
		data, err := w.round.Store.Get(l.Hash)
		if err != nil {
			return l, err
		}
		return l, w.put(l.File, data)
	}
	for _, stored := range w.contest.Levels {
		l, err := put(stored, "levels")
		if err != nil {
			return err
		}
		w.proof.Levels = append(w.proof.Levels, l)
	}
	amendments := w.round.Seal.AmendmentsOf(w.contest.Results.Name)
	// One that was made after the last run is in no result yet.
	for i, amendment := range amendments[:min(len(amendments), len(w.contest.Results.Amendments))] {
		var proven provenAmendment
		if proven.Was, err = put(amendment.Was, fmt.Sprint("amended/", i+1)); err != nil {
			return err
		}
		if amendment.Now != nil {
			proven.Now = amendment.Now.Hash
		}
		w.proof.Amendments = append(w.proof.Amendments, proven)
	}
	return w.put(answersName, answers(w.proof.Levels))
}

func (w *proofWriter) transcripts(index int) error {
	entry := w.contest.Input.Entries[index]
	for i, attempt := range entry.Attempts {
		for j, trace := range w.contest.Entries[index].Traces[attempt.Compiler] {
			transcript, _, err := trace.Attached.Read(w.round.Dir)
			switch file := transcriptFile(entry, i, attempt.Runs[j].Level); {
			case err != nil || len(transcript) == 0:
			case w.contest.Entries[index].NamedIn(transcript):
				w.proof.Withheld = append(w.proof.Withheld, file)
			default:
				err = w.put(file, transcript)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// sources writes the files that an entry's build used, and none that merely lay beside them.
func (w *proofWriter) sources(entry round.Entry) error {
	if entry.Source == "" || !w.round.MaySee(round.Everyone, round.Sources, w.contest, false) {
		return nil
	}
	tree, err := w.round.Store.Tree(entry.Source)
	if err != nil {
		return err
	}
	for _, file := range tree {
		// Format 1 did not record what was used, so there the name must tell.
		if slices.Contains(entry.Used, file.Path) || w.contest.Settings.Keys == "" && isCode(file.Path) {
			err = cmp.Or(err, w.put(path.Join("sources", report.Slug(entry.Name), inert(file.Path)), file.Data))
		}
	}
	return err
}

var codeExtensions = strings.Fields(".c .cc .cpp .cxx .h .hh .hpp .go .java .py .rs .sh")

func isCode(file string) bool {
	return slices.Contains(codeExtensions, strings.ToLower(path.Ext(file))) || path.Base(file) == "Makefile"
}

// inert adds .txt to all but known sources, so that no web host serves an
// entrant's file as a page, and neither it nor git takes one for its own settings.
func inert(file string) string {
	if isCode(file) || slices.Contains([]string{".toml", ".txt", ".yaml", ".yml"}, strings.ToLower(path.Ext(file))) {
		return file
	}
	return file + ".txt"
}
