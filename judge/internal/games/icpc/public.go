package icpc

import (
	"path"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/podium/podium/judge/internal/store"
)

// spoilers are the keys that contestants do not get.
var spoilers = []string{"constants", "keywords", "description", "hint"}

// sampleEndings are those of the files that show a sample. Its description and
// its illustration are for the judges.
var sampleEndings = []string{".in", ".ans", ".out", ".interaction", ".statement", ".download"}

// StatementDir is the folder of the problem statement, which may have the other version's name.
func (p *Package) StatementDir() string {
	own, other := "statement", "problem_statement"
	if p.Legacy {
		own, other = other, own
	}
	if len(p.under(own)) == 0 && len(p.under(other)) > 0 {
		return other
	}
	return own
}

// forJudging says that a sample's file is not meant to be seen, since another stands in for it.
func (p *Package) forJudging(name string) bool {
	ext := strings.ToLower(path.Ext(name))
	if ext != ".in" && ext != ".ans" {
		return false
	}
	base := name[:len(name)-len(ext)]
	return p.Interactive && p.Legacy || p.has(base+".interaction") || p.has(name+".download") || ext == ".ans" && p.has(base+".out")
}

// Public returns the files that contestants may have: the statement, the
// attachments and the samples. With judging, they make a package of their own.
func (p *Package) Public(judging bool) (map[string][]byte, error) {
	public := map[string][]byte{}
	for _, name := range p.names {
		var err error
		switch base, ext := path.Base(name), strings.ToLower(path.Ext(name)); {
		// Some tools keep the solution's slides beside the statement.
		case inside(name, p.StatementDir()) && !strings.Contains(strings.ToLower(name), "/solution"):
			if public[name], err = p.read(name); ext == ".md" {
				public[name] = []byte(p.constants.Replace(string(public[name])))
			} else if ext == ".tex" {
				public[name] = []byte(p.latexConstants.Replace(string(public[name])))
			}
		case !judging && inside(name, sampleDir) && !strings.Contains(name, filesSuffix+"/") && p.forJudging(name):
		case inside(name, "attachments"),
			inside(name, sampleDir) && (slices.Contains(sampleEndings, ext) || strings.Contains(name, filesSuffix+"/")):
			public[name], err = p.read(name)
		case judging && ext == ".yaml" && (name == problemFile || name == dataDir+"/"+base || inside(name, sampleDir)):
			public[name], err = p.withoutSpoilers(name)
		}
		if err != nil {
			return nil, err
		}
	}
	if judging {
		dir := p.validatorPath
		if p.has(dir) {
			dir = path.Dir(dir)
		}
		for _, file := range p.Validator {
			public[dir+"/"+file.Path] = file.Data
		}
	}
	return public, nil
}

// withoutSpoilers drops a YAML file's comments too.
func (p *Package) withoutSpoilers(name string) ([]byte, error) {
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
		if !slices.Contains(spoilers, strings.ToLower(pair.Name)) {
			kept[pair.Name] = pair.Value
		}
	}
	return yaml.Marshal(kept)
}

// Starters returns the folders in attachments/starters/, by their names.
func (p *Package) Starters() (map[string]store.Tree, error) {
	starters := map[string]store.Tree{}
	for _, dir := range p.children("attachments/starters") {
		var err error
		if starters[path.Base(dir)], err = p.program(dir); err != nil {
			return nil, err
		}
	}
	return starters, nil
}
