package build

import (
	"os"
	"path"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/source"
)

// OwnMain is what the build renames a function entry's main to. Unless the entry calls it, it never runs, and may do as it likes.
const OwnMain = "podium_own_main"

// A SourceChecker holds an entry to a game's source rules, with what only its
// build knows. Each finding is a line "file:line: what".
type SourceChecker interface {
	// Go checks the package root. Packages maps the entry's import paths to their files.
	Go(packages map[string][]*source.File, root string, driven bool) []string
	// C checks an entry in C or C++, and says whether the whole check could be
	// made. The tolerated headers count as standard.
	C(tree *source.Tree, tolerated []string, compilers []CCompiler) (findings []string, complete bool, err error)
}

// A CCompiler is a compiler that accepted an entry. Its products are nil where it fails.
type CCompiler interface {
	// Units lists the entry's own translation units.
	Units() []*source.File
	// Preprocess returns a unit's text, with its includes shown (-dI).
	Preprocess(unit *source.File) ([]byte, error)
	// LinkUnoptimized returns the program with its debug information, since an
	// optimizer drops what it finds to be of no effect.
	LinkUnoptimized() ([]byte, error)
}

// goPackages maps the import path of each of the module's packages to what would be built of it.
func (j *job) goPackages(p plan, module, name string) map[string][]*source.File {
	packages := map[string][]*source.File{}
	for _, file := range j.tree.Files {
		folder, inside := strings.CutPrefix(path.Dir(file.Path)+"/", module+"/")
		if !inside && module != "." {
			continue
		}
		built := slices.Contains(machineCode, file.Ext())
		if file.Ext() == ".go" {
			parsed, _ := parseGo(file)
			built = parsed != nil && !isUnusedMain(p, file)
		}
		if built {
			packages[path.Join(name, folder)] = append(packages[path.Join(name, folder)], file)
		}
	}
	return packages
}

// checkCRules notes the findings in what these compilers built.
func (j *job) checkCRules(compilers []CCompiler) error {
	if j.iface.SourceRules == nil {
		return nil
	}
	findings, complete, err := j.iface.SourceRules.C(j.tree, append([]string{"podium.h", "podium_call.h"}, visualHeaders...), compilers)
	j.result.Findings, j.result.Unchecked = findings, j.own || !complete
	return err
}

func (b *cBuild) Units() []*source.File {
	return source.Filter(b.units, func(f *source.File) bool { return b.tree.Find(f.Path) != nil })
}

func (b *cBuild) Preprocess(unit *source.File) ([]byte, error) {
	return b.product([]*source.File{unit}, "-E", "-dI")
}

func (b *cBuild) LinkUnoptimized() ([]byte, error) {
	// It never runs, and may lack what only an optimizer makes needless, such as the body of an `inline` in C.
	return b.product(b.units, append(b.linkFlags(), "-O0", "-g", "-gdwarf-4", "-fno-lto", "-w", "-no-pie", "-Wl,--unresolved-symbols=ignore-all")...)
}

// product returns what the compiler writes with these flags, or nil if it fails.
func (b *cBuild) product(units []*source.File, flags ...string) ([]byte, error) {
	const largest = 256 << 20
	output := reservedPath("check")
	end, err := b.attempt(b.command(units, append(flags, "-o", output)...))
	if err != nil || !end.ok() {
		return nil, err
	}
	var data []byte
	if info, err := os.Stat(b.tree.Abs(output)); err != nil {
		return nil, err
	} else if info.Size() <= largest {
		if data, err = os.ReadFile(b.tree.Abs(output)); err != nil {
			return nil, err
		}
	}
	return data, os.Remove(b.tree.Abs(output))
}
