// Package store keeps entries and levels under the hashes of their content. A
// job names them by hash, so what is judged cannot change while it is judged,
// and a stored round can always show what it judged.
package store

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/podium/podium/judge/internal/disk"
)

// A Store is a folder. It is made on first use.
type Store struct {
	Dir string
	// NoSync says that the store is of no use after a crash, so that no write
	// waits for the disk. Data must then not be put while it is read.
	NoSync bool
}

// Hash returns the name under which data is stored.
func Hash(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// HashOf returns the hash of plain values, as JSON.
func HashOf(values ...any) string {
	data, err := json.Marshal(values)
	if err != nil {
		panic(fmt.Sprintf("not a plain value: %v", err))
	}
	return Hash(data)
}

// Put stores data and returns its hash.
func (s Store) Put(data []byte) (string, error) {
	hash := Hash(data)
	path := filepath.Join(s.Dir, "files", hash)
	if !s.NoSync {
		return hash, disk.WriteFile(path, data)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return hash, err
	}
	return hash, os.WriteFile(path, data, 0o644)
}

// Get returns the data of a hash.
func (s Store) Get(hash string) ([]byte, error) {
	path := filepath.Join(s.Dir, "files", filepath.Base(hash))
	data, err := os.ReadFile(path)
	if err == nil && Hash(data) != hash {
		return nil, fmt.Errorf("%s is damaged; restore it from a backup", path)
	}
	return data, err
}

// TreeDir is the folder that holds the tree of a hash.
func (s Store) TreeDir(hash string) string {
	return filepath.Join(s.Dir, "trees", filepath.Base(hash))
}

// Tree returns the tree of a hash.
func (s Store) Tree(hash string) (Tree, error) {
	tree, err := readTree(s.TreeDir(hash), true)
	if err == nil && tree.Hash() != hash {
		return nil, fmt.Errorf("%s is damaged; restore it from a backup", s.TreeDir(hash))
	}
	return tree, err
}

// PutTree stores a tree and returns its hash.
func (s Store) PutTree(tree Tree) (string, error) {
	hash := tree.Hash()
	dir := s.TreeDir(hash)
	// A power cut can leave a folder whose files are empty, so the content is what counts.
	switch _, err := s.Tree(hash); {
	case err == nil:
		return hash, nil
	case !errors.Is(err, fs.ErrNotExist): // a missing one may arrive from another goroutine any moment
		if err := os.RemoveAll(dir); err != nil {
			return "", err
		}
	}
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return "", err
	}
	temp, err := os.MkdirTemp(filepath.Dir(dir), disk.TempPrefix+"*")
	if err != nil {
		return "", err
	}
	if err = tree.Write(temp); err == nil {
		err = os.Rename(temp, dir)
	}
	if _, missing := os.Stat(dir); missing == nil {
		err = nil // if not by this rename, then by another's of the same tree
	}
	return hash, errors.Join(err, os.RemoveAll(temp))
}

// SyncTree waits until a stored tree is on the disk.
func (s Store) SyncTree(hash string) error {
	err := filepath.WalkDir(s.TreeDir(hash), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return cmp.Or(err, disk.SyncDir(path))
		}
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return errors.Join(file.Sync(), file.Close())
	})
	return cmp.Or(err, disk.SyncDir(filepath.Dir(s.TreeDir(hash))), disk.SyncDir(s.Dir))
}
