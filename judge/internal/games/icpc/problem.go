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

// ErrNoProblem is wrapped by the error for a folder without a problem.yaml.
var ErrNoProblem = errors.New("has no " + problemFile)

// sharedKeys are those of problem.yaml in both versions. A Node that is never
// read describes the problem, and has no bearing on judging.
type sharedKeys struct {
	Version     string          `yaml:"problem_format_version"`
	Type        []problemType   `yaml:"type"`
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
	Validation string `yaml:"validation"`
	Flags      string `yaml:"validator_flags"`
	// Packages have these keys under either name.
	Grading   gradingKeys     `yaml:"grading"`
	Scoring   gradingKeys     `yaml:"scoring"`
	Author    strictyaml.Node `yaml:"author"`
	SourceURL strictyaml.Node `yaml:"source_url"`
}

type gradingKeys struct {
	Objective  objective `yaml:"objective"`
	ShowGroups bool      `yaml:"show_test_data_groups"`
}

type currentKeys struct {
	Constants   map[string]string `yaml:"constants"`
	FileWriting bool              `yaml:"allow_file_writing"`
	Version     strictyaml.Node   `yaml:"version"`
	Credits     strictyaml.Node   `yaml:"credits"`
	Embargo     strictyaml.Node   `yaml:"embargo_until"`
}

type problemType string

func (problemType) Choices() []string {
	return []string{"pass-fail", "scoring", "interactive", "multi-pass", "submit-answer"}
}

type objective string

func (objective) Choices() []string { return []string{"max", "min"} }

func (p *Package) readProblem() error {
	if !p.has(problemFile) {
		return fmt.Errorf("%q %w; `path` names the folder or the zip that holds one", p.origin, ErrNoProblem)
	}
	var shared sharedKeys
	node, err := p.yaml(problemFile, strictyaml.Keys(&shared, &legacyKeys{}, &currentKeys{}))
	if err != nil {
		return err
	}
	switch version := node.Lookup("problem_format_version"); strings.ToLower(version.String()) {
	case "", "legacy", "legacy-icpc":
		err = p.readLegacyKeys(node, &shared)
	case "2025-09":
		err = p.readCurrentKeys(node, &shared)
	default:
		err = version.Errorf("podium reads the versions legacy and 2025-09, and not %s", text.Quote(version.String()))
	}
	if err != nil {
		return err
	}
	for _, code := range strings.Fields(strings.ToLower(strings.Join(shared.Languages, " "))) {
		if code != "all" {
			p.Languages = append(p.Languages, code)
		}
	}
	return p.readLimits(shared.Limits)
}

func (p *Package) readType(node strictyaml.Node, types []problemType) error {
	for _, refused := range []problemType{"multi-pass", "submit-answer"} {
		if slices.Contains(types, refused) {
			return node.Errorf("%s", unsupported(string(refused)+" problems"))
		}
	}
	p.Scoring, p.Interactive = slices.Contains(types, "scoring"), slices.Contains(types, "interactive")
	if p.Scoring && slices.Contains(types, "pass-fail") {
		return node.Errorf("a problem is either pass-fail or scoring; keep one of them")
	}
	return nil
}

func (p *Package) readCurrentKeys(node strictyaml.Node, shared *sharedKeys) error {
	var own currentKeys
	if err := node.Fill(shared, &own); err != nil {
		return err
	}
	var replacements, commands []string
	for name, value := range own.Constants {
		replacements = append(replacements, "{{"+name+"}}", value)
		commands = append(commands, `\constant{`+name+"}", "{"+value+"}")
	}
	p.constants, p.latexConstants = strings.NewReplacer(replacements...), strings.NewReplacer(commands...)
	return p.readType(node.Lookup("type"), shared.Type)
}

func (p *Package) readLegacyKeys(node strictyaml.Node, shared *sharedKeys) error {
	var own legacyKeys
	if err := node.Fill(shared, &own); err != nil {
		return err
	}
	if err := p.readType(node.Lookup("type"), shared.Type); err != nil {
		return err
	}
	if p.Interactive {
		return node.Lookup("type").Errorf("a legacy package says `validation: custom interactive`; or add `problem_format_version: 2025-09`")
	}
	p.Legacy, p.flags, p.Minimize = true, strings.Fields(own.Flags), p.Scoring && cmp.Or(own.Grading.Objective, own.Scoring.Objective) == "min"
	validation := node.Lookup("validation")
	for i, word := range strings.Fields(strings.ToLower(cmp.Or(own.Validation, "default"))) {
		switch {
		case i == 0 && (word == "default" || word == "custom"):
			p.custom = word == "custom"
		case p.custom && word == "interactive":
			p.Interactive = true
		case word == "multi-pass":
			return validation.Errorf("%s", unsupported("multi-pass problems"))
		case !p.custom || word != "score":
			return validation.Errorf("expected `default`, or `custom` and then any of `interactive` and `score`; found %s", text.Quote(word))
		case !p.Scoring:
			return validation.Errorf("a validator that gives a score needs `type: scoring`")
		}
	}
	return nil
}
