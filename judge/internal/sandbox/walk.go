package sandbox

import (
	"crypto/rand"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// maxDepth bounds a walk, which holds a descriptor for each folder on its way down.
const maxDepth = 128

// A walkEntry is a file or folder that a walk has come to.
type walkEntry struct {
	fs.FileInfo
	parent *os.Root
	depth  int
}

// tooDeep reports whether it is a folder that the walk will not enter.
func (f walkEntry) tooDeep() bool { return f.IsDir() && f.depth == maxDepth }

// walk visits all that lies in a folder, the folder first, and follows no link.
// It goes from one open folder to the next, so a program that moves things
// meanwhile does not lead it astray. It passes over what it cannot read, and
// ends when visit returns false.
func walk(folder string, visit func(walkEntry) bool) {
	if parent, err := os.OpenRoot(filepath.Dir(folder)); err == nil {
		walkFrom(parent, filepath.Base(folder), 0, visit)
		_ = parent.Close()
	}
}

func walkFrom(parent *os.Root, name string, depth int, visit func(walkEntry) bool) bool {
	info, err := parent.Lstat(name)
	if err != nil {
		return true
	}
	f := walkEntry{info, parent, depth}
	if goOn := visit(f); !goOn || !f.IsDir() || f.tooDeep() {
		return goOn
	}
	// The final dot refuses a named pipe that has taken the folder's place, whose opening would block.
	root, err := parent.OpenRoot(name + "/.")
	if err != nil {
		return true
	}
	defer func() { _ = root.Close() }()
	listing, err := root.Open(".")
	if err != nil {
		return true
	}
	names, _ := listing.Readdirnames(0)
	_ = listing.Close()
	return !slices.ContainsFunc(names, func(name string) bool { return !walkFrom(root, name, depth+1, visit) })
}

// restoreAccess gives the owner back the access that an ended program took from its files,
// and takes away their set-user and set-group bits. Folders that lie too deep move
// to the top, where they can be reached and removed.
func restoreAccess(folder string) {
	for pending := []string{folder}; len(pending) > 0; pending = pending[1:] {
		walk(pending[0], func(f walkEntry) bool {
			mode, need := f.Mode(), fs.FileMode(0o400)
			if f.IsDir() {
				need = 0o700
			}
			if f.IsDir() && mode&need != need || mode.IsRegular() && mode&(need|fs.ModeSetuid|fs.ModeSetgid) != need {
				_ = f.parent.Chmod(f.Name(), mode.Perm()|need) // whoever needs the file meets the error
			}
			if f.tooDeep() {
				if top := filepath.Join(folder, rand.Text()); f.moveTo(top) == nil {
					pending = append(pending, top)
				}
			}
			return true
		})
	}
}

// removeScratch removes a folder, whatever a program did to it.
func removeScratch(folder string) error {
	if os.RemoveAll(folder) == nil {
		return nil
	}
	restoreAccess(folder)
	return os.RemoveAll(folder)
}
