package build

import (
	"cmp"
	"errors"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/podium/podium/judge/internal/source"
)

// The scans in this package are no compilers: a syntax error or a macro can hide a main or
// the game's function from them. Where they find nothing, the compiler has the last word.

var mainCall = regexp.MustCompile(`\bmain\s*\(`)

func namesMain(file *source.File) bool { return mainCall.MatchString(file.Code()) }

func (p plan) namesFunction(file *source.File) bool {
	name := p.function.Name[strings.LastIndex(p.function.Name, ".")+1:]
	return name != "" && source.Mentions(file.Code(), name)
}

// mayStart says that a source names a main or the game's function, defined or not.
func (p plan) mayStart() bool {
	return slices.ContainsFunc(p.sources, namesMain) || slices.ContainsFunc(p.sources, p.namesFunction)
}

// likelyKind is the kind of sources in which the scan found neither a main nor the function.
func (j *job) likelyKind(p plan) Kind {
	if p.function.Name != "" && (slices.ContainsFunc(p.sources, p.namesFunction) || !slices.ContainsFunc(p.sources, namesMain)) {
		p.definers = p.sources
	}
	p.mains = p.sources
	return j.kindOf(p)
}

// buildUndetected builds from the likeliest source. Unless that works, or the compiler
// blames a line of the entry, the fault is that the entry has nothing to start.
func (j *job) buildUndetected(p plan, preferred string) error {
	nothing := j.nothingToStart(p)
	if p.driven() && p.function.Name == "" {
		return nothing
	}
	likely := source.Prefer(p.sources, namesMain)
	if p.driven() {
		likely = source.Prefer(p.sources, p.namesFunction)
	}
	if p.start, _ = choose(likely, preferred, ""); p.start == nil {
		p.start = likely[0]
	}
	lines := map[*source.File]int{} // a driver may add to them
	for _, file := range j.tree.Files {
		lines[file] = strings.Count(file.Text, "\n") + 1
	}
	logged := len(j.result.Log)
	err := j.buildFrom(p)
	switch {
	case err == nil && p.language.name != "python": // its check of the syntax finds no function
		return nil
	case err != nil && !isFault(err):
		return err
	case errors.As(err, new(exitFault)) && blamesLine(firstDiagnostic(j.result.Log[logged:]), lines):
		return err
	}
	return nothing
}

// rustLacksMain is the code of an error that rustc puts on a crate's last line.
const rustLacksMain = "[E0601]"

// blamesLine says that a compiler's message is about one of the files, which have so many lines.
func blamesLine(message string, lines map[*source.File]int) bool {
	at := located.FindStringSubmatch(message)
	if at == nil || strings.Contains(message, rustLacksMain) {
		return false
	}
	number, _ := strconv.Atoi(at[2]) // too many digits make the largest number
	for file, count := range lines {
		if file.Path == path.Clean(at[1]) && number <= count {
			return true
		}
	}
	return false
}

func (j *job) nothingToStart(p plan) error {
	switch near := source.Filter(p.sources, p.namesFunction); {
	case len(p.sources) == 0:
		return faultf("the entry has no sources in a known language (%s) and no executable; `build` and `run` in entry.yaml can say how to start it",
			strings.Join(LanguageNames(), ", "))
	case p.function.Name == "" && p.driven():
		return faultf("this game takes only programs in %s", p.language.name)
	case p.function.Name == "":
		return fault("the sources have no main")
	case !p.driven() && len(p.definers) > 0:
		return fault("the entry must be a program, but its sources have no main")
	case len(near) > 0:
		return faultf("%s names %s, but does not define `%s`", near[0].Path, p.function.Name, p.function.Signature)
	case cmp.Or(j.req.Settings.Kind, KindProgram) != KindProgram:
		return faultf("the sources do not define `%s`", p.function.Signature)
	}
	return faultf("the sources define neither a main nor `%s`", p.function.Signature)
}
