package icpc

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/build"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/judge/internal/strictyaml"
	"github.com/podium/podium/reference/text"
)

const (
	examplesDir  = "submissions"
	examplesFile = "submissions/submissions.yaml"
)

// An exampleEntry is an example submission.
type exampleEntry struct {
	// Name is its path under submissions/.
	Name     string
	Files    store.Tree
	Settings build.Settings
	Promises []expectation
	// Model says that it is the suggested solution.
	Model bool
	// Unreadable says why it has no files.
	Unreadable error
}

// A formatVerdict is one of the four that the format knows.
type formatVerdict string

// The format's verdicts.
const (
	AC  formatVerdict = "AC"
	WA  formatVerdict = "WA"
	TLE formatVerdict = "TLE"
	RTE formatVerdict = "RTE"
)

// Choices lists the valid values.
func (formatVerdict) Choices() []string {
	return []string{string(AC), string(WA), string(TLE), string(RTE)}
}

// An expectation says what an example gets on some cases.
type expectation struct {
	// Permitted has the verdicts that each case may get, and Required those of
	// which some case must get one. Either may be empty.
	Permitted []formatVerdict `yaml:"permitted"`
	Required  []formatVerdict `yaml:"required"`
	// Score is empty, the score, or its lowest and its highest value.
	Score []float64 `yaml:"score"`
	// Message must be part of the validator's on some case.
	Message string `yaml:"message"`
	Use     use    `yaml:"use_for_time_limit"`
	// Partial asks for an accepted result that falls short of the best score.
	Partial bool
	// Overall is the verdict of the whole that is enough for problemtools, where the format asks for more.
	Overall formatVerdict
	// Cases is nil for all. Otherwise it matches cases and groups by name.
	Cases *regexp.Regexp
}

type use string

func (use) Choices() []string { return []string{"true", "false", "lower", "upper"} }

// Covers says that the promise is about a case.
func (p expectation) Covers(name string) bool {
	return p.Cases == nil || matchesOrParent(p.Cases, name)
}

// Lower says that these cases bound the time limit from below.
func (p expectation) Lower() bool {
	return p.Use == "lower" || p.Use != "false" && len(p.Permitted) > 0 && !slices.Contains(p.Permitted, TLE)
}

// Solves says that the example's time on these cases is that of a solution.
func (p expectation) Solves() bool {
	return p.Use == "lower" || slices.Equal(p.Permitted, []formatVerdict{AC})
}

// Upper says that these cases bound the time limit from above.
func (p expectation) Upper() bool {
	return p.Use == "upper" || p.Use != "false" && slices.Equal(p.Required, []formatVerdict{TLE})
}

func (p *problemPackage) folderPromises() map[string]expectation {
	promises := map[string]expectation{
		"accepted":            {Permitted: []formatVerdict{AC}},
		"partially_accepted":  {Partial: true},
		"rejected":            {Required: []formatVerdict{WA, TLE, RTE}},
		"wrong_answer":        {Permitted: []formatVerdict{AC, WA}, Required: []formatVerdict{WA}},
		"time_limit_exceeded": {Permitted: []formatVerdict{AC, TLE}, Required: []formatVerdict{TLE}},
		"run_time_error":      {Permitted: []formatVerdict{AC, RTE}, Required: []formatVerdict{RTE}},
		"brute_force":         {Permitted: []formatVerdict{AC, TLE, RTE}, Required: []formatVerdict{TLE, RTE}},
	}
	if p.Legacy || p.Draft && !p.has(examplesFile) {
		promises["wrong_answer"] = expectation{Permitted: []formatVerdict{AC, WA}, Required: []formatVerdict{WA}, Use: "false", Overall: WA}
		promises["time_limit_exceeded"] = expectation{Permitted: []formatVerdict{AC, WA, TLE}, Required: []formatVerdict{TLE}, Overall: TLE}
		promises["run_time_error"] = expectation{Required: []formatVerdict{RTE}}
	}
	return promises
}

// A clause is a promise of all examples whose names match.
type clause struct {
	examples *regexp.Regexp
	expectation
	exampleKeys
}

// exampleKeys are those of submissions.yaml that promise nothing.
type exampleKeys struct {
	language, entrypoint string
	model                bool
}

// examples reads the example submissions.
func (p *problemPackage) examples() ([]exampleEntry, error) {
	byFolder := p.folderPromises()
	clauses, err := p.readClauses(byFolder, map[string]string{})
	if err != nil {
		return nil, err
	}
	var examples []exampleEntry
	for _, folder := range p.children(examplesDir) {
		for _, top := range slices.DeleteFunc(p.children(folder), p.isHeader) {
			source, err := p.source(top)
			example := exampleEntry{Name: top[len(examplesDir)+1:], Files: source.Files, Settings: asPython2(source.Files), Unreadable: err}
			if promise, known := byFolder[path.Base(folder)]; known {
				example.Promises = append(example.Promises, promise)
			}
			for _, c := range clauses {
				if matchesOrParent(c.examples, example.Name) {
					example.add(c)
				}
			}
			examples = append(examples, example)
		}
	}
	return examples, nil
}

func (e *exampleEntry) add(c clause) {
	if len(c.Permitted)+len(c.Required)+len(c.Score)+len(c.Message)+len(c.Use) > 0 {
		e.Promises = append(e.Promises, c.expectation)
	}
	e.Model, e.Settings.Main = e.Model || c.model, cmp.Or(c.entrypoint, e.Settings.Main)
	if c.language != "" {
		e.Settings.Language, e.Settings.Run = languageOf(c.language), ""
	}
	if e.Settings.Language == "python2" && len(e.Files) > 0 {
		e.Settings.Run = human.ShellCommand("python2", cmp.Or(e.Settings.Main, e.Files[0].Path))
	}
}

// readClauses reads submissions.yaml. Keys under a known folder's bare name
// change that folder's promise, and all others add to it. Keys that say nothing are noted in unused.
func (p *problemPackage) readClauses(byFolder map[string]expectation, unused map[string]string) ([]clause, error) {
	root, err := p.yaml(examplesFile, nil)
	if err != nil {
		return nil, err
	}
	pairs, err := root.Pairs()
	var clauses []clause
	for _, pair := range pairs {
		own, isFolder := byFolder[pair.Name]
		var keys exampleKeys
		partial, err := p.readPromises(pair.Value, &own, &keys, unused)
		examples, globErr := glob(pair)
		if err := cmp.Or(err, globErr); err != nil {
			return nil, err
		}
		if isFolder {
			byFolder[pair.Name], own = own, expectation{}
		}
		for _, promise := range append(partial, own) {
			clauses = append(clauses, clause{examples, promise, keys})
		}
	}
	return clauses, err
}

// readPromises fills the promise about all cases, and returns those about some.
func (p *problemPackage) readPromises(node strictyaml.Node, whole *expectation, keys *exampleKeys, unused map[string]string) ([]expectation, error) {
	fields := map[string]any{
		"permitted": &whole.Permitted, "required": &whole.Required, "score": &whole.Score, "message": &whole.Message,
		"use_for_time_limit": &whole.Use, "authors": new(strictyaml.Node), "model_solution": &keys.model,
		"language": &keys.language, "entrypoint": &keys.entrypoint,
	}
	pairs, err := node.Pairs()
	var partial []expectation
	for _, pair := range pairs {
		switch field, isField := fields[pair.Name]; {
		case err != nil:
		case isField:
			err = pair.Value.Decode(field)
		default:
			var promise expectation
			if promise.Cases, err = glob(pair); err == nil && p.hasCaseOf(promise) {
				err = pair.Value.Fill(&promise)
				partial = append(partial, promise)
			} else if nearest, distance := human.Nearest(pair.Name, slices.Sorted(maps.Keys(fields))); distance <= 2 {
				err = pair.Key.Errorf("unknown key %s; did you mean %q?", text.Quote(pair.Name), nearest)
			} else {
				unused[examplesFile+": "+pair.Name] = "it is no key of the format, and matches no test case or group"
			}
		}
	}
	return partial, err
}

func (p *problemPackage) hasCaseOf(promise expectation) bool {
	covered := func(l listedCase) bool { return promise.Covers(l.Name) }
	return slices.ContainsFunc(slices.Concat(p.Samples, p.Secrets), covered) || slices.ContainsFunc(slices.Collect(maps.Keys(p.generated)), promise.Covers)
}

// glob reads a key as a pattern, with * and {one,other}.
func glob(pair strictyaml.Pair) (*regexp.Regexp, error) {
	if strings.Contains(pair.Name, "**") || strings.Contains(pair.Name, "[") {
		return nil, pair.Key.Errorf("the format's patterns have neither ** nor [...]; use * and {one,other}")
	}
	expression := strings.NewReplacer(" ", ` *`, `\*`, `[^/]*`, `\{`, `(?:`, `\}`, `)`, `,`, `|`).Replace(regexp.QuoteMeta(strings.TrimSuffix(pair.Name, "/")))
	pattern, err := regexp.Compile("^(?:" + expression + ")$")
	if err != nil {
		return nil, pair.Key.Errorf("the braces of %s do not pair up", text.Quote(pair.Name))
	}
	return pattern, nil
}

func matchesOrParent(pattern *regexp.Regexp, name string) bool {
	return name != "." && (pattern.MatchString(name) || matchesOrParent(pattern, path.Dir(name)))
}
