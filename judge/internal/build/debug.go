package build

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/sandbox"
)

// compilerWrapper calls a compiler with further flags. It drops those that would
// hide the program's symbols or its allocations from a memory checker.
const compilerWrapper = `#!/bin/sh
for word do
	shift
	case $word in -s | -static | -static-libstdc++) ;; *) set -- "$@" "$word" ;; esac
done
exec %s "$@" %s
`

// wrapCompilers brings the request's debug flags into an entry's own build, whose
// Makefile may overrule any variable: wrappers come first in the command's PATH.
func (j *job) wrapCompilers(spec *sandbox.Spec) error {
	if len(j.req.DebugFlags) == 0 || runtime.GOOS == "windows" {
		return nil
	}
	bin := filepath.Join(j.dir, "wrappers")
	if err := os.MkdirAll(bin, 0o755); err != nil {
		return err
	}
	for _, name := range []string{"cc", "c++", "gcc", "g++", "clang", "clang++"} {
		tool, err := j.findProgram(name, "")
		if err != nil {
			continue // the build finds out itself that this one is missing
		}
		script := fmt.Sprintf(compilerWrapper, human.ShellCommand(tool.Path), human.ShellCommand(j.req.DebugFlags...))
		if err := os.WriteFile(filepath.Join(bin, name), []byte(script), 0o755); err != nil {
			return err
		}
		if path.Base(spec.Command[0]) == name || spec.Command[0] == tool.Path {
			spec.Command[0] = filepath.Join(bin, name)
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
