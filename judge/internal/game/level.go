package game

import (
	"cmp"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/judge/results"
	"github.com/podium/podium/reference/text"
)

// MaxLevelSize bounds the bytes of [Level.Data], and of a transcript.
const MaxLevelSize = 256 << 20

// A Level is one task for an entry.
type Level struct {
	Name   string `json:"name"`
	Hidden bool   `json:"hidden"`
	// FullFeedback says that a hidden level is shown to an entrant who fails on it.
	FullFeedback bool `json:"full_feedback,omitempty"`
	// Hint is for an entrant who fails on it, even if it stays hidden.
	Hint string `json:"hint,omitempty"`
	// PrivateMessage says that a run's message may tell what is kept from entrants even of a public level.
	PrivateMessage bool `json:"private_message,omitempty"`
	// Origin is the file and line that it came from, for messages.
	Origin string `json:"origin,omitempty"`
	// Form is one of [Rules.Forms].
	Form string `json:"form,omitempty"`
	// Data is the level as a clean file of its own, which [Game.Read] reads back.
	Data []byte `json:"-"`
	// Fetch stands in for Data in a [Task]'s levels, which may not all fit into memory.
	Fetch func() ([]byte, error) `json:"-"`
	// Answer is what the file states, until the reference's takes its place.
	Answer Answer `json:"answer"`
	// Hash names its data in the store, once it is there.
	Hash string `json:"hash,omitempty"`
	// Content is what [Cases.Content] says of it, in such a game.
	Content string `json:"content,omitempty"`
}

// Load returns a stored level with its data.
func (l Level) Load(s store.Store) (Level, error) {
	var err error
	l.Data, err = s.Get(l.Hash)
	return l, err
}

// MessageForEntrant returns the words on a run that an entrant who may see the level may read.
func (l Level) MessageForEntrant(result RunResult) string {
	if l.Hidden || l.PrivateMessage {
		return string(result.Feedback[TeamMessage])
	}
	return result.Message
}

// HintAfter returns the line that an entrant reads after a run with this verdict, if there is one.
func (l Level) HintAfter(verdict results.Verdict) string {
	if l.Hint == "" || slices.Contains([]results.Verdict{"", results.OK, results.Skipped, results.JudgeError}, verdict) {
		return ""
	}
	return "Hint: " + l.Hint
}

// Location says in a message which level is meant.
func (l Level) Location() string { return cmp.Or(l.Origin, l.Name, "level") }

// LevelName names one of the count levels of a file: for the file, with a number
// from 1 where it holds several.
func LevelName(path string, index, count int) string {
	name := text.Decode([]byte(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))))
	if count > 1 {
		name += fmt.Sprintf("-%d", index+1)
	}
	return name
}

// ReadSamples is [Game.Samples] for a game whose samples are the files of the folder `samples`.
func ReadSamples(g Game, files fs.FS) ([]Level, error) {
	paths, err := fs.Glob(files, "samples/*")
	if err != nil {
		return nil, err
	}
	var samples []Level
	for _, path := range paths {
		data, err := fs.ReadFile(files, path)
		if err != nil {
			return nil, err
		}
		levels, err := g.Read("built-in "+path, data)
		if err != nil {
			return nil, err
		}
		for i, level := range levels {
			level.Name = LevelName(path, i, len(levels))
			samples = append(samples, level)
		}
	}
	return samples, nil
}

// An Answer is what the reference knows about a level.
type Answer struct {
	// Text is one line, such as a number of moves or "unsolvable".
	Text string `json:"text,omitempty"`
	// Bound is a score that no run can exceed, in a game of points.
	Bound float64 `json:"bound,omitempty"`
}

func (a Answer) String() string {
	if a.Text == "" {
		return fmt.Sprintf("at most %.10g points", a.Bound)
	}
	return a.Text
}
