package build

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"

	"github.com/podium/podium/judge/internal/build/source"
	"github.com/podium/podium/judge/internal/build/toolchain"
)

const (
	// largestBuild bounds the bytes that an entry's own build may leave in the cache.
	largestBuild = 1 << 30
	// mostBuilt bounds its files, links to which must fit into a run's scratch folder.
	mostBuilt = 15_000
)

// buildOwn follows `build`, `run` and Makefiles. Once they have run, the tree may
// hold links to anywhere: it is then read only through an [os.Root], and copied
// anew before the judge writes to it.
func (j *job) buildOwn(p plan) error {
	j.own = true
	settings := j.req.Settings
	if settings.Run != "" && p.driven() {
		return faultf("entry.yaml has `run`, which only a program can have, and `kind: %s`", p.kind)
	}
	if err := j.admit(p.kind, p.language.name); err != nil {
		return err
	}
	if err := errors.Join(checkQuotes(settings.Build), checkQuotes(settings.Run)); err != nil {
		return faultf("entry.yaml: %v", err)
	}
	switch run := words(settings.Run); {
	case settings.Build != "" || j.makefile() != nil && p.language.name != "python":
		return j.buildByCommand(p)
	case j.awaitsCompiler(p, run):
		return j.compileForRun(p, run)
	}
	return j.useCommand(settings.Run, "")
}

func (j *job) makefile() *source.File {
	makefiles := source.Filter(j.tree.Files, func(f *source.File) bool { return f.IsMakefile() && path.Dir(f.Path) == "." })
	if len(makefiles) == 0 {
		return nil
	}
	return makefiles[0]
}

func (j *job) buildByCommand(p plan) error {
	before, err := j.listTree()
	if err == nil {
		err = j.runOwnBuild(p)
	}
	if err != nil {
		return err
	}
	after, err := j.listTree()
	if err != nil {
		return err
	}
	if j.req.Settings.Run != "" {
		return j.useCommand(j.req.Settings.Run, "")
	}
	var made []*source.File
	for name, info := range after {
		if old, ok := before[name]; !ok || !old.ModTime().Equal(info.ModTime()) {
			if file := (&source.File{Path: name, Form: source.FormOf(j.head(name))}); j.runnable(file) {
				made = append(made, file)
			}
		}
	}
	slices.SortFunc(made, func(a, b *source.File) int { return strings.Compare(a.Path, b.Path) })
	if len(made) > 0 && (!p.driven() || made[0].Ext() == ".so") {
		return j.useMade(made)
	}
	// The build only prepared the sources.
	if err := j.copyFrom(j.tree.Dir); err != nil {
		return err
	}
	return j.buildDetected(j.detect())
}

// useMade takes the one program or plugin among the files that a build made.
func (j *job) useMade(made []*source.File) error {
	file, err := choose(source.Prefer(made, func(f *source.File) bool { return f.Ext() != ".so" }), "main", "")
	if err != nil { // its message would publish names that the entry's code chose
		return fault("the build made several programs; say in entry.yaml which to `run`")
	}
	if file.Ext() != ".so" {
		return j.useFile(file)
	}
	if err := j.copyFrom(j.tree.Dir); err != nil {
		return err
	}
	return j.usePrebuilt([]*source.File{file})
}

// listTree returns the regular files, and refuses a tree that has grown too large.
func (j *job) listTree() (map[string]fs.FileInfo, error) {
	files, names, size := map[string]fs.FileInfo{}, 0, int64(0)
	err := fs.WalkDir(os.DirFS(j.tree.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if names++; err != nil || !entry.Type().IsRegular() {
			return err
		}
		if files[name], err = entry.Info(); err == nil {
			size += files[name].Size()
		}
		return err
	})
	switch {
	case errors.Is(err, fs.ErrPermission):
		return nil, fault("the build left a folder that cannot be read")
	case errors.Is(err, syscall.ENAMETOOLONG):
		return nil, fault("the build left a file whose path is too long")
	case names > mostBuilt:
		return nil, faultf("the build left more than %d files", mostBuilt)
	case size > largestBuild:
		return nil, faultf("the build left more than %d MiB of files", largestBuild>>20)
	}
	return files, err
}

func (j *job) runOwnBuild(p plan) error {
	if command := j.req.Settings.Build; command != "" {
		return j.runBuildCommand("the entry's `build` command", command, "")
	}
	// Mail keeps no times, so old outputs may look newer than their sources.
	command := "make -B -f " + j.makefile().Path
	err := j.runBuildCommand("make", command, "")
	// The first target often runs tests and style checks too, with tools that only the entrant has.
	if run := words(j.req.Settings.Run); err != nil && len(run) > 0 && len(p.sources) > 0 && plainTarget.MatchString(run[0]) {
		if j.runBuildCommand("make", command+" "+path.Clean(run[0]), "") == nil {
			return nil
		}
	}
	return err
}

var (
	plainTarget = regexp.MustCompile(`^\./\w[\w./-]*$`)
	notFound    = regexp.MustCompile(`(?m)(?:^make.*: ([\w+.-]+): No such file or directory|: ([\w+.-]+): (?:[cC]ommand )?not found)$`)
)

// runBuildCommand runs a command with every toolchain at hand, and no cache.
func (j *job) runBuildCommand(name, command, install string) error {
	argv, tools, err := j.resolve(command, install)
	if err != nil {
		return err
	}
	for _, language := range j.req.Policy.table() {
		if tool, err := j.find(language.tool); err == nil {
			tools = append(tools, tool)
		}
	}
	spec := j.spec(argv, tools...)
	spec.Env = append(spec.Env, goOffline...)
	logged := len(j.result.Log)
	err = j.compile(name, spec)
	if match := notFound.FindStringSubmatch(j.result.Log[logged:]); isFault(err) && match != nil {
		// The log is the entry's word, so it counts only for a program that its files really call.
		lacking := match[1] + match[2]
		calls := func(f *source.File) bool {
			return (f.IsMakefile() || f.Form == source.Script) && source.Mentions(f.Text, lacking)
		}
		if source.Mentions(command+" cc g++", lacking) || slices.ContainsFunc(j.tree.Files, calls) {
			if _, missing := j.findProgram(lacking, install); missing != nil {
				return missing
			}
		}
	}
	return err
}

// awaitsCompiler says that `run` names what the sources become, and nothing builds it.
func (j *job) awaitsCompiler(p plan, run []string) bool {
	if len(run) == 0 || len(p.mains) == 0 {
		return false
	}
	if p.language.name == "java" {
		return run[0] == "java" && !slices.Contains(run, "-jar") && !slices.ContainsFunc(run, func(word string) bool { return path.Ext(word) == ".java" })
	}
	file := j.tree.Find(path.Clean(run[0]))
	return slices.Contains([]string{"go", "c", "cpp", "rust"}, p.language.name) && strings.Contains(run[0], "/") && filepath.IsLocal(run[0]) &&
		(file == nil || file.Form.Binary() && j.checkBinary(file) != nil)
}

// compileForRun builds the sources as usual, and puts the outcome where `run` looks for it.
func (j *job) compileForRun(p plan, run []string) error {
	j.own = false
	j.req.Policy.Compilers = nil
	if err := j.buildSources(p, strings.TrimSuffix(path.Base(run[0]), ".exe")); err != nil {
		return err
	}
	built := j.result.Programs[0]
	j.own, j.result.Programs, j.result.Unchecked = true, nil, j.iface.SourceRules
	var err error
	if p.language.name == "java" {
		err = os.CopyFS(j.tree.Dir, os.DirFS(j.tree.Abs(javaClasses)))
	} else {
		target := j.tree.Abs(run[0])
		if path.Ext(run[0]) != ".exe" {
			target = toolchain.Executable(target)
		}
		err = errors.Join(os.MkdirAll(filepath.Dir(target), 0o755), os.Rename(j.tree.Abs(built.Spec.Command[0]), target))
	}
	if err != nil {
		return faultf("the program cannot be put where `run` looks for it: %s is in the way", run[0])
	}
	if err := j.useCommand(j.req.Settings.Run, ""); err != nil {
		return err
	}
	program := &j.result.Programs[0]
	program.Toolchain, program.Spec.Read = built.Toolchain, append(program.Spec.Read, built.Spec.Read...)
	return nil
}
