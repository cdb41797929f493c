package icpc

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/strictyaml"
	"github.com/podium/podium/reference/text"
)

var errNoProblem = errors.New("has no " + problemFile)

// sharedKeys are those of problem.yaml in all versions. A Node that is never
// read describes the problem, and has no bearing on judging.
type sharedKeys struct {
	Version     string          `yaml:"problem_format_version"`
	Type        problemTypes    `yaml:"type"`
	Limits      strictyaml.Node `yaml:"limits"`
	Languages   []string        `yaml:"languages"`
	Name        strictyaml.Node `yaml:"name"`
	UUID        strictyaml.Node `yaml:"uuid"`
	Source      strictyaml.Node `yaml:"source"`
	License     strictyaml.Node `yaml:"license"`
	RightsOwner strictyaml.Node `yaml:"rights_owner"`
	Keywords    strictyaml.Node `yaml:"keywords"`
}

type legacyKeys struct {
	Validation strictyaml.Node `yaml:"validation"`
	Flags      words           `yaml:"validator_flags"`
	// Packages have these keys under either name.
	Grading   strictyaml.Node `yaml:"grading"`
	Scoring   strictyaml.Node `yaml:"scoring"`
	Author    strictyaml.Node `yaml:"author"`
	SourceURL strictyaml.Node `yaml:"source_url"`
}

type currentKeys struct {
	Constants   map[string]constant `yaml:"constants"`
	FileWriting *bool               `yaml:"allow_file_writing"`
	Version     strictyaml.Node     `yaml:"version"`
	Credits     strictyaml.Node     `yaml:"credits"`
	Embargo     strictyaml.Node     `yaml:"embargo_until"`
}

type problemTypes []string

func (t *problemTypes) UnmarshalNode(node strictyaml.Node) error {
	var written words
	err := node.Decode(&written)
	for _, word := range written {
		word = strings.ToLower(word)
		if *t = append(*t, word); !slices.Contains([]string{"pass-fail", "scoring", "interactive", "multi-pass", "submit-answer"}, word) {
			return node.Errorf("expected pass-fail, scoring, interactive, multi-pass or submit-answer, found %s", text.Quote(word))
		}
	}
	return err
}

type objective string

func (objective) Choices() []string { return []string{"max", "min"} }

// A constant maps `value`, and the name of each variant, to its text.
type constant map[string]string

func (c *constant) UnmarshalNode(node strictyaml.Node) error {
	if value, isScalar := node.Scalar(); isScalar {
		*c = constant{"value": value}
		return nil
	}
	if !node.Lookup("value").Given() {
		return node.Errorf("a constant is a number, a text, or a map with the key `value`")
	}
	return node.Decode((*map[string]string)(c))
}

func (p *problemPackage) readProblem() error {
	if !p.has(problemFile) {
		return fmt.Errorf("%q %w; `path` names the folder or the zip that holds one", p.origin, errNoProblem)
	}
	var (
		shared  sharedKeys
		legacy  legacyKeys
		current currentKeys
	)
	node, err := p.yaml(problemFile, strictyaml.Keys(&shared, &legacy, &current))
	if err != nil {
		return err
	}
	switch version := node.Lookup("problem_format_version"); strings.ToLower(version.String()) {
	case "", "legacy", "legacy-icpc":
		p.Legacy, err = true, p.fillKnown(problemFile, node, &shared, &legacy)
	case "2023-07-draft", "2023-07", "2025-09-draft": // it grew from the one version into the other
		p.Draft, err = true, p.fillKnown(problemFile, node, &shared, &legacy, &current)
	case "2025-09":
		err = p.fillKnown(problemFile, node, &shared, &current)
	default:
		err = version.Errorf("podium reads the versions legacy, 2023-07-draft and 2025-09, and not %s", text.Quote(version.String()))
	}
	if err != nil {
		return err
	}
	p.Title, p.flags = title(shared.Name), legacy.Flags
	// A draft may date from before the key, and a legacy package has none.
	p.ReadOnly = current.FileWriting != nil && !*current.FileWriting || current.FileWriting == nil && !p.Legacy && !p.Draft
	p.setConstants(current.Constants)
	for _, code := range strings.Fields(strings.Join(shared.Languages, " ")) {
		if !strings.EqualFold(code, "all") && !slices.Contains(p.Languages, languageOf(code)) {
			p.Languages = append(p.Languages, languageOf(code))
		}
	}
	return cmp.Or(p.readType(node.Lookup("type"), shared.Type, legacy.Validation),
		p.readGrading(legacy.Grading), p.readGrading(legacy.Scoring), p.readLimits(shared.Limits))
}

// title prefers the English name.
func title(name strictyaml.Node) string {
	if pairs, _ := name.Pairs(); len(pairs) > 0 { // a name that is no map is the title itself
		return cmp.Or(title(name.Lookup("en")), title(pairs[0].Value))
	}
	written, _ := name.Scalar()
	return written
}

func (p *problemPackage) setConstants(constants map[string]constant) {
	var plain, latex []string
	for name, variants := range constants {
		spellings := map[string]string{name: variants["value"]}
		for variant, value := range variants {
			spellings[name+"."+variant] = value
		}
		for spelling, value := range spellings {
			plain, latex = append(plain, "{{"+spelling+"}}", value), append(latex, `\constant{`+spelling+"}", "{"+value+"}")
		}
	}
	p.constants, p.latexConstants = strings.NewReplacer(plain...), strings.NewReplacer(latex...)
}

func (p *problemPackage) readType(node strictyaml.Node, types problemTypes, validation strictyaml.Node) error {
	p.Scoring, p.Interactive = slices.Contains(types, "scoring"), slices.Contains(types, "interactive")
	p.MultiPass, p.SubmitAnswer = slices.Contains(types, "multi-pass"), slices.Contains(types, "submit-answer")
	p.custom = p.Interactive || p.MultiPass
	switch err := p.readValidation(validation); {
	case err != nil:
		return err
	case p.Scoring && slices.Contains(types, "pass-fail"):
		return node.Errorf("a problem is either pass-fail or scoring; keep one of them")
	case p.SubmitAnswer && (p.Interactive || p.MultiPass):
		return node.Errorf("a submit-answer problem runs no program, so it is neither interactive nor multi-pass")
	}
	return nil
}

func (p *problemPackage) readValidation(node strictyaml.Node) error {
	written, isString := node.Scalar()
	if !isString && !node.IsNull() { // an early draft has a map
		var keys struct {
			Interactive bool `yaml:"interactive"`
			MultiPass   bool `yaml:"multipass"`
			Scoring     bool `yaml:"scoring"`
		}
		err := node.Fill(&keys)
		p.custom, p.Interactive, p.MultiPass = true, p.Interactive || keys.Interactive, p.MultiPass || keys.MultiPass
		return err
	}
	for i, word := range strings.Fields(strings.ToLower(written)) {
		switch {
		case i == 0 && (word == "default" || word == "custom"):
			p.custom = p.custom || word == "custom"
		case p.custom && word == "interactive":
			p.Interactive = true
		case p.custom && word == "multi-pass":
			p.MultiPass = true
		case !p.custom || word != "score":
			return node.Errorf("expected `default`, or `custom` and then any of `interactive`, `multi-pass` and `score`; found %s", text.Quote(word))
		case !p.Scoring:
			return node.Errorf("a validator that gives a score needs `type: scoring`")
		}
	}
	return nil
}

// readGrading also takes the defaults of the test groups, which the oldest packages have here.
func (p *problemPackage) readGrading(node strictyaml.Node) error {
	var keys struct {
		Objective  objective `yaml:"objective"`
		ShowGroups bool      `yaml:"show_test_data_groups"`
	}
	err := p.fillKnown(problemFile, node, &keys, &p.grading.scoreKeys)
	p.Minimize = p.Minimize || p.Scoring && keys.Objective == "min"
	return err
}

// languageOf returns podium's name for one of the format's language codes.
func languageOf(code string) string {
	code = strings.ToLower(code)
	return cmp.Or(map[string]string{"python3": "python", "python3numpy": "python", "cgmp": "c", "cppgmp": "cpp", "javaalgs4": "java"}[code], code)
}

// codeOf returns the format's code for one of podium's languages.
func codeOf(language string) string {
	return cmp.Or(map[string]string{"python": "python3", "script": "bash"}[language], language)
}
