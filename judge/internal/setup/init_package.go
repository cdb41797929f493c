package setup

import (
	"bytes"
	"crypto/rand"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/podium/podium/judge/internal/build"
	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/reference/text"
)

//go:embed packages
var examplePackages embed.FS

// PackageTypes lists the example packages. The first is the default.
var PackageTypes = []string{"interactive", "pass-fail", "scoring"}

const packageEvent = `# An event with a task of its own. ` + "`podium run`" + ` judges it. Paths are relative to this file.
title: My contest
%s
# hand-in: Mail a zip of your folder to contest@example.org.   # goes into the kit's README

contests:
`

const shareValidator = "    share-validator: true       # kits hold it, so that entrants can self-test; false if yours gives the solution away\n"

// packageKeys are the further keys of each type's contest.
var packageKeys = map[string]string{
	"interactive": shareValidator + `    # rank: speed               # among equals the faster wins
    # limits: {time: 2s}        # default: the package's
`,
	"pass-fail": `    hidden:                     # beside those in data/secret
      - generate: {count: 5, args: 1000}   # generators/draw.py draws them from private/secret
    # rank: speed               # among equals the faster wins
    # limits: {time: 2s}        # default: the package's
`,
	"scoring": shareValidator + `    objective: min              # the lower score is the better
    rank: relative              # each case counts alike; ` + "`score`" + ` would rank by the plain sum
    hidden:                     # beside those in data/secret
      - generate: {count: 5, args: 100}    # generators/towns.py draws them from private/secret
`,
}

// InitPackage writes an example package and a starter entry for it into an event's
// folder, and the event if there is none. It overwrites nothing: for an event that
// exists, it returns the lines that its contests lack.
func InitPackage(dir, name string, options InitOptions) (lacking string, err error) {
	if err := disk.CheckName(name); err != nil {
		return "", text.Errorf("--package", 0, "%v", err)
	}
	for _, taken := range []string{"submissions", "results", "private"} {
		if disk.Fold(name) == taken {
			return "", text.Errorf("--package", 0, "an event has a folder %s of its own; choose another name", taken)
		}
	}
	tree, err := packageFiles(name, options)
	if err != nil {
		return "", err
	}
	lacking = fmt.Sprintf("  %[1]q:\n    game: package\n    path: %[1]q\n%[2]s", name, packageKeys[options.Type])
	if _, err := os.Stat(filepath.Join(dir, config.DefaultFile)); err != nil {
		tree, lacking = append(tree, store.File{Path: config.DefaultFile, Data: fmt.Appendf(nil, packageEvent+"%s", options.SandboxLine(), lacking)}), ""
	}
	if err := writeNew(dir, tree); err != nil {
		return "", err
	}
	// The package holds the secret data, and results/ is often published through git.
	return lacking, errors.Join(disk.WriteGoMod(filepath.Join(dir, "submissions")), ignore(filepath.Join(dir, ".gitignore"), "/"+name+"/"))
}

func packageFiles(name string, options InitOptions) (tree store.Tree, err error) {
	top, language := "packages/"+options.Type, options.Language
	var starter store.Tree
	err = fs.WalkDir(examplePackages, top, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := examplePackages.ReadFile(file)
		data = bytes.Replace(data, []byte("uuid: UUID"), []byte("uuid: "+newUUID()), 1)
		tree = append(tree, store.File{Path: name + strings.TrimPrefix(file, top), Data: data, Executable: bytes.HasPrefix(data, []byte("#!"))})
		if strings.TrimSuffix(path.Dir(file), "3") == top+"/attachments/templates/"+language { // the format says python3
			starter = append(starter, store.File{Path: path.Base(file), Data: data})
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	files, err := build.Starter(build.Interface{Starters: map[string]store.Tree{language: starter}}, language)
	return append(tree, starterEntry(name, files)...), err
}

// newUUID returns one of version 4.
func newUUID() string {
	var b [16]byte
	_, _ = rand.Read(b[:]) // it never fails
	b[6], b[8] = b[6]&0x0f|0x40, b[8]&0x3f|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}
