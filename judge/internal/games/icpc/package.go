package icpc

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/podium/podium/judge/internal/rank"
	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/judge/internal/strictyaml"
	"github.com/podium/podium/reference/text"
)

// [Open] reads the ICPC problem package format, in its versions legacy
// and 2025-09, into one shape. Opening a package reads its YAML files and lists
// the rest, so that test data of any size is read one case at a time. What the
// judge cannot honour is refused by name.


const (
	problemFile = "problem.yaml"
	// A legacy package has no key for its time limit, and tools keep it in these.
	timeLimitFile = ".timelimit"
	domjudgeFile  = "domjudge-problem.ini"
)

// A Package is a problem package.
type Package struct {
	Legacy, Interactive, Scoring bool
	// Minimize says that the lower score is the better.
	Minimize bool
	Limits   Limits
	// Languages has the codes of those that are allowed, or is empty for all.
	Languages []string
	// Validator is the custom output validator. It is empty for the default one.
	Validator store.Tree
	// Root holds the test groups of a scoring problem.
	Root rank.Group
	// Samples and Secrets are in the order of their names.
	Samples, Secrets []Listing
	// Misnamed lists the files in data/ that do not count, for a character in their names.
	Misnamed []string
	// Loose has the settings of an input from outside: those of a sample without a YAML file.
	Loose Settings

	*files
	constants, latexConstants *strings.Replacer
	// custom and flags are the legacy keys validation and validator_flags.
	custom bool
	flags  []string
	// validatorPath is where the custom validator lies.
	validatorPath string
}

// Open reads the package in a folder or a zip.
func Open(path string) (*Package, error) {
	listed, err := listFiles(path)
	if err != nil {
		return nil, err
	}
	p := &Package{files: listed, constants: strings.NewReplacer(), latexConstants: strings.NewReplacer()}
	for _, step := range []func() error{p.readProblem, p.readTimeLimitFiles, p.refuseFolders, p.readValidator, p.readData} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	p.Loose = p.scored(p.Loose)
	return p, nil
}

// Errorf returns an error about one of the package's files or folders.
func (p *Package) Errorf(name, format string, args ...any) error {
	return p.errorf(name, format, args...)
}

// unsupported is the refusal of a feature.
func unsupported(feature string) string {
	return "podium does not support " + feature + "; docs/packages.md lists what it refuses"
}

// yaml reads a file that may be absent.
func (p *Package) yaml(name string, keys []string) (strictyaml.Node, error) {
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
func (p *Package) fill(name string, targets ...any) (strictyaml.Node, error) {
	node, err := p.yaml(name, strictyaml.Keys(targets...))
	if err != nil {
		return node, err
	}
	return node, node.Fill(targets...)
}

var iniTimeLimit = regexp.MustCompile(`(?m)^\s*timelimit\s*=\s*['"]?([^'"\s]*)`)

func (p *Package) readTimeLimitFiles() error {
	for _, name := range []string{timeLimitFile, domjudgeFile} {
		if p.Limits.Time != 0 || !p.has(name) {
			continue
		}
		data, err := p.read(name)
		if err != nil {
			return err
		}
		written := strings.TrimSpace(text.Decode(data))
		if name == domjudgeFile {
			match := iniTimeLimit.FindStringSubmatch(written)
			if match == nil {
				continue
			}
			written = match[1]
		}
		seconds, err := strconv.ParseFloat(written, 64)
		if err != nil || quantity(seconds).Validate() != nil {
			return p.errorf(name, "expected the time limit in seconds, such as 2.5, found %s", text.Quote(written))
		}
		p.Limits.Time = quantity(seconds).seconds()
	}
	return nil
}

func (p *Package) refuseFolders() error {
	for _, refused := range [][2]string{
		{"include", "included files"}, {"graders", "custom graders"},
		{"static_validator", "static validators"}, {"output_visualizer", "output visualizers"},
	} {
		if len(p.children(refused[0])) > 0 {
			return p.errorf(refused[0], "%s", unsupported(refused[1]))
		}
	}
	return nil
}

// Unused lists the package's folders that serve to check its own data, which podium does not do.
func (p *Package) Unused() []string {
	return slices.DeleteFunc(slices.Concat([]string{"input_validators", "input_format_validators"}, checkData),
		func(dir string) bool { return len(p.children(dir)) == 0 })
}

// Hash changes with any file that could change how long an example takes.
func (p *Package) Hash() (string, error) {
	sum := sha256.New()
	fmt.Fprintln(sum, p.Validator.Hash())
	for _, name := range slices.Concat([]string{problemFile}, p.under("data"), p.under("submissions")) {
		fmt.Fprintf(sum, "%q %d\n", name, p.byName[name].size)
		if err := p.copy(sum, name); err != nil {
			return "", err
		}
	}
	return fmt.Sprintf("%x", sum.Sum(nil)), nil
}
