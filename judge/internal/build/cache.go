package build

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/podium/podium/judge/internal/sandbox"
)

// revision is part of every key. It must change whenever this package would
// build an entry in another way, or keep it in another form.
const revision = 6

const (
	recordName = "record.json"
	day        = 24 * time.Hour
	// keptFor is how long a build outlives its last use.
	keptFor = 30 * day
)

// A cache is a folder. Each build has a place builds/KEY/N, with one N for each
// set of toolchains, since only the build finds out which it needs. A place is
// never moved or changed, and counts once its record is there.
type cache string

// A record is a finished build.
type record struct {
	Result Result `json:"result"`
	// Specs belong to the result's programs.
	Specs []sandbox.Spec `json:"specs,omitempty"`
	Tools []usedTool     `json:"tools,omitempty"`
	// Fleeting says that the build is not to be recalled. Its record keeps the programs in place.
	Fleeting bool `json:"fleeting,omitempty"`
}

// A usedTool is what a build was told about a tool. A missing one has no stamp.
type usedTool struct {
	Query ToolQuery `json:"query"`
	Stamp string    `json:"stamp,omitempty"`
}

func (b *Builder) key(dir string, req Request, iface Interface) (string, error) {
	var err error
	if req.Source == "" {
		if req.Source, err = hashFiles(os.DirFS(dir)); err != nil {
			return "", fmt.Errorf("reading the entry in %s: %w", dir, err)
		}
	}
	ours, err := hashFiles(support, iface.Files)
	if err != nil {
		return "", err
	}
	iface.Files = nil
	// A build without a sandbox may have read anything, and so serves no round that has one.
	return hashValues(revision, runtime.GOOS, runtime.GOARCH, b.cache, b.box.Level(), b.limits, req, iface, ours)
}

func hashValues(values ...any) (string, error) {
	data, err := json.Marshal(values)
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:16]), err
}

func hashFiles(trees ...fs.FS) (string, error) {
	hash := sha256.New()
	for _, tree := range trees {
		if tree == nil {
			continue
		}
		err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.Type().IsRegular() {
				return err
			}
			data, err := fs.ReadFile(tree, name)
			fmt.Fprintf(hash, "%q %d\n", name, len(data))
			hash.Write(data)
			return err
		})
		if err != nil {
			return "", err
		}
	}
	return hex.EncodeToString(hash.Sum(nil)), nil
}

func (c cache) folder(key string) string { return filepath.Join(string(c), "builds", key) }

func (c cache) places(key string) []string {
	entries, _ := os.ReadDir(c.folder(key)) // a folder that cannot be read holds no build
	var places []string
	for _, entry := range entries {
		if entry.IsDir() {
			places = append(places, filepath.Join(c.folder(key), entry.Name()))
		}
	}
	return places
}

// recall returns the kept build whose tools are those that would be used now.
func (b *Builder) recall(ctx context.Context, key string) (Result, bool) {
	changed := func(used usedTool) bool {
		tool, _ := b.finder.Find(ctx, used.Query)
		return tool.Stamp != used.Stamp
	}
	for _, place := range b.cache.places(key) {
		if r, ok := loadRecord(place); ok && !r.Fleeting && !slices.ContainsFunc(r.Tools, changed) && ctx.Err() == nil {
			touch(b.cache.folder(key))
			return r.Result, true
		}
	}
	return Result{}, false
}

func loadRecord(place string) (record, bool) {
	var r record
	data, err := os.ReadFile(filepath.Join(place, recordName))
	if err != nil || json.Unmarshal(data, &r) != nil || len(r.Specs) != len(r.Result.Programs) {
		return r, false
	}
	for i, spec := range r.Specs {
		if _, err := os.Stat(spec.Dir); err != nil {
			return r, false
		}
		r.Result.Programs[i].Spec = spec
	}
	return r, true
}

// save needs no atomic write: a torn record is no JSON, and so does not count.
func (r record) save(place string) error {
	data, err := json.Marshal(r)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(place, recordName), data, 0o644)
}

// lock waits until no other goroutine or process works on a key.
func (c cache) lock(ctx context.Context, key string) (unlock func(), err error) {
	// Rivals' sources are in here, which other users of the machine must not read.
	if err = errors.Join(os.MkdirAll(string(c), 0o700), os.MkdirAll(c.folder(key), 0o755)); err == nil {
		touch(c.folder(key))
		lock := flock.New(filepath.Join(c.folder(key), "lock"))
		if _, err = lock.TryLockContext(ctx, 10*time.Millisecond); err == nil {
			return func() { _ = lock.Close() }, nil // the lock goes with the descriptor in any case
		}
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return nil, fmt.Errorf("the build cache %s cannot be used; set PODIUM_CACHE to another folder: %w", c, err)
}

// newPlace clears away what interrupted builds left. The key must be locked.
func (c cache) newPlace(key string) (string, error) {
	for _, place := range c.places(key) {
		if _, ok := loadRecord(place); !ok {
			if err := removeAll(place); err != nil {
				return "", err
			}
		}
	}
	place, err := os.MkdirTemp(c.folder(key), "")
	if err != nil {
		return "", err
	}
	return place, os.Chmod(place, 0o755)
}

// sweep removes the builds that nobody has used for long. What it cannot remove
// does no harm.
func (c cache) sweep() {
	keys, _ := os.ReadDir(c.folder(""))
	for _, key := range keys {
		if info, err := key.Info(); err == nil && time.Since(info.ModTime()) > keptFor {
			_ = removeAll(c.folder(key.Name()))
		}
	}
}

// touch keeps a folder from the sweep.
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
