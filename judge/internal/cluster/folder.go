package cluster

import (
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// A folder holds one worker's entries and levels. The worker locks it, so that the
// next on the machine can tell what a killed one has left.
type folder struct {
	dir  string
	lock *flock.Flock
	// shared says that another worker held a folder beside this one when it was made.
	shared bool
}

func folderAt(dir string) folder { return folder{dir: dir, lock: flock.New(dir + ".lock")} }

// newFolder makes a folder in home, and removes those that no worker holds.
func newFolder(home string) (folder, error) {
	entries, err := os.ReadDir(home)
	if err != nil {
		return folder{}, err
	}
	f := folderAt(filepath.Join(home, rand.Text()))
	for _, entry := range entries {
		if !entry.IsDir() {
			continue
		}
		left := folderAt(filepath.Join(home, entry.Name()))
		if free, _ := left.lock.TryLock(); free {
			err = errors.Join(err, left.remove())
		} else {
			f.shared = true
		}
	}
	if err != nil {
		return folder{}, err
	}
	if err := f.lock.Lock(); err != nil {
		return folder{}, err
	}
	return f, os.Mkdir(f.dir, 0o755)
}

func (f folder) remove() error {
	return errors.Join(os.RemoveAll(f.dir), f.lock.Close(), os.RemoveAll(f.lock.Path()))
}
