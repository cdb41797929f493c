package build

import (
	"cmp"
	"errors"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/podium/podium/judge/internal/source"
)

// An entry often comes with what its build left on the entrant's machine. The copy has
// lost the files' times, so a build could take an old output for current, or be led to
// that machine's paths.

var (
	// dependencyName and dependencyRule match a file that a compiler wrote for make. A source in D has no such rule.
	dependencyName = regexp.MustCompile(`(?i)(\.(d|p|po|deps?|depends?)|(^|[/.])(deps?|depends?|dependencies)(\.mk)?)$`)
	dependencyRule = regexp.MustCompile(`\A(?:\s*#.*\n)*\s*[^\s:=#$%]+\.(?:o|obj|d)(?: +[^\s:=]+)* ?:(?:\s[^=\n]*)?(?:\n|\z)`)
	// handWritten matches what no compiler puts there: a variable or a recipe.
	handWritten = regexp.MustCompile(`\$[({]|=|\n\t`)
	absolute    = regexp.MustCompile(`[ \t]/\S+`)
)

// makedependMark begins the rules that makedepend adds to a Makefile.
const makedependMark = "\n# DO NOT DELETE"

// clearEarlierBuild sees to it that a build which has not run yet starts from the sources. Outputs
// that it will surely make again are removed, and it says whether there were any. Other binaries
// may be libraries or tools that the build needs, and only become older than the sources.
func (j *job) clearEarlierBuild(p plan, command string) (removed bool, err error) {
	scripts := cmp.Or(command, "make")
	for _, file := range source.Filter(j.tree.Files, holdsCommands) {
		if source.Mentions(scripts, path.Base(file.Path)) || file.IsMakefile() && source.Mentions(scripts, "make") {
			scripts += "\n" + file.Text
		}
	}
	count := len(j.tree.Files)
	if buildsCode.MatchString(scripts) {
		err = j.tree.Remove(func(f *source.File) bool { return j.isOutput(p, f, scripts) })
	}
	removed = len(j.tree.Files) < count
	err = errors.Join(err, j.tree.Remove(func(f *source.File) bool {
		return path.Base(f.Path) == "CMakeCache.txt" || strings.Contains(f.Path, "/.fingerprint/") // the latter is Cargo's
	}))
	old := time.Now().Add(-time.Hour)
	for _, file := range j.tree.Files {
		switch own, added, marked := strings.Cut(file.Text, makedependMark); {
		case stale(file) || file.Ext() == ".a" || file.Ext() == ".jar":
			err = errors.Join(err, os.Chtimes(j.tree.Abs(file.Path), old, old))
		case j.listsDependencies(file): // it stays, since a Makefile may insist on including it
			err = errors.Join(err, j.tree.Rewrite(file, ""))
		case marked && file.IsMakefile() && !handWritten.MatchString(added):
			err = errors.Join(err, j.tree.Rewrite(file, own+makedependMark+absolute.ReplaceAllString(added, "")))
		}
	}
	return removed, err
}

// isOutput says that a file was compiled from sources that the entry has too.
func (j *job) isOutput(p plan, file *source.File, scripts string) bool {
	stem, _, _ := strings.Cut(file.Stem(), "$") // of an inner class
	if file.Ext() == ".o" || file.Ext() == ".class" {
		return slices.ContainsFunc(p.sources, func(s *source.File) bool { return s.Stem() == stem || path.Base(s.Path) == stem })
	}
	if !file.Form.Binary() {
		return false
	}
	run := words(j.req.Settings.Run)
	return p.compiled() && len(run) > 0 && path.Clean(run[0]) == file.Path && j.runNeedsCompiler(p, run) ||
		regexp.MustCompile(`\s-o\s*(\./)?`+regexp.QuoteMeta(strings.ToValidUTF8(file.Path, "?"))+`($|[\s;&])`).MatchString(scripts)
}

func (j *job) listsDependencies(file *source.File) bool {
	if !dependencyName.MatchString(file.Path) {
		return false
	}
	head := strings.ReplaceAll(string(j.head(file.Path)), "\r", "")
	return dependencyRule.MatchString(head) && !handWritten.MatchString(head)
}
