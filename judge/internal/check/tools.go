package check

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/build"
	"github.com/podium/podium/judge/internal/source"
)

var (
	missingProgram = regexp.MustCompile(`(?m)(?:^make.*: ([\w+.-]+): No such file or directory|: ([\w+.-]+): (?:[cC]ommand )?not found)$`)
	missingModule  = regexp.MustCompile(`(?m)python[\d.]*: No module named ([\w.]+)$`)
	missingPlugin  = regexp.MustCompile(`Plugin (org\.apache\.maven\.plugins:[\w.:-]+) or one of its dependencies could not be resolved`)
	missingGTest   = regexp.MustCompile(`(gtest|gmock)/\w+\.h(: No such file|' file not found)`)
)

// missingTool returns the judge's error if the command failed for lack of a tool. The
// output is the entry's word, so it counts only for what the commands really call.
func (r Runner) missingTool(ctx context.Context, spec Spec, tree *source.Tree, output string) error {
	called := func(name string) bool {
		return source.Mentions(spec.Run+" cc g++", name) || slices.ContainsFunc(tree.Files, func(f *source.File) bool {
			return (f.IsMakefile() || f.Form == source.Script || f.Ext() == ".sh") && source.Mentions(f.Text, name)
		})
	}
	for _, match := range missingProgram.FindAllStringSubmatch(output, mostFindings) {
		if name := match[1] + match[2]; called(name) && tree.Find(name) == nil && !strings.Contains(output, "No rule to make target '"+name) {
			if _, err := r.Builder.FindTool(ctx, name, ""); err != nil {
				return toolError(err)
			}
		}
	}
	if match := missingModule.FindStringSubmatch(output); match != nil && called("-m "+match[1]) && slices.Contains(pythonTools, match[1]) {
		return fmt.Errorf("the check needs the Python module %s on this machine; install it", match[1])
	}
	if match := missingPlugin.FindStringSubmatch(output); match != nil && called("mvn") {
		return fmt.Errorf("the check needs Maven's plugin %s, and the sandbox has no network; keep a filled repository under /usr/local, "+
			"and name it with `mvn -o -Dmaven.repo.local=FOLDER`", match[1])
	}
	if match := missingGTest.FindStringSubmatch(output); match != nil {
		if len(installedHeaders(match[1])) == 0 {
			return fmt.Errorf("the check needs GoogleTest on this machine; install it, as with `apt install lib%s-dev`", match[1])
		}
	}
	return nil
}

// toolSettings returns the files in /etc without which a distribution's tools do not start.
// Maven's settings.xml is not among them, since it may hold passwords.
func toolSettings() []string {
	return slices.DeleteFunc([]string{"/etc/maven/m2.conf", "/etc/maven/logging"}, func(name string) bool {
		_, err := os.Stat(name)
		return err != nil
	})
}

// installedHeaders returns the machine's main headers of gtest or gmock.
func installedHeaders(library string) []string {
	headers, _ := filepath.Glob("/usr/include/" + library + "/" + library + ".h") // the patterns are well-formed
	local, _ := filepath.Glob("/usr/local/include/" + library + "/" + library + ".h")
	return append(headers, local...)
}

var systemJar = regexp.MustCompile(`/usr/[\w./*+-]+\.jar\b`)

// libraries returns what a command relies on without starting it: Python's modules, GoogleTest and the machine's jars.
func (r Runner) libraries(ctx context.Context, spec Spec, workspace *build.Workspace) []build.ToolUse {
	scripts := workspace.Scripts(spec.Run)
	modules := slices.DeleteFunc(slices.Clone(pythonTools), func(name string) bool { return !source.Mentions(scripts, "-m "+name) })
	var names []string
	if strings.Contains(scripts, "gtest") {
		names = installedHeaders("gtest")
	}
	for _, pattern := range systemJar.FindAllString(scripts, mostFindings) {
		matches, _ := filepath.Glob(path.Clean(pattern))
		names = append(names, slices.DeleteFunc(matches, func(name string) bool { return !strings.HasPrefix(name, "/usr/") })...)
	}
	var files []build.ToolUse
	for _, name := range names {
		files = append(files, build.ToolUse{File: name})
	}
	return append(r.Builder.Uses(ctx, modules...), r.Builder.Present(ctx, files...)...)
}

// pythonTools are modules that no entrant is asked to write.
var pythonTools = []string{"pytest", "flake8", "pylint", "mypy", "ruff", "pycodestyle", "cpplint", "coverage"}

// A MissingTool is the error for a check that needs a program which the machine lacks.
type MissingTool struct{ Command, Install string }

func (m *MissingTool) Error() string {
	return fmt.Sprintf("the check needs %s on this machine; %s", m.Command, m.Install)
}

// toolError words a missing program as the check's need, and not the entry's.
func toolError(err error) error {
	if missing, ok := errors.AsType[*build.MissingToolchain](err); ok {
		return &MissingTool{missing.Command, missing.Install}
	}
	return err
}
