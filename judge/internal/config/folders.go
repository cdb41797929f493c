package config

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/podium/podium/judge/internal/disk"
)

// Submissions is the path of something beneath submissions/.
func (e *Event) Submissions(elem ...string) string { return e.path("submissions", elem) }

// Results is the path of something beneath results/, which may be published.
func (e *Event) Results(elem ...string) string { return e.path("results", elem) }

// Private is the path of something beneath private/.
func (e *Event) Private(elem ...string) string { return e.path("private", elem) }

// RoundDir is the private folder of a round.
func (e *Event) RoundDir(round string) string { return e.Private("rounds", round) }

// StoreDir is the folder that holds entries and levels by their hashes.
func (e *Event) StoreDir() string { return e.Private("store") }

func (e *Event) path(top string, elem []string) string {
	return filepath.Join(append([]string{e.Dir, top}, elem...)...)
}

// MakePrivate makes private/ ready for use: closed to other users, to git and to `go test ./...`.
func (e *Event) MakePrivate() error {
	if err := os.MkdirAll(e.Private(), 0o700); err != nil {
		return err
	}
	// An organizer may have made the folder by hand, to put levels into it.
	if err := os.Chmod(e.Private(), 0o700); err != nil {
		return err
	}
	if err := disk.WriteFile(e.Private(".gitignore"), []byte("*\n")); err != nil {
		return err
	}
	return disk.WriteGoMod(e.Private())
}

// Publishes says that a path lies beneath results/.
func (e *Event) Publishes(path string) bool { return holds(e.Results(), path) }

// Within says that the event's folder is a path, or lies beneath it.
func (e *Event) Within(path string) bool { return holds(path, e.Dir) }

func holds(dir, path string) bool {
	return beneath(resolved(path), []string{resolved(dir)})
}

// resolved returns an absolute path, with the links in the part of it that exists followed.
func resolved(path string) string {
	path, _ = filepath.Abs(path) // it fails only without a working folder, and then nothing is found
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolved(parent), filepath.Base(path))
	}
	return path
}

// Unseen lists the paths that no entry may see.
func (e *Event) Unseen() []string {
	paths := []string{e.Dir, e.Private(), e.Submissions()}
	contests := e.Contests
	for _, name := range e.PlannedRounds() {
		if name == e.Round {
			continue
		}
		if other, err := e.ForRound(name); err == nil { // a task that cannot be read is in no round
			contests = slices.Concat(contests, other.Contests)
		}
	}
	for _, contest := range contests {
		for _, source := range slices.Concat(contest.Hidden, contest.Live.Sources) {
			files, _ := source.Files() // what cannot be listed is not in any round
			paths = append(paths, files...)
		}
	}
	var unseen []string
	for _, path := range paths {
		// Any of them may be a link to another place.
		if target, err := filepath.EvalSymlinks(path); err == nil {
			if absolute, err := filepath.Abs(target); err == nil && !beneath(absolute, unseen) {
				unseen = append(unseen, absolute)
			}
		}
	}
	return unseen
}

func beneath(path string, dirs []string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool {
		relative, err := filepath.Rel(dir, path)
		return err == nil && filepath.IsLocal(relative)
	})
}

// HasClass says that the entrants are students, whose ids must never be published.
func (e *Event) HasClass() bool { return e.Roster != "" || e.Imported() }

// ImportedFile is an empty file that the first import of a class leaves.
func (e *Event) ImportedFile() string { return e.Private("course", ".imported") }

// Imported says that the event has a class's hand-ins.
func (e *Event) Imported() bool {
	_, err := os.Stat(e.ImportedFile())
	return err == nil
}
