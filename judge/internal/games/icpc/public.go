package icpc

import (
	"maps"
	"path"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/podium/podium/judge/internal/build"
	"github.com/podium/podium/judge/internal/store"
)

const attachmentsDir = "attachments"

// spoilers are the keys that contestants do not get.
var spoilers = []string{"constants", "keywords", "description", "hint"}

// sampleEndings are those of the files that show a sample. Its description and
// its illustration are for the judges.
var sampleEndings = []string{".in", ".ans", ".out", ".interaction", ".statement", ".download"}

// public returns the files that contestants may have: the statement, the attachments
// and the samples. With judging, and with its programs, they make a package of their own.
func (p *problemPackage) public(judging bool) (map[string][]byte, error) {
	public, err := p.statement()
	for _, name := range p.names {
		switch ext := strings.ToLower(path.Ext(name)); {
		case err != nil:
			return nil, err
		case p.broken(name), !judging && inside(name, sampleDir) && p.forJudging(name):
		case inside(name, attachmentsDir),
			inside(name, sampleDir) && (slices.Contains(sampleEndings, ext) || ext == hintEnding && (p.Legacy || p.Draft) || strings.Contains(name, filesSuffix+"/")):
			public[name], err = p.read(name)
		case judging && ext == ".yaml" && (name == problemFile || name == dataDir+"/"+p.groupFile || inside(name, sampleDir)):
			public[name], err = p.withoutSpoilers(name)
		}
	}
	return public, err
}

// judgingPrograms lists those that have a part in a run or its score.
func (p *problemPackage) judgingPrograms() []ownProgram {
	programs := slices.Clone(p.Validators)
	for _, program := range []*ownProgram{p.StaticValidator, p.Grader, p.Visualizer} {
		if program != nil {
			programs = append(programs, *program)
		}
	}
	return programs
}

// addPrograms adds the judging programs and the included files.
func (p *problemPackage) addPrograms(files map[string][]byte) error {
	include, err := p.source(includeDir)
	for _, program := range append(p.judgingPrograms(), include) {
		for _, file := range program.Files {
			files[program.Dir+"/"+file.Path] = file.Data
		}
	}
	return err
}

// withoutSpoilers drops a YAML file's comments and unknown keys too.
func (p *problemPackage) withoutSpoilers(name string) ([]byte, error) {
	node, err := p.yaml(name, nil)
	if err != nil {
		return nil, err
	}
	pairs, err := node.Pairs()
	if err != nil {
		return nil, err
	}
	kept := map[string]any{}
	for _, pair := range pairs {
		if p.Unused[name+": "+pair.Name] == "" && !slices.Contains(spoilers, strings.ToLower(pair.Name)) {
			kept[pair.Name] = pair.Value
		}
	}
	return yaml.Marshal(kept)
}

// starters returns the code templates, by language. Each language without one has the default.
func (p *problemPackage) starters() map[string]store.Tree {
	starters := map[string]store.Tree{}
	for _, dir := range []string{attachmentsDir + "/starters", attachmentsDir + "/templates"} {
		// What cannot be read has no bearing on a verdict.
		if found, err := p.byLanguage(dir); err != nil {
			p.Unused[dir+"/"] = err.Error()
		} else {
			maps.Copy(starters, found)
		}
	}
	for _, language := range build.LanguageNames() {
		if starters[language] == nil {
			starters[language] = starters["default"]
		}
	}
	return starters
}
