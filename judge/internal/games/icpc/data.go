package icpc

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/game"
)

const (
	dataDir   = "data"
	sampleDir = "data/sample"
	secretDir = "data/secret"

	legacyGroupFile  = "testdata.yaml"
	currentGroupFile = "test_group.yaml"
	filesSuffix      = ".files"
)

// checkData are the folders whose cases test the validators, and no entry.
// The format has the first three, and BAPCtools has written the others.
var checkData = []string{
	"data/invalid_input", "data/invalid_output", "data/valid_output",
	"data/bad", "data/invalid_inputs", "data/invalid_outputs", "data/invalid_answer", "data/invalid_answers",
	"data/fuzz", "data/testing_tool_test",
}

// A Listing is a case that has not been read yet.
type Listing struct {
	// Name is its path under data/, less the extension.
	Name string
	// Origin is its input file, for messages.
	Origin string
	Settings

	input, answer string
}

func (l Listing) base() string { return dataDir + "/" + l.Name }

// groupName is the name of the group in a folder.
func groupName(dir string) string { return strings.TrimPrefix(strings.TrimPrefix(dir, dataDir), "/") }

// Case reads a listed case.
func (p *Package) Case(l Listing) (Case, error) {
	input, err := p.read(l.input)
	if err != nil {
		return Case{}, err
	}
	answer, err := p.read(l.answer)
	if err != nil {
		return Case{}, err
	}
	c, dir := NewCase(l.Settings, input, answer), l.base()+filesSuffix
	c.Files = map[string][]byte{}
	for _, name := range p.under(dir) {
		if c.Files[name[len(dir)+1:]], err = p.read(name); err != nil {
			return Case{}, err
		}
	}
	return c, nil
}

func (p *Package) readData() error {
	if !p.Legacy {
		p.dropMisnamed()
	}
	if err := p.checkLayout(); err != nil {
		return err
	}
	if p.Legacy {
		return p.readLegacyGroups()
	}
	return p.readCurrentGroups()
}

var validPath = regexp.MustCompile(`^[\w./-]+$`)

// dropMisnamed passes over test data such as "1 copy.in", as version 2025-09 demands.
func (p *Package) dropMisnamed() {
	p.names = slices.DeleteFunc(p.names, func(name string) bool {
		if !inside(name, dataDir) || validPath.MatchString(name) {
			return false
		}
		delete(p.byName, name)
		p.Misnamed = append(p.Misnamed, name)
		return true
	})
}

// checkLayout refuses what would otherwise be passed over in silence.
func (p *Package) checkLayout() error {
	own, other := currentGroupFile, legacyGroupFile
	if p.Legacy {
		own, other = other, own
	}
	judged := func(name string) bool { return inside(name, sampleDir) || inside(name, secretDir) }
	for _, name := range p.under(dataDir) {
		switch ext := strings.ToLower(path.Ext(name)); {
		case strings.Contains(name, filesSuffix+"/") && judged(name):
			if p.Legacy {
				return p.errorf(name, "a legacy package has no %s folders; add `problem_format_version: 2025-09` to %s", filesSuffix, problemFile)
			}
		case slices.ContainsFunc(checkData, func(dir string) bool { return inside(name, dir) }):
		case path.Base(name) == other:
			return p.errorf(name, "in this version of the format the file is %s; rename it, or check problem_format_version", own)
		case ext == ".in" && !judged(name):
			return p.errorf(name, "test cases belong in %s or %s; move it there, or out of %s", sampleDir, secretDir, dataDir)
		case ext != ".yaml" && ext != ".yml", path.Base(name) == own && (p.Legacy || judged(name)):
		case p.Legacy || ext == ".yml" || !p.has(strings.TrimSuffix(name, ext)+".in"):
			return p.errorf(name, "this file belongs to no test case or group in this version of the format; rename or remove it")
		}
	}
	return nil
}

func inside(name, dir string) bool { return strings.HasPrefix(name, dir+"/") }

// contents returns the cases and the folders right in a folder. The cases have no settings yet.
func (p *Package) contents(dir string) (cases []Listing, folders []string, err error) {
	inputs, answers := map[string]string{}, map[string]string{}
	var bases, attached []string
	for _, name := range p.under(dir) {
		child, _, isFolder := strings.Cut(name[len(dir)+1:], "/")
		ext := path.Ext(child)
		switch base := strings.TrimSuffix(name, ext); {
		case isFolder && ext == filesSuffix:
			attached = append(attached, dir+"/"+child)
		case isFolder && !disk.Ignored(child):
			folders = append(folders, dir+"/"+child)
		case !isFolder && strings.EqualFold(ext, ".in"):
			inputs[base], bases = name, append(bases, base)
		case !isFolder && strings.EqualFold(ext, ".ans"):
			answers[base], bases = name, append(bases, base)
		}
	}
	for _, folder := range attached {
		if inputs[strings.TrimSuffix(folder, filesSuffix)] == "" {
			return nil, nil, p.errorf(folder, "these files have no .in file of their name beside them; rename the folder, or remove it")
		}
	}
	for _, base := range slices.Compact(slices.Sorted(slices.Values(bases))) {
		l := Listing{Name: groupName(base), Origin: p.place(inputs[base]), input: inputs[base], answer: answers[base]}
		if err := p.checkCase(l); err != nil {
			return nil, nil, err
		}
		cases = append(cases, l)
	}
	return cases, slices.Compact(slices.Sorted(slices.Values(folders))), nil
}

func (p *Package) checkCase(l Listing) error {
	const forSettings = 1 << 20
	size := int64(forSettings)
	for _, name := range append(p.under(l.base()+filesSuffix), l.input, l.answer) {
		size += p.byName[name].size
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
func (p *Package) scored(settings Settings) Settings {
	if !p.Scoring {
		settings.Worth = Worth{Kind: Unscored, Accepted: 1}
	}
	return settings
}

// list adds a case with its settings, whose validator arguments come from a file.
func (p *Package) list(l Listing, settings Settings, from string) error {
	l.Settings = p.scored(settings)
	if len(p.Validator) == 0 {
		switch flags, err := ParseTokenFlags(l.ValidatorArgs); {
		case err != nil:
			return p.errorf(from, "%v", err)
		case flags.Repeated && !p.Legacy:
			return p.errorf(from, "a tolerance is set twice; keep one of them")
		case l.Worth.Kind == Unbounded:
			return p.errorf(path.Dir(l.input), "without a max_score these cases need a validator that gives a score; set one in %s", currentGroupFile)
		}
	}
	if inside(l.input, sampleDir) {
		p.Samples = append(p.Samples, l)
	} else {
		p.Secrets = append(p.Secrets, l)
	}
	return nil
}
