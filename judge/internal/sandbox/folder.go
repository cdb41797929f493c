package sandbox

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A working folder mirrors Dir. Folders and small data files are real, since
// programs write to a log or an output folder that came with their sources. The
// rest is linked, as is all past the first maxMirrored names, to keep a start quick.
const (
	maxMirrored = 256
	maxCopied   = 16 << 10 // bytes of one file
)

// A populator fills one working folder.
type populator struct {
	spec Spec
	work string
	// chown hands a new file or folder to the program's user.
	chown func(path string) error

	own      []string
	mirrored int
}

// populate makes the working folder, unless that is Dir, and puts the spec's files into it.
func populate(spec Spec, work string, chown func(string) error) error {
	if spec.ReadOnly {
		chown = func(string) error { return nil }
	}
	f := populator{spec: spec, work: work, chown: chown}
	for _, name := range spec.ownNames() {
		f.own = append(f.own, filepath.Clean(name))
	}
	if !spec.InPlace {
		if err := f.mirror(); err != nil {
			return err
		}
	}
	for name, target := range spec.Links {
		if err := link(target, filepath.Join(work, name)); err != nil {
			return err
		}
	}
	if err := f.writeFiles(); err != nil || !spec.ReadOnly {
		return err
	}
	return makeReadOnly(work)
}

// mirror goes breadth first, so that the names nearest the top are the real ones.
func (f *populator) mirror() error {
	for folders := []string{"."}; len(folders) > 0; folders = folders[1:] {
		made := filepath.Join(f.work, folders[0])
		if err := errors.Join(os.Mkdir(made, 0o755), f.chown(made)); err != nil || f.spec.Dir == "" {
			return err
		}
		entries, err := os.ReadDir(filepath.Join(f.spec.Dir, folders[0]))
		if err != nil {
			return err
		}
		for _, entry := range entries {
			name := filepath.Join(folders[0], entry.Name())
			f.mirrored++
			switch holdsOwn := f.holdsOwn(name); {
			case slices.Contains(f.own, name), holdsOwn && !entry.IsDir():
			case holdsOwn, entry.IsDir() && f.mirrored <= maxMirrored:
				folders = append(folders, name)
			default:
				if err := f.mirrorFile(name, entry); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (f *populator) holdsOwn(folder string) bool {
	return slices.ContainsFunc(f.own, func(name string) bool {
		return strings.HasPrefix(name, folder+string(filepath.Separator))
	})
}

func (f *populator) mirrorFile(name string, entry fs.DirEntry) error {
	from, to := filepath.Join(f.spec.Dir, name), filepath.Join(f.work, name)
	info, err := entry.Info()
	if err != nil {
		return err
	}
	if f.mirrored > maxMirrored || !info.Mode().IsRegular() || info.Mode()&0o111 != 0 || info.Size() > maxCopied {
		return link(from, to)
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	// Python trusts a compiled module only while its source keeps its time.
	return errors.Join(os.WriteFile(to, data, 0o644), os.Chtimes(to, info.ModTime(), info.ModTime()), f.chown(to))
}

func (f *populator) writeFiles() error {
	if len(f.spec.Files) == 0 {
		return nil
	}
	// In place, the folder may hold an entrant's links, which a root does not follow out.
	root, err := os.OpenRoot(f.work)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	for name, data := range f.spec.Files {
		if err := errors.Join(root.MkdirAll(filepath.Dir(name), 0o755), root.WriteFile(name, data, 0o644)); err != nil {
			return err
		}
		for ; name != "."; name = filepath.Dir(name) {
			if err := f.chown(filepath.Join(f.work, name)); err != nil {
				return err
			}
		}
	}
	return nil
}

// collect puts the files that the ended program left into the usage. A name that
// is no regular file, or is reached through a link, counts as not left.
func collect(spec Spec, work string, usage *Usage) error {
	usage.Files = map[string][]byte{}
	if spec.CountWritten {
		usage.Written = writtenSize(spec, work)
	}
	for _, name := range expand(spec.Collect, work) {
		size, left := regularSize(work, filepath.Clean(name))
		if !left {
			continue
		}
		if most := spec.Limits.Collected; most > 0 && size > most {
			if usage.Exceeded == "" {
				usage.Exceeded = CollectedLimit
			}
			continue
		}
		data, err := os.ReadFile(filepath.Join(work, name))
		if errors.Is(err, fs.ErrPermission) {
			continue
		} else if err != nil {
			return err
		}
		usage.Files[name] = data
	}
	return nil
}

// expand puts the names of its files in the place of each folder.
func expand(names []string, work string) (files []string) {
	for _, name := range names {
		if !strings.HasSuffix(name, "/") {
			files = append(files, name)
			continue
		}
		root, err := os.OpenRoot(work)
		if err != nil {
			continue
		}
		_ = fs.WalkDir(root.FS(), strings.TrimSuffix(name, "/"), func(file string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() {
				files = append(files, file)
			}
			return nil // what cannot be read counts as not left
		})
		_ = root.Close()
	}
	return files
}

func regularSize(work, name string) (int64, bool) {
	for folder := name; folder != "."; {
		folder = filepath.Dir(folder)
		if info, err := os.Lstat(filepath.Join(work, folder)); err != nil || !info.IsDir() {
			return 0, false
		}
	}
	info, err := os.Lstat(filepath.Join(work, name))
	if err != nil || !info.Mode().IsRegular() {
		return 0, false
	}
	return info.Size(), true
}
