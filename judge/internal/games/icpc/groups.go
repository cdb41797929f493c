package icpc

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/podium/podium/judge/internal/rank"
	"github.com/podium/podium/judge/internal/strictyaml"
	"github.com/podium/podium/reference/text"
)

// caseKeys are those that a case takes from its group, unless its own file has them.
type caseKeys struct {
	Args          []string `yaml:"args"`
	ValidatorArgs []string `yaml:"output_validator_args"`
	FullFeedback  bool     `yaml:"full_feedback"`
	// These are for programs that podium does not run.
	InputArgs            strictyaml.Node `yaml:"input_validator_args"`
	InputVisualizerArgs  strictyaml.Node `yaml:"input_visualizer_args"`
	OutputVisualizerArgs strictyaml.Node `yaml:"output_visualizer_args"`

	// file is the one to blame for the validator's arguments.
	file string
}

type caseNotes struct {
	Hint        string `yaml:"hint"`
	Description string `yaml:"description"`
}

type groupKeys struct {
	MaxScore    maxScore        `yaml:"max_score"`
	Aggregation aggregation     `yaml:"score_aggregation"`
	Requires    []string        `yaml:"require_pass"`
	StaticScore strictyaml.Node `yaml:"static_validation_score"`
	StaticArgs  strictyaml.Node `yaml:"static_validator_args"`
}

// A maxScore has no value if it is unbounded.
type maxScore struct{ value *float64 }

func (m *maxScore) UnmarshalText(written []byte) error {
	if m.value = nil; strings.EqualFold(string(written), "unbounded") {
		return nil
	}
	number, err := strconv.ParseUint(string(written), 10, 53)
	if err != nil {
		return errors.New("expected a whole number that is not negative, or `unbounded`")
	}
	m.value = new(float64(number))
	return nil
}

type aggregation rank.Combine

func (aggregation) Choices() []string {
	return []string{string(rank.Whole), string(rank.Sum), string(rank.Least)}
}

// A group is one of version 2025-09: sample, secret, or a folder right in secret.
type group struct {
	rank.Group
	dir  string
	keys caseKeys
	node strictyaml.Node
}

func (p *Package) readCurrentGroups() error {
	sample, err := p.readGroup(sampleDir, caseKeys{}, groupKeys{})
	if err == nil {
		err = p.listCases(sample)
	}
	if err != nil {
		return err
	}
	p.Loose = Settings{sample.Name, sample.keys.Args, sample.keys.ValidatorArgs, sample.worth(1)}
	secret, err := p.readGroup(secretDir, caseKeys{}, groupKeys{MaxScore: maxScore{new(100.0)}, Aggregation: aggregation(rank.Sum)})
	if err != nil {
		return err
	}
	cases, folders, err := p.contents(secretDir)
	switch p.Root = secret.Group; {
	case err != nil:
		return err
	case len(folders) == 0:
		return p.listCases(secret)
	case len(cases) > 0:
		return p.errorf(cases[0].input, "%s holds either test cases or groups, and has both; move this case into a group", secretDir)
	}
	for _, dir := range folders {
		inner, err := p.readGroup(dir, secret.keys, groupKeys{Aggregation: aggregation(rank.Whole)})
		if err == nil {
			err = p.checkInner(inner)
		}
		if err == nil {
			err = p.listCases(inner)
		}
		if err != nil {
			return err
		}
		p.Root.Groups = append(p.Root.Groups, inner.Group)
	}
	return nil
}

// readGroup reads a test_group.yaml over the defaults given.
func (p *Package) readGroup(dir string, inherited caseKeys, keys groupKeys) (g group, err error) {
	g = group{dir: dir, keys: inherited}
	if g.node, err = p.fillCaseKeys(dir+"/"+currentGroupFile, &g.keys, &keys); err != nil {
		return g, err
	}
	for _, static := range []strictyaml.Node{keys.StaticScore, keys.StaticArgs} {
		if !static.IsNull() {
			return g, static.Errorf("%s", unsupported("static validators"))
		}
	}
	for _, key := range []string{"max_score", "score_aggregation", "require_pass"} {
		if value := g.node.Lookup(key); !value.IsNull() && (!p.Scoring || dir == sampleDir) {
			return g, value.Errorf("this key is for the secret data of a problem with `type: scoring`")
		}
	}
	g.Group = rank.Group{Name: groupName(dir), Combine: rank.Combine(keys.Aggregation), Accept: rank.Always, Requires: keys.Requires, High: keys.MaxScore.value}
	if p.Scoring && g.Combine == rank.Whole {
		if g.High == nil {
			return g, p.errorf(dir, "a pass-fail group needs a max_score in its %s", currentGroupFile)
		}
		g.Accept, g.Worth = rank.IfAll, *g.High
	}
	for _, name := range g.Requires {
		passFail := func(earlier rank.Group) bool { return earlier.Name == name && earlier.Combine == rank.Whole }
		if name != groupName(sampleDir) && !slices.ContainsFunc(p.Root.Groups, passFail) {
			return g, g.node.Lookup("require_pass").Errorf("%s is neither `sample` nor an earlier pass-fail group, such as secret/group1", text.Quote(name))
		}
	}
	return g, nil
}

func (p *Package) fillCaseKeys(file string, keys *caseKeys, more any) (strictyaml.Node, error) {
	node, err := p.fill(file, keys, more)
	if !node.Lookup("output_validator_args").IsNull() {
		keys.file = file
	}
	if err == nil && keys.FullFeedback && inside(file, secretDir) {
		err = node.Lookup("full_feedback").Errorf("%s", unsupported("full feedback on secret cases"))
	}
	return node, err
}

// checkInner holds a group against secret.
func (p *Package) checkInner(g group) error {
	switch {
	case !p.Scoring:
	case g.High == nil && p.Root.High != nil:
		return p.errorf(g.dir, "this group needs a max_score in its %s, unless %s has `max_score: unbounded`", currentGroupFile, secretDir)
	case p.Root.Combine == rank.Whole && g.Combine != rank.Whole:
		return g.node.Lookup("score_aggregation").Errorf("must be pass-fail, since that of %s is", secretDir)
	}
	return nil
}

// listCases lists all that lie beneath a group's folder.
func (p *Package) listCases(g group) error {
	var cases []Listing
	for folders := []string{g.dir}; len(folders) > 0; folders = folders[1:] {
		if file := folders[0] + "/" + currentGroupFile; folders[0] != g.dir && p.has(file) {
			return p.errorf(file, "only the folders right in %s can be groups; move these keys up", secretDir)
		}
		found, inner, err := p.contents(folders[0])
		if err != nil {
			return err
		}
		cases, folders = append(cases, found...), append(folders, inner...)
	}
	if len(cases) == 0 && inside(g.dir, secretDir) {
		return p.errorf(g.dir, "this group has no test case; add one, or remove the folder")
	}
	slices.SortFunc(cases, func(a, b Listing) int { return strings.Compare(a.Name, b.Name) })
	for _, l := range cases {
		keys := g.keys
		if _, err := p.fillCaseKeys(l.base()+".yaml", &keys, &caseNotes{}); err != nil {
			return err
		}
		if err := p.list(l, Settings{g.Name, keys.Args, keys.ValidatorArgs, g.worth(len(cases))}, keys.file); err != nil {
			return err
		}
	}
	return nil
}

// worth is that of each of a group's cases. In a pass-fail group it is for display only.
func (g group) worth(cases int) Worth {
	switch {
	case g.dir == sampleDir:
		return Worth{Kind: Sample, Accepted: 1}
	case g.High == nil:
		return Worth{Kind: Unbounded}
	case g.Combine == rank.Least:
		return Worth{Kind: Bounded, Accepted: *g.High}
	case g.Combine == rank.Whole:
		return Worth{Kind: Fixed, Accepted: *g.High / float64(cases)}
	}
	return Worth{Kind: Bounded, Accepted: *g.High / float64(cases)}
}
