package store

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/podium/podium/reference/text"
)

// The limits of a tree.
const (
	MaxTreeSize  = 256 << 20
	MaxTreeFiles = 10_000
)

// A File is a regular file of a tree.
type File struct {
	Path       string // relative, with slashes
	Data       []byte
	Executable bool
}

// A Tree is the files of a folder.
type Tree []File

// Hash depends on the paths, the contents and the executable bits alone.
func (t Tree) Hash() string {
	sum := sha256.New()
	for _, file := range slices.SortedFunc(slices.Values(t), func(a, b File) int { return strings.Compare(a.Path, b.Path) }) {
		fmt.Fprintf(sum, "%q %t %s\n", file.Path, file.Executable, Hash(file.Data))
	}
	return hex.EncodeToString(sum.Sum(nil))
}

// Write puts the files into a folder.
func (t Tree) Write(dir string) error {
	for _, file := range t {
		if !filepath.IsLocal(file.Path) {
			return fmt.Errorf("the path %s leads outside its folder", text.Quote(file.Path))
		}
		target, mode := filepath.Join(dir, file.Path), fs.FileMode(0o644)
		if file.Executable {
			mode = 0o755
		}
		if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(target, file.Data, mode); err != nil {
			return err
		}
	}
	return nil
}

// Unwrapped returns the tree without the folders that hold all of its files.
func (t Tree) Unwrapped() Tree {
	if len(t) == 0 {
		return t
	}
	top, _, _ := strings.Cut(t[0].Path, "/")
	inner := slices.Clone(t)
	for i := range inner {
		var within bool
		if inner[i].Path, within = strings.CutPrefix(inner[i].Path, top+"/"); !within {
			return t
		}
	}
	return inner.Unwrapped()
}

// InCache returns a test for paths in the tree's marked folders, which [ReadTree] passes over.
func (t Tree) InCache() func(path string) bool {
	caches := map[string]bool{}
	for _, file := range t {
		if dir, name := path.Split(file.Path); isCacheTag(name) {
			caches[dir] = true
		}
	}
	return func(name string) bool {
		for i := range len(name) {
			if name[i] == '/' && caches[name[:i+1]] {
				return true
			}
		}
		return false
	}
}

// ReadTree reads a folder, or a single file as a folder with that file. It passes
// over what version control, editors and package managers keep for themselves.
// A link to a file inside becomes a copy. What the tree itself does wrong (any
// other link, a passed limit) is a [*text.Error]; other errors are the machine's.
func ReadTree(top string) (Tree, error) { return readTree(top, false) }

func readTree(top string, whole bool) (Tree, error) {
	top, err := filepath.EvalSymlinks(top)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(top)
	if err != nil {
		return nil, err
	}
	start := "."
	if !info.IsDir() {
		top, start = filepath.Dir(top), filepath.Base(top)
	}
	root, err := os.OpenRoot(top)
	if err != nil {
		return nil, err
	}
	defer func() { _ = root.Close() }()
	reader := treeReader{root: root, whole: whole}
	if err := reader.read(start, info.IsDir()); err != nil {
		return nil, err
	}
	return reader.tree, nil
}

type treeReader struct {
	root *os.Root
	// whole passes nothing over.
	whole bool
	tree  Tree
	size  int64
}

var toolsOwn = []string{".git", ".hg", ".svn", ".idea", ".vs", ".vscode", ".venv", ".DS_Store", "Thumbs.db", "desktop.ini", "__MACOSX", "__pycache__"}

// isCacheTag says that a file marks its folder as one that Cargo, Python's venv
// or another tool can make again.
func isCacheTag(name string) bool { return name == "CACHEDIR.TAG" || name == "pyvenv.cfg" }

// PassedOver says that a file or folder of this name is never part of a tree.
func PassedOver(name string) bool {
	return slices.Contains(toolsOwn, name) || strings.HasPrefix(name, "._") || strings.HasPrefix(name, ".#")
}

func (r *treeReader) read(name string, isDir bool) error {
	if !isDir {
		return r.readFile(name)
	}
	entries, err := os.ReadDir(filepath.Join(r.root.Name(), name))
	if !r.whole && name != "." && slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return isCacheTag(e.Name()) }) {
		return nil
	}
	for _, entry := range entries {
		if err == nil && (r.whole || !PassedOver(entry.Name())) {
			err = r.read(path.Join(name, entry.Name()), entry.IsDir())
		}
	}
	return err
}

func (r *treeReader) readFile(name string) error {
	info, err := r.root.Stat(name)
	if link, linkErr := r.root.Lstat(name); err != nil && linkErr == nil && link.Mode()&fs.ModeSymlink != 0 {
		return text.Errorf(name, 0, "this link leads outside the folder, or nowhere; put the file itself there")
	}
	if err != nil {
		return err
	}
	r.size += info.Size()
	switch {
	case !info.Mode().IsRegular():
		return text.Errorf(name, 0, "this is a link to a folder, a pipe or a device; remove it")
	case r.size > MaxTreeSize:
		return text.Errorf(name, 0, "with this file the folder is past the limit of %d MiB; leave out what is not needed", MaxTreeSize>>20)
	case len(r.tree) == MaxTreeFiles:
		return text.Errorf(name, 0, "with this file the folder is past the limit of %d files; leave out what is not needed", MaxTreeFiles)
	}
	data, err := r.root.ReadFile(name)
	r.tree = append(r.tree, File{Path: name, Data: data, Executable: info.Mode()&0o100 != 0})
	return err
}
