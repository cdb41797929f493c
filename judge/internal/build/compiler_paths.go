package build

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/source"
)

// compilerPath matches a word such as /opt/homebrew/bin/g++-14 or $(TOOLS)/gcc, and what stands on either side.
var compilerPath = regexp.MustCompile(`(?m)((?:wildcard|-[efx]) +"?|^|[\s="'(;&|@])` +
	`((?:(?:/[\w.+@-]+)*/bin|\$[({]\w+[)}](?:/bin)?)/(?:\w+-){0,3}(?:gcc|g\+\+|c\+\+|clang|clang\+\+|rustc)(?:-\d+)?|(?:/[\w.+@-]+)*/bin/cc)($|[\s"');])`)

// nameCompilers puts a name in place of each path of a compiler, so that the PATH decides. A path
// from the entrant's machine becomes the compiler's plain name. One that the sandbox shows stays,
// unless it needs a wrapper, which gets a name of its own in [job.wrapped].
func (j *job) nameCompilers(text string) string {
	return compilerPath.ReplaceAllStringFunc(text, func(match string) string {
		parts := compilerPath.FindStringSubmatch(match)
		written, name := parts[2], path.Base(parts[2])
		if testsForFile := len(parts[1]) > 1; testsForFile {
			return match
		}
		if inSystemFolder(written) && exists(written) {
			if !j.wrapsCompilers() {
				return match
			}
			name = strings.ReplaceAll(written[1:], "/", "-")
			if j.wrapped == nil {
				j.wrapped = map[string]string{}
			}
			j.wrapped[name] = written
		}
		return parts[1] + name + parts[3]
	})
}

// nameCompilersInFiles changes the Makefiles and scripts of a build, which has not run yet.
func (j *job) nameCompilersInFiles() error {
	for _, file := range source.Filter(j.tree.Files, holdsCommands) {
		started := slices.ContainsFunc(words(j.req.Settings.Run), func(word string) bool { return path.Clean(word) == file.Path })
		if named := j.nameCompilers(file.Text); named != file.Text && !started {
			if err := j.tree.Rewrite(file, named); err != nil {
				return err
			}
		}
	}
	return nil
}

func holdsCommands(file *source.File) bool {
	return file.IsMakefile() || file.Form == source.Script || file.Ext() == ".mk" || file.Ext() == ".sh"
}
