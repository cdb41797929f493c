package build

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/podium/podium/judge/internal/source"
)

// A plan is what an entry's sources say about how to build them.
type plan struct {
	language language
	function Function
	sources  []*source.File
	// definers define the game's function, and mains each start a program.
	definers, mains []*source.File

	// start is the one of them that the build begins with, and kind what it becomes.
	start *source.File
	kind  Kind
}

func (p plan) driven() bool { return p.kind != KindProgram }

func (p plan) inC() bool { return p.language.name == "c" || p.language.name == "cpp" }

// compiled says that the sources become one executable.
func (p plan) compiled() bool {
	return slices.Contains([]string{"go", "c", "cpp", "rust"}, p.language.name)
}

// build picks the way to a program: the entry's own word first, then the game's
// function, a Makefile, sources with a main, and last a prebuilt file.
func (j *job) build() error {
	settings := j.req.Settings
	if err := j.fixComments(); err != nil {
		return err
	}
	p := j.detect()
	j.result.Language, j.result.Kind = p.language.name, p.kind
	j.result.Unchecked = j.iface.SourceRules != nil
	switch {
	case len(j.tree.Files) == 0:
		return fault("the entry has no files")
	case j.iface.Answers:
		j.usage.addData(j.tree.Files...)
		j.result = Result{Kind: KindProgram, Programs: []Program{{Spec: j.spec(nil)}}}
		return nil
	case settings.Build != "" || settings.Run != "":
		return j.buildOwn(p)
	case !p.driven() && p.language.name != "python" && j.makefile(p) != nil && j.req.Policy.allowsOwnBuild():
		return j.buildOwn(p)
	}
	return j.buildDetected(p)
}

func (j *job) buildDetected(p plan) error {
	if len(p.definers)+len(p.mains) == 0 {
		if prebuilt := source.Filter(j.tree.Files, j.runnable); len(prebuilt) > 0 && !p.mayStart() {
			return j.usePrebuilt(prebuilt)
		} else if len(p.sources) == 0 {
			return j.nothingToStart(p)
		}
		p.kind = j.likelyKind(p)
	}
	return j.buildSources(p, "main")
}

// buildSources builds with the judge's own commands. Of several mains it prefers the named one.
func (j *job) buildSources(p plan, preferred string) (err error) {
	if err := j.checkPolicy(p.kind, p.language.name); err != nil {
		return err
	}
	switch p.start = named(p.sources, j.req.Settings.Main); {
	case p.start != nil:
	case j.req.Settings.Main != "":
		return faultf("no source has the entry point %s", j.req.Settings.Main)
	case p.driven() && len(p.definers) == 0, !p.driven() && len(p.mains) == 0:
		return j.buildUndetected(p, preferred)
	case p.driven():
		p.start, err = choose(p.definers, preferred, "define "+p.function.Name)
	default:
		if p.start, err = choose(p.mains, preferred, "could start the program"); err != nil && p.inC() {
			certain := source.Prefer(p.mains, func(f *source.File) bool { return mainOf(f) == mainPresent })
			p.start, err = choose(certain, preferred, "could start the program")
		}
	}
	if err != nil {
		return err
	}
	return j.buildFrom(p)
}

// buildFrom builds a plan that has its start.
func (j *job) buildFrom(p plan) error {
	j.usage.add(p.start)
	if err := j.tree.Remove(stale); err != nil {
		return err
	}
	j.result.Main = p.start.Path
	return p.language.build(j, p)
}

// fixComments lets a comment in an old encoding pass a compiler that takes only UTF-8.
// In a literal such bytes stay, since nothing says what they mean.
func (j *job) fixComments() error {
	for _, file := range source.Filter(j.tree.Sources(".go", ".java", ".py", ".py3", ".rs"), func(f *source.File) bool { return !utf8.ValidString(f.Text) }) {
		if err := j.tree.Rewrite(file, file.ValidComments()); err != nil {
			return err
		}
	}
	return nil
}

// stale says that a file beside sources is the output of an earlier build.
func stale(file *source.File) bool {
	return file.Form.Binary() || slices.Contains([]string{".class", ".pyc", ".obj"}, file.Ext())
}

// detect finds the entry's language: the first that defines the game's function,
// else the first with a main, else the first with any sources. Any file in Python
// can start a program, so it counts for less than a main with a syntax error.
func (j *job) detect() plan {
	best, bestScore := plan{kind: cmp.Or(j.req.Settings.Kind, KindProgram)}, 0
	for _, language := range j.req.Policy.table() {
		p := plan{language: language, function: j.iface.Functions[language.name], sources: j.tree.Sources(language.extensions...)}
		headersOnly := language.name == j.headerLanguage()
		if headersOnly {
			p.sources = j.tree.Sources(headerExtensions...)
		}
		if stated := j.req.Settings.Language; stated != "" && canonical(stated) != language.name {
			continue
		} else if stated != "" && len(p.sources) == 0 {
			p.sources = j.tree.Sources(j.req.Policy.extensions()...)
		}
		if len(p.sources) == 0 {
			continue
		}
		p.definers, p.mains = language.scan(j.tree, p.sources, p.function)
		if headersOnly && len(p.definers)+len(p.mains) == 0 {
			continue
		}
		p.kind = j.kindOf(p)
		score := 1
		switch found := len(p.mains)+len(p.definers) > 0; {
		case p.driven() && len(p.definers) > 0:
			score = 5
		case found && language.name != "python":
			score = 4
		case found:
			score = 2
		case p.mayStart():
			score = 3
		}
		if score > bestScore {
			best, bestScore = p, score
		}
	}
	return best
}

// headerLanguage is the language of headers that come without any source in C or C++.
func (j *job) headerLanguage() string {
	switch policy := j.req.Policy; {
	case len(j.tree.Sources(append(policy.language("cpp").extensions, ".c")...)) > 0:
		return ""
	case policy.allowsLanguage("c") && !policy.allowsLanguage("cpp"):
		return "c"
	}
	return "cpp"
}

// kindOf returns the first kind that the sources can be and the contest allows.
func (j *job) kindOf(p plan) Kind {
	settings := j.req.Settings
	if settings.Kind != "" || settings.Run != "" {
		return cmp.Or(settings.Kind, KindProgram)
	}
	var kinds []Kind
	if len(p.definers) > 0 {
		if p.language.name == "go" {
			kinds = append(kinds, KindPlugin)
		}
		kinds = append(kinds, KindFunction)
	}
	if len(p.mains) > 0 || len(kinds) == 0 {
		kinds = append(kinds, KindProgram)
	}
	return kinds[max(slices.IndexFunc(kinds, j.req.Policy.allowsKind), 0)]
}

// checkPolicy notes what the entry is, and refuses it if the game or the contest does.
func (j *job) checkPolicy(kind Kind, language string) error {
	j.result.Kind, j.result.Language = kind, language
	policy := j.req.Policy
	switch {
	case j.own && !policy.allowsOwnBuild():
		return fault("this contest builds every entry from its sources (own-build: false), and takes no `build`, `run`, script or prebuilt file")
	case kind != KindProgram && j.iface.Files == nil:
		return faultf("this game takes only programs, and the entry is a %s", kind)
	case !policy.allowsKind(kind):
		return faultf("the entry is a %s, and this contest takes only these kinds: %s", kind, policy.kindNames())
	case !policy.allowsLanguage(language):
		return faultf("the entry's language is %s, and this contest takes only: %s", cmp.Or(language, "unknown"), strings.Join(policy.Languages, ", "))
	case kind == KindPlugin && language != "go":
		return fault("only an entry in Go can be a plugin; write `kind: function`, or leave the kind out")
	}
	return nil
}

var testName = regexp.MustCompile(`(?i:(^|[/_.-])(test|bench))|(Test|Bench)`)

// choose picks one of several files by its name and place.
func choose(files []*source.File, preferred, role string) (*source.File, error) {
	files = source.Prefer(files, func(f *source.File) bool {
		return strings.EqualFold(f.Stem(), preferred) && !testName.MatchString(path.Dir(f.Path))
	})
	files = source.Prefer(files, func(f *source.File) bool { return !testName.MatchString(f.Path) })
	files = source.Prefer(files, func(f *source.File) bool {
		return strings.HasSuffix(strings.ToLower(strings.Trim(f.Stem(), "_")), "main")
	})
	depth := func(f *source.File) int { return strings.Count(f.Path, "/") }
	top := depth(slices.MinFunc(files, func(a, b *source.File) int { return depth(a) - depth(b) }))
	if files = source.Filter(files, func(f *source.File) bool { return depth(f) == top }); len(files) > 1 {
		return nil, faultf("%s and %s both %s; remove one, or say in entry.yaml what to `run`", files[0].Path, files[1].Path, role)
	}
	return files[0], nil
}
