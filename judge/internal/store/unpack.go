package store

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/reference/text"
)

// [Unpack] reads zip and tar archives from strangers into memory. It writes
// nothing, and refuses an archive whole if any part of it leads outside or passes
// the limits of a tree.

// maxMembers counts folders and files that are passed over too.
const maxMembers = 10 * MaxTreeFiles

// Unpack reads the archive at a path, which it knows by its content or else its
// name. Its errors about the archive are of type [*text.Error].
func Unpack(name string) (tree Tree, isArchive bool, err error) {
	info, err := os.Stat(name)
	if err != nil || !info.Mode().IsRegular() {
		return nil, false, err
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, false, err
	}
	defer func() { _ = file.Close() }()
	tree, isArchive, err = UnpackFrom(name, io.NewSectionReader(file, 0, info.Size()), MaxTreeSize)
	if err != nil {
		return nil, true, text.Errorf(name, 0, "%v", err)
	}
	return tree, isArchive, nil
}

// UnpackFrom is [Unpack] for the content of a file, which may unpack to limit bytes.
func UnpackFrom(name string, content *io.SectionReader, limit int64) (tree Tree, isArchive bool, err error) {
	head := make([]byte, 4)
	n, _ := content.ReadAt(head, 0) // a shorter file is no archive by its content
	head = head[:n]
	c := collector{limit: limit}
	switch ext := strings.ToLower(filepath.Ext(name)); {
	case ext == ".jar": // a zip, but one that is run as it is
		return nil, false, nil
	case bytes.Equal(head, []byte("PK\x03\x04")) || ext == ".zip":
		err = c.readZip(content)
	case bytes.HasPrefix(head, []byte("\x1f\x8b")) || ext == ".gz" || ext == ".tgz":
		err = c.readGzip(content)
	case ext == ".tar":
		err = c.readTar(content)
	case slices.Contains([]string{".rar", ".7z", ".xz", ".bz2", ".zst"}, ext):
		err = fmt.Errorf("podium unpacks zip and tar.gz; unpack this %s file yourself, and name the folder", ext)
	default:
		return nil, false, nil
	}
	if err == nil {
		tree, err = c.finish()
	}
	return tree, true, err
}

// A collector gathers an archive's members.
type collector struct {
	tree    Tree
	links   []link
	members int
	size    int64
	limit   int64
}

type link struct{ path, target string }

// admit returns a member's clean path, or "" if it is to be passed over.
func (c *collector) admit(name string) (string, error) {
	if c.members++; c.members > maxMembers {
		return "", fmt.Errorf("it has more than the limit of %d members; pack only what is needed", maxMembers)
	}
	clean := tidy(name)
	if !inside(clean) {
		return "", fmt.Errorf("the path %s leads outside the archive, or cannot be a file's; pack the folder again from within", text.Quote(name))
	}
	if clean == "." || slices.ContainsFunc(strings.Split(clean, "/"), PassedOver) {
		return "", nil
	}
	return clean, nil
}

func tidy(name string) string {
	return path.Clean(norm.NFC.String(strings.ReplaceAll(name, `\`, "/")))
}

func inside(clean string) bool {
	const longestPath, longestName = 1000, 255
	tooLong := func(name string) bool { return len(name) > longestName }
	drive := len(clean) > 1 && clean[1] == ':'
	return fs.ValidPath(clean) && !drive && !strings.ContainsRune(clean, 0) &&
		len(clean) <= longestPath && !slices.ContainsFunc(strings.Split(clean, "/"), tooLong)
}

// charge counts unpacked bytes against the limit, before they are read.
func (c *collector) charge(size int64) error {
	if size < 0 || size > c.limit-c.size {
		return fmt.Errorf("unpacked, it is past the limit of %g MiB; pack only what is needed", float64(c.limit)/(1<<20))
	}
	c.size += size
	return nil
}

func (c *collector) add(file File) error {
	if len(c.tree) == MaxTreeFiles {
		return fmt.Errorf("it has more than the limit of %d files; pack only what is needed", MaxTreeFiles)
	}
	c.tree = append(c.tree, file)
	return nil
}

// finish drops caches, turns links into copies, and refuses paths that collide.
func (c *collector) finish() (Tree, error) {
	cached := c.tree.InCache()
	c.tree = slices.DeleteFunc(c.tree, func(file File) bool { return cached(file.Path) })
	c.links = slices.DeleteFunc(c.links, func(l link) bool { return cached(l.path) })
	files := map[string]File{}
	for _, file := range c.tree {
		files[file.Path] = file
	}
	for _, l := range c.links {
		file, found := files[l.target]
		if !found {
			return nil, fmt.Errorf("the link %s leads outside the archive, or to no file in it; pack the file itself", text.Quote(l.path))
		}
		file.Path = l.path
		if err := cmp.Or(c.charge(int64(len(file.Data))), c.add(file)); err != nil {
			return nil, err
		}
	}
	taken := map[string]bool{}
	for _, file := range c.tree {
		if taken[disk.Fold(file.Path)] {
			return nil, fmt.Errorf("it has %s twice, case aside; rename one of them", text.Quote(file.Path))
		}
		taken[disk.Fold(file.Path)] = true
	}
	for _, file := range c.tree {
		for dir := path.Dir(file.Path); dir != "."; dir = path.Dir(dir) {
			if taken[disk.Fold(dir)] {
				return nil, fmt.Errorf("it has %s as both a file and a folder; rename one of them", text.Quote(dir))
			}
		}
	}
	return c.tree, nil
}

// symlink notes a link whose target is relative to its own folder.
func (c *collector) symlink(name, target string) {
	if target = tidy(target); !path.IsAbs(target) {
		target = path.Join(path.Dir(name), target)
	}
	c.links = append(c.links, link{name, target})
}

func damaged(err error) error {
	return fmt.Errorf("the archive is damaged or of another kind (%w); ask for it again", err)
}

func special(name string) error {
	return fmt.Errorf("%s is a device or a pipe; pack only files", text.Quote(name))
}
