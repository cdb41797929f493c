package build

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/sandbox"
	"github.com/podium/podium/judge/internal/source"
)

// A Workspace is a fresh copy of an entry, in which an organizer's command can
// run with the tools that a build has. Nothing of it is cached.
type Workspace struct {
	Tree *source.Tree
	// Tools has what the last [Workspace.Command] calls, with the toolchains of the entry's languages.
	Tools []ToolUse

	job *job
	// outer has the folders that [Workspace.Enter] has left.
	outer []string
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
	return &Workspace{Tree: j.tree, job: j}, nil
}

// Enter makes a folder of the copy the tree. Commands can still read the rest.
func (w *Workspace) Enter(folder string) {
	w.outer = append(w.outer, w.Tree.Dir)
	w.Tree = w.Tree.Inside(folder)
	w.job.tree = w.Tree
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
	called := slices.Clone(j.tools)
	for _, language := range j.req.Policy.table() {
		tool, err := j.find(language.tool)
		if err != nil {
			continue
		}
		if tools = append(tools, tool); len(j.tree.Sources(language.extensions...)) > 0 {
			called = append(called, usedTool{language.tool.toolQuery, tool.Stamp})
		}
	}
	w.Tools = j.uses(called)
	spec := j.spec(argv, tools...)
	spec.Env, spec.Read, spec.InPlace = append(spec.Env, goOffline...), append(spec.Read, w.outer...), true
	if len(j.tree.Sources(".go")) == 0 {
		return spec, nil
	}
	if err = j.addGoModule(); err == nil && goCompiles.MatchString(w.Scripts(line)) {
		err = j.copyGoCache(&spec, w.Scripts(line))
	}
	return spec, err
}

var goCompiles = regexp.MustCompile(`(?i)\bgo\)? +(test|vet|build|run)\b|gotestsum`)

// Scripts returns a command line with the text of the Makefiles and scripts that it may run.
func (w *Workspace) Scripts(line string) string {
	texts := []string{line}
	for _, file := range w.Tree.Files {
		if file.IsMakefile() || file.Form == source.Script || file.Ext() == ".sh" {
			texts = append(texts, file.Text)
		}
	}
	return strings.Join(texts, "\n")
}

// FindTool returns an installed program, or a [*MissingToolchain] with the advice how to install it.
func (b *Builder) FindTool(ctx context.Context, name, install string) (Tool, error) {
	return (&job{Builder: b, ctx: ctx}).findProgram(name, install)
}
