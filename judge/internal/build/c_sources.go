package build

import (
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/source"
)

var headerExtensions = []string{".h", ".hpp", ".hh", ".hxx", ".inl", ".tpp", ".ipp", ".inc"}

// visualHeaders are what a Visual C++ project includes without being asked.
var visualHeaders = []string{"stdafx.h", "pch.h", "targetver.h", "tchar.h", "SDKDDKVer.h"}

var visualIntegers = map[string]string{"__int8": "char", "__int16": "short", "__int32": "int", "__int64": "long long"}

var (
	includeLine = regexp.MustCompile(`(?m)^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)[">]`)
	testLibrary = regexp.MustCompile(`(?m)^[ \t]*#[ \t]*include[ \t]*["<](gtest/|gmock/|catch2?[./]|doctest[./]|boost/test/)`)
	// plainAlias and visualType find where a portable source declares a type that visualc.h defines.
	plainAlias = regexp.MustCompile(`\btypedef\b[^;{}()<>]*;|\busing\s+\w+\s*=`)
	visualType = regexp.MustCompile(`\b(__int(?:8|16|32|64)|_TCHAR)\s*[,;=]`)
	// signedVisualType is a use that no typedef can serve.
	signedVisualType = regexp.MustCompile(`\b(?:un)?signed\s+(__int(?:8|16|32|64))\b`)
	// openScope ends the text before a brace that leaves its functions global.
	openScope = regexp.MustCompile(`\b(extern|namespace)\s*$`)
)

func scanC(tree *source.Tree, sources []*source.File, function Function) (definers, mains []*source.File) {
	sources = source.Filter(sources, func(f *source.File) bool { return !testLibrary.MatchString(f.Text) })
	mains = source.Filter(sources, definesMain)
	if function.Name == "" {
		if len(mains) == 0 { // a library of one header may bring the main, and call the sources
			mains = source.Filter(sources, func(f *source.File) bool { return includesMain(tree, f) })
		}
		if len(mains) == 0 && len(sources) == 1 && source.Mentions(sources[0].Code(), "main") { // a macro may make it
			mains = sources
		}
		return nil, mains
	}
	defines := func(file *source.File) bool {
		return slices.ContainsFunc(file.Definitions(function.Name), func(d source.Definition) bool {
			nested := slices.ContainsFunc(d.Blocks, func(brace int) bool { return !openScope.MatchString(file.Code()[max(brace-40, 0):brace]) })
			// Where #if opens a block twice, or a brace is missing, only the compiler can tell.
			nested = nested && strings.Count(file.Code(), "{") == strings.Count(file.Code(), "}")
			return !nested || len(mains) == 0 // beside a main, a method of that name is the program's own affair
		})
	}
	if definers = source.Filter(sources, defines); len(definers) == 0 {
		definers = source.Filter(tree.Sources(headerExtensions...), defines)
	}
	return definers, mains
}

func includesMain(tree *source.Tree, file *source.File) bool {
	return slices.ContainsFunc(includeLine.FindAllStringSubmatch(file.Text, -1), func(match []string) bool {
		return slices.ContainsFunc(tree.Sources(headerExtensions...), func(header *source.File) bool {
			return path.Base(header.Path) == path.Base(match[1]) && definesMain(header)
		})
	})
}

// prepareC normalizes the sources, adds the judge's, and returns the files to compile.
func (j *job) prepareC(p plan) ([]*source.File, error) {
	if _, err := j.unpack(support, "support/c", source.Reserved); err != nil {
		return nil, err
	}
	for _, name := range visualHeaders {
		if err := j.tree.Write(reservedPath(name), "#include <stdio.h>\n"); err != nil {
			return nil, err
		}
	}
	all := j.tree.Sources(slices.Concat(p.language.extensions, []string{".c"})...)
	includes := map[*source.File][]*source.File{}
	for _, file := range slices.Concat(all, j.tree.Sources(headerExtensions...)) {
		var err error
		if includes[file], err = j.normalizeC(file); err != nil {
			return nil, err
		}
	}
	units := source.Filter(all, func(f *source.File) bool {
		otherStart := definesMain(f) || p.driven() && slices.Contains(p.definers, f)
		return f == p.start || !otherStart && !testLibrary.MatchString(f.Text)
	})
	reached := map[*source.File]*source.File{} // from an included file to a unit that includes it
	for _, unit := range units {
		for pending := slices.Clone(includes[unit]); len(pending) > 0; pending = pending[1:] {
			if file := pending[0]; reached[file] == nil && file != unit {
				reached[file], pending = unit, append(pending, includes[file]...)
			}
		}
	}
	units = source.Prefer(units, func(f *source.File) bool { return reached[f] == nil })
	if !p.driven() {
		if !slices.Contains(all, p.start) { // a header
			units = append(units, p.start)
		}
		return units, nil
	}
	caller := p.start
	for steps := 0; reached[caller] != nil && steps < len(reached); steps++ {
		caller = reached[caller]
	}
	if !slices.Contains(units, caller) {
		units = append(units, caller)
	}
	// The call stands in the entry's own unit, where any way to declare the function will do.
	_, err := j.unpack(j.iface.Files, "drivers/c", source.Reserved)
	err = errors.Join(err, j.tree.Rewrite(caller, caller.Text+"\n\n#include \"podium_call.h\"\n"))
	return append([]*source.File{{Path: reservedPath("driver.c")}}, units...), err
}

// normalizeC fixes what only Windows forgives: `void main`, and includes with backslashes
// or in the wrong case. It changes no literal, and returns the entry's files that are included.
func (j *job) normalizeC(file *source.File) (included []*source.File, err error) {
	code := file.Code()
	_, edits := scanMain(code)
	edits = append(edits, keepOwnTypes(code)...)
	for _, span := range includeLine.FindAllStringSubmatchIndex(file.Text, -1) {
		if !strings.Contains(code[span[0]:span[2]], "#") {
			continue
		}
		name := strings.ReplaceAll(file.Text[span[2]:span[3]], `\`, "/")
		if at := slices.IndexFunc(visualHeaders, func(known string) bool { return strings.EqualFold(known, name) }); at >= 0 {
			name = visualHeaders[at]
		}
		if target := findHeader(j.tree.Files, file, name); target != nil && file.Text[span[3]] == '"' {
			included = append(included, target)
			if tail := strings.TrimLeft(name, "./"); len(tail) <= len(target.Path) && strings.EqualFold(tail, target.Path[len(target.Path)-len(tail):]) {
				name = name[:len(name)-len(tail)] + target.Path[len(target.Path)-len(tail):]
			}
		}
		edits = append(edits, edit{span[2], span[3], name})
	}
	slices.SortFunc(edits, func(a, b edit) int { return a.start - b.start })
	var text strings.Builder
	done := 0
	for _, e := range edits {
		if e.start >= done {
			text.WriteString(file.Text[done:e.start] + e.text)
			done = e.end
		}
	}
	if text.WriteString(file.Text[done:]); text.String() != file.Text {
		err = j.tree.Rewrite(file, text.String())
	}
	return included, err
}

// keepOwnTypes withdraws a macro of visualc.h where the code declares that type itself.
// A pragma does so without moving a line, and only in a branch of #if that is compiled.
func keepOwnTypes(code string) (edits []edit) {
	for _, alias := range plainAlias.FindAllStringIndex(code, -1) {
		text := code[alias[0]:alias[1]]
		for _, span := range visualType.FindAllStringSubmatchIndex(text, -1) {
			at := alias[0] + span[0]
			edits = append(edits, edit{at, at, `_Pragma("pop_macro(\"` + text[span[2]:span[3]] + `\")") `})
		}
	}
	declared := map[int]bool{}
	for _, e := range edits {
		declared[e.start] = true
	}
	for _, span := range signedVisualType.FindAllStringSubmatchIndex(code, -1) {
		if !declared[span[2]] {
			edits = append(edits, edit{span[2], span[3], visualIntegers[code[span[2]:span[3]]]})
		}
	}
	return edits
}

// findHeader returns the one of the files that an include names, or nil.
func findHeader(files []*source.File, from *source.File, name string) *source.File {
	beside := path.Join(path.Dir(from.Path), name)
	found := source.Filter(files, func(f *source.File) bool {
		return strings.EqualFold(f.Path, beside) || strings.HasSuffix(strings.ToLower("/"+f.Path), strings.ToLower("/"+name))
	})
	found = source.Prefer(found, func(f *source.File) bool { return strings.EqualFold(f.Path, beside) })
	if found = source.Prefer(found, func(f *source.File) bool { return path.Base(f.Path) == path.Base(name) }); len(found) == 0 {
		return nil
	}
	return found[0]
}

// includeFolders lists every folder on the way to a header, as an IDE's project might have.
func includeFolders(tree *source.Tree) []string {
	folders := []string{"."}
	for _, header := range tree.Sources(headerExtensions...) {
		for folder := path.Dir(header.Path); !slices.Contains(folders, folder); folder = path.Dir(folder) {
			folders = append(folders, folder)
		}
	}
	return folders
}
