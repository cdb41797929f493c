package icpc

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/disk"
)

const (
	dataDir   = "data"
	sampleDir = "data/sample"
	secretDir = "data/secret"

	legacyGroupFile  = "testdata.yaml"
	currentGroupFile = "test_group.yaml"
	filesSuffix      = ".files"
)

// The folders whose cases test the validators, and no entry. The first of each
// is the format's, and BAPCtools has written the others.
var (
	invalidInputDirs  = []string{"data/invalid_input", "data/invalid_inputs", "data/bad"}
	invalidOutputDirs = []string{"data/invalid_output", "data/invalid_outputs"}
	validOutputDirs   = []string{"data/valid_output", "data/valid_outputs"}
	otherToolsDirs    = []string{"data/invalid_answer", "data/invalid_answers", "data/fuzz", "data/testing_tool_test"}
)

var (
	sourceEndings = []string{".c", ".cc", ".cpp", ".cxx", ".h", ".hpp", ".go", ".java", ".kt", ".py", ".rs", ".sh", ".bash"}
	// noCaseEndings are those of files that cannot be test data: programs, notes and pictures.
	noCaseEndings = append([]string{".md", ".tex", ".pdf", ".desc", ".hint", ".png", ".jpg", ".jpeg", ".svg"}, sourceEndings...)
)

func inside(name, dir string) bool { return strings.HasPrefix(name, dir+"/") }

// noCase says that a file cannot be test data. A case's own folder of files may hold any.
func noCase(name string) bool {
	return slices.Contains(noCaseEndings, strings.ToLower(path.Ext(name))) && !strings.Contains(name, filesSuffix+"/")
}

func judged(name string) bool { return inside(name, sampleDir) || inside(name, secretDir) }

// checkLinks refuses a link that cannot be followed where judging would need what it leads to.
// Single files of programs are refused when they are read.
func (p *problemPackage) checkLinks() error {
	needed := []string{dataDir, sampleDir, secretDir, includeDir, "graders", "output_validator", "output_validators", "static_validator"}
	for _, name := range p.names {
		mayBeData := judged(name) && !disk.Ignored(path.Base(name)) && !noCase(name)
		if p.broken(name) && (slices.Contains(needed, name) || mayBeData) {
			return p.errorf(name, "%v", errBroken)
		}
	}
	return nil
}

// checkLayout refuses what would otherwise be passed over in silence.
func (p *problemPackage) checkLayout() error {
	p.groupFile = currentGroupFile
	if p.Legacy || p.Draft && slices.ContainsFunc(p.under(dataDir), func(name string) bool { return path.Base(name) == legacyGroupFile }) {
		p.groupFile = legacyGroupFile
	}
	unjudged := slices.Concat(invalidInputDirs, invalidOutputDirs, validOutputDirs, otherToolsDirs)
	var misnamed []string
	for _, name := range p.under(dataDir) {
		switch {
		case disk.Ignored(path.Base(name)) && !strings.EqualFold(path.Ext(name), ".in"):
		case slices.ContainsFunc(unjudged, func(dir string) bool { return inside(name, dir) }):
		case !p.Legacy && !validPath.MatchString(name) && inside(name, secretDir) && !noCase(name):
			return p.errorf(name, "the format ignores this file, since a name has only a-z, A-Z, 0-9 and _.- and starts with no dash; rename or remove it")
		case !p.Legacy && !validPath.MatchString(name):
			misnamed, p.Unused[name] = append(misnamed, name), misnamedCause
		default:
			if err := p.checkDataFile(name); err != nil {
				return err
			}
		}
	}
	p.drop(misnamed)
	return nil
}

const misnamedCause = "the format ignores a name with more than a-z, A-Z, 0-9 and _.-"

// dropMisnamed takes such files as "validate (copy).cpp" out of the programs that judge.
func (p *problemPackage) dropMisnamed() error {
	var misnamed []string
	for _, dir := range []string{"output_validator", staticTool, visualizerTool, includeDir} {
		for _, name := range p.under(dir) {
			// The format's own list of languages has an ending with pluses.
			if !p.Legacy && !validPath.MatchString(strings.TrimSuffix(name, "++")) {
				misnamed, p.Unused[name] = append(misnamed, name), misnamedCause
			}
		}
	}
	p.drop(misnamed)
	return nil
}

var validPath = regexp.MustCompile(`^(\w[\w.-]*(/|$))+$`)

func (p *problemPackage) checkDataFile(name string) error {
	switch base, ext := path.Base(name), strings.ToLower(path.Ext(name)); {
	case strings.Contains(name, filesSuffix+"/") && judged(name):
		if p.Legacy {
			return p.errorf(name, "a legacy package has no %s folders; add `problem_format_version: 2025-09` to %s", filesSuffix, problemFile)
		}
	case base == p.groupFile && (judged(name) || path.Dir(name) == dataDir):
	case (base == legacyGroupFile || base == currentGroupFile) && base != p.groupFile:
		return p.errorf(name, "in this version of the format the file is %s; rename it, or check problem_format_version", p.groupFile)
	case ext == ".in" && !judged(name):
		return p.errorf(name, "test cases belong in %s or %s; move it there, or out of %s", sampleDir, secretDir, dataDir)
	case ext == ".yml", ext == ".yaml" && (p.Legacy || !p.ofACase(name)):
		if judged(name) || path.Dir(name) == dataDir && base != "generators.yaml" {
			return p.errorf(name, "this file belongs to no test case or group in this version of the format; rename or remove it")
		}
	case strings.HasPrefix(base, p.groupFile+"."), strings.EqualFold(base, "Makefile"): // the setter's own
	case inside(name, secretDir) && ext != ".in" && ext != ".ans" && !noCase(name) && !p.ofACase(name):
		return p.errorf(name, "this file would be ignored, since it belongs to no test case; a case is NAME.in with NAME.ans, so rename it or move it out of %s", secretDir)
	}
	return nil
}

// caseEndings are those of the further files that the format gives a case.
var caseEndings = append([]string{".yaml"}, standInEndings...)

// ofACase says that a file is one of those, beside an input of its name.
func (p *problemPackage) ofACase(name string) bool {
	return slices.ContainsFunc(caseEndings, func(ending string) bool {
		base, found := strings.CutSuffix(name, ending)
		return found && (p.has(base+".in") || p.has(base+".IN") || p.has(base+".In"))
	})
}
