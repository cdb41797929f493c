package icpc

import (
	"cmp"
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
	Args           []string  `yaml:"args"`
	ValidatorArgs  words     `yaml:"output_validator_args"`
	VisualizerArgs []string  `yaml:"output_visualizer_args"`
	InputArgs      inputArgs `yaml:"input_validator_args"`
	FullFeedback   bool      `yaml:"full_feedback"`
	Hint           string    `yaml:"hint"`
	// These are for the judges alone.
	InputVisualizerArgs strictyaml.Node `yaml:"input_visualizer_args"`
	Description         strictyaml.Node `yaml:"description"`

	// file is the one to blame for the validator's arguments.
	file string
}

type groupKeys struct {
	MaxScore    maxScore    `yaml:"max_score"`
	Aggregation aggregation `yaml:"score_aggregation"`
	Requires    []string    `yaml:"require_pass"`
	StaticScore string      `yaml:"static_validation_score"`
	StaticArgs  []string    `yaml:"static_validator_args"`
}

// draftKeys has an early draft's names for the first three of [groupKeys].
type draftKeys struct {
	Scoring struct {
		MaxScore    maxScore    `yaml:"score"`
		Aggregation aggregation `yaml:"aggregation"`
		Requires    []string    `yaml:"require_pass"`
	} `yaml:"scoring"`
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
	// static is nil unless the group has a static validation case.
	static *listedCase
}

func (p *problemPackage) readCurrentGroups() error {
	var top caseKeys // BAPCtools writes those of all cases into data/ itself
	if _, err := p.fillCaseKeys(dataDir+"/"+p.groupFile, &top); err != nil {
		return err
	}
	p.Root = rank.Group{}
	shared := top
	shared.FullFeedback = true
	sample, err := p.readGroup(sampleDir, shared, groupKeys{})
	if err == nil {
		err = p.listCases(sample)
	}
	if err != nil {
		return err
	}
	secret, err := p.readGroup(secretDir, top, groupKeys{MaxScore: maxScore{new(100.0)}, Aggregation: aggregation(rank.Sum)})
	if err != nil {
		return err
	}
	folders, err := p.groupFolders()
	if p.Root = secret.Group; err != nil {
		return err
	} else if len(folders) == 0 {
		return p.listCases(secret)
	}
	for _, dir := range folders {
		inner, err := p.readGroup(dir, secret.keys, groupKeys{Aggregation: aggregation(rank.Whole)})
		if err == nil {
			err = cmp.Or(p.checkInner(inner), p.listCases(inner))
		}
		if err != nil {
			return err
		}
		p.Root.Groups = append(p.Root.Groups, inner.Group)
	}
	if !p.Scoring {
		p.Groups[secret.Name] = p.scored(p.listing(secret.Name, secret.keys, scoreRule{}))
	}
	return p.listStatic(secret)
}

// groupFolders returns the folders in secret if they are groups. Without scores that only decides how cases are shown.
func (p *problemPackage) groupFolders() ([]string, error) {
	cases, folders, err := p.contents(secretDir)
	plain := slices.DeleteFunc(slices.Clone(folders), func(dir string) bool { return p.has(dir + "/" + p.groupFile) })
	switch {
	case err != nil:
		return nil, err
	case !p.Scoring && len(cases) == 0:
		return folders, nil
	case !p.Scoring, len(plain) == len(folders):
		return nil, nil
	case len(cases) > 0:
		return nil, p.errorf(cases[0].input, "%s holds either test cases or groups, and has both; move this case into a group", secretDir)
	case len(plain) > 0:
		return nil, p.errorf(plain[0], "the other folders in %s are groups, so this one needs a %s too", secretDir, p.groupFile)
	}
	return folders, nil
}

// readGroup reads a test_group.yaml over the defaults given.
func (p *problemPackage) readGroup(dir string, inherited caseKeys, keys groupKeys) (g group, err error) {
	g = group{dir: dir, keys: inherited}
	var draft draftKeys
	targets := []any{&keys}
	if p.Draft {
		targets = append(targets, &draft)
	}
	if g.node, err = p.fillCaseKeys(dir+"/"+p.groupFile, &g.keys, targets...); err != nil {
		return g, err
	}
	if !g.node.Lookup("scoring").Lookup("score").IsNull() {
		keys.MaxScore = draft.Scoring.MaxScore
	}
	keys.Aggregation, keys.Requires = cmp.Or(draft.Scoring.Aggregation, keys.Aggregation), append(keys.Requires, draft.Scoring.Requires...)
	for _, key := range []string{"max_score", "score_aggregation", "require_pass", "scoring"} {
		if value := g.node.Lookup(key); !value.IsNull() && (!p.Scoring || dir == sampleDir) {
			return g, value.Errorf("this key is for the secret data of a problem with `type: scoring`")
		}
	}
	g.Group = rank.Group{Name: groupName(dir), Combine: rank.Combine(keys.Aggregation), Accept: rank.Always, Requires: keys.Requires, High: keys.MaxScore.value}
	if p.Scoring && g.Combine == rank.Whole {
		if g.High == nil {
			return g, p.errorf(dir, "a pass-fail group needs a max_score in its %s", p.groupFile)
		}
		g.Accept, g.Worth = rank.IfAll, *g.High
	}
	for _, name := range g.Requires {
		passFail := func(earlier rank.Group) bool { return earlier.Name == name && earlier.Combine == rank.Whole }
		if name != groupName(sampleDir) && !slices.ContainsFunc(p.Root.Groups, passFail) {
			return g, g.node.Lookup("require_pass").Errorf("%s is neither `sample` nor an earlier pass-fail group, such as secret/group1", text.Quote(name))
		}
	}
	g.static, err = p.readStatic(g, keys)
	return g, err
}

// staticName is that of a group's static validation case.
const staticName = "static-validation"

func (p *problemPackage) readStatic(g group, keys groupKeys) (*listedCase, error) {
	node := g.node.Lookup("static_validation_score")
	if keys.StaticScore == "" {
		if args := g.node.Lookup("static_validator_args"); !args.IsNull() {
			return nil, args.Errorf("these arguments need a static_validation_score, which makes the static validator run")
		}
		return nil, nil
	}
	l := &listedCase{Name: g.Name + "/" + staticName, Origin: p.place(g.dir + "/" + p.groupFile)}
	l.caseSettings = caseSettings{Group: g.Name, ValidatorArgs: keys.StaticArgs, Static: true, Worth: scoreRule{Kind: kindFixed}}
	score, notNumber := strconv.ParseUint(keys.StaticScore, 10, 53)
	switch scored := p.Scoring && g.Combine != rank.Whole && g.dir != sampleDir; {
	case p.StaticValidator == nil:
		return nil, node.Errorf("this needs a program in static_validator/")
	case !scored && strings.EqualFold(keys.StaticScore, "pass-fail"):
		return l, nil
	case !scored:
		return nil, node.Errorf("expected `pass-fail`, since single cases have no score here")
	case notNumber != nil || g.High != nil && float64(score) > *g.High:
		return nil, node.Errorf("expected a whole number up to the group's max_score")
	}
	l.Worth = scoreRule{Kind: kindBounded, Accepted: float64(score)}
	return l, nil
}

func (p *problemPackage) listStatic(g group) error {
	if g.static == nil {
		return nil
	}
	return p.list(*g.static, *g.static, "")
}

func (p *problemPackage) fillCaseKeys(file string, keys *caseKeys, more ...any) (strictyaml.Node, error) {
	node, err := p.fill(file, append(more, keys)...)
	if !node.Lookup("output_validator_args").IsNull() {
		keys.file = file
	}
	return node, err
}

// checkInner holds a group against secret.
func (p *problemPackage) checkInner(g group) error {
	switch {
	case !p.Scoring:
	case g.High == nil && p.Root.High != nil:
		return p.errorf(g.dir, "this group needs a max_score in its %s, unless %s has `max_score: unbounded`", p.groupFile, secretDir)
	case p.Root.Combine == rank.Whole && g.Combine != rank.Whole:
		return g.node.Lookup("score_aggregation").Errorf("must be pass-fail, since that of %s is", secretDir)
	}
	return nil
}

// A keyedCase is a case with the keys of its folders and of its own file.
type keyedCase struct {
	listedCase
	keys caseKeys
}

// casesIn returns all beneath a folder. A folder further down is no group, but may set the keys of its cases.
func (p *problemPackage) casesIn(dir string, keys caseKeys) (all []keyedCase, err error) {
	cases, folders, err := p.contents(dir)
	if err != nil {
		return nil, err
	}
	for _, l := range cases {
		c := keyedCase{l, keys}
		if _, err := p.fillCaseKeys(l.base()+".yaml", &c.keys); err != nil {
			return nil, err
		}
		all = append(all, c)
	}
	for _, folder := range folders {
		inner, file := keys, folder+"/"+p.groupFile
		var ofGroup groupKeys
		node, err := p.fillCaseKeys(file, &inner, &ofGroup)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(strictyaml.Keys(&ofGroup), func(key string) bool { return !node.Lookup(key).IsNull() }) {
			return nil, p.errorf(file, "only the folders right in %s can be groups, and only if it has no cases of its own; move these keys up", secretDir)
		}
		more, err := p.casesIn(folder, inner)
		if all = append(all, more...); err != nil {
			return nil, err
		}
	}
	return all, nil
}

func (p *problemPackage) listCases(g group) error {
	cases, err := p.casesIn(g.dir, g.keys)
	if err != nil {
		return err
	}
	worth := g.worth(len(cases) + p.generated[g.Name])
	p.Groups[g.Name] = p.scored(p.listing(g.Name, g.keys, worth))
	for _, c := range cases {
		if err := p.list(c.listedCase, p.listing(g.Name, c.keys, worth), c.keys.file); err != nil {
			return err
		}
	}
	return p.listStatic(g)
}

// listing returns the settings that follow from keys, without those that nothing uses.
func (p *problemPackage) listing(group string, keys caseKeys, worth scoreRule) listedCase {
	l := listedCase{inputArgs: keys.InputArgs}
	l.caseSettings = caseSettings{Group: group, Args: keys.Args, ValidatorArgs: slices.Concat(p.flags, keys.ValidatorArgs), Worth: worth}
	if p.Visualizer != nil {
		l.VisualizerArgs = keys.VisualizerArgs
	}
	if keys.FullFeedback {
		l.FullFeedback, l.Hint = !inside(group+"/", groupName(sampleDir)), keys.Hint
	}
	return l
}

// worth is that of each of a group's cases. In a pass-fail group it is for display only.
func (g group) worth(cases int) scoreRule {
	cases = max(cases, 1)
	switch {
	case g.dir == sampleDir:
		return scoreRule{Kind: kindSample, Accepted: 1}
	case g.High == nil:
		return scoreRule{Kind: kindUnbounded}
	case g.Combine == rank.Least:
		return scoreRule{Kind: kindBounded, Accepted: *g.High}
	case g.Combine == rank.Whole:
		return scoreRule{Kind: kindFixed, Accepted: *g.High / float64(cases)}
	case g.static != nil:
		return scoreRule{Kind: kindBounded, Accepted: (*g.High - g.static.Worth.Accepted) / float64(cases)}
	}
	return scoreRule{Kind: kindBounded, Accepted: *g.High / float64(cases)}
}
