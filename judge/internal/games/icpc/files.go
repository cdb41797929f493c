package icpc

import (
	"archive/zip"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/reference/text"
)

// The limits of a package.
const (
	maxFiles = 100_000
	maxDepth = 24
)

// files lists a package's files, and reads each only when asked.
type files struct {
	origin string
	byName map[string]file
	names  []string // sorted
}

type file struct {
	size int64
	mode fs.FileMode
	open func() (io.ReadCloser, error)
}

var errBroken = errors.New("this is a link that leads outside the package, in a circle or nowhere, or it is not a regular file; put the file itself there, as `cp -rL` does")

// brokenFile stands for what is never followed or opened. It is a fault only where it is needed.
var brokenFile = file{mode: fs.ModeIrregular, open: func() (io.ReadCloser, error) { return nil, errBroken }}

func (f *files) broken(name string) bool { return f.byName[name].mode == fs.ModeIrregular }

// listFiles lists a folder or a zip. Links within it count as what they lead to.
func listFiles(origin string) (*files, error) {
	f := &files{origin: origin, byName: map[string]file{}}
	info, err := os.Stat(origin)
	switch {
	case err != nil:
		return nil, fmt.Errorf("there is no package at %q; `path` names its folder or its zip", origin)
	case info.IsDir():
		err = f.listFolder()
	default:
		err = f.listZip()
	}
	f.names = slices.Sorted(maps.Keys(f.byName))
	return f, err
}

func (f *files) errorf(name, format string, args ...any) error {
	return text.Errorf(f.place(name), 0, format, args...)
}

func (f *files) place(name string) string { return filepath.Join(f.origin, name) }

// passedOver says that the format takes a name for another tool's.
func passedOver(name string) bool {
	return name != timeLimitFile && (name[0] == '.' || name == "__MACOSX" || name == "__pycache__")
}

func (f *files) add(name string, found file) error {
	// A name with a leading dash is another tool's too, but among test cases it may be a negative number.
	if strings.Contains("/"+name, "/-") && !strings.Contains(name, secretDir+"/") {
		return nil
	}
	if len(f.byName) == maxFiles || strings.Count(name, "/") > maxDepth {
		return f.errorf(name, "the package is past the limit of %d files or %d nested folders; does a link lead in a circle?", maxFiles, maxDepth)
	}
	f.byName[name] = found
	return nil
}

func (f *files) listFolder() error {
	root, err := os.OpenRoot(f.origin)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	top, err := root.Stat(".")
	if err != nil {
		return err
	}
	return f.walk(root, ".", []fs.FileInfo{top})
}

func (f *files) walk(root *os.Root, dir string, above []fs.FileInfo) error {
	entries, err := fs.ReadDir(root.FS(), dir)
	if err != nil {
		return f.errorf(dir, "%v", err)
	}
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		if passedOver(entry.Name()) {
			continue
		}
		switch info, statErr := root.Stat(name); {
		case statErr == nil && info.IsDir() && !slices.ContainsFunc(above, func(outer fs.FileInfo) bool { return os.SameFile(outer, info) }):
			err = f.walk(root, name, append(slices.Clip(above), info))
		case statErr != nil, !info.Mode().IsRegular():
			err = f.add(name, brokenFile)
		default:
			err = f.add(name, file{info.Size(), info.Mode(), func() (io.ReadCloser, error) { return os.OpenInRoot(f.origin, name) }})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// listZip leaves the zip open for as long as its files can be reached.
func (f *files) listZip() error {
	archive, err := zip.OpenReader(f.origin)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return f.errorf("", "this is neither a folder nor a whole zip (%v); name the package's folder or its zip", err)
	}
	var links []string
	for _, member := range archive.File {
		written := strings.ReplaceAll(member.Name, `\`, "/")
		name := path.Clean(written)
		if !fs.ValidPath(name) {
			return f.errorf("", "the path %s leads outside the zip; pack the folder again", text.Quote(member.Name))
		}
		if strings.HasSuffix(written, "/") || slices.ContainsFunc(strings.Split(name, "/"), passedOver) {
			continue
		}
		if err := f.add(name, file{int64(min(member.UncompressedSize64, 1<<40)), member.Mode(), member.Open}); err != nil {
			return err
		}
		if member.Mode()&fs.ModeSymlink != 0 && f.has(name) {
			links = append(links, name)
		}
	}
	if err := f.follow(links); err != nil {
		return err
	}
	f.unwrap()
	return nil
}

// follow replaces a zip's links by what they lead to, those that lead to no link first.
func (f *files) follow(links []string) error {
	for len(links) > 0 {
		var waiting []string
		for _, link := range links {
			if followed, err := f.followOne(link); err != nil {
				return err
			} else if !followed {
				waiting = append(waiting, link)
			}
		}
		if len(waiting) == len(links) {
			waiting = f.markBroken(waiting)
		}
		links = waiting
	}
	return nil
}

// markBroken gives up the links that lead nowhere, and returns the others, which may have
// waited only for those. If there are none such, all are in circles.
func (f *files) markBroken(links []string) (waiting []string) {
	waiting = slices.DeleteFunc(slices.Clone(links), func(link string) bool { return len(f.reachedBy(link)) == 0 })
	if len(waiting) == len(links) {
		waiting = nil
	}
	for _, link := range links {
		if !slices.Contains(waiting, link) {
			f.byName[link] = brokenFile
		}
	}
	return waiting
}

// reachedBy returns the files that a link leads to, under their names through the link.
func (f *files) reachedBy(link string) map[string]file {
	written, err := f.read(link)
	if err != nil || path.IsAbs(string(written)) {
		return nil
	}
	target, reached := path.Join(path.Dir(link), string(written)), map[string]file{}
	if found, isFile := f.byName[target]; isFile {
		return map[string]file{link: found}
	}
	for name, found := range f.byName {
		if rest, inside := strings.CutPrefix(name, target+"/"); inside {
			reached[link+"/"+rest] = found
		}
	}
	return reached
}

func (f *files) followOne(link string) (followed bool, err error) {
	reached := f.reachedBy(link)
	isLink := func(found file) bool { return found.mode&fs.ModeSymlink != 0 }
	if len(reached) == 0 || slices.ContainsFunc(slices.Collect(maps.Values(reached)), isLink) {
		return false, nil
	}
	delete(f.byName, link)
	for name, found := range reached {
		err = cmp.Or(err, f.add(name, found))
	}
	return true, err
}

// unwrap drops the one folder that holds a zip's package.
func (f *files) unwrap() {
	var tops []string
	for name := range f.byName {
		if top, rest, _ := strings.Cut(name, "/"); rest == problemFile {
			tops = append(tops, top)
		}
	}
	if len(tops) != 1 || f.has(problemFile) {
		return
	}
	inner := map[string]file{}
	for name, found := range f.byName {
		if rest, inside := strings.CutPrefix(name, tops[0]+"/"); inside {
			inner[rest] = found
		}
	}
	f.byName = inner
}

func (f *files) has(name string) bool {
	_, found := f.byName[name]
	return found
}

func (f *files) drop(names []string) {
	for _, name := range names {
		delete(f.byName, name)
	}
	f.names = slices.DeleteFunc(f.names, func(name string) bool { return !f.has(name) })
}

// under lists all files beneath a folder.
func (f *files) under(dir string) []string {
	from, _ := slices.BinarySearch(f.names, dir+"/")
	to, _ := slices.BinarySearch(f.names, dir+string('/'+1))
	return f.names[from:to:to]
}

// children lists the files and folders in a folder, without clutter.
func (f *files) children(dir string) []string {
	var children []string
	for _, name := range f.under(dir) {
		if child, _, _ := strings.Cut(name[len(dir)+1:], "/"); !disk.Ignored(child) {
			children = append(children, dir+"/"+child)
		}
	}
	slices.Sort(children)
	return slices.Compact(children)
}

func (f *files) read(name string) ([]byte, error) {
	size := f.byName[name].size
	if size > game.MaxLevelSize {
		return nil, f.errorf(name, "this file is past the limit of %d MiB", game.MaxLevelSize>>20)
	}
	data := buffer(size)
	err := f.copy(data, name)
	return data.Bytes(), err
}

func (f *files) copy(w io.Writer, name string) error {
	reader, err := f.byName[name].open()
	if err == nil {
		_, err = io.Copy(w, reader)
		err = errors.Join(err, reader.Close())
	}
	if errors.Is(err, errBroken) {
		return f.errorf(name, "%v", err)
	} else if err != nil {
		return f.errorf(name, "cannot be read: %v", err)
	}
	return nil
}
