package build

import (
	"regexp"
	"slices"

	"github.com/podium/podium/judge/internal/source"
)

// missingHeader is how gcc and clang name one.
var missingHeader = regexp.MustCompile(`fatal error: '?([^\s:']+)(?:: No such file|' file not found)`)

// commonFlag lets several files in C define one variable, as compilers did before gcc 10 and
// clang 11. It is added only after a failure, since a sanitizer does not guard such variables.
const commonFlag = "-fcommon"

var definedTwice = regexp.MustCompile(`multiple definition of|duplicate symbol`)

func (j *job) mayNeedCommon() bool { return len(j.tree.Sources(".c")) > 1 }

// linkProject is [cBuild.link], which it repeats where a failure shows what the
// entrant's IDE or CMake must have been told.
func (b *cBuild) linkProject(output string) error {
	for log := b.result.Log; ; b.result.Log = log {
		failure := b.link(output)
		if !isFault(failure) {
			return failure
		}
		said, known := b.result.Log[len(log):], len(b.units)
		if match := missingHeader.FindStringSubmatch(said); match != nil && !b.searchAll && findHeader(b.tree.Files, b.start, match[1]) != nil {
			b.searchAll = true
			continue
		}
		if !b.mergeVariables && b.mayNeedCommon() && definedTwice.MatchString(said) {
			b.mergeVariables = true
			continue
		}
		if linkerSummary.MatchString(said) {
			if err := b.addModules(); err != nil {
				return err
			}
		}
		if len(b.units) == known {
			return failure
		}
	}
}

// addModules adds the sources that were passed over for a main under #if, but in which the preprocessor leaves none.
func (b *cBuild) addModules() error {
	for _, file := range b.tree.Sources(slices.Concat(b.language.extensions, []string{".c"})...) {
		if slices.Contains(b.units, file) || mainOf(file) != mainUnderIf {
			continue
		}
		// This name for main is a syntax error.
		end, err := b.attempt(b.command([]*source.File{file}, "-fsyntax-only", "-Umain", "-Dmain=@"))
		if err != nil {
			return err
		} else if end.ok() {
			b.units = append(slices.Clip(b.units), file)
			b.usage.add(file)
		}
	}
	return nil
}
