package build

import (
	"context"
	"errors"
	"go/version"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/sandbox"
	"github.com/podium/podium/judge/internal/source"
)

// A Workspace is a fresh copy of an entry, in which an organizer's command can
// run with the tools that a build has. Nothing of it is cached.
type Workspace struct {
	Tree *source.Tree
	job  *job
}

// Workspace copies the entry in dir as a build would. The caller closes it.
func (b *Builder) Workspace(ctx context.Context, dir string, policy Policy) (*Workspace, error) {
	// Among the builds it is hidden from other entries, and swept if the judge is killed.
	builds := b.cache.folder("")
	if err := errors.Join(os.MkdirAll(string(b.cache), 0o700), os.MkdirAll(builds, 0o755)); err != nil {
		return nil, err
	}
	own, err := os.MkdirTemp(builds, "workspace-")
	if err != nil {
		return nil, err
	}
	j := &job{Builder: b, ctx: ctx, req: Request{Policy: policy}, dir: own}
	if err = os.Chmod(own, 0o755); err == nil {
		j.tree, err = source.Copy(dir, filepath.Join(own, "entry"), policy.extensions())
	}
	if err != nil {
		return nil, errors.Join(err, removeAll(own))
	}
	return &Workspace{j.tree, j}, nil
}

// Close removes the copy.
func (w *Workspace) Close() error { return removeAll(w.job.dir) }

// Command returns a command line as a spec that works in the copy, with every
// toolchain at hand. The spec has no command if the line names a file that the
// copy lacks. A program that the machine lacks gives a [*MissingToolchain].
func (w *Workspace) Command(line string) (sandbox.Spec, error) {
	j := w.job
	argv, tools, err := j.resolve(line, "")
	if isFault(err) {
		return sandbox.Spec{}, nil
	} else if err != nil {
		return sandbox.Spec{}, err
	}
	for _, file := range source.Filter(j.tree.Files, (*source.File).IsMakefile) {
		tools = append(tools, j.toolsOf(file.Text)...)
	}
	isModule := func(f *source.File) bool { return path.Base(f.Path) == "go.mod" }
	if len(j.tree.Sources(".go")) > 0 && !slices.ContainsFunc(j.tree.Files, isModule) { // as a build does without one
		g, err := j.findGo()
		if err == nil {
			err = j.tree.Write("go.mod", "module entry\n\ngo "+strings.TrimPrefix(version.Lang(g.goTool.Version), "go")+"\n")
		}
		if err != nil {
			return sandbox.Spec{}, err
		}
	}
	for _, language := range j.req.Policy.table() {
		if tool, err := j.find(language.tool); err == nil {
			tools = append(tools, tool)
		}
	}
	spec := j.spec(argv, tools...)
	spec.Env, spec.InPlace = append(spec.Env, goOffline...), true
	return spec, nil
}

// FindTool returns an installed program, or a [*MissingToolchain] with the advice how to install it.
func (b *Builder) FindTool(ctx context.Context, name, install string) (Tool, error) {
	return (&job{Builder: b, ctx: ctx}).findProgram(name, install)
}
