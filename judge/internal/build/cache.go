package build

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/sandbox"
)

const (
	recordName = "record.json"
	day        = 24 * time.Hour
	// keptFor is how long a build outlives its last use.
	keptFor = 30 * day
)

// A cache is a folder. Each build has a folder builds/KEY/N, with one N for each set of
// toolchains and language settings, since only the build finds out which it needs. A
// build's files are never moved or changed, and count once its record is there.
type cache string

// A record is a finished build.
type record struct {
	Result Result `json:"result"`
	// Specs belong to the result's programs.
	Specs []sandbox.Spec `json:"specs,omitempty"`
	Tools []usedTool     `json:"tools,omitempty"`
	// Language is the build's [languageKey], for which Own says that the entry's commands were in play.
	Language string `json:"language"`
	Own      bool   `json:"own,omitempty"`
	// Content and Stamp are the [contentOf] and the [stampOf] the programs' folder.
	Content string `json:"content,omitempty"`
	Stamp   string `json:"stamp,omitempty"`
	// Fresh is the [Request.Fresh] under which it was built.
	Fresh string `json:"fresh,omitempty"`
	// NoCache says that the build serves no later request. Its record keeps the programs for those who run them.
	NoCache bool `json:"no_cache,omitempty"`
}

// A usedTool is what a build was told about a tool. A missing one has no stamp.
type usedTool struct {
	Query toolQuery `json:"query"`
	Stamp string    `json:"stamp,omitempty"`
}

func (c cache) folder(key string) string { return filepath.Join(string(c), "builds", key) }

func (c cache) builds(key string) []string {
	entries, _ := os.ReadDir(c.folder(key)) // a folder that cannot be read holds no build
	var dirs []string
	for _, entry := range entries {
		if entry.IsDir() {
			dirs = append(dirs, filepath.Join(c.folder(key), entry.Name()))
		}
	}
	return dirs
}

// lookup returns the kept build that the request would lead to now.
func (b *Builder) lookup(ctx context.Context, key string, req Request, iface Interface) (record, bool) {
	for _, dir := range b.cache.builds(key) {
		r, ok := loadRecord(dir)
		if ok && !r.NoCache && (req.Fresh == "" || req.Fresh == r.Fresh) && b.current(ctx, r, req, iface) && r.intact(dir) {
			touch(b.cache.folder(key))
			return r, true
		}
	}
	return record{}, false
}

// current says that a build was made with the tools, settings and drivers that would be used now.
func (b *Builder) current(ctx context.Context, r record, req Request, iface Interface) bool {
	changed := func(used usedTool) bool {
		tool, _ := b.finder.find(ctx, used.Query)
		return tool.Stamp != used.Stamp
	}
	language, err := languageKey(req, iface, r.Result, r.Own)
	return err == nil && language == r.Language && !slices.ContainsFunc(r.Tools, changed) && ctx.Err() == nil
}

// keep stores a new build in place of those that the same request led to before.
// The key must be locked.
func (j *job) keep(key string, made record) (Result, error) {
	home := j.dir
	for _, dir := range j.cache.builds(key) {
		old, ok := loadRecord(dir)
		if !ok || !j.current(j.ctx, old, j.req, j.iface) {
			continue
		}
		var err error
		switch {
		case len(old.Specs) == 0:
			err = removeAll(dir)
		case home == j.dir && old.Result.ID == made.Result.ID: // the old files may be running, and are as good
			home, made.Specs, made.Stamp = dir, old.Specs, old.Stamp
			err = removeAll(j.dir)
		default:
			old.NoCache = true
			err = old.save(dir)
		}
		if err != nil {
			return Result{}, err
		}
	}
	for i, spec := range made.Specs {
		made.Result.Programs[i].Spec, made.Result.Programs[i].runtime = spec, nil
	}
	return made.Result, made.save(home)
}

func loadRecord(dir string) (record, bool) {
	var r record
	data, err := os.ReadFile(filepath.Join(dir, recordName))
	if err != nil || json.Unmarshal(data, &r) != nil || len(r.Specs) != len(r.Result.Programs) {
		return r, false
	}
	for i, spec := range r.Specs {
		r.Result.Programs[i].Spec = spec
	}
	return r, true
}

// intact says that the programs' files are as they were built. It reads them only if their stamp has changed.
func (r record) intact(dir string) bool {
	if len(r.Specs) == 0 {
		return true
	}
	stamp, err := stampOf(r.Specs[0].Dir)
	if err != nil || stamp == r.Stamp {
		return err == nil
	}
	if content, err := contentOf(r.Specs[0].Dir); err != nil || content != r.Content {
		return false
	}
	r.Stamp = stamp
	_ = r.save(dir) // at worst the files are read again
	return true
}

// save replaces the record at once. It need not reach the disk, since one that is lost or torn is built again.
func (r record) save(dir string) error {
	data, err := json.Marshal(r)
	if err != nil {
		return err
	}
	temporary := filepath.Join(dir, rand.Text())
	if err := os.WriteFile(temporary, data, 0o644); err != nil {
		return err
	}
	return os.Rename(temporary, filepath.Join(dir, recordName))
}

// lock waits until no other goroutine or process works on a key.
func (c cache) lock(ctx context.Context, key string) (unlock func(), err error) {
	// Rivals' sources are in here, which other users of the machine must not read.
	if err = errors.Join(os.MkdirAll(string(c), 0o700), os.MkdirAll(c.folder(key), 0o755)); err == nil {
		touch(c.folder(key))
		if unlock, err = disk.Lock(ctx, filepath.Join(c.folder(key), "lock")); err == nil {
			return unlock, nil
		}
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return nil, fmt.Errorf("the build cache %s cannot be used; set PODIUM_CACHE to another folder: %w", c, err)
}

// newBuild makes the folder for a build, and clears away those that were interrupted or
// are damaged. It takes the first free number, since a compiler may write the path into
// a program, which should be the same each time. The key must be locked.
func (c cache) newBuild(key string) (string, error) {
	for _, dir := range c.builds(key) {
		if r, ok := loadRecord(dir); !ok || !r.intact(dir) {
			if err := removeAll(dir); err != nil {
				return "", err
			}
		}
	}
	for n := 0; ; n++ {
		dir := filepath.Join(c.folder(key), strconv.Itoa(n))
		if err := os.Mkdir(dir, 0o755); !errors.Is(err, fs.ErrExist) {
			return dir, cmp.Or(err, os.Chmod(dir, 0o755))
		}
	}
}

// removeUnused removes the builds that nobody has used for long. What it cannot remove
// does no harm.
func (c cache) removeUnused() {
	keys, _ := os.ReadDir(c.folder(""))
	for _, key := range keys {
		if info, err := key.Info(); err == nil && time.Since(info.ModTime()) > keptFor {
			_ = removeAll(c.folder(key.Name()))
		}
	}
}

// touch keeps a folder from being removed as unused.
func touch(folder string) {
	if info, err := os.Stat(folder); err == nil && time.Since(info.ModTime()) > day {
		_ = os.Chtimes(folder, time.Time{}, time.Now()) // at worst it is built again
	}
}

// removeAll also removes folders that an entry's build has made read-only.
func removeAll(dir string) error {
	if os.RemoveAll(dir) == nil {
		return nil
	}
	err := filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			err = os.Chmod(name, 0o700)
		}
		return err
	})
	return errors.Join(err, os.RemoveAll(dir))
}
