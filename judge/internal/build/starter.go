package build

import (
	"embed"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/human"
)

// programStarters serve the games that take programs only, and so know no task.
//
//go:embed starters
var programStarters embed.FS

const starterSettings = `# Every key is optional: the language and the kind are detected from the sources.
# name: What the standings call this entry
authors: [] # as in [First Author, Second Author]
`

// Starter returns the files of a small, working entry, with its entry.yaml. For a
// game that takes programs only, it is a program that echoes its input.
func Starter(iface Interface, language string) (map[string][]byte, error) {
	if !slices.Contains(LanguageNames(), canonical(language)) {
		return nil, fmt.Errorf("there is no starter in %q; %s", language, human.Suggest(language, LanguageNames()))
	}
	starters, folder := iface.Files, path.Join("starters", canonical(language))
	if starters == nil {
		starters = programStarters
	}
	files := map[string][]byte{"entry.yaml": []byte(starterSettings)}
	if own := iface.Starters[canonical(language)]; len(own) > 0 {
		for _, file := range own {
			files[file.Path] = file.Data
		}
		return files, nil
	}
	entries, err := fs.ReadDir(starters, folder)
	for _, entry := range entries {
		if files[entry.Name()], err = fs.ReadFile(starters, path.Join(folder, entry.Name())); err != nil {
			return nil, err
		}
	}
	return files, err
}

// CheckStarter says why the contest would refuse the starter in a language, if it would.
func (p Policy) CheckStarter(iface Interface, language string) error {
	name := canonical(language)
	switch {
	case !p.allowsLanguage(name):
		return fmt.Errorf("this contest takes only these languages: %s", strings.Join(p.Languages, ", "))
	case iface.Files != nil && !p.allowsKind(KindFunction) && (name != "go" || !p.allowsKind(KindPlugin)):
		return fmt.Errorf("the starter in %s is a function, and this contest takes only these kinds: %s", name, p.kindNames())
	}
	return nil
}
