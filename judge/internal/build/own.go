package build

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"github.com/podium/podium/judge/internal/source"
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
	j.req.Settings.Run = j.normalizeRun(p, j.req.Settings.Run)
	settings := j.req.Settings
	if settings.Run != "" && p.driven() {
		return faultf("entry.yaml has `run`, which only a program can have, and `kind: %s`", p.kind)
	}
	if err := j.checkPolicy(p.kind, p.language.name); err != nil {
		return err
	}
	if err := errors.Join(checkQuotes(settings.Build), checkQuotes(settings.Run)); err != nil {
		return faultf("entry.yaml: %v", err)
	}
	j.usage.addCommand(".", settings.Build)
	j.usage.addCommand(".", settings.Run)
	switch run := words(settings.Run); {
	case settings.Build != "" || j.makefile(p) != nil && p.language.name != "python":
		return j.buildByCommand(p)
	case j.runNeedsCompiler(p, run):
		return j.compileForRun(p, run)
	}
	return j.useCommand(settings.Run, "")
}

var firstWord = regexp.MustCompile(`^[\w.\\/-]+(\s|$)`)

// normalizeRun lets `run` name the entry's program as Windows does: with backslashes, or
// with no folder at all. It would otherwise be taken for a tool that the judge lacks.
func (j *job) normalizeRun(p plan, run string) string {
	written := strings.TrimSpace(firstWord.FindString(run))
	if written == "" || strings.HasSuffix(written, `\`) || runtime.GOOS == "windows" {
		return run
	}
	name := strings.ReplaceAll(written, `\`, "/")
	namesake := func(f *source.File) bool { return strings.EqualFold(f.Stem(), name) }
	if !strings.Contains(name, "/") && p.compiled() && (path.Ext(name) == ".exe" || name == "a.out" || slices.ContainsFunc(p.sources, namesake)) {
		if _, err := j.findProgram(name, ""); err != nil {
			name = "./" + name
		}
	}
	return name + run[len(written):]
}

func (j *job) buildByCommand(p plan) error {
	command := j.req.Settings.Build
	if command == "" || source.Mentions(command, "make") {
		j.usage.add(j.makefile(p))
	}
	j.usage.addOwnBuild(p)
	removed, err := j.clearEarlierBuild(p, command)
	if err := errors.Join(err, j.nameCompilersInFiles(), j.passOverChores()); err != nil {
		return err
	}
	before, err := j.listTree()
	if err != nil {
		return err
	}
	if command != "" {
		err = j.runBuildCommand("the entry's `build` command", command, "")
	} else {
		err = j.runMake(p, before)
	}
	if err != nil {
		return err
	}
	made, err := j.madeSince(before)
	if err != nil {
		return err
	}
	run := words(j.req.Settings.Run)
	if j.req.Settings.Run != "" {
		isClass := func(f *source.File) bool { return f.Ext() == ".class" }
		if !removed || !j.runNeedsCompiler(p, run) || j.inTree(run[0]) || slices.ContainsFunc(made, isClass) {
			return j.useCommand(j.req.Settings.Run, "")
		}
	} else if made = source.Filter(made, j.runnable); len(made) > 0 && (!p.driven() || made[0].Ext() == ".so") {
		return j.useMade(made)
	}
	// The build only prepared the sources, or went on after its compiler had failed.
	if err := j.copyFrom(j.tree.Dir); err != nil {
		return err
	}
	switch p = j.detect(); {
	case len(run) == 0:
		return j.buildDetected(p)
	case j.runNeedsCompiler(p, run):
		return j.compileForRun(p, run)
	}
	return j.useCommand(j.req.Settings.Run, "")
}

// madeSince returns the files that were written after a [job.listTree], in the order of their paths.
func (j *job) madeSince(before map[string]fs.FileInfo) ([]*source.File, error) {
	after, err := j.listTree()
	var made []*source.File
	for _, name := range slices.Sorted(maps.Keys(after)) {
		if old, ok := before[name]; !ok || !old.ModTime().Equal(after[name].ModTime()) {
			made = append(made, &source.File{Path: name, Form: source.FormOf(j.head(name))})
		}
	}
	return made, err
}

// checkName matches the further names that a build gives to its tests.
var checkName = regexp.MustCompile(`(?i)(^|[/_.-])(check|unit|spec|verify)|(?-i:Check)`)

// useMade takes the one program or plugin among the files that a build made.
func (j *job) useMade(made []*source.File) error {
	made = source.Prefer(made, func(f *source.File) bool { return f.Ext() != ".so" })
	file, err := choose(made, "main", "")
	if err != nil {
		file, err = choose(source.Prefer(made, func(f *source.File) bool { return !checkName.MatchString(f.Path) }), "main", "")
	}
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

var notFound = regexp.MustCompile(`(?m)(?:^make.*: ([\w+.-]+): No such file or directory|: ([\w+.-]+): (?:[cC]ommand )?not found)$`)

// runBuildCommand runs a command with every toolchain at hand, and no cache.
func (j *job) runBuildCommand(name, command, install string) error {
	argv, tools, err := j.resolve(command, install)
	if err != nil {
		return err
	}
	return j.runBuild(name, command, argv, tools, install)
}

// runBuild is [job.runBuildCommand] for a command that is resolved. Only its log tells
// of a further tool that it calls, such as the g++-14 in a Makefile's variable; it is
// then run again with that tool at hand.
func (j *job) runBuild(name, command string, argv []string, tools []Tool, install string) error {
	for _, language := range j.req.Policy.table() {
		if tool, err := j.find(language.tool); err == nil {
			tools = append(tools, tool)
		}
	}
	j.built = true
	for i := 1; i < len(argv); i++ {
		argv[i] = j.nameCompilers(argv[i])
	}
	var linkFailure error
	var linkLog string
	for log := j.result.Log; ; j.result.Log = log {
		spec := j.spec(slices.Clone(argv), slices.Concat(tools, j.calledTools)...)
		spec.Env = append(spec.Env, goOffline...)
		if j.common { // what make has compiled without the flag is of no use
			spec.Env = append(spec.Env, "MAKEFLAGS=B")
		}
		if err := j.wrapCompilers(&spec, command); err != nil {
			return err
		}
		failure := j.compile(name, spec)
		if !isFault(failure) {
			return failure
		}
		if !j.common && j.mayNeedCommon() && definedTwice.MatchString(j.result.Log[len(log):]) {
			j.common, linkFailure, linkLog = true, failure, j.result.Log
			continue
		} else if linkFailure != nil && j.causeIn(j.result.Log[len(log):]) == "" { // the command cannot be repeated
			j.result.Log = linkLog
			return linkFailure
		}
		known := len(j.calledTools)
		for _, lacking := range j.lackingTools(command, j.result.Log[len(log):]) {
			tool, err := j.findProgram(lacking, install)
			if err != nil {
				failure = err
			} else if !fromDistribution(tool.Path) && !slices.ContainsFunc(j.calledTools, func(t Tool) bool { return t.Path == tool.Path }) {
				j.calledTools = append(j.calledTools, tool)
			}
		}
		if len(j.calledTools) == known || known >= mostCalledTools {
			return failure
		}
	}
}

// mostCalledTools bounds how often a build is run again.
const mostCalledTools = 4

// lackingTools returns the programs that a build did not find. The log is the entry's
// word, so it counts only for a program that its files really call.
func (j *job) lackingTools(command, log string) (names []string) {
	for _, match := range notFound.FindAllStringSubmatch(log, 100) {
		name := match[1] + match[2]
		calls := func(f *source.File) bool { return holdsCommands(f) && source.Mentions(f.Text, name) }
		if source.Mentions(command+" cc g++", name) || slices.ContainsFunc(j.tree.Files, calls) {
			names = append(names, name)
		}
	}
	return names
}

// runNeedsCompiler says that `run` names what the sources become, and nothing builds it.
func (j *job) runNeedsCompiler(p plan, run []string) bool {
	if len(run) == 0 || len(p.mains) == 0 && !slices.ContainsFunc(p.sources, namesMain) {
		return false
	}
	if p.language.name == "java" {
		return run[0] == "java" && !slices.Contains(run, "-jar") && !slices.ContainsFunc(run, func(word string) bool { return path.Ext(word) == ".java" })
	}
	file := j.tree.Find(path.Clean(run[0]))
	return p.compiled() && strings.Contains(run[0], "/") && filepath.IsLocal(run[0]) &&
		(file == nil || file.Form.Binary())
}

// compileForRun builds the sources as usual, and puts the outcome where `run` looks for it.
func (j *job) compileForRun(p plan, run []string) error {
	j.own = false
	j.req.Policy.Compilers = nil
	preferred, classes := strings.TrimSuffix(path.Base(run[0]), ".exe"), "."
	if p.language.name == "java" {
		preferred, classes = readJavaCommand(run)
	}
	if err := j.buildSources(p, preferred); err != nil {
		return err
	}
	built := j.result.Programs[0]
	j.own, j.result.Programs, j.result.Unchecked = true, nil, j.iface.SourceRules != nil
	var err error
	if p.language.name == "java" {
		err = os.CopyFS(j.tree.Abs(classes), os.DirFS(j.tree.Abs(javaClasses)))
	} else {
		target := j.tree.Abs(run[0])
		if path.Ext(run[0]) != ".exe" {
			target = executableName(target)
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
	program.Spec.Env = append(slices.DeleteFunc(built.Spec.Env, func(pair string) bool { return !strings.HasPrefix(pair, libraryPath+"=") }), program.Spec.Env...)
	return nil
}
