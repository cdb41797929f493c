package submission

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/reference/text"
)

// read returns the files of a folder, an archive or a single file, less any
// folder that wraps them all.
func read(path string) (store.Tree, error) {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, text.Errorf(path, 0, "no such file or folder; check the path")
	}
	tree, isArchive, err := store.Unpack(path)
	if !isArchive && err == nil {
		tree, err = store.ReadTree(path)
		if fault, ok := errors.AsType[*text.Error](err); ok && fault.File != filepath.Base(path) {
			fault.File = filepath.Join(path, fault.File)
		}
	}
	if err != nil && !errors.As(err, new(*text.Error)) {
		err = text.Errorf(path, 0, "cannot be read: %v", err)
	}
	if err == nil && len(tree) == 0 {
		err = text.Errorf(path, 0, "there is no file in it")
	}
	return tree.Unwrapped(), err
}
