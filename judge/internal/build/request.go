// Package build turns an entry's sources into something runnable. It normalizes a copy
// of the entry, detects its language and kind, and builds it in the sandbox, with
// the game's driver if it is a function. What comes of it, a failure too, is kept
// in a cache under the hash of all that went in.
//
// A build whose files in the cache are damaged is done again, and an error about a missing
// header or library is never kept.
package build

import (
	"io/fs"

	"github.com/podium/podium/judge/internal/sandbox"
	"github.com/podium/podium/judge/internal/store"
)

// A Kind is the form in which an entry is handed in.
type Kind string

// The kinds of entry.
const (
	KindProgram  Kind = "program"
	KindPlugin   Kind = "plugin"
	KindFunction Kind = "function"
)

// Choices lists the kinds, for the reader of contests.yaml.
func (Kind) Choices() []string {
	return []string{string(KindProgram), string(KindPlugin), string(KindFunction)}
}

// Settings are the keys of entry.yaml that control a build.
type Settings struct {
	Kind  Kind   `yaml:"kind" json:"kind,omitempty"`
	Build string `yaml:"build" json:"build,omitempty"`
	Run   string `yaml:"run" json:"run,omitempty"`
	// Language and Main are set by a task, and take the place of what is detected.
	// Main is a path or the name of a class.
	Language string `yaml:"-" json:"language,omitempty"`
	Main     string `yaml:"-" json:"main,omitempty"`
}

// An Interface is what a game gives to builds.
type Interface struct {
	// Files holds drivers/LANGUAGE/ and starters/LANGUAGE/. It is nil for a
	// game that takes programs only.
	Files fs.FS
	// Starters has a task's own by language, which take the place of the usual ones.
	Starters map[string]store.Tree `json:"-"`
	// Functions maps the name of each language that has a driver to what the driver calls.
	Functions map[string]Function
	// Ready says that the drivers print the line `ready` before they read.
	Ready bool
	// SourceRules is nil unless sources are checked for kept state, threads,
	// assembler and libraries that are not standard.
	SourceRules SourceChecker
	// OnlineJudge defines ONLINE_JUDGE for the compilers.
	OnlineJudge bool `json:",omitempty"`
	// Include is the hash of the files that are added to every entry, if there are any.
	// They lie in IncludeDir, in a folder for each language and in default/.
	Include    string `json:",omitempty"`
	IncludeDir string `json:"-"`
	// Answers says that an entry holds answers, and so is kept as it is in [Program.Spec].
	Answers bool `json:",omitempty"`
}

// A Function is the game's function or class in one language.
type Function struct {
	// Name is what the entry calls it. A name with dots is a class that the entry extends.
	Name string
	// Signature is how it is declared. It is shown to an entrant who left it out.
	Signature string
}

// A Request is a plain value that says all about one entry's build.
type Request struct {
	// Source is the content hash of the entry's files. If it is empty, the build computes one.
	Source   string   `json:"source"`
	Settings Settings `json:"settings"`
	Policy   Policy   `json:"policy"`
	// Stack and Memory are the limits of its runs in bytes, which some languages
	// need at link time or on their command line.
	Stack  int64 `json:"stack"`
	Memory int64 `json:"memory"`
	// Fresh, if set, passes over every kept build that was not made under the same
	// text. A command that must build afresh gives all its requests one random text.
	Fresh string `json:"fresh,omitempty"`
	// DebugFlags overrule the flags of every C and C++ compiler, also in the entry's own build.
	DebugFlags []string `json:"debug_flags,omitempty"`
}

// A Result is what came of a build. A failure here is the entrant's; the
// judge's own failures are errors.
type Result struct {
	// ID is the hash of the programs as they run: all files that they can read, their
	// commands and environments, and their interpreters. A failed build has none.
	ID string `json:"id,omitempty"`
	// Used lists the entry's files that the build used, sorted, by the paths that they were handed in under.
	Used []string `json:"used,omitempty"`

	Kind     Kind   `json:"kind,omitempty"`
	Language string `json:"language,omitempty"`
	// Main is the source that the program starts with, where the judge chose one.
	Main string `json:"main,omitempty"`
	// Programs has one element for each compiler that accepted the entry, and
	// none if the build failed.
	Programs []Program `json:"programs,omitempty"`
	// Failure says in one line why there is no program. It may be published, and so
	// holds no more of what the entry's own commands printed than a compiler's message.
	Failure string `json:"failure,omitempty"`
	// Log is the whole message of the compiler.
	Log string `json:"log,omitempty"`
	// Notes are remarks for the standings, such as that a driver stood in for a plugin.
	Notes []string `json:"notes,omitempty"`
	// Findings are broken source rules, each as "file:line: what".
	Findings []string `json:"findings,omitempty"`
	// Unchecked says that the game has source rules which could not be checked.
	Unchecked bool `json:"unchecked,omitempty"`
}

// A Program is a built entry.
type Program struct {
	// Compiler names which of the contest's compilers built it, if it lists any.
	Compiler string `json:"compiler,omitempty"`
	// Toolchain is the name and version of what built or runs it.
	Toolchain string `json:"toolchain,omitempty"`
	// Ready says that it prints `ready` first, because one of our drivers does.
	Ready bool `json:"ready,omitempty"`
	// Driven says that one of our drivers or the plugin host speaks the protocol.
	Driven bool `json:"driven,omitempty"`
	// Spec has the command, environment, folder and readable paths of a run.
	Spec sandbox.Spec `json:"-"`

	// runtime holds the tools that a run starts, until the build has its ID.
	runtime []Tool
}
