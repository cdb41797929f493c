package cluster

import (
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"

	"github.com/podium/podium/judge/internal/disk"
)

// A folder holds one worker's entries and levels. The worker locks it, so that the
// next on the machine can tell what a killed one has left.
type folder struct {
	dir    string
	unlock func()
}

func lockFolder(dir string) (folder, error) {
	unlock, err := disk.TryLock(dir + ".lock")
	return folder{dir: dir, unlock: unlock}, err
}

// newFolder makes a folder in home, and removes those that no worker holds.
func newFolder(home string) (folder, error) {
	entries, err := os.ReadDir(home)
	if err != nil {
		return folder{}, err
	}
	for _, entry := range entries {
		if !entry.IsDir() {
			continue
		}
		if left, held := lockFolder(filepath.Join(home, entry.Name())); held == nil {
			err = errors.Join(err, left.remove())
		}
	}
	if err != nil {
		return folder{}, err
	}
	f, err := lockFolder(filepath.Join(home, rand.Text()))
	if err != nil {
		return folder{}, err
	}
	return f, os.Mkdir(f.dir, 0o755)
}

func (f folder) remove() error {
	err := os.RemoveAll(f.dir)
	f.unlock()
	return errors.Join(err, os.RemoveAll(f.dir+".lock"))
}
