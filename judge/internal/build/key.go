package build

import (
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"sync"
)

// revision is part of every key. It must change whenever this package would
// build an entry in another way, or keep it in another form.
const revision = 12

// key is the hash of what every build depends on, whatever its language. The
// rest is known only afterwards, and is kept in its [record].
func (b *Builder) key(dir string, req Request, iface Interface) (string, error) {
	var err error
	if req.Source == "" {
		if req.Source, err = hashFiles(os.DirFS(dir), "."); err != nil {
			return "", fmt.Errorf("reading the entry in %s: %w", dir, err)
		}
	}
	policy, extensions := req.Policy, map[string][]string{}
	for name, language := range policy.Defined {
		if len(language.Extensions) > 0 {
			extensions[name] = language.Extensions
		}
	}
	driven := iface.Files != nil
	iface.Files = nil // only the driver of the entry's language counts
	// A build without a sandbox may have read anything, and so serves no round that has one.
	return hashValues(revision, runtime.GOOS, runtime.GOARCH, b.cache, b.box.Isolation(), policy.Bounds.over(b.limits),
		req.Source, req.Settings, req.DebugFlags, policy.Kinds, policy.allowsOwnBuild(), policy.Bounds.Size, extensions,
		driven, iface)
}

// languageKey is the hash of the settings and of the judge's files that a build
// with this result depends on. An entry's own commands may call any toolchain.
func languageKey(req Request, iface Interface, result Result, own bool) (string, error) {
	name, policy := result.Language, req.Policy
	parts := []any{policy.allowsLanguage(name)}
	if !policy.allowsLanguage(name) {
		parts = append(parts, policy.Languages)
	}
	for _, row := range policy.table() {
		if row.name == name {
			parts = append(parts, row.flags, row.commands)
		}
		if own || row.name == name || row.name == "c" && (name == "go" || name == "rust") {
			parts = append(parts, row.tool.Commands)
		}
	}
	parts = append(parts, slices.DeleteFunc(slices.Clone(policy.Compilers), func(c Compiler) bool { return c.language() != name }))
	if own || name == "go" || name == "java" || runtime.GOOS != "linux" {
		parts = append(parts, req.Stack, req.Memory)
	}
	if name == "cpp" {
		name = "c"
	}
	var shared, driver string
	var sharedErr, driverErr error
	if result.Kind != KindProgram || name == "c" {
		shared, sharedErr = hashFiles(support, "support/"+name)
	}
	if result.Kind != KindProgram && iface.Files != nil {
		driver, driverErr = hashFiles(iface.Files, "drivers/"+name)
	}
	key, err := hashValues(parts, shared, driver)
	return key, errors.Join(err, sharedErr, driverErr)
}

func hashValues(values ...any) (string, error) {
	data, err := json.Marshal(values)
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:16]), err
}

// embeddedHashes keeps the hashes of embedded folders, which never change.
var embeddedHashes sync.Map

// hashFiles hashes the files in a folder. One that is missing counts as empty.
func hashFiles(tree fs.FS, folder string) (string, error) {
	files, embedded := tree.(embed.FS)
	key := [2]any{files, folder}
	if known, ok := embeddedHashes.Load(key); ok && embedded {
		return known.(string), nil
	}
	hash := sha256.New()
	err := fs.WalkDir(tree, folder, func(name string, entry fs.DirEntry, err error) error {
		if name == folder && folder != "." && (errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrInvalid)) {
			return nil
		}
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		data, err := fs.ReadFile(tree, name)
		fmt.Fprintf(hash, "%q %d\n", name, len(data))
		hash.Write(data)
		return err
	})
	sum := hex.EncodeToString(hash.Sum(nil))
	if err == nil && embedded {
		embeddedHashes.Store(key, sum)
	}
	return sum, err
}
