package build

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/source"
)

// A Language is one that an event defines, or changes, in contests.yaml.
type Language struct {
	// Extensions are the endings of its source files.
	Extensions []string `yaml:"extensions" json:"extensions,omitempty"`
	// Build and Run are the commands of a new language. In them {sources} stands
	// for all source files, and {main} for the one that starts the program.
	Build string `yaml:"build" json:"build,omitempty"`
	Run   string `yaml:"run" json:"run,omitempty"`
	// Command replaces the compiler or interpreter of a built-in language, and
	// Flags are added to its flags.
	Command string `yaml:"command" json:"command,omitempty"`
	Flags   Flags  `yaml:"flags" json:"flags,omitempty"`
	// Install tells an organizer who lacks the toolchain how to get it.
	Install string `yaml:"install" json:"install,omitempty"`
}

// Validate refuses an open quote.
func (l Language) Validate() error {
	return cmp.Or(checkQuotes(l.Build), checkQuotes(l.Run), checkQuotes(l.Command))
}

func (l Language) validateAs(name string) error {
	builtIn := slices.Contains(LanguageNames(), canonical(name))
	switch {
	case builtIn && (l.Build != "" || l.Run != "" || len(l.Extensions) > 0):
		return errors.New("is built in: change it with `command` and `flags`, or give the new one another name")
	case !builtIn && (l.Command != "" || len(l.Flags) > 0):
		return errors.New("is new: put its command and flags into `build` and `run`")
	case !builtIn && (strings.TrimSpace(l.Run) == "" || len(l.Extensions) == 0):
		return errors.New("needs `extensions` and `run`, as in {extensions: [.rb], run: \"ruby {main}\"}")
	}
	return nil
}

// row makes a row of the table of languages from an event's definition.
func (l Language) row(name string) language {
	row := language{name: name, build: l.build, commands: [2]string{l.Build, l.Run}}
	for _, extension := range l.Extensions {
		row.extensions = append(row.extensions, "."+strings.ToLower(strings.TrimLeft(extension, "*.")))
	}
	row.scan = func(_ *source.Tree, sources []*source.File, _ Function) (definers, mains []*source.File) {
		return nil, sources
	}
	return row
}

// build runs the commands of a language that the event defines.
func (l Language) build(j *job, p plan) error {
	quote := func(files ...*source.File) string {
		var quoted []string
		for _, arg := range source.Args(files) {
			quoted = append(quoted, `'`+strings.ReplaceAll(arg, `'`, `'"'"'`)+`'`)
		}
		return strings.Join(quoted, " ")
	}
	fill := strings.NewReplacer("{sources}", quote(p.sources...), "{main}", quote(p.start)).Replace
	j.usage.add(p.sources...)
	j.own = true // the compiler of such a language may run the entry's code
	if l.Build != "" {
		if err := j.runBuildCommand("the "+p.language.name+" build", fill(l.Build), l.Install); err != nil {
			return err
		}
	}
	return j.useCommand(fill(l.Run), l.Install)
}
