package icpc

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// ownFiles is what a built tool needs of its own folder while it works in another.
type ownFiles struct {
	// relative maps the names that it opens by a relative path, as in `./checker`, to their full paths.
	relative map[string]string
	// modules are the folders that its Python scripts import from.
	modules []string
}

// relativePath matches the first name of a path that starts at the working folder.
var relativePath = regexp.MustCompile(`(?:^|[^\w./-])(?:\./|(?:PWD|pwd)[})"]*/)?(\w[\w.+-]*)`)

// notRun matches the files that only a build or a reader opens.
var notRun = regexp.MustCompile(`(?i)^(build|makefile|readme.*|.*\.(md|h|hh|hpp|hxx))$`)

// ownFilesIn reads a tool's built folder, once.
func (t *task) ownFilesIn(dir string) (ownFiles, error) {
	if known, found := t.ownFiles.Load(dir); found {
		return known.(ownFiles), nil
	}
	own, err := readOwnFiles(dir)
	if err == nil {
		t.ownFiles.Store(dir, own)
	}
	return own, err
}

func readOwnFiles(dir string) (ownFiles, error) {
	own, named := ownFiles{relative: map[string]string{}, modules: []string{dir}}, map[string]bool{}
	var top []string
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil, name == ".", notRun.MatchString(name):
			return err
		case !strings.Contains(name, "/"):
			top = append(top, name)
		}
		if !entry.Type().IsRegular() {
			return nil
		}
		if folder := filepath.Join(dir, path.Dir(name)); path.Ext(name) == ".py" && !slices.Contains(own.modules, folder) {
			if _, noPackage := os.Stat(filepath.Join(folder, "__init__.py")); noPackage != nil {
				own.modules = append(own.modules, folder)
			}
		}
		data, err := os.ReadFile(filepath.Join(dir, name))
		if !binary(data) {
			for _, word := range relativeNames(name, string(data)) {
				named[word] = true
			}
		}
		return err
	})
	for _, name := range top {
		// Java finds a class by its name alone.
		if named[name] && name != path.Base(runScript) || path.Ext(name) == ".class" {
			own.relative[name] = filepath.Join(dir, name)
		}
	}
	return own, err
}

var commentLine = regexp.MustCompile(`^\s*(#|//)`)

// relativeNames returns the words of a file that may name another in the working folder.
func relativeNames(file, content string) (names []string) {
	for line := range strings.Lines(content) {
		if commentLine.MatchString(line) {
			continue
		}
		for _, match := range relativePath.FindAllStringSubmatch(line, -1) {
			if match[1] != file {
				names = append(names, match[1])
			}
		}
	}
	return names
}
