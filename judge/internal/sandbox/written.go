package sandbox

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
)

// makeReadOnly is for a working folder that no program has used yet.
func makeReadOnly(work string) error {
	return filepath.WalkDir(work, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir():
			return os.Chmod(path, 0o555)
		case entry.Type().IsRegular():
			return os.Chmod(path, 0o444)
		}
		return nil
	})
}

// writtenSize adds up the files of an ended program's working folder that are not as they were put there.
func writtenSize(spec Spec, work string) (size int64) {
	_ = filepath.WalkDir(work, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return nil //nolint:nilerr // what cannot be read has counted as memory
		}
		if info, err := entry.Info(); err == nil && !isAsGiven(spec, work, path[len(work)+1:], info) {
			size += info.Size()
		}
		return nil
	})
	return size
}

func isAsGiven(spec Spec, work, name string, info fs.FileInfo) bool {
	if given, isGiven := spec.Files[filepath.ToSlash(name)]; isGiven {
		if int64(len(given)) != info.Size() {
			return false
		}
		now, err := os.ReadFile(filepath.Join(work, name))
		return err == nil && bytes.Equal(now, given)
	}
	built, err := os.Lstat(filepath.Join(spec.Dir, name))
	return spec.Dir != "" && err == nil && built.Size() == info.Size() && built.ModTime().Equal(info.ModTime())
}
