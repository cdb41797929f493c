package icpc

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strconv"

	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/rank"
	"github.com/podium/podium/judge/internal/strictyaml"
	"github.com/podium/podium/reference/text"
)

// A testdata has the keys of a legacy group. Each comes from the nearest
// testdata.yaml that sets it, and remembers its place there.
type testdata struct {
	scoreKeys
	otherKeys struct {
		Grading        strictyaml.Node `yaml:"grading"`
		GraderFlags    strictyaml.Node `yaml:"grader_flags"`
		InputFlags     inputArgs       `yaml:"input_validator_flags"`
		ValidatorFlags strictyaml.Node `yaml:"output_validator_flags"`
	}
	// draft has the keys that a draft may mix with these.
	draft caseKeys
}

type scoreKeys struct {
	OnReject    strictyaml.Node `yaml:"on_reject"`
	AcceptScore strictyaml.Node `yaml:"accept_score"`
	RejectScore strictyaml.Node `yaml:"reject_score"`
	Range       strictyaml.Node `yaml:"range"`
}

// onReject also has the oldest packages' names for its two values.
type onReject string

func (onReject) Choices() []string { return []string{"break", "continue", "first_error", "grade"} }

type grading string

func (grading) Choices() []string { return []string{"default", "custom"} }

// hasLegacyGroups says that a draft still has the keys of the version before it.
func (p *problemPackage) hasLegacyGroups() bool {
	var keys testdata
	return slices.ContainsFunc(p.under(dataDir), func(name string) bool {
		if path.Base(name) != legacyGroupFile {
			return false
		}
		node, _ := p.yaml(name, nil) // either reader reports a fault
		return slices.ContainsFunc(strictyaml.Keys(&keys.scoreKeys, &keys.otherKeys), func(key string) bool { return node.Lookup(key).Given() })
	})
}

func (p *problemPackage) readLegacyGroups() error {
	top, err := p.readTestdata(dataDir, p.grading)
	if err != nil {
		return err
	}
	if p.Root, err = p.groupOf(dataDir, top); err != nil {
		return err
	}
	for _, dir := range []string{sampleDir, secretDir} {
		groups, err := p.legacyGroup(dir, top)
		if err != nil {
			return err
		}
		switch ignored := dir == sampleDir && !p.Root.Custom && slices.Contains(top.graderFlags(), ignoreSample); {
		case !ignored:
			p.Root.Groups = append(p.Root.Groups, groups...)
		case p.Root.Break && len(groups) > 0 && groups[0].Accept == rank.IfAll: // judging then ends at a failed sample
			p.Root.Requires = []string{groups[0].Name}
		}
	}
	return nil
}

// legacyGroup lists a folder's cases, and returns its group, or none if it has no case.
func (p *problemPackage) legacyGroup(dir string, above testdata) ([]rank.Group, error) {
	cases, folders, listErr := p.contents(dir)
	data, err := p.readTestdata(dir, above)
	if err := cmp.Or(listErr, err); err != nil {
		return nil, err
	}
	group, groupErr := p.groupOf(dir, data)
	like, err := p.legacyListing(group.Name, data)
	if err := cmp.Or(groupErr, err); err != nil {
		return nil, err
	}
	p.Groups[group.Name] = p.scored(like)
	for _, l := range cases {
		own := data
		_, fileErr := p.fillCaseKeys(l.base()+".yaml", &own.draft)
		like, err := p.legacyListing(group.Name, own)
		if err := cmp.Or(fileErr, err, p.list(l, like, cmp.Or(own.draft.file, problemFile))); err != nil {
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
	if len(cases)+len(group.Groups)+p.generated[group.Name] == 0 {
		return nil, nil
	}
	return []rank.Group{group}, nil
}

// readTestdata reads a folder's file over the keys from above.
func (p *problemPackage) readTestdata(dir string, data testdata) (testdata, error) {
	file, targets := dir+"/"+legacyGroupFile, []any{&data.scoreKeys, &data.otherKeys}
	if p.Draft {
		targets = append(targets, &data.draft)
	}
	node, err := p.fill(file, targets...)
	if err != nil {
		return data, err
	}
	if !node.Lookup("output_validator_flags").IsNull() || !node.Lookup("output_validator_args").IsNull() {
		data.draft.file = file
	}
	if flags := node.Lookup("grader_flags"); dir != dataDir && flags.Given() && slices.Contains(data.graderFlags(), ignoreSample) {
		return data, flags.Errorf("ignore_sample belongs in %s/%s", dataDir, legacyGroupFile)
	}
	for _, value := range []strictyaml.Node{data.AcceptScore, data.RejectScore, data.Range} {
		if !p.Scoring && !value.IsNull() {
			return data, value.Errorf("this key needs `type: scoring` in %s", problemFile)
		}
	}
	return data, nil
}

func (t testdata) graderFlags() []string {
	var flags words
	_ = t.otherKeys.GraderFlags.Decode(&flags) // groupOf reports a fault
	return flags
}

func (p *problemPackage) groupOf(dir string, data testdata) (rank.Group, error) {
	var (
		onFailure onReject
		grader    grading
		flags     words
	)
	keys := data.otherKeys
	if err := cmp.Or(data.OnReject.Decode(&onFailure), keys.Grading.Decode(&grader), keys.GraderFlags.Decode(&flags)); err != nil {
		return rank.Group{}, err
	}
	group := rank.Group{Name: groupName(dir), Combine: rank.Sum, Break: onFailure != "continue" && onFailure != "grade"}
	var err error
	switch {
	case grader != "custom":
		err = readGraderFlags(&group, keys.GraderFlags, flags)
	case p.Grader == nil || !p.Scoring:
		err = keys.Grading.Errorf("this needs a program in graders/, and `type: scoring` in %s", problemFile)
	default:
		group.Custom, group.GraderArgs = true, flags
	}
	err = cmp.Or(err, readRange(&group, data.Range))
	return group, err
}

// legacyListing returns the settings of a group's cases.
func (p *problemPackage) legacyListing(group string, data testdata) (listedCase, error) {
	worth := scoreRule{Kind: kindFree, Accepted: 1}
	name, flags, err := p.validatorFlags(data.otherKeys.ValidatorFlags)
	err = cmp.Or(err, data.AcceptScore.Decode(&worth.Accepted), data.RejectScore.Decode(&worth.Rejected))
	keys := data.draft
	if keys.ValidatorArgs = slices.Concat(flags, keys.ValidatorArgs); data.otherKeys.InputFlags != nil {
		keys.InputArgs = data.otherKeys.InputFlags
	}
	l := p.listing(group, keys, worth)
	if len(p.Validators) > 1 {
		l.Validator = name
	}
	return l, err
}

// validatorFlags reads a map with a name and flags, or a string. The format calls
// that a validator's name, and packages use it for flags; it may be either.
func (p *problemPackage) validatorFlags(node strictyaml.Node) (validator string, flags []string, err error) {
	find := func(name string) string {
		if at := slices.IndexFunc(p.Validators, func(v ownProgram) bool { return v.isCalled(name) }); at >= 0 {
			return p.Validators[at].Path
		}
		return ""
	}
	var keys struct {
		Name  string `yaml:"name"`
		Flags words  `yaml:"flags"`
	}
	if written, _ := node.Scalar(); find(written) != "" {
		return find(written), nil, nil
	} else if _, notMap := node.Pairs(); notMap != nil {
		err = node.Decode(&keys.Flags)
	} else if err = node.Fill(&keys); err == nil && keys.Name != "" && find(keys.Name) == "" {
		err = node.Errorf("there is no output validator %s", text.Quote(keys.Name))
	}
	return find(keys.Name), keys.Flags, err
}

const ignoreSample = "ignore_sample"

var defaultGraderFlags = []string{"worst_error", "first_error", "always_accept", "sum", "avg", "min", "max", ignoreSample, "accept_if_any_accepted"}

func readGraderFlags(group *rank.Group, node strictyaml.Node, flags []string) error {
	for _, flag := range flags {
		switch flag {
		case "worst_error", "no_errors", "first_error":
			group.Accept, group.FirstError = rank.IfAll, flag == "first_error"
		case "always_accept":
			group.Accept = rank.Always
		case "sum", "avg", "min", "max":
			group.Combine = rank.Combine(flag)
		case ignoreSample, "accept_if_any_accepted":
		default:
			return node.Errorf("the default grader has no flag %s; %s", text.Quote(flag), human.Suggest(flag, defaultGraderFlags))
		}
	}
	if group.Accept == rank.IfAll && slices.Contains(flags, "accept_if_any_accepted") {
		group.Accept = rank.IfAny
	}
	return nil
}

func readRange(group *rank.Group, node strictyaml.Node) error {
	var ends words
	if err := node.Decode(&ends); err != nil || len(ends) == 0 {
		return err
	}
	low, lowErr := strconv.ParseFloat(ends[0], 64)
	high, highErr := strconv.ParseFloat(ends[len(ends)-1], 64)
	if ordered := low <= high; len(ends) != 2 || lowErr != nil || highErr != nil || !ordered {
		return node.Errorf("expected the lowest and the highest score, as in `0 100` or `0 inf`")
	}
	if !math.IsInf(low, 0) {
		group.Low = &low
	}
	if !math.IsInf(high, 0) {
		group.High = &high
	}
	return nil
}
