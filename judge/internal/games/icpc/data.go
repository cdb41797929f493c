package icpc

import (
	"path"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/game"
)

// A listedCase is a case that has not been read yet.
type listedCase struct {
	// Name is its path under data/, less the extension.
	Name string
	// Origin is its input file, for messages.
	Origin string
	caseSettings
	// FullFeedback says that a secret case is shown to an entrant who fails it.
	FullFeedback bool

	// input and answer are empty for a static validation case.
	input, answer string
	inputArgs     inputArgs
	// hint is the text of its .hint file. It is no part of the stored case, which a seal commits to.
	hint string
}

func (l listedCase) base() string { return dataDir + "/" + l.Name }

// groupName is the name of the group in a folder.
func groupName(dir string) string { return strings.TrimPrefix(strings.TrimPrefix(dir, dataDir), "/") }

// Case reads a listed case.
func (p *problemPackage) Case(l listedCase) (testCase, error) {
	if l.Static {
		return testCase{caseSettings: l.caseSettings}, nil
	}
	input, err := p.read(l.input)
	if err != nil {
		return testCase{}, err
	}
	var answer []byte
	if l.answer != "" {
		if answer, err = p.read(l.answer); err != nil {
			return testCase{}, err
		}
	}
	c, dir := newCase(l.caseSettings, input, answer), l.base()+filesSuffix
	c.Files = map[string][]byte{}
	for _, name := range p.under(dir) {
		if c.Files[name[len(dir)+1:]], err = p.read(name); err != nil {
			return testCase{}, err
		}
	}
	if l.FullFeedback || inside(l.base(), sampleDir) {
		c.StandIns, err = p.standIns(l.base())
	}
	return c, err
}

// readData may be called again, once more cases are to be generated.
func (p *problemPackage) readData() error {
	p.Samples, p.Secrets, p.Groups = nil, nil, map[string]listedCase{}
	read := p.readCurrentGroups
	if p.Legacy || p.hasLegacyGroups() {
		read = p.readLegacyGroups
	}
	err := read()
	byName := func(a, b listedCase) int { return strings.Compare(a.Name, b.Name) }
	slices.SortFunc(p.Samples, byName)
	slices.SortFunc(p.Secrets, byName)
	return err
}

// contents returns the cases and the folders right in a folder. The cases have no settings yet.
func (p *problemPackage) contents(dir string) (cases []listedCase, folders []string, err error) {
	inputs, answers := map[string]string{}, map[string]string{}
	var bases, attached []string
	for _, name := range p.under(dir) {
		child, _, isFolder := strings.Cut(name[len(dir)+1:], "/")
		ext := path.Ext(child)
		switch base := strings.TrimSuffix(name, ext); {
		case isFolder && ext == filesSuffix:
			attached = append(attached, dir+"/"+child)
		case isFolder:
			folders = append(folders, dir+"/"+child)
		case strings.EqualFold(ext, ".in") && inputs[base] != "", strings.EqualFold(ext, ".ans") && answers[base] != "":
			return nil, nil, p.errorf(name, "another file has this name in other letter case, and only one would be used; rename or remove one of them")
		case strings.EqualFold(ext, ".in"):
			inputs[base], bases = name, append(bases, base)
		case strings.EqualFold(ext, ".ans"):
			answers[base], bases = name, append(bases, base)
		}
	}
	for _, folder := range attached {
		if inputs[strings.TrimSuffix(folder, filesSuffix)] == "" {
			return nil, nil, p.errorf(folder, "these files have no .in file of their name beside them; rename the folder, or remove it")
		}
	}
	for _, base := range slices.Compact(slices.Sorted(slices.Values(bases))) {
		l := listedCase{Name: groupName(base), Origin: p.place(inputs[base]), input: inputs[base], answer: answers[base]}
		if err := p.checkCase(l); err != nil {
			return nil, nil, err
		}
		cases = append(cases, l)
	}
	return cases, slices.Compact(slices.Sorted(slices.Values(folders))), nil
}

func (p *problemPackage) checkCase(l listedCase) error {
	const forSettings = 1 << 20
	size := int64(forSettings)
	for _, name := range append(p.under(l.base()+filesSuffix), l.input, l.answer) {
		size += p.byName[name].size
	}
	for _, ending := range standInEndings {
		size += p.byName[l.base()+ending].size
	}
	switch {
	case l.input == "":
		return p.errorf(l.answer, "this answer has no .in file beside it; add that, or remove this")
	case l.answer == "":
		return p.errorf(l.input, "this input has no .ans file beside it; add one, which may be empty if the validator needs none")
	case size > game.MaxLevelSize:
		return p.errorf(l.input, "the files of this case are past the limit of %d MiB", (game.MaxLevelSize-forSettings)>>20)
	}
	return nil
}

// scored takes the worth from the settings of a pass-fail problem.
func (p *problemPackage) scored(l listedCase) listedCase {
	if !p.Scoring {
		l.Worth = scoreRule{Kind: kindUnscored, Accepted: 1}
	}
	return l
}

// list adds a case with the settings of another, whose validator arguments come from a file.
func (p *problemPackage) list(l, like listedCase, from string) error {
	like.Name, like.Origin, like.input, like.answer = l.Name, l.Origin, l.input, l.answer
	if err := p.checkSettings(p.scored(like), from); err != nil {
		return err
	}
	like.hint = p.hintOf(l)
	if inside(l.base(), sampleDir) {
		p.Samples = append(p.Samples, p.scored(like))
	} else {
		p.Secrets = append(p.Secrets, p.scored(like))
	}
	return nil
}

func (p *problemPackage) checkSettings(l listedCase, from string) error {
	if l.Static || len(p.Validators) == 1 {
		return nil
	}
	if len(p.Validators) > 1 {
		if l.Validator == "" && (p.Interactive || p.MultiPass) {
			return p.errorf("output_validators", "an entry can talk with only one validator; keep one, or name it in output_validator_flags")
		}
		return nil
	}
	switch flags, err := parseTokenFlags(l.ValidatorArgs); {
	case err != nil:
		return p.errorf(from, "%v", err)
	case flags.repeated && p.groupFile == currentGroupFile:
		return p.errorf(from, "a tolerance is set twice; keep one of them")
	case l.Worth.Kind == kindUnbounded:
		return p.errorf(dataDir+"/"+l.Group, "without a max_score these cases need a validator that gives a score; set one in %s", p.groupFile)
	}
	return nil
}

// checkSecrets refuses a round without secret cases, or with a group that would give its score for nothing.
func (p *problemPackage) checkSecrets() error {
	if len(p.Secrets)+len(p.generated) == 0 {
		return p.errorf(secretDir, "there is no test case here; a round needs some, and `podium test` runs on the samples alone")
	}
	for _, group := range p.Root.Groups {
		member := func(l listedCase) bool { return inside(l.Name, group.Name) }
		if p.Scoring && inside(group.Name, "secret") && p.generated[group.Name] == 0 && !slices.ContainsFunc(p.Secrets, member) {
			return p.errorf(dataDir+"/"+group.Name, "this group has no test case; add one, or remove the folder")
		}
	}
	return nil
}
