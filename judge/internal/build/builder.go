package build

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/podium/podium/judge/internal/sandbox"
)

// Options set up a [Builder].
type Options struct {
	// Cache is the folder that keeps builds; the default is [DefaultCache].
	Cache   string
	Sandbox *sandbox.Sandbox
}

// A Builder builds entries. Many goroutines and processes may share its cache.
type Builder struct {
	cache   cache
	goCache string
	box     *sandbox.Sandbox
	finder  *toolFinder
	// limits bound each command of a build.
	limits  sandbox.Limits
	cleaned sync.Once
	proofs  memo[struct{}]
}

var usualLimits = sandbox.Limits{CPU: 3 * time.Minute, Wall: 10 * time.Minute, Memory: 2 << 30}

// New returns a builder. It touches no file yet.
func New(options Options) *Builder {
	root := options.Cache
	if root == "" {
		root = DefaultCache()
	}
	if absolute, err := filepath.Abs(root); err == nil {
		root = absolute
	}
	return &Builder{
		cache:   cache(root),
		goCache: filepath.Join(root, "go"),
		box:     options.Sandbox,
		finder:  &toolFinder{Dir: filepath.Join(root, "toolchains")},
		limits:  usualLimits,
	}
}

// Build returns what comes of the entry in dir, which it does not change. An error
// is the judge's own, such as a [*MissingToolchain], or a toolchain that does not work.
func (b *Builder) Build(ctx context.Context, dir string, req Request, iface Interface) (Result, error) {
	return b.build(ctx, dir, req, iface, func(r record, built bool) error {
		// A toolchain may have broken since its sample was built.
		return b.proveUsed(ctx, req.Policy, r, built && (r.Result.Failure != "" || r.NoCache))
	})
}

// build asks accept about a record before it is kept or returned.
func (b *Builder) build(ctx context.Context, dir string, req Request, iface Interface, accept func(r record, built bool) error) (Result, error) {
	key, err := b.key(dir, req, iface)
	if err != nil {
		return Result{}, err
	}
	kept, ok := b.lookup(ctx, key, req, iface)
	if !ok {
		unlock, err := b.cache.lock(ctx, key)
		if err != nil {
			return Result{}, err
		}
		defer unlock()
		kept, ok = b.lookup(ctx, key, req, iface)
	}
	if ok {
		if err := accept(kept, false); err != nil {
			return Result{}, err
		}
		return kept.Result, nil
	}
	b.cleaned.Do(b.cache.removeUnused)
	j := &job{Builder: b, ctx: ctx, req: req, iface: iface, limits: req.Policy.Bounds.over(b.limits)}
	if j.dir, err = b.cache.newBuild(key); err != nil {
		return Result{}, err
	}
	made, err := j.run(dir)
	if err == nil {
		err = accept(made, true)
	}
	if err != nil {
		return Result{}, errors.Join(err, removeAll(j.dir))
	}
	j.req = req // the job may have adapted its copy
	return j.keep(key, made)
}

// A MissingToolchain is the error for an entry that needs a program which the
// judge's machine lacks.
type MissingToolchain struct {
	// Command is the program, and Install says how to get it.
	Command, Install string
	// Cause wraps [errMissingTool].
	Cause error
}

func (m *MissingToolchain) Error() string {
	return fmt.Sprintf("the entry needs %s on this machine (%v); %s", m.Command, m.Cause, m.Install)
}

func (m *MissingToolchain) Unwrap() error { return m.Cause }

// DefaultCache returns $PODIUM_CACHE, else a folder in the user's cache folder,
// else a private one among the temporary files.
func DefaultCache() string {
	if dir := os.Getenv("PODIUM_CACHE"); dir != "" {
		return dir
	}
	if dir, err := os.UserCacheDir(); err == nil && writable(filepath.Join(dir, "podium")) {
		return filepath.Join(dir, "podium")
	}
	return temporaryCache()
}

var temporaryCache = sync.OnceValue(func() string {
	dir := filepath.Join(os.TempDir(), fmt.Sprintf("podium-cache-%d", os.Getuid()))
	// Anyone may have taken this name first, and put programs there for us to run.
	if writable(dir) && private(dir) {
		return dir
	}
	if fresh, err := os.MkdirTemp("", "podium-cache-"); err == nil {
		return fresh
	}
	return filepath.Join(os.DevNull, "podium") // the first build reports that there is no place
})

func writable(dir string) bool {
	if os.MkdirAll(dir, 0o700) != nil {
		return false
	}
	probe, err := os.MkdirTemp(dir, "probe-")
	return err == nil && os.Remove(probe) == nil
}
