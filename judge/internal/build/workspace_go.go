package build

import (
	"errors"
	"fmt"
	"go/version"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/sandbox"
	"github.com/podium/podium/judge/internal/source"
)

// An entry's tests can write to the cache that the go command works with, so they never
// get a shared one. Each workspace gets a copy of a cache that only the judge's code has filled.

// commonGoPackages are those that entries and their tests tend to import.
const commonGoPackages = `bufio bytes cmp container/heap container/list context encoding/json errors flag fmt io log maps math
	math/big math/bits math/rand os os/exec path/filepath reflect regexp slices sort strconv strings sync testing time unicode`

// goCacheFlags each make the go command compile the standard library anew.
var goCacheFlags = []string{"-race", "-trimpath"}

// addGoModule writes a go.mod where there is none, as a build does.
func (j *job) addGoModule() error {
	if slices.ContainsFunc(j.tree.Files, func(f *source.File) bool { return path.Base(f.Path) == "go.mod" }) {
		return nil
	}
	g, err := j.findGo()
	if err != nil {
		return err
	}
	return j.tree.Write("go.mod", "module entry\n\ngo "+strings.TrimPrefix(version.Lang(g.goTool.Version), "go")+"\n")
}

// copyGoCache gives a command a cache of its own, with the standard library in it.
// The script is all the text that may call the go command.
func (j *job) copyGoCache(spec *sandbox.Spec, script string) error {
	g, err := j.findGo()
	if err != nil {
		return err
	}
	flags := slices.DeleteFunc(slices.Clone(goCacheFlags), func(flag string) bool { return !source.Mentions(script, flag) })
	filled, err := j.filledGoCache(g, flags)
	if err != nil {
		return err
	}
	own := j.tree.Abs(reservedPath("go-cache"))
	spec.Env = append(spec.Env, "GOCACHE="+own)
	return os.CopyFS(own, os.DirFS(filled))
}

// filledGoCache returns the cache that is copied, which it fills if it is missing or damaged.
func (j *job) filledGoCache(g goTools, flags []string) (string, error) {
	shared, key, unlock, err := j.lockShared(revision, commonGoPackages, g.goTool.Stamp, g.cc.Stamp, flags, j.box.Isolation())
	if err != nil {
		return "", err
	}
	defer unlock()
	tree := &source.Tree{Dir: filepath.Join(shared.folder(key), "sample")}
	filled, digestFile := tree.Abs(reservedPath("go-cache")), tree.Dir+digestSuffix
	recorded, _ := os.ReadFile(digestFile) // without one, it is filled anew
	if content, err := contentOf(filled); err == nil && content == string(recorded) {
		return filled, nil
	}
	sample := "package sample\n\nimport \"testing\"\n"
	for name := range strings.FieldsSeq(commonGoPackages) {
		sample += fmt.Sprintf("import _ %q\n", name)
	}
	own := &job{Builder: j.Builder, ctx: j.ctx, limits: j.Builder.limits, tree: tree}
	err = errors.Join(removeAll(tree.Dir), tree.Write("go.mod", "module sample\n\ngo 1.21\n"), tree.Write("sample_test.go", sample+"func TestNothing(*testing.T) {}\n"))
	if err != nil {
		return "", err
	}
	for _, verb := range []string{"test", "vet"} {
		spec := own.spec(slices.Concat([]string{g.goTool.Path, verb}, flags), g.goTool, g.cc)
		spec.Env = slices.Concat(spec.Env, goOffline, []string{"GOCACHE=" + filled})
		if end, err := own.attempt(spec); err != nil {
			return "", err
		} else if !end.ok() {
			return "", fmt.Errorf("%w: %s%s\n%s", errBrokenGo, end.Exceeded, end.Signal, end.log)
		}
	}
	content, err := contentOf(filled)
	if err != nil {
		return "", err
	}
	return filled, os.WriteFile(digestFile, []byte(content), 0o644)
}
