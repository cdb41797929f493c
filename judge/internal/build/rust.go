package build

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/source"
)

var (
	cargoEdition = regexp.MustCompile(`(?m)^\s*edition\s*=\s*"(\d{4})"`)
	cargoName    = regexp.MustCompile(`(?m)^\s*name\s*=\s*"([\w-]+)"`)
)

// rustFunction returns the offset of a function's name at the top level of a file, or -1.
func rustFunction(file *source.File, name string) int {
	for _, definition := range file.Definitions(name) {
		if len(definition.Blocks) == 0 {
			return definition.Offset
		}
	}
	return -1
}

func scanRust(_ *source.Tree, sources []*source.File, function Function) (definers, mains []*source.File) {
	definers = source.Filter(sources, func(f *source.File) bool { return function.Name != "" && rustFunction(f, function.Name) >= 0 })
	mains = source.Filter(sources, func(f *source.File) bool { return f.Path != "build.rs" && rustFunction(f, "main") >= 0 })
	return definers, mains
}

func (j *job) buildRust(p plan) error {
	rustc, err := j.find(p.language.tool)
	if err != nil {
		return err
	}
	var linker Tool
	var link []string
	if runtime.GOOS != "windows" {
		if linker, err = j.find(j.req.Policy.language("c").tool); err != nil {
			return err
		}
		link = []string{"-Clinker=" + linker.Path}
	}
	for _, flag := range stackFlags(runtime.GOOS, rustc.Target, j.req.Stack) {
		link = append(link, "-Clink-arg="+flag)
	}
	stated, crate := j.readCargo()
	edition := cmp.Or(stated, "2021")
	compile := func(edition string, args ...string) error {
		command := slices.Concat([]string{rustc.Path, "--edition", edition, "-Copt-level=3", "-Cstrip=debuginfo", "--remap-path-prefix", j.tree.Dir + "=.", "-L", source.Reserved}, j.define("--cfg="+onlineJudge), p.language.flags, args)
		return j.compile("rustc", j.spec(command, rustc, linker))
	}
	library := func(edition, name, file string) error {
		link = append(link, "--extern", name)
		return compile(edition, append([]string{"--crate-type=rlib", "--crate-name", name, "--out-dir", source.Reserved, file}, link[:len(link)-2]...)...)
	}
	root := p.start
	if p.driven() {
		if root, err = j.linkRustDriver(p); err == nil {
			err = library("2021", "podium", reservedPath("podium.rs"))
		}
	}
	if lib := j.tree.Find(path.Join(path.Dir(root.Path), "lib.rs")); err == nil && lib != nil && lib != root && source.Mentions(root.Code(), crate) {
		j.usage.add(lib)
		err = library(edition, crate, lib.Arg())
	}
	if err != nil {
		return err
	}
	args := append(link, "--crate-name", "podium_entry", "-o", binary("entry"), root.Arg())
	if err = compile(edition, args...); isFault(err) && stated == "" {
		log := j.result.Log
		if j.result.Log = ""; compile("2024", args...) == nil {
			err = nil
		} else {
			j.result.Log = log
		}
	}
	if err == nil {
		j.add(Program{Toolchain: rustc.Version, Spec: j.nativeSpec([]string{binary("entry")}, linker)})
	}
	return err
}

// readCargo returns the two facts of a Cargo.toml that a build without other crates needs.
func (j *job) readCargo() (edition, crate string) {
	crate = "entry"
	for _, file := range source.Filter(j.tree.Sources(".toml"), func(f *source.File) bool { return f.Stem() == "Cargo" }) {
		j.usage.add(file)
		if match := cargoEdition.FindStringSubmatch(file.Text); match != nil {
			edition = match[1]
		}
		if match := cargoName.FindStringSubmatch(file.Text); match != nil {
			crate = strings.ReplaceAll(match[1], "-", "_")
		}
	}
	return edition, crate
}

// linkRustDriver gives the crate that holds the function a main that drives it, and returns its root.
func (j *job) linkRustDriver(p plan) (*source.File, error) {
	if _, err := j.unpackDriver("rust"); err != nil {
		return nil, err
	}
	root, function := j.crateOf(p.start, p.function.Name)
	if root == nil {
		root, function = p.start, p.function.Name
	}
	j.usage.add(root)
	text := root.Text
	if at := rustFunction(root, "main"); at >= 0 {
		text = text[:at] + "_own_" + text[at:]
	}
	return root, j.tree.Rewrite(root, fmt.Sprintf("%s\n\nfn main() {\n    podium::drive(%s)\n}\n", text, function))
}

// crateOf returns the main.rs or lib.rs that reaches an item of a module's file, and its path from there.
func (j *job) crateOf(file *source.File, item string) (root *source.File, reached string) {
	module, folder := file.Stem(), path.Dir(file.Path)
	if module == "mod" {
		module, folder = path.Base(folder), path.Dir(folder)
	}
	declaring := func(visibility, name string) *source.File {
		declared := regexp.MustCompile(visibility + `\bmod\s+` + regexp.QuoteMeta(module) + `\s*;`)
		if parent := j.tree.Find(name); parent != nil && parent != file && declared.MatchString(parent.Code()) {
			return parent
		}
		return nil
	}
	item = module + "::" + item
	if root := cmp.Or(declaring("", path.Join(folder, "lib.rs")), declaring("", path.Join(folder, "main.rs"))); root != nil {
		return root, item
	}
	const public = `\bpub(\(\w+\))?\s+`
	if parent := cmp.Or(declaring(public, path.Join(folder, "mod.rs")), declaring(public, folder+".rs")); parent != nil && folder != "." {
		return j.crateOf(parent, item)
	}
	return nil, ""
}
