package build

import (
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/sandbox"
)

// compilerWrapper takes its own folder out of the PATH, and calls a compiler with further flags.
const compilerWrapper = `#!/bin/sh
PATH=${PATH#*%s:}
%sexec %s "$@" %s
`

// keepSymbols drops the flags that would hide the program's symbols or its allocations from a memory checker.
const keepSymbols = `for word do
	shift
	case $word in -s | -static | -static-libstdc++) ;; *) set -- "$@" "$word" ;; esac
done
`

// compilerVariant matches a name such as g++-14 or x86_64-linux-gnu-gcc.
var compilerVariant = regexp.MustCompile(`\b(?:\w+-){2,3}(?:gcc\b|g\+\+)(?:-\d+)?|\b(?:gcc|g\+\+|clang|clang\+\+)-\d+`)

// compilerNames returns the usual compilers, and the variants that a build names.
func (j *job) compilerNames(command string) []string {
	const most = 16
	names, texts := []string{"cc", "c++", "gcc", "g++", "clang", "clang++"}, []string{command}
	if len(j.tree.Sources(".rs")) > 0 {
		names = append(names, "rustc")
	}
	for _, file := range j.tree.Files {
		if holdsCommands(file) {
			texts = append(texts, file.Text)
		}
	}
	for _, name := range compilerVariant.FindAllString(strings.Join(texts, "\n"), -1) {
		if len(names) < most && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func (j *job) wrapsCompilers() bool {
	return (len(j.req.DebugFlags) > 0 || j.iface.OnlineJudge || j.mayNeedCommon()) && runtime.GOOS != "windows"
}

// wrapCompilers brings [onlineJudge], [commonFlag] and the request's debug flags into an entry's own build,
// whose Makefile may overrule any variable: wrappers come first in the command's PATH.
func (j *job) wrapCompilers(spec *sandbox.Spec, command string) error {
	if !j.wrapsCompilers() {
		return nil
	}
	bin := filepath.Join(j.dir, "wrappers")
	if err := os.MkdirAll(bin, 0o755); err != nil {
		return err
	}
	compilers := map[string]string{}
	maps.Copy(compilers, j.wrapped)
	for _, name := range j.compilerNames(command) {
		tool, err := j.findProgram(name, "")
		if err != nil {
			continue // the build finds out itself that this one is missing
		}
		// Called by name, a compiler that the sandbox hides is reported as it would be without a wrapper.
		compilers[name] = name
		if path.Base(spec.Command[0]) == name || spec.Command[0] == tool.Path {
			spec.Command[0], compilers[name] = filepath.Join(bin, name), spec.Command[0]
		}
	}
	for name, compiler := range compilers {
		flags, filter := slices.Concat(j.define("-D"+onlineJudge), j.req.DebugFlags), ""
		if j.common {
			flags = append(flags, commonFlag)
		}
		if strings.HasSuffix(name, "rustc") {
			flags = j.define("--cfg=" + onlineJudge)
		} else if len(j.req.DebugFlags) > 0 {
			filter = keepSymbols
		}
		script := fmt.Sprintf(compilerWrapper, human.ShellCommand(bin), filter, human.ShellCommand(compiler), human.ShellCommand(flags...))
		if err := os.WriteFile(filepath.Join(bin, name), []byte(script), 0o755); err != nil {
			return err
		}
	}
	search := systemPath()
	spec.Env = slices.DeleteFunc(spec.Env, func(pair string) bool {
		value, isPath := strings.CutPrefix(pair, "PATH=")
		if isPath {
			search = value
		}
		return isPath
	})
	spec.Env, spec.Read = append(spec.Env, "PATH="+bin+":"+search), append(spec.Read, bin)
	return nil
}
