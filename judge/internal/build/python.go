package build

import (
	"regexp"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/source"
)

var pythonImport = regexp.MustCompile(`(?m)^[ \t]*(?:import|from)[ \t][^\n(]*(?:\([^)]*\))?`)

// imports says whether a file names another in an import.
func imports(file, other *source.File) bool {
	return file != other && slices.ContainsFunc(pythonImport.FindAllString(file.Code(), -1), func(line string) bool {
		return source.Mentions(line, other.Stem())
	})
}

// pythonDeclaration is a line that does nothing when a file is run: one that is
// indented or closes a bracket, a definition, an import, or an assignment without a call.
var pythonDeclaration = regexp.MustCompile(`^(\s|[)\]}@]|(def|class|import|from)\s|\w+\s*(:[^(]+)?=[^(]*$)`)

// hasStatements says that a file does something when it is run, if only to fail on an open bracket.
func hasStatements(file *source.File) bool {
	for line := range strings.Lines(file.Code()) {
		if !pythonDeclaration.MatchString(line) || strings.Contains(line, ";") {
			return true
		}
	}
	return strings.Count(file.Code(), "(") != strings.Count(file.Code(), ")")
}

// scanPython takes any file that no other imports for a main.
func scanPython(_ *source.Tree, sources []*source.File, function Function) (definers, mains []*source.File) {
	definition := regexp.MustCompile(`(?m)^def\s+` + regexp.QuoteMeta(function.Name) + `\s*\(`)
	definers = source.Filter(sources, func(f *source.File) bool { return function.Name != "" && definition.MatchString(f.Code()) })
	if len(definers) == 0 && function.Name != "" && !slices.ContainsFunc(sources, hasStatements) {
		return nil, nil // a function under a mistaken name is no program
	}
	mains = source.Prefer(sources, func(f *source.File) bool { return f.Stem() == "__main__" })
	mains = source.Prefer(mains, func(f *source.File) bool { return f.Stem() != "__init__" && f.Stem() != "setup" })
	mains = source.Prefer(mains, func(f *source.File) bool {
		return !slices.ContainsFunc(sources, func(other *source.File) bool { return !testName.MatchString(other.Path) && imports(other, f) })
	})
	mains = source.Prefer(mains, func(f *source.File) bool { return !testName.MatchString(f.Path) })
	mains = source.Prefer(mains, func(f *source.File) bool { return f.Stem() == "main" || source.Mentions(f.Code(), "__name__") })
	return definers, mains
}

func (j *job) buildPython(p plan) error {
	python, err := j.find(p.language.tool)
	if err != nil {
		return err
	}
	used := []*source.File{p.start}
	for i := 0; i < len(used); i++ {
		used = append(used, source.Filter(p.sources, func(f *source.File) bool { return !slices.Contains(used, f) && imports(used[i], f) })...)
	}
	for _, file := range used {
		if err := j.tree.Rename(file, file.Stem()+".py"); err != nil {
			return err
		}
	}
	files, start := source.Args(used), []string{p.start.Arg()}
	if p.driven() {
		driver, err := j.unpackDriver("python")
		if err != nil {
			return err
		}
		files, start = append(files, driver...), []string{reservedPath("podium_driver.py"), p.start.Arg()}
	}
	// This finds syntax errors, and spares every run the compiling. -I keeps the entry's modules from being imported.
	compile := j.spec(append([]string{python.Path, "-I", "-m", "py_compile"}, files...), python)
	compile.Env = append(compile.Env, "SOURCE_DATE_EPOCH=0") // with it, compiled files hold their source's hash and not its time
	if err := j.compile("python", compile); err != nil {
		return err
	}
	spec := j.spec(slices.Concat([]string{python.Path, "-s", "-B", "-X", "utf8"}, p.language.flags, start), python)
	spec.Env = append(spec.Env, "PYTHONHASHSEED=0")         // the order of a set must not change a score from run to run
	if !p.driven() && strings.Contains(p.start.Path, "/") { // an IDE imports from the top of its project
		spec.Env = append(spec.Env, "PYTHONPATH=.")
	}
	j.add(Program{Toolchain: python.Version, Spec: spec, runtime: []Tool{python}})
	return nil
}
