package mazeedit

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/tui"
	"github.com/podium/podium/reference/hamster"
	"github.com/podium/podium/reference/text"
)

// The size of the one floor of a new maze.
const newWidth, newHeight = 12, 8

// A file is where a maze is kept, as the editor last read or wrote it.
type file struct {
	path string
	data []byte // nil if there was no file
	maze *hamster.Maze
}

// Open returns an editor for the maze in a file, or for a new maze if there is no file.
func Open(path string) (*Editor, error) {
	f := file{path: path}
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		f.maze = &hamster.Maze{
			Floors: []*hamster.Floor{hamster.NewFloor(0, 0, newWidth, newHeight)}, Heading: hamster.East,
			Corn: map[hamster.Place]hamster.Grains{}, Beamers: map[hamster.Place]hamster.Place{},
		}
	} else if f.data, err = text.ReadFile(path); err != nil {
		return nil, err
	} else if f.maze, err = hamster.Parse(path, f.data); err != nil {
		return nil, err
	}
	return &Editor{file: f, draft: newDraft(f.maze)}, nil
}

func (e *Editor) changed() bool { return e.draft.maze() != e.file.maze }

// save writes the file, and calls saved if that worked.
func (e *Editor) save(saved func()) {
	write := func() { e.write(e.file.path, saved) }
	if now, err := text.ReadFile(e.file.path); err == nil && !bytes.Equal(now, e.file.data) {
		e.Confirm("Another program has changed "+e.file.path+". Replace it?", write)
	} else {
		write()
	}
}

func (e *Editor) write(path string, saved func()) {
	m := e.draft.maze()
	data, err := m.Format(), validate(m)
	if err == nil {
		err = disk.WriteFile(path, data)
	}
	if err != nil {
		e.Say(tui.Bad, "Not saved: %v. S saves under another name.", err)
		return
	}
	e.file = file{path, data, m}
	e.Say(tui.Good, "Saved as %s.", path)
	saved()
}

func (e *Editor) saveAs() {
	e.AskFile("Save as", e.file.path, func(path string) { e.write(path, func() {}) })
}

func (e *Editor) quit() {
	if !e.changed() {
		e.Quit()
		return
	}
	e.Choose("Save the changes to "+e.file.path+"?",
		tui.Key{Names: "y Y", Brief: "save and quit", Do: func() { e.save(e.Quit) }},
		tui.Key{Names: "n N", Brief: "drop them and quit", Do: e.Quit})
}

// Rescue writes changes that were neither saved nor dropped, as when a signal
// ended the editor, to a new file beside the maze's. It returns its path, or "".
func (e *Editor) Rescue() (string, error) {
	if e.Done() || !e.changed() {
		return "", nil
	}
	pattern := filepath.Base(e.file.path) + ".unsaved-*"
	rescue, err := os.CreateTemp(filepath.Dir(e.file.path), pattern)
	if err != nil {
		if rescue, err = os.CreateTemp("", pattern); err != nil {
			return "", err
		}
	}
	_, err = rescue.Write(e.draft.maze().Format())
	return rescue.Name(), errors.Join(err, rescue.Close())
}
