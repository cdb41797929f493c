package submission

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/build"
	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/job"
	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/reference/text"
)

// MaxEntries is the most entries in one contest.
const MaxEntries = 5000

// An Entry is a submission as one contest reads it: what to build, and who wrote it.
type Entry struct {
	job.Entry
	Submission Submission
	// Title is the name for display, if it has one.
	Title   string
	Authors []string
	// AuthorsInDoubt says that one of them may be two people.
	AuthorsInDoubt bool
	// Files lists the paths that it holds.
	Files []string
	// Fault is why it cannot even be built, such as a mistake in its entry.yaml.
	// It names files by their paths within the entry.
	Fault *text.Error
	// Unread is why the judge could not read it, such as a lack of permission.
	Unread error
}

// A Found is an entry that has not been read yet.
type Found struct{ Name, Path string }

// FindEntries lists the entries in a contest's folder, which may be missing, by name.
func FindEntries(dir string) ([]Found, error) {
	items, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var found []Found
	taken := map[string]string{}
	for _, item := range items {
		path := filepath.Join(dir, item.Name())
		if disk.Ignored(item.Name()) {
			continue
		}
		// A link could lead to the hidden levels, and have them published as sources.
		if !item.IsDir() && !item.Type().IsRegular() {
			return nil, text.Errorf(path, 0, "an entry is a folder or a file, and this is a link or a device; put a copy there")
		}
		name := nameOf(item.Name(), item.IsDir())
		if first, twice := taken[disk.Fold(name)]; twice {
			return nil, text.Errorf(path, 0, "the entry name %s is taken by %s; rename or remove one of them", text.Quote(name), first)
		}
		taken[disk.Fold(name)] = path
		found = append(found, Found{name, path})
	}
	if len(found) > MaxEntries {
		return nil, text.Errorf(dir, 0, "%d entries are past the limit of %d; split the contest", len(found), MaxEntries)
	}
	return found, nil
}

// EntryAt returns the entry at a path that the user named.
func EntryAt(path string) (Found, error) {
	info, err := os.Stat(path)
	if err != nil {
		return Found{}, text.Errorf(path, 0, "no such entry; name its folder or its file")
	}
	absolute, err := filepath.Abs(path)
	return Found{nameOf(filepath.Base(absolute), info.IsDir()), path}, err
}

func nameOf(base string, isDir bool) string {
	if !isDir {
		base = strings.TrimSuffix(base, filepath.Ext(base))
	}
	return text.Decode([]byte(base))
}

// Load reads an entry that nobody submitted, and stores its files. An error is the store's.
func (f Found) Load(contest *config.Contest, s store.Store) (Entry, error) {
	return f.loadAs(Submission{Owner: f.Name}, contest, s)
}

// loadAs reads the entry as what has become of a submission in submissions/.
func (f Found) loadAs(placed Submission, contest *config.Contest, s store.Store) (Entry, error) {
	tree, err := store.ReadTree(f.Path)
	if err != nil {
		entry, unread := Unreadable(contest, placed).blame(err)
		if unread != nil {
			entry.Unread = fmt.Errorf("reading %s: %w", f.Path, unread)
		}
		return entry, nil
	}
	hash, err := s.PutTree(tree)
	if err != nil {
		return Entry{}, err
	}
	return Describe(contest, placed.withTree(hash), tree)
}

// Unreadable returns the entry of a submission whose files could not be read. The caller adds why.
func Unreadable(contest *config.Contest, s Submission) Entry {
	keys, _ := contest.Entry(s.Owner, config.EntryFile, nil) // the organizer's own keys have been checked
	return Entry{Entry: job.Entry{Name: s.Owner}, Submission: s.withTree(""), Authors: s.authors(contest, keys)}
}

// Load returns the entry of a submission whose tree is in the store.
func (s Submission) Load(contest *config.Contest, from store.Store) (Entry, error) {
	tree, err := from.Tree(s.Tree)
	if err != nil {
		return Entry{}, fmt.Errorf("the submission %s of %s: %w", s.ID, s.Owner, err)
	}
	return Describe(contest, s, tree)
}

func (s Submission) authors(contest *config.Contest, keys config.Entry) []string {
	if len(s.Authors) > 0 && !contest.Override(s.Owner).SetsAuthors() {
		return s.Authors
	}
	return keys.Authors
}

var packed = regexp.MustCompile(`(?i)\.(zip|tar|tar\.(gz|xz|bz2|zst)|tgz|rar|7z)$`)

// Describe returns the entry of a submission with its tree. An error is the judge's.
func Describe(contest *config.Contest, s Submission, tree store.Tree) (Entry, error) {
	entry := Entry{Submission: s, Entry: job.Entry{Name: s.Owner, Build: build.Request{
		Source: s.Tree, Policy: contest.Policy, Stack: int64(contest.Limits.Stack), Memory: int64(contest.Limits.Memory),
	}}}
	own := store.File{Path: config.EntryFile}
	for _, file := range tree {
		entry.Files = append(entry.Files, file.Path)
		if describes(file.Path) && (own.Data == nil || strings.EqualFold(file.Path, config.EntryFile)) {
			own = file
		}
	}
	keys, err := contest.Entry(s.Owner, own.Path, own.Data)
	entry.Title, entry.Authors, entry.Build.Settings = keys.Name, s.authors(contest, keys), keys.Settings
	entry.AuthorsInDoubt = keys.AuthorsInDoubt && slices.Equal(entry.Authors, keys.Authors)
	if err == nil && len(tree) == 1 && packed.MatchString(tree[0].Path) && keys.Settings.Build+keys.Settings.Run == "" {
		err = text.Errorf(tree[0].Path, 0, "this is an archive; unpack it, or take it in with `podium submit`")
	}
	if err != nil {
		return entry.blame(err)
	}
	entry.Keys, err = json.Marshal(keys.Keys)
	return entry, err
}

// blame makes an error the entry's fault if it lies in the entry's files.
func (e Entry) blame(err error) (Entry, error) {
	if fault, ok := errors.AsType[*text.Error](err); ok {
		e.Fault, err = fault, nil
	}
	return e, err
}

// describes says that a path is that of an entry.yaml, in either spelling.
func describes(file string) bool {
	return strings.EqualFold(file, config.EntryFile) || strings.EqualFold(file, "entry.yml")
}

// Buried says that the entry has an entry.yaml only in a subfolder, where it is not read.
func (e Entry) Buried() bool {
	return !slices.ContainsFunc(e.Files, describes) && slices.ContainsFunc(e.Files, func(file string) bool { return describes(path.Base(file)) })
}

// Missing returns those of the required names or globs that no file of the entry
// has as its path or its last name, case aside. Of an entry that was not read, none is known to be.
func (e Entry) Missing(required []string) []string {
	if e.Build.Source == "" {
		return nil
	}
	var missing []string
	for _, pattern := range required {
		matches := func(name string) bool {
			matched, _ := path.Match(disk.Fold(pattern), disk.Fold(name)) // a bad glob can still be a name
			return matched || disk.Fold(pattern) == disk.Fold(name)
		}
		if !slices.ContainsFunc(e.Files, func(file string) bool { return matches(file) || matches(path.Base(file)) }) {
			missing = append(missing, pattern)
		}
	}
	return missing
}
