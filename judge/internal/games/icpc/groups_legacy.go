package icpc

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/rank"
	"github.com/podium/podium/judge/internal/strictyaml"
	"github.com/podium/podium/reference/text"
)

// A testdata is what a testdata.yaml says. It holds for its folder, and for those
// beneath it that have none of their own.
type testdata struct {
	// file is the one to blame for the validator's arguments.
	file         string
	group        rank.Group
	settings     Settings
	ignoreSample bool
}

type testdataKeys struct {
	OnReject       onReject        `yaml:"on_reject"`
	Grading        grading         `yaml:"grading"`
	GraderFlags    string          `yaml:"grader_flags"`
	InputFlags     strictyaml.Node `yaml:"input_validator_flags"`
	ValidatorFlags strictyaml.Node `yaml:"output_validator_flags"`
	AcceptScore    float64         `yaml:"accept_score"`
	RejectScore    float64         `yaml:"reject_score"`
	Range          string          `yaml:"range"`
}

type onReject string

func (onReject) Choices() []string { return []string{"break", "continue"} }

type grading string

func (grading) Choices() []string { return []string{"default", "custom"} }

func (p *Package) readLegacyGroups() error {
	top, err := p.readTestdata(dataDir)
	if err != nil {
		return err
	}
	p.Root = top.group
	for _, dir := range []string{sampleDir, secretDir} {
		groups, err := p.legacyGroup(dir, top)
		if err != nil {
			return err
		}
		if dir == secretDir || !top.ignoreSample {
			p.Root.Groups = append(p.Root.Groups, groups...)
		}
	}
	byName := func(a, b Listing) int { return strings.Compare(a.Name, b.Name) }
	slices.SortFunc(p.Samples, byName)
	slices.SortFunc(p.Secrets, byName)
	return nil
}

// legacyGroup lists a folder's cases, and returns its group, or none if it has no case.
func (p *Package) legacyGroup(dir string, data testdata) ([]rank.Group, error) {
	cases, folders, err := p.contents(dir)
	if err == nil && p.has(dir+"/"+legacyGroupFile) {
		data, err = p.readTestdata(dir)
	}
	if err != nil {
		return nil, err
	}
	group := data.group
	group.Name, data.settings.Group = groupName(dir), groupName(dir)
	if dir == sampleDir {
		p.Loose = data.settings
	}
	for _, l := range cases {
		if err := p.list(l, data.settings, data.file); err != nil {
			return nil, err
		}
	}
	for _, folder := range folders {
		inner, err := p.legacyGroup(folder, data)
		if err != nil {
			return nil, err
		}
		group.Groups = append(group.Groups, inner...)
	}
	if len(cases)+len(group.Groups) == 0 {
		return nil, nil
	}
	return []rank.Group{group}, nil
}

func (p *Package) readTestdata(dir string) (testdata, error) {
	file, keys := dir+"/"+legacyGroupFile, testdataKeys{AcceptScore: 1}
	node, err := p.fill(file, &keys)
	if err != nil {
		return testdata{}, err
	}
	if keys.Grading == "custom" {
		return testdata{}, node.Lookup("grading").Errorf("%s", unsupported("custom graders"))
	}
	for _, key := range []string{"accept_score", "reject_score", "range"} {
		if value := node.Lookup(key); !p.Scoring && !value.IsNull() {
			return testdata{}, value.Errorf("this key needs `type: scoring` in %s", problemFile)
		}
	}
	flags, err := p.validatorFlags(keys.ValidatorFlags)
	if err != nil {
		return testdata{}, err
	}
	if len(flags) == 0 {
		file = problemFile
	}
	data := testdata{
		file:     file,
		group:    rank.Group{Combine: rank.Sum, Break: keys.OnReject != "continue"},
		settings: Settings{ValidatorArgs: slices.Concat(p.flags, flags), Worth: Worth{Free, keys.AcceptScore, keys.RejectScore}},
	}
	if err := data.readGraderFlags(node.Lookup("grader_flags"), strings.Fields(keys.GraderFlags)); err != nil {
		return testdata{}, err
	}
	if data.ignoreSample && dir != dataDir {
		return testdata{}, node.Lookup("grader_flags").Errorf("ignore_sample belongs in %s/%s", dataDir, legacyGroupFile)
	}
	err = data.readRange(node.Lookup("range"), strings.Fields(keys.Range))
	return data, err
}

// validatorFlags reads a map with a name and flags, or a string. The format calls
// that a validator's name, and packages use it for flags; it may be either.
func (p *Package) validatorFlags(node strictyaml.Node) ([]string, error) {
	if written, isString := node.Scalar(); isString {
		if p.namesValidator(written) {
			return nil, nil
		}
		return strings.Fields(written), nil
	}
	var keys struct {
		Name  string `yaml:"name"`
		Flags string `yaml:"flags"`
	}
	err := node.Fill(&keys)
	if err == nil && keys.Name != "" && !p.namesValidator(keys.Name) {
		err = node.Errorf("there is no output validator %s", text.Quote(keys.Name))
	}
	return strings.Fields(keys.Flags), err
}

var graderFlags = []string{"worst_error", "first_error", "always_accept", "sum", "avg", "min", "max", "ignore_sample", "accept_if_any_accepted"}

func (t *testdata) readGraderFlags(node strictyaml.Node, flags []string) error {
	for _, flag := range flags {
		switch flag {
		case "worst_error", "first_error":
			t.group.Accept = rank.IfAll
		case "always_accept":
			t.group.Accept = rank.Always
		case "sum", "avg", "min", "max":
			t.group.Combine = rank.Combine(flag)
		case "ignore_sample":
			t.ignoreSample = true
		case "accept_if_any_accepted":
		default:
			return node.Errorf("the default grader has no flag %s; %s", text.Quote(flag), human.Suggest(flag, graderFlags))
		}
	}
	if t.group.Accept == rank.IfAll && slices.Contains(flags, "accept_if_any_accepted") {
		t.group.Accept = rank.IfAny
	}
	return nil
}

func (t *testdata) readRange(node strictyaml.Node, words []string) error {
	if len(words) == 0 {
		return nil
	}
	low, lowErr := strconv.ParseFloat(words[0], 64)
	high, highErr := strconv.ParseFloat(words[len(words)-1], 64)
	if ordered := low <= high; len(words) != 2 || lowErr != nil || highErr != nil || !ordered {
		return node.Errorf("expected the lowest and the highest score, as in `0 100` or `0 inf`")
	}
	if !math.IsInf(low, 0) {
		t.group.Low = &low
	}
	if !math.IsInf(high, 0) {
		t.group.High = &high
	}
	return nil
}
