package build

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/sandbox"
	"github.com/podium/podium/judge/internal/source"
)

// support holds, for each language, what the drivers of all games share.
//
//go:embed support
var support embed.FS

// A job is one build that the cache did not have.
type job struct {
	*Builder
	ctx   context.Context
	req   Request
	iface Interface
	// limits are the builder's, under the request's bounds.
	limits sandbox.Limits
	// dir is the job's folder in the cache, and tree the copy inside it.
	dir  string
	tree *source.Tree

	result Result
	tools  []usedTool
	usage  *usage
	// own says that the entry's own commands or files are in play.
	own bool
	// built says that the entry's own build commands have run.
	built bool
	// calledTools are those that they needed beyond the toolchains.
	calledTools []Tool
	// wrapped maps the names that stand for compilers in those commands to the compilers' paths.
	wrapped map[string]string
	// common says that those commands are repeated with [commonFlag].
	common bool
	// noCache says that a step failed which might not fail again, so that the result serves only once.
	noCache bool
}

// A fault is the error that becomes [Result.Failure].
type fault string

func (f fault) Error() string { return string(f) }

func faultf(format string, args ...any) error { return fault(fmt.Sprintf(format, args...)) }

func isFault(err error) bool { return errors.As(err, new(fault)) }

// run builds the entry in a folder.
func (j *job) run(from string) (record, error) {
	req := j.req
	err := j.copyFrom(from)
	if err == nil {
		j.usage = newUsage(j.tree)
		err = j.req.Policy.Bounds.checkSize(from)
	}
	if err == nil {
		err = j.include()
	}
	if err == nil {
		err = j.build()
	}
	if isFault(err) {
		j.result = Result{Kind: j.result.Kind, Language: j.result.Language, Log: j.result.Log, Failure: shorten(human.SafeLine(err.Error()))}
		j.noCache = j.noCache || lacksSomething.MatchString(j.result.Log)
		err = removeAll(j.tree.Dir)
	}
	if err != nil {
		return record{}, err
	}
	j.result.Used = j.usage.paths()
	return j.record(req)
}

func shorten(line string) string {
	const longest = 400
	if runes := []rune(line); len(runes) > longest {
		return string(runes[:longest]) + "..."
	}
	return line
}

// copyFrom makes a new copy the job's tree, and removes the one before.
func (j *job) copyFrom(dir string) error {
	name, old := "entry", j.tree
	if old != nil {
		name = filepath.Base(old.Dir) + "2"
	}
	var err error
	if j.tree, err = source.Copy(dir, filepath.Join(j.dir, name), j.req.Policy.extensions()); err != nil {
		return fmt.Errorf("copying the entry for its build: %w", err)
	}
	if old != nil {
		return removeAll(old.Dir)
	}
	return nil
}

func (j *job) record(req Request) (r record, err error) {
	r = record{Result: j.result, Tools: j.tools, Own: j.own, Fresh: req.Fresh, NoCache: j.noCache}
	if r.Language, err = languageKey(req, j.iface, j.result, j.own); err != nil || len(j.result.Programs) == 0 {
		return r, err
	}
	for _, program := range j.result.Programs {
		r.Specs = append(r.Specs, program.Spec)
	}
	_ = os.Remove(j.tree.Abs(settingsFile)) // one that stays is hashed with the rest
	if r.Content, err = contentOf(j.tree.Dir); err != nil {
		return r, err
	}
	if r.Stamp, err = stampOf(j.tree.Dir); err != nil {
		return r, err
	}
	r.Result.ID, err = identify(r.Content, j.result.Programs)
	return r, err
}

// A requirement is a tool, with the advice for a machine that lacks it.
type requirement struct {
	toolQuery
	install string
}

// find returns a tool or a [*MissingToolchain]. The build is valid for as long as the answer is.
func (j *job) find(n requirement) (Tool, error) {
	tool, err := j.finder.find(j.ctx, n.toolQuery)
	if !slices.ContainsFunc(j.tools, func(used usedTool) bool { return slices.Equal(used.Query.Commands, n.Commands) }) {
		j.tools = append(j.tools, usedTool{n.toolQuery, tool.Stamp})
	}
	if errors.Is(err, errMissingTool) {
		return tool, &MissingToolchain{Command: strings.Join(n.Commands, " or "), Install: n.install, Cause: err}
	}
	return tool, err
}

// spec is a command in the job's tree, which may use the tools.
func (j *job) spec(command []string, tools ...Tool) sandbox.Spec {
	spec := sandbox.Spec{Command: command, Dir: j.tree.Dir}
	lists := map[string][]string{}
	for _, tool := range tools {
		spec.Read = append(spec.Read, tool.Read...)
		for key, folders := range tool.Search {
			for _, folder := range folders {
				if !slices.Contains(lists[key], folder) {
					lists[key] = append(lists[key], folder)
				}
			}
		}
	}
	slices.Sort(spec.Read)
	spec.Read = slices.Compact(spec.Read)
	if len(lists["PATH"]) > 0 {
		lists["PATH"] = append(lists["PATH"], systemPath())
	}
	for _, key := range slices.Sorted(maps.Keys(lists)) {
		spec.Env = append(spec.Env, key+"="+strings.Join(lists[key], string(filepath.ListSeparator)))
	}
	return spec
}

// noLeakCheck keeps a leak from failing a run of a program with a sanitizer. Only a check looks for leaks.
const noLeakCheck = "LSAN_OPTIONS=detect_leaks=0"

// nativeSpec is the command of a program that these compilers may have linked.
func (j *job) nativeSpec(command []string, tools ...Tool) sandbox.Spec {
	spec := j.spec(command, tools...)
	spec.Env = append(spec.Env, noLeakCheck)
	return spec
}

func systemPath() string {
	if runtime.GOOS == "windows" {
		return os.Getenv("PATH")
	}
	return "/usr/local/bin:/usr/bin:/bin"
}

// add enters a built program into the result.
func (j *job) add(program Program) {
	program.Driven = j.result.Kind != KindProgram
	program.Ready = program.Driven && j.iface.Ready
	j.result.Programs = append(j.result.Programs, program)
}

// reservedPath is the path of one of the judge's files in a tree.
func reservedPath(name string) string { return path.Join(source.Reserved, name) }

// binary is the path of a program that the judge builds.
func binary(name string) string { return "./" + reservedPath(executableName(name)) }

// unpack copies a folder of embedded files into the tree, and returns their paths there.
func (j *job) unpack(files fs.FS, folder, to string) (names []string, err error) {
	err = fs.WalkDir(files, folder, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(files, name)
		if err != nil {
			return err
		}
		names = append(names, path.Join(to, strings.TrimPrefix(name, folder)))
		return j.tree.Write(names[len(names)-1], string(data))
	})
	return names, err
}

// unpackDriver puts a language's driver and what it builds on into the judge's folder.
func (j *job) unpackDriver(language string) ([]string, error) {
	shared, err := j.unpack(support, "support/"+language, source.Reserved)
	if err != nil {
		return nil, err
	}
	own, err := j.unpack(j.iface.Files, "drivers/"+language, source.Reserved)
	return append(shared, own...), err
}
