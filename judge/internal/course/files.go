package course

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/judge/internal/submission"
)

var (
	codeName    = regexp.MustCompile(`(?i)\.(c|cc|cpp|cxx|h|hpp|go|java|py|rs|sh|js|kt|hs|cs|rb)$`)
	archiveName = regexp.MustCompile(`(?i)\.(zip|tar|tgz|gz|rar|7z|xz|bz2|zst)$`)
	// A browser numbers a file that it saves again, and Canvas one that it is sent again.
	browserCopy = regexp.MustCompile(`^(.+?) ?\(\d+\)(\.\w+)?$`)
	canvasCopy  = regexp.MustCompile(`^(.+?)(?: ?\(\d+\)|-\d{1,2})+(\.\w+)?$`)
)

func isCode(name string) bool    { return codeName.MatchString(name) }
func isArchive(name string) bool { return archiveName.MatchString(name) }

// An upload is one file of a hand-in, with what the platform says of it.
type upload struct {
	store.File
	late  bool
	order int
}

// uploads reads a hand-in's files, the oldest first.
func (d *download) uploads(h *handIn) (uploads []upload, err error) {
	size := 0
	for _, p := range h.parts {
		if p.text {
			continue
		}
		tree, err := d.read(p)
		if err != nil {
			return nil, err
		}
		first := len(uploads)
		for _, file := range tree {
			uploads, size = append(uploads, upload{file, p.late, p.order}), size+len(file.Data)
		}
		if d.platform == ILIAS {
			restoreILIAS(uploads[first:])
		}
		if size > store.MaxTreeSize || len(uploads) > store.MaxTreeFiles {
			return nil, fmt.Errorf("it is past the limit of %d MiB or %d files", store.MaxTreeSize>>20, store.MaxTreeFiles)
		}
	}
	slices.SortStableFunc(uploads, func(a, b upload) int { return cmp.Or(cmp.Compare(a.order, b.order), cmp.Compare(a.Path, b.Path)) })
	return uploads, nil
}

// An assembly turns uploads into the tree that the student had.
type assembly struct {
	platform Platform
	// doubts are what the organizer should look at.
	doubts []string
}

func (a *assembly) doubt(format string, args ...any) {
	if doubt := fmt.Sprintf(format, args...); !slices.Contains(a.doubts, doubt) {
		a.doubts = append(a.doubts, doubt)
	}
}

func (a *assembly) assemble(uploads []upload) (store.Tree, error) {
	var tree store.Tree
	for _, u := range uploads {
		tree = append(tree, u.File)
	}
	tree, err := submission.Unwrap(a.merge(a.restoreNames(tree)))
	if err != nil {
		return nil, err
	}
	for _, file := range tree {
		if a.platform != Plain && isArchive(file.Path) && !strings.Contains(file.Path, "/") {
			a.doubt("%s lies beside other files, and stays packed", file.Path)
		}
	}
	return tree, checkPaths(tree)
}

// restoreNames undoes the numbering of copies, unless the numbers are the student's own:
// several files differ only in them, or a source uses such a name.
func (a *assembly) restoreNames(tree store.Tree) store.Tree {
	pattern := browserCopy
	switch a.platform {
	case Plain:
		return tree
	case Canvas:
		pattern = canvasCopy
	}
	copies := map[string]store.Tree{}
	for _, file := range tree {
		plain := pattern.ReplaceAllString(file.Path, "$1$2")
		copies[plain] = append(copies[plain], file)
	}
	restored := slices.Clone(tree)
	for i, file := range tree {
		plain := pattern.ReplaceAllString(file.Path, "$1$2")
		if plain == file.Path || strings.Contains(file.Path, "/") {
			continue
		}
		used := slices.ContainsFunc(tree, func(other store.File) bool {
			return other.Path != file.Path && bytes.Contains(other.Data, []byte(file.Path))
		})
		switch {
		case used:
		case len(copies[plain]) == 1 || a.platform == Canvas && areVersions(copies[plain], plain, tree): // only Canvas tells which is newer
			restored[i].Path = plain
		case isCode(plain):
			a.doubt("%d files may be copies of %s", len(copies[plain]), plain)
		}
	}
	return restored
}

var (
	// moduleName matches sources that no program can use under a name with a hyphen, unless it names them.
	moduleName = regexp.MustCompile(`(?i)\.(py|java|rs|h|hpp)$|^makefile$`)
	mainCall   = regexp.MustCompile(`\bmain\s*\(`)
)

// areVersions says that numbered files cannot be parts of one program, or that it needs their plain name.
func areVersions(numbered store.Tree, plain string, tree store.Tree) bool {
	header := strings.TrimSuffix(plain, path.Ext(plain)) + ".h"
	return moduleName.MatchString(plain) ||
		slices.ContainsFunc(tree, func(file store.File) bool {
			return file.Path == plain || bytes.Contains(file.Data, []byte(plain)) || isCode(plain) && file.Path == header
		}) ||
		!slices.ContainsFunc(numbered, func(file store.File) bool { return !mainCall.Match(file.Data) })
}

// merge keeps the last of the files that have one name.
func (a *assembly) merge(tree store.Tree) store.Tree {
	files := map[string]store.File{}
	for _, file := range tree {
		if earlier, twice := files[disk.Fold(file.Path)]; twice && !bytes.Equal(earlier.Data, file.Data) {
			a.doubt("it has %s twice, and the last one counts", file.Path)
		}
		files[disk.Fold(file.Path)] = file
	}
	return slices.SortedFunc(maps.Values(files), func(a, b store.File) int { return cmp.Compare(a.Path, b.Path) })
}

// checkPaths refuses a tree that cannot be written to a disk.
func checkPaths(tree store.Tree) error {
	if len(tree) == 0 {
		return errors.New("there is no file in it")
	}
	if len(tree) > store.MaxTreeFiles {
		return fmt.Errorf("it is past the limit of %d files", store.MaxTreeFiles)
	}
	files := map[string]bool{}
	for _, file := range tree {
		files[disk.Fold(file.Path)] = true
	}
	for _, file := range tree {
		for dir := path.Dir(file.Path); dir != "." && dir != "/"; dir = path.Dir(dir) {
			if files[disk.Fold(dir)] {
				return fmt.Errorf("it has %s as both a file and a folder", dir)
			}
		}
	}
	return nil
}
