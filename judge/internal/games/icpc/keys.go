package icpc

import (
	"regexp"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/strictyaml"
)

// yaml reads a file that may be absent.
func (p *problemPackage) yaml(name string, keys []string) (strictyaml.Node, error) {
	if !p.has(name) {
		return strictyaml.Node{}, nil
	}
	data, err := p.read(name)
	if err != nil {
		return strictyaml.Node{}, err
	}
	if name != problemFile {
		data = []byte(p.constants.Replace(string(data)))
	}
	return strictyaml.Parse(p.place(name), data, keys)
}

// fill reads a file that may be absent into structs.
func (p *problemPackage) fill(name string, targets ...any) (strictyaml.Node, error) {
	node, err := p.yaml(name, strictyaml.Keys(targets...))
	if err != nil {
		return node, err
	}
	return node, p.fillKnown(name, node, targets...)
}

// fillKnown is [strictyaml.Node.Fill], but it only notes an unknown key that cannot bear on a verdict.
func (p *problemPackage) fillKnown(file string, node strictyaml.Node, targets ...any) error {
	known := strictyaml.Keys(targets...)
	pairs, _ := node.Pairs() // Fill reports a fault
	for _, pair := range pairs {
		if key := strings.ToLower(pair.Name); !slices.Contains(known, key) && !mayBear(key) {
			node, p.Unused[file+": "+pair.Name] = node.Without(key), "the format has no such key, and it has no bearing on a verdict"
		}
	}
	return node.Fill(targets...)
}

// bearingKeys are keys of any version that decide verdicts or scores.
var bearingKeys = []string{
	"problem_format_version", "type", "limits", "languages", "constants", "validation", "validator_flags", "grading", "scoring",
	"args", "range", "on_reject", "require_pass", "full_feedback", "objective",
}

var (
	bearingWord = regexp.MustCompile(`limit|time|memory|output|validat|check|interact|pass|scor|point|weight|grad|aggreg|toleran|sensitiv|flags|args`)
	// otherToolsKey is for a program of the setter's, which judges no entry.
	otherToolsKey = regexp.MustCompile(`^(answer|input)_`)
)

// mayBear says that an unknown key could be a misplaced or misspelled one that decides verdicts.
func mayBear(key string) bool {
	nearest, distance := human.Nearest(key, bearingKeys)
	return !otherToolsKey.MatchString(key) && (bearingWord.MatchString(key) || nearest != "" && distance <= min(2, len(nearest)/3))
}

// words is a list of arguments, or one string with spaces between them.
type words []string

func (w *words) UnmarshalNode(node strictyaml.Node) error {
	if written, isString := node.Scalar(); isString {
		*w = strings.Fields(written)
		return nil
	}
	var list []string
	err := node.Decode(&list)
	*w = list
	return err
}

// inputArgs are the arguments of the input validators, by their names. The name "" stands for all.
type inputArgs map[string]words

func (a *inputArgs) UnmarshalNode(node strictyaml.Node) error {
	var all words
	pairs, notMap := node.Pairs()
	if notMap != nil {
		err := node.Decode(&all)
		*a = inputArgs{"": all}
		return err
	}
	if name, _ := node.Lookup("name").Scalar(); name != "" && node.Lookup("flags").Given() { // the legacy form
		pairs = []strictyaml.Pair{{Name: name, Value: node.Lookup("flags")}}
	}
	*a = inputArgs{}
	for _, pair := range pairs {
		var own words
		if err := pair.Value.Decode(&own); err != nil {
			return err
		}
		(*a)[pair.Name] = own
	}
	return nil
}

func (a inputArgs) of(validator ownProgram) []string {
	for name, args := range a {
		if name == "" || validator.isCalled(name) {
			return args
		}
	}
	return nil
}
