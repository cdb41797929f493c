package build

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/source"
)

// A language is one row of the table of languages.
type language struct {
	name       string
	extensions []string
	tool       requirement
	// flags are the event's own, for the tool.
	flags []string
	// commands build and run a language that the event defines.
	commands [2]string
	// scan finds where the game's function is defined, and where a program starts.
	scan  func(tree *source.Tree, sources []*source.File, function Function) (definers, mains []*source.File)
	build func(*job, plan) error
}

// builtIn returns the table in the order in which an entry's language is sought.
// Python is last, since its scripts come with entries in any language.
func builtIn() []language {
	tool := func(family compilerFamily, install string, commands ...string) requirement {
		return requirement{toolQuery{Commands: commands, Family: family}, install}
	}
	return []language{{
		name: "go", extensions: []string{".go"}, scan: scanGo, build: (*job).buildGo,
		tool: tool(familyGo, "install Go 1.21 or later from https://go.dev/dl/", "go"),
	}, {
		name: "cpp", extensions: []string{".cpp", ".cc", ".cxx", ".c++", ".C"}, scan: scanC, build: (*job).buildC,
		tool: tool(familyC, "install g++ or clang++ (apt install g++)", "g++", "clang++", "c++"),
	}, {
		name: "c", extensions: []string{".c"}, scan: scanC, build: (*job).buildC,
		tool: tool(familyC, "install gcc or clang (apt install gcc libc6-dev)", "gcc", "clang", "cc"),
	}, {
		name: "java", extensions: []string{".java"}, scan: scanJava, build: (*job).buildJava,
		tool: tool(familyJava, "install a JDK, 11 or later (apt install default-jdk-headless)", "javac"),
	}, {
		name: "rust", extensions: []string{".rs"}, scan: scanRust, build: (*job).buildRust,
		tool: tool(familyRust, "install Rust from https://rustup.rs/ (or apt install rustc)", "rustc"),
	}, {
		name: "python", extensions: []string{".py", ".py3"}, scan: scanPython, build: (*job).buildPython,
		tool: tool(familyPython, "install Python 3.9 or later (apt install python3)", "python3", "py", "python"),
	}}
}

// LanguageNames lists the built-in languages, Go first. Each has a starter in each game.
func LanguageNames() []string {
	var names []string
	for _, language := range builtIn() {
		names = append(names, language.name)
	}
	return names
}

// canonical returns the table's name for a language that people call otherwise.
func canonical(name string) string {
	name = strings.ToLower(name)
	return cmp.Or(map[string]string{"c++": "cpp", "golang": "go", "py": "python", "python3": "python", "rs": "rust"}[name], name)
}

// table returns the event's new languages, and then the built-in ones with its changes.
func (p Policy) table() []language {
	table := builtIn()
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(p.Defined))) {
		defined := p.Defined[name]
		at := slices.IndexFunc(table, func(l language) bool { return l.name == canonical(name) })
		if at < 0 {
			table = slices.Insert(table, 0, defined.row(canonical(name)))
			continue
		}
		row := &table[at]
		if command := words(defined.Command); len(command) > 0 {
			row.tool.Commands, row.flags = command[:1], command[1:]
			row.tool.install = "install it, or change `languages` in contests.yaml"
		}
		row.flags = append(row.flags, defined.Flags.words()...)
		row.tool.install = cmp.Or(defined.Install, row.tool.install)
	}
	return table
}

func (p Policy) language(name string) language {
	table := p.table()
	return table[slices.IndexFunc(table, func(l language) bool { return l.name == name })]
}

// extensions lists the endings of all sources.
func (p Policy) extensions() []string {
	all := slices.Clone(headerExtensions)
	for _, language := range p.table() {
		all = append(all, language.extensions...)
	}
	return all
}

// A Toolchain is what a machine has for one language.
type Toolchain struct {
	Language string
	Found    bool
	// Version is its name and version, and Install says how to get one that was not found.
	Version, Install string
	// Problem says why one that was found does not work in the sandbox, and Needed that the
	// contests cannot do without it. Only [Builder.ProveToolchains] sets these two.
	Problem string
	Needed  bool
}

// Toolchains asks the machine for the toolchain of each built-in language.
func Toolchains(ctx context.Context) []Toolchain { return Policy{}.toolchains(ctx, new(toolFinder)) }

func (p Policy) toolchains(ctx context.Context, finder *toolFinder) []Toolchain {
	var all []Toolchain
	for _, name := range LanguageNames() {
		all = append(all, finder.toolchain(ctx, name, p.language(name).tool))
	}
	return all
}

func (f *toolFinder) toolchain(ctx context.Context, language string, needed requirement) Toolchain {
	tool, err := f.find(ctx, needed.toolQuery)
	found := Toolchain{Language: language, Found: err == nil, Version: tool.Version, Install: needed.install}
	if broken, ok := errors.AsType[brokenTool](err); ok {
		found.Problem = broken.Error()
	}
	return found
}
