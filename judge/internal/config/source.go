package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	slashpath "path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/strictyaml"
	"github.com/podium/podium/reference/text"
)

// MaxLevels is the most levels in one contest.
const MaxLevels = 10_000

// A Source is one item of `public` or `hidden`: either files or a generator. A
// task has one of each that stands for its own levels.
type Source struct {
	// Own is nil unless the levels are a task's.
	Own func() ([]game.Level, error)
	// Generator is nil for files.
	Generator game.Generator
	Count     int
	// Recipe spells the generator's keys as they were written, so that it
	// changes with them and never with podium's defaults.
	Recipe string
	// Folder starts the names of a task's generated levels.
	Folder string

	// hidden sources pass over no file in silence.
	hidden       bool
	dir, pattern string
	extensions   []string
	node         strictyaml.Node
}

// FileSource is the source of a file, folder or glob on the command line.
func FileSource(pattern string, rules game.Rules) Source {
	return Source{pattern: pattern, extensions: rules.Extensions}
}

// UnmarshalNode keeps the item until the contest's game is known.
func (s *Source) UnmarshalNode(node strictyaml.Node) error {
	s.node = node
	return nil
}

// Errorf returns an error at the place that names the source.
func (s Source) Errorf(format string, args ...any) error {
	if s.node.IsNull() {
		return text.Errorf("levels", 0, format, args...)
	}
	return s.node.Errorf(format, args...)
}

func (c *Contest) readSources(dir string) error {
	for _, sources := range [][]Source{c.Public, c.Hidden} {
		for i := range sources {
			if err := sources[i].read(dir, c); err != nil {
				return err
			}
		}
	}
	for i := range c.Hidden {
		c.Hidden[i].hidden = true
	}
	for _, source := range c.Public {
		if source.Generator != nil {
			return source.Errorf("public levels are files; write some with `podium %s generate`, or move this item to `hidden`", c.GameName)
		}
	}
	return nil
}

func (s *Source) read(dir string, c *Contest) error {
	rules := c.Game.Rules()
	if pattern, ok := s.node.Scalar(); ok {
		s.dir, s.pattern, s.extensions = dir, pattern, rules.Extensions
		return nil
	}
	var item struct {
		Generate strictyaml.Node `yaml:"generate"`
	}
	if err := s.node.Fill(&item); err != nil {
		return err
	}
	if rules.NewGenerator == nil {
		return s.Errorf("%s has no generator; name level files", c.GameName)
	}
	var size struct {
		Count int `yaml:"count"`
	}
	s.Generator = rules.NewGenerator()
	if err := item.Generate.Fill(&size, s.Generator); err != nil {
		return err
	}
	if s.Count = size.Count; s.Count < 1 || s.Count > MaxLevels {
		return s.Errorf("generate needs a count from 1 to %d, as in `generate: {count: 40}`", MaxLevels)
	}
	pairs, err := item.Generate.Pairs()
	var keys []string
	for _, pair := range pairs {
		if name := strings.ToLower(pair.Name); name != "count" {
			keys = append(keys, name+"="+pair.Value.String())
		}
	}
	slices.Sort(keys)
	s.Recipe = strings.Join(keys, " ")
	return err
}

// Files lists the level files of the source in order, less those that [disk.Ignored] names. It is an
// error if a source of files has none. For a task it is the task's own path.
func (s Source) Files() ([]string, error) {
	if s.Generator != nil {
		return nil, nil
	}
	if s.Own != nil {
		return []string{s.pattern}, nil
	}
	path := filepath.FromSlash(strings.ReplaceAll(s.pattern, `\`, "/"))
	if !filepath.IsAbs(path) {
		path = filepath.Join(s.dir, path)
	}
	matches, err := s.match(path)
	if err != nil {
		return nil, s.Errorf("%v", err)
	}
	var files []string
	for _, match := range matches {
		found, err := s.filesIn(match)
		if err != nil {
			return nil, s.Errorf("%v", err)
		}
		files = append(files, found...)
	}
	if len(files) == 0 {
		return nil, s.Errorf("there is no level file in %q; their names end in %s", s.pattern, strings.Join(s.extensions, " or "))
	}
	return files, nil
}

func (s Source) match(path string) ([]string, error) {
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		return []string{path}, err
	}
	if !strings.ContainsAny(s.pattern, "*?[") {
		return nil, fmt.Errorf("no such file or folder %q%s", s.pattern, neighbour(path))
	}
	if strings.Contains(s.pattern, "**") {
		return nil, fmt.Errorf("** in %q would match one folder deep; name the folder itself, which is read with its subfolders", s.pattern)
	}
	// The event's own folder may have brackets in its name, and is no part of the glob.
	base, pattern := filepath.Clean(s.dir), filepath.ToSlash(s.pattern)
	if filepath.IsAbs(s.pattern) {
		base = filepath.VolumeName(s.pattern) + string(filepath.Separator)
		pattern = pattern[len(base):]
	}
	for pattern = slashpath.Clean(pattern); strings.HasPrefix(pattern, "../"); pattern = pattern[len("../"):] {
		base = filepath.Join(base, "..")
	}
	matches, err := fs.Glob(os.DirFS(base), s.inAnyCase(pattern))
	if err != nil {
		return nil, fmt.Errorf("%q is not a valid glob; close its brackets", s.pattern)
	}
	matches = slices.DeleteFunc(matches, func(match string) bool { return disk.Ignored(slashpath.Base(match)) })
	for i, match := range matches {
		matches[i] = filepath.Join(base, match)
	}
	return matches, nil
}

// inAnyCase lets a glob that ends in a level's extension match it in any case.
func (s Source) inAnyCase(pattern string) string {
	ext := slashpath.Ext(pattern)
	if !slices.Contains(s.extensions, strings.ToLower(ext)) {
		return pattern
	}
	pattern = strings.TrimSuffix(pattern, ext)
	for _, r := range ext {
		pattern += fmt.Sprintf("[%c%c]", unicode.ToLower(r), unicode.ToUpper(r))
	}
	return pattern
}

// filesIn returns a file itself, and of a folder the files with a level's extension.
func (s Source) filesIn(path string) ([]string, error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return []string{path}, err
	}
	var files []string
	err := fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
			return err
		case disk.Ignored(entry.Name()) && entry.IsDir():
			return fs.SkipDir
		case !disk.Ignored(entry.Name()) && !entry.IsDir() && slices.Contains(s.extensions, strings.ToLower(filepath.Ext(name))):
			files = append(files, filepath.Join(path, name))
		case !disk.Ignored(entry.Name()) && !entry.IsDir() && s.hidden:
			return fmt.Errorf("%s would be ignored, since a level's name ends in %s; rename it, or move it out of this folder", filepath.Join(path, name), strings.Join(s.extensions, " or "))
		}
		return nil
	})
	return files, err
}

// neighbour suggests the name nearest to the first part of path that is missing.
func neighbour(path string) string {
	dir, name := filepath.Dir(path), filepath.Base(path)
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) && dir != path {
		return neighbour(dir)
	}
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	if best, distance := human.Nearest(name, names); best != "" && distance <= len(name)/2 {
		return fmt.Sprintf("; did you mean %q?", filepath.Join(dir, best))
	}
	return "; check the path"
}
