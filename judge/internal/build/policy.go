package build

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/shlex"

	"github.com/podium/podium/judge/internal/human"
)

// A Policy holds the keys of a contest that control its builds. The zero value allows everything.
type Policy struct {
	Kinds     []Kind   `yaml:"kinds" json:"kinds,omitempty"`
	Languages []string `yaml:"languages" json:"languages,omitempty"`
	// OwnBuild, if false, refuses `build`, `run`, Makefiles and prebuilt files.
	OwnBuild *bool `yaml:"own-build" json:"own_build,omitempty"`
	// Compilers each build every entry in their language. Without any, the
	// language's first compiler that is installed does.
	Compilers []Compiler `yaml:"compilers" json:"compilers,omitempty"`
	// Defined holds the event's own languages, and its changes to the built-in ones.
	Defined map[string]Language `yaml:"-" json:"defined,omitempty"`
	Bounds  Bounds              `yaml:"-" json:"bounds,omitzero"`
}

// Validate refuses languages that do not exist, and compilers that share a name.
func (p Policy) Validate() error {
	for _, name := range slices.Sorted(maps.Keys(p.Defined)) {
		if err := p.Defined[name].validateAs(name); err != nil {
			return fmt.Errorf("the language %q %w", name, err)
		}
	}
	var known []string
	for _, language := range p.table() {
		known = append(known, language.name)
	}
	for _, name := range p.Languages {
		if !slices.Contains(known, canonical(name)) {
			return fmt.Errorf("languages: there is no language %q; %s", name, human.Suggest(name, known))
		}
	}
	seen := map[string]bool{}
	for _, compiler := range p.Compilers {
		if seen[compiler.title()] {
			return fmt.Errorf("compilers: two are called %q; give each its own `name`", compiler.title())
		}
		seen[compiler.title()] = true
	}
	return nil
}

func (p Policy) allowsKind(kind Kind) bool {
	return len(p.Kinds) == 0 || slices.Contains(p.Kinds, kind)
}

func (p Policy) kindNames() string {
	return strings.Join(strings.Fields(strings.Trim(fmt.Sprint(p.Kinds), "[]")), ", ")
}

func (p Policy) allowsLanguage(name string) bool {
	return len(p.Languages) == 0 || slices.ContainsFunc(p.Languages, func(allowed string) bool { return canonical(allowed) == name })
}

func (p Policy) allowsOwnBuild() bool { return p.OwnBuild == nil || *p.OwnBuild }

// A Compiler is one of a contest's C or C++ compilers. Its short form is the command alone.
type Compiler struct {
	// Name is what the standings call it. The default is the command.
	Name string `yaml:"name" json:"name,omitempty"`
	// Command is the compiler, with flags if it has any.
	Command string `yaml:"command" json:"command"`
	// Flags follow the default flags, and so overrule them.
	Flags Flags `yaml:"flags" json:"flags,omitempty"`
	// Language is c or cpp. The default follows from the command.
	Language string `yaml:"language" json:"language,omitempty"`
}

// UnmarshalText reads the short form.
func (c *Compiler) UnmarshalText(text []byte) error {
	*c = Compiler{Command: string(text)}
	return c.Validate()
}

// UnmarshalJSON reads the long form, which UnmarshalText would otherwise rule out.
func (c *Compiler) UnmarshalJSON(data []byte) error {
	type fields Compiler
	return json.Unmarshal(data, (*fields)(c))
}

// Validate refuses a compiler that cannot be called.
func (c Compiler) Validate() error {
	if len(words(cmp.Or(c.Command, c.Name))) == 0 {
		return errors.New("a compiler needs a `command` with its quotes closed, as in `command: g++ -O3`")
	}
	if name := c.language(); name != "c" && name != "cpp" {
		return fmt.Errorf("a compiler's language is c or cpp, not %q", c.Language)
	}
	return nil
}

func (c Compiler) title() string { return cmp.Or(c.Name, c.Command) }

// argv is the command and all its flags.
func (c Compiler) argv() []string {
	return append(words(cmp.Or(c.Command, c.Name)), c.Flags.words()...)
}

func (c Compiler) requirement() requirement {
	return requirement{toolQuery{Commands: c.argv()[:1], Family: familyC}, "install it, or take it out of the contest's `compilers`"}
}

func (c Compiler) language() string {
	switch argv := c.argv(); {
	case c.Language != "":
		return canonical(c.Language)
	case len(argv) > 0 && !strings.Contains(filepath.Base(argv[0]), "++"):
		return "c"
	}
	return "cpp"
}

// Flags are a command's flags. An element may hold several, as a shell would split them.
type Flags []string

func (f Flags) words() []string { return words(strings.Join(f, " ")) }

// Validate refuses an open quote.
func (f Flags) Validate() error { return checkQuotes(strings.Join(f, " ")) }

func checkQuotes(command string) error {
	if _, err := shlex.Split(filepath.ToSlash(command)); err != nil {
		return fmt.Errorf("the command %q has an open quote", command)
	}
	return nil
}

// words splits a command as a shell does. One with an open quote has none.
func words(command string) []string {
	split, err := shlex.Split(filepath.ToSlash(command))
	if err != nil {
		return nil
	}
	return split
}
