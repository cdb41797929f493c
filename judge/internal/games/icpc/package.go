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
	"github.com/podium/podium/reference/text"
)

const (
	problemFile = "problem.yaml"
	// A legacy package has no key for its time limit, and tools keep it in these.
	timeLimitFile = ".timelimit"
	domjudgeFile  = "domjudge-problem.ini"
)

// A problemPackage is a problem package of any version, in one shape. Opening it reads its
// YAML files and its programs, and lists the rest, so that test data of any size is
// read one case at a time.
type problemPackage struct {
	Title string
	// Legacy and Draft are both false for the version 2025-09.
	Legacy, Draft                                 bool
	Interactive, Scoring, MultiPass, SubmitAnswer bool
	// ReadOnly says that entries may not write to their working folder.
	ReadOnly bool
	// Minimize says that the lower score is the better.
	Minimize bool
	Limits   statedLimits
	// Languages has those that are allowed, or is empty for all.
	Languages []string
	// Validators are the custom output validators. There are none for the default one.
	Validators []ownProgram
	// Each of these is nil unless the package has it.
	StaticValidator, Visualizer, Grader *ownProgram
	// Include has the files that are added to entries, in a folder for each language.
	Include store.Tree
	// Root holds the test groups of a scoring problem.
	Root rank.Group
	// Samples and Secrets are in the order of their names.
	Samples, Secrets []listedCase
	// Groups has, by the name of each group, the settings of a case without a YAML file.
	Groups map[string]listedCase
	// Unused says, by its place, why a file or a key is passed over.
	Unused map[string]string

	*files
	constants, latexConstants *strings.Replacer
	// custom, flags and grading are the legacy keys validation, validator_flags and grading.
	custom  bool
	flags   []string
	grading testdata
	// groupFile is the name of the file with a group's settings.
	groupFile string
	// generated counts, by the name of a group, the cases that a round adds to it.
	generated map[string]int
}

// openPackage reads the package in a folder or a zip.
func openPackage(path string) (*problemPackage, error) {
	listed, err := listFiles(path)
	if err != nil {
		return nil, err
	}
	p := &problemPackage{
		files: listed, constants: strings.NewReplacer(), latexConstants: strings.NewReplacer(),
		Unused: map[string]string{}, generated: map[string]int{},
	}
	steps := []func() error{p.readProblem, p.readTimeLimitFiles, p.checkLinks, p.dropMisnamed, p.readPrograms, p.readInclude, p.checkLayout, p.readData}
	for _, step := range steps {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return p, nil
}

var iniTimeLimit = regexp.MustCompile(`(?m)^\s*timelimit\s*=\s*['"]?([^'"\s]*)`)

func (p *problemPackage) readTimeLimitFiles() error {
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

// Hash changes with any file that could change how long an example takes.
func (p *problemPackage) Hash() (string, error) {
	sum := sha256.New()
	var programs store.Tree
	for _, validator := range p.Validators {
		programs = append(programs, validator.Files...)
	}
	fmt.Fprintln(sum, append(programs, p.Include...).Hash())
	for _, name := range slices.Concat([]string{problemFile}, p.under(dataDir), p.under(examplesDir)) {
		if fmt.Fprintf(sum, "%q %d\n", name, p.byName[name].size); p.broken(name) {
			continue
		}
		if err := p.copy(sum, name); err != nil {
			return "", err
		}
	}
	return fmt.Sprintf("%x", sum.Sum(nil)), nil
}
