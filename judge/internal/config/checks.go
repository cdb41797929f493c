package config

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/check"
	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/judge/internal/strictyaml"
	"github.com/podium/podium/reference/text"
)

// A Check is one item of a contest's `checks`.
type Check struct {
	check.Spec
	// Paths are the organizer's files and folders. Each is laid over the entry under its last name.
	Paths []string
	// Kept is the hash of those files in the store, where a stored round has it in the place of Paths.
	Kept string

	node strictyaml.Node
}

// A KeptCheck is what a stored round keeps of a check's files.
type KeptCheck struct {
	Files  string `json:"files,omitempty"`
	Secret bool   `json:"secret,omitempty"`
}

// Checks are in the order of the file.
type Checks []Check

// UnmarshalNode reads the map from names to checks.
func (checks *Checks) UnmarshalNode(node strictyaml.Node) error {
	pairs, err := node.Pairs()
	*checks = nil
	for _, pair := range pairs {
		c := Check{Spec: check.Spec{Name: pair.Name}, node: pair.Value}
		var rest struct {
			Files []string `yaml:"files"`
		}
		if err := pair.Value.Fill(&c.Spec, &rest); err != nil {
			return err
		}
		if err := checkPartName(pair, LevelsPart, check.RulesName); err != nil {
			return err
		}
		if c.Paths = rest.Files; len(c.Paths) > 0 && c.UsesLevels() {
			return pair.Value.Lookup("files").Errorf("goes only with `run`; valgrind and the sanitizers watch the entry as it is")
		}
		if checks.Has(pair.Name) {
			return pair.Key.Errorf("the check %s differs from another only in case; rename it", text.Quote(pair.Name))
		}
		*checks = append(*checks, c)
	}
	return err
}

// Has says that there is a check of this name, case aside.
func (checks Checks) Has(name string) bool {
	return slices.ContainsFunc(checks, func(c Check) bool { return strings.EqualFold(c.Name, name) })
}

// readChecks finds the checks' files. Those under private/ make their check secret.
func (c *Contest) readChecks(event *Event, kept map[string]KeptCheck) error {
	for i := range c.Checks {
		item := &c.Checks[i]
		if stored, has := kept[item.Name]; has {
			item.Paths, item.Kept, item.Secret = nil, stored.Files, stored.Secret
			continue
		}
		if item.UsesLevels() && c.Public != nil && len(c.Public) == 0 {
			return item.node.Errorf("this check runs entries on the public levels, and %s has none; list some under `public`", c.Name)
		}
		patterns, files := item.Paths, item.node.Lookup("files")
		item.Paths = nil
		for _, pattern := range patterns {
			matches := matchFiles(event.Dir, pattern)
			if len(matches) == 0 {
				return files.Errorf("there is no file or folder %s", text.Quote(pattern))
			}
			for _, match := range matches {
				if event.Within(match) || holds(match, event.Private()) {
					return files.Errorf("%s holds the event's secrets; name the check's own files", text.Quote(pattern))
				}
				item.Paths, item.Secret = append(item.Paths, match), item.Secret || holds(event.Private(), match)
			}
		}
	}
	return nil
}

// matchFiles returns the file of a name, or else the matches of a glob in its last part.
func matchFiles(dir, pattern string) (matches []string) {
	name := filepath.FromSlash(strings.ReplaceAll(pattern, `\`, "/"))
	if !filepath.IsAbs(name) {
		name = filepath.Join(dir, name)
	}
	if _, err := os.Stat(name); err == nil {
		return []string{name}
	}
	entries, _ := os.ReadDir(filepath.Dir(name)) // a missing folder has no match
	for _, entry := range entries {
		if matched, _ := filepath.Match(filepath.Base(name), entry.Name()); matched && !store.PassedOver(entry.Name()) {
			matches = append(matches, filepath.Join(filepath.Dir(name), entry.Name()))
		}
	}
	return matches
}

// Files reads what the check lays over an entry.
func (c Check) Files() (store.Tree, error) {
	var files store.Tree
	taken := map[string]bool{}
	for _, name := range c.Paths {
		base := filepath.Base(name)
		if taken[disk.Fold(base)] {
			return nil, c.node.Lookup("files").Errorf("two of them are called %s; keep one", text.Quote(base))
		}
		taken[disk.Fold(base)] = true
		tree, err := store.ReadTree(name)
		if err != nil {
			return nil, c.node.Lookup("files").Errorf("%v", err)
		}
		info, err := os.Stat(name)
		if err != nil {
			return nil, err
		}
		for _, file := range tree {
			if file.Path = path.Join(base, file.Path); !info.IsDir() {
				file.Path = base
			}
			files = append(files, file)
		}
	}
	return files, nil
}

// ChecksForContestants returns the value of a kit's key `checks`, and the files that
// it names. Secret checks are left out.
func (c *Contest) ChecksForContestants() (keys map[string]any, files map[string][]byte, err error) {
	keys, files = map[string]any{}, map[string][]byte{}
	for _, item := range c.Checks {
		if item.Secret {
			continue
		}
		own := map[string]any{}
		for _, key := range strictyaml.Keys(&item.Spec) {
			if value := item.node.Lookup(key); !value.IsNull() {
				own[key] = value
			}
		}
		tree, err := item.Files()
		if err != nil {
			return nil, nil, err
		}
		for _, file := range tree {
			files[path.Join("checks", item.Name, file.Path)], own["files"] = file.Data, []string{path.Join("checks", item.Name, "*")}
		}
		keys[item.Name] = own
	}
	return keys, files, nil
}
