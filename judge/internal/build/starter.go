package build

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"

	"github.com/podium/podium/judge/internal/nearest"
)

const starterSettings = `# Every key is optional: the kind and the language are detected from the sources.
# name: The name that the standings show
# authors: [First Author, Second Author]
kind: %s
`

// Starter returns the files of a small, working entry, with its entry.yaml.
func Starter(iface Interface, language string) (map[string][]byte, error) {
	if iface.Files == nil {
		return nil, errors.New("this game has no starters: its entries are programs that read standard input")
	}
	name := canonical(language)
	if _, ok := iface.Functions[name]; !ok {
		return nil, fmt.Errorf("there is no starter in %q; %s", language, nearest.Advice(language, slices.Collect(maps.Keys(iface.Functions))))
	}
	kind := KindFunction
	if name == "go" {
		kind = KindPlugin
	}
	files := map[string][]byte{"entry.yaml": fmt.Appendf(nil, starterSettings, kind)}
	folder := path.Join("starters", name)
	entries, err := fs.ReadDir(iface.Files, folder)
	for _, entry := range entries {
		if files[entry.Name()], err = fs.ReadFile(iface.Files, path.Join(folder, entry.Name())); err != nil {
			return nil, err
		}
	}
	return files, err
}
