// Package setup gets an organizer started: `init` writes an event that runs at
// once, and `doctor` examines the machine and the event.
package setup

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"text/template"

	"github.com/podium/podium/docs"
	"github.com/podium/podium/judge/internal/build"
	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/sandbox"
	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/reference/text"
)

//go:embed contests.yaml.tmpl
var configTemplate string

// ignored are the lines of .gitignore.
var ignored = []string{"/private/", "/submissions/"}

// InitOptions say what an event starts with.
type InitOptions struct {
	Games game.List
	// Sandbox is the strongest that this machine has.
	Sandbox sandbox.Isolation
	// Type is one of [PackageTypes], for a package.
	Type string
	// Language is that of the starter entries.
	Language string
}

// SandboxLine is that of contests.yaml. It never lets entries run without a sandbox.
func (o InitOptions) SandboxLine() string {
	weakest := o.Sandbox
	if !weakest.AtLeast(sandbox.Landlock) {
		weakest = sandbox.Landlock
	}
	return fmt.Sprintf("sandbox: %-22s # the weakest that is accepted: full or landlock", weakest)
}

// InitEvent writes an event with the built-in games into a folder. It overwrites nothing.
func InitEvent(dir string, options InitOptions) error {
	var file bytes.Buffer
	if err := template.Must(template.New("").Parse(configTemplate)).Execute(&file, options); err != nil {
		return err
	}
	event, err := config.Parse(options.Games, filepath.Join(dir, config.DefaultFile), file.Bytes())
	if err != nil {
		return err
	}
	tree := store.Tree{{Path: config.DefaultFile, Data: file.Bytes()}}
	for _, contest := range event.Contests {
		starter, err := build.Starter(contest.Game.Rules().Build, options.Language)
		if err != nil {
			return err
		}
		tree = append(tree, starterEntry(contest.Name, starter)...)
	}
	if err := writeNew(dir, tree); err != nil {
		return err
	}
	return errors.Join(disk.WriteGoMod(event.Submissions()), ignore(filepath.Join(dir, ".gitignore")))
}

func starterEntry(contest string, files map[string][]byte) (tree store.Tree) {
	for name, data := range files {
		tree = append(tree, store.File{Path: path.Join("submissions", contest, "starter", name), Data: data})
	}
	return tree
}

// withSchema makes a tree's contests.yaml name its schema, and adds a copy so that editors need no network.
func withSchema(dir string, tree store.Tree) store.Tree {
	at := slices.IndexFunc(tree, func(file store.File) bool { return file.Path == config.DefaultFile })
	if at < 0 {
		return tree
	}
	tree[at].Data = append([]byte("# yaml-language-server: $schema="+docs.SchemaFile+"\n"), tree[at].Data...)
	if _, err := os.Lstat(filepath.Join(dir, docs.SchemaFile)); err == nil {
		return tree
	}
	return append(tree, store.File{Path: docs.SchemaFile, Data: docs.Schema})
}

func writeNew(dir string, tree store.Tree) error {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return text.Errorf(dir, 0, "this is a file; name a folder for the event")
	}
	for _, file := range tree {
		if _, err := os.Lstat(filepath.Join(dir, file.Path)); err == nil {
			return text.Errorf(filepath.Join(dir, file.Path), 0, "this file exists and is left alone; name another folder for the event")
		}
	}
	return withSchema(dir, tree).Write(dir)
}

// ignore adds the lines that a .gitignore lacks: the usual ones, and more.
func ignore(file string, more ...string) error {
	data, err := os.ReadFile(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if len(data) > 0 && !bytes.HasSuffix(data, []byte("\n")) {
		data = append(data, '\n')
	}
	for _, line := range slices.Concat(ignored, more) {
		if !slices.Contains(strings.Fields(string(data)), line) {
			data = append(data, line+"\n"...)
		}
	}
	return disk.WriteFile(file, data)
}
