package icpc

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/build"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/store"
)

// An ownProgram is one of a package's own, such as a validator.
type ownProgram struct {
	// Path is its file or its folder in the package, and Dir the folder that its Files are in.
	Path, Dir string
	Files     store.Tree
}

func (p ownProgram) isCalled(name string) bool {
	base := path.Base(p.Path)
	return name == base || name == strings.TrimSuffix(base, path.Ext(base))
}

// runScript is the command of a program that has the format's scripts.
const runScript = "./run"

// settings say how to build it.
func (p ownProgram) settings() build.Settings {
	has := func(script string) bool {
		return slices.ContainsFunc(p.Files, func(file store.File) bool { return file.Path == script })
	}
	switch {
	case has("build"):
		return build.Settings{Build: "./build", Run: runScript}
	case has("run"):
		return build.Settings{Run: runScript}
	}
	return asPython2(p.Files)
}

// asPython2 keeps a program in that language from being taken for Python 3, where it might run and divide otherwise.
func asPython2(files store.Tree) build.Settings {
	for _, file := range files {
		first, _, _ := bytes.Cut(file.Data, []byte("\n"))
		if path.Ext(file.Path) == ".py2" || bytes.HasPrefix(first, []byte("#!")) && bytes.Contains(first, []byte("python2")) {
			return build.Settings{Run: human.ShellCommand("python2", file.Path)}
		}
	}
	return build.Settings{}
}

// tree reads files beneath a folder, with the constants filled in.
func (p *problemPackage) tree(dir string, names []string) (store.Tree, error) {
	var tree store.Tree
	var size int64
	for _, name := range names {
		if size += p.byName[name].size; size > store.MaxTreeSize || len(tree) == store.MaxTreeFiles {
			return nil, p.errorf(dir, "this program is past the limit of %d MiB or %d files", store.MaxTreeSize>>20, store.MaxTreeFiles)
		}
		data, err := p.read(name)
		if err != nil {
			return nil, err
		}
		if !binary(data) {
			data = []byte(p.constants.Replace(string(data)))
		}
		// Zips and Windows lose the executable bit, and the hash must not depend on it.
		tree = append(tree, store.File{Path: name[len(dir)+1:], Data: data, Executable: binary(data) || bytes.HasPrefix(data, []byte("#!"))})
	}
	return tree, nil
}

func binary(data []byte) bool { return bytes.IndexByte(data, 0) >= 0 }

// source reads a file or a folder. A file gets the others that are named.
func (p *problemPackage) source(top string, beside ...string) (program ownProgram, err error) {
	program, names := ownProgram{Path: top, Dir: top}, p.under(top)
	if p.has(top) {
		program.Dir, names = path.Dir(top), append([]string{top}, beside...)
	}
	// A link that cannot be followed is a fault only if it is a source, or if a source names it.
	spare := func(name string) bool { return p.broken(name) && name != top && (p.isHeader(name) || !isSource(name)) }
	program.Files, err = p.tree(program.Dir, slices.DeleteFunc(slices.Clone(names), spare))
	for _, name := range names {
		mentions := func(file store.File) bool { return bytes.Contains(file.Data, []byte(path.Base(name))) }
		if spare(name) && (len(program.Files) == 0 || slices.ContainsFunc(program.Files, mentions)) {
			return program, cmp.Or(err, p.errorf(name, "%v", errBroken))
		}
	}
	return program, err
}

// program reads one of the package's own. A file gets the headers that lie beside it.
func (p *problemPackage) program(top string) (ownProgram, error) {
	program, err := p.source(top, slices.DeleteFunc(p.children(path.Dir(top)), func(name string) bool { return !p.isHeader(name) })...)
	for i, file := range program.Files {
		// The format takes these two for shell scripts, whether they say so or not.
		if (file.Path == "build" || file.Path == "run") && !file.Executable {
			program.Files[i] = store.File{Path: file.Path, Data: append([]byte("#!/bin/sh\n"), clean(file.Data)...), Executable: true}
		}
	}
	return program, err
}

// isSource takes a name without an ending for a script's or a folder's.
func isSource(name string) bool {
	return path.Ext(name) == "" || slices.Contains(sourceEndings, strings.ToLower(path.Ext(name)))
}

func (p *problemPackage) isHeader(name string) bool {
	return p.has(name) && slices.Contains([]string{".h", ".hh", ".hpp", ".hxx"}, strings.ToLower(path.Ext(name)))
}

// programsIn lists those in a folder that may hold several.
func (p *problemPackage) programsIn(dir string) []string {
	if p.has(dir+"/run") || p.has(dir+"/build") || p.has(dir+"/__main__.py") {
		return []string{dir}
	}
	return slices.DeleteFunc(p.children(dir), p.isHeader)
}

// programIn reads a folder that is one program, or holds it in a folder of its own. It returns nil if there is none.
func (p *problemPackage) programIn(dir string) (*ownProgram, error) {
	children := p.children(dir)
	if len(children) == 0 {
		return nil, nil
	}
	if len(children) == 1 && !p.has(children[0]) {
		dir = children[0]
	}
	program, err := p.program(dir)
	return &program, err
}

func (p *problemPackage) readPrograms() (err error) {
	var staticErr, graderErr error
	p.StaticValidator, staticErr = p.programIn("static_validator")
	p.Grader, graderErr = p.programIn("graders")
	if p.Visualizer, err = p.programIn("output_visualizer"); err != nil { // it has no bearing on a verdict
		p.Visualizer, p.Unused["output_visualizer/"] = nil, err.Error()
	}
	if p.StaticValidator != nil && p.SubmitAnswer {
		return p.errorf("static_validator", "a submit-answer problem has no sources to validate; remove this folder")
	}
	return cmp.Or(staticErr, graderErr, p.readValidators())
}

// readValidators takes either version's folder, as the tools do.
func (p *problemPackage) readValidators() error {
	const one, several = "output_validator", "output_validators"
	single, err := p.programIn(one)
	if err != nil {
		return err
	}
	for _, top := range p.programsIn(several) {
		validator, err := p.program(top)
		if err != nil {
			return err
		}
		p.Validators = append(p.Validators, validator)
	}
	if single != nil && len(p.Validators) > 0 {
		return p.errorf(several, "there is a validator in %s/ too; keep one of the two folders", one)
	} else if single != nil {
		p.Validators = []ownProgram{*single}
	}
	switch {
	case len(p.Validators) == 0 && p.custom:
		return p.errorf(map[bool]string{true: several, false: one}[p.Legacy], "%s calls for a custom validator, and there is none in this folder", problemFile)
	case len(p.Validators) > 0 && p.Legacy && !p.custom:
		return p.errorf(p.Validators[0].Path, "this validator would not be used; add `validation: custom` to %s, or remove it", problemFile)
	}
	return nil
}

// byLanguage reads the folders in a folder, by podium's names of their languages.
func (p *problemPackage) byLanguage(dir string) (map[string]store.Tree, error) {
	trees := map[string]store.Tree{}
	for _, folder := range p.children(dir) {
		if p.has(folder) {
			return nil, p.errorf(folder, "this file belongs in a folder named for its language, or in default/")
		}
		// The folders are sorted, so python3 comes before python3numpy.
		if language := languageOf(path.Base(folder)); trees[language] == nil {
			var err error
			if trees[language], err = p.tree(folder, p.under(folder)); err != nil {
				return nil, err
			}
		}
	}
	return trees, nil
}

func (p *problemPackage) readInclude() error {
	trees, err := p.byLanguage(includeDir)
	for language, tree := range trees {
		p.Include = append(p.Include, beneath(language, tree)...)
	}
	slices.SortFunc(p.Include, func(a, b store.File) int { return strings.Compare(a.Path, b.Path) })
	return err
}

const includeDir = "include"

func beneath(dir string, tree store.Tree) (moved store.Tree) {
	for _, file := range tree {
		file.Path = dir + "/" + file.Path
		moved = append(moved, file)
	}
	return moved
}
