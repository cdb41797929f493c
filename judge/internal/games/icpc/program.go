package icpc

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/store"
)

// program reads a file or a folder, with the constants filled in.
func (p *Package) program(top string) (store.Tree, error) {
	names, dir := p.under(top), top
	if p.has(top) {
		names, dir = []string{top}, path.Dir(top)
	}
	var tree store.Tree
	var size int64
	for _, name := range names {
		if size += p.byName[name].size; size > store.MaxTreeSize || len(tree) == store.MaxTreeFiles {
			return nil, p.errorf(top, "this program is past the limit of %d MiB or %d files", store.MaxTreeSize>>20, store.MaxTreeFiles)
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

// InPython2 says that a file's first line asks for that language.
func InPython2(file store.File) bool {
	first, _, _ := bytes.Cut(file.Data, []byte("\n"))
	return bytes.HasPrefix(first, []byte("#!")) && bytes.Contains(first, []byte("python2"))
}

func isScript(file store.File) bool { return file.Path == "build" || file.Path == "run" }

func (p *Package) readValidator() (err error) {
	if p.validatorPath, err = p.findValidator(); err != nil || p.validatorPath == "" {
		return err
	}
	if p.Validator, err = p.program(p.validatorPath); err != nil {
		return err
	}
	// As Python 3 it might run, and divide otherwise.
	if !slices.ContainsFunc(p.Validator, isScript) && slices.ContainsFunc(p.Validator, InPython2) {
		return p.errorf(p.validatorPath, "%s", unsupported("validators in Python 2"))
	}
	for i, file := range p.Validator {
		// The format takes these two for shell scripts, whether they say so or not.
		if isScript(file) && !file.Executable {
			p.Validator[i] = store.File{Path: file.Path, Data: append([]byte("#!/bin/sh\n"), clean(file.Data)...), Executable: true}
		}
	}
	return nil
}

// findValidator returns "" for the default one. A validator in a place where its
// version has none is refused, since every verdict would silently be another's.
func (p *Package) findValidator() (string, error) {
	own, other := "output_validator", "output_validators"
	if p.Legacy {
		own, other = other, own
	}
	found := p.children(own)
	switch {
	case len(p.children(other)) > 0:
		return "", p.errorf(other, "in this version of the format the folder is %s/; rename it, or check problem_format_version", own)
	case len(found) == 0 && (p.custom || p.Interactive):
		return "", p.errorf(own, "%s calls for a custom validator, and there is none in this folder", problemFile)
	case len(found) == 0:
		return "", nil
	case !p.Legacy:
		return own, nil
	case !p.custom:
		return "", p.errorf(own, "this validator would not be used; add `validation: custom` to %s, or remove it", problemFile)
	case len(found) > 1:
		return "", p.errorf(own, "%s (the files of one validator belong in one folder beneath this one)", unsupported("several output validators"))
	}
	return found[0], nil
}

// namesValidator says that a word is the name of the custom validator.
func (p *Package) namesValidator(word string) bool {
	base := path.Base(p.validatorPath)
	return p.validatorPath != "" && (word == base || word == strings.TrimSuffix(base, path.Ext(base)))
}
