package build

import (
	"bytes"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/check"
	"github.com/podium/podium/judge/internal/source"
)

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
			built = parsed != nil && !spareMain(p, file)
		}
		if built {
			packages[path.Join(name, folder)] = append(packages[path.Join(name, folder)], file)
		}
	}
	return packages
}

// checkRules notes the findings, and says whether the whole check could be made.
// Variables and calls are read from a second, unoptimized build, since an
// optimizer drops what it finds to be of no effect.
func (b *cBuild) checkRules() (bool, error) {
	check := check.C{Tree: b.tree, Tolerated: append([]string{"podium.h", "podium_call.h"}, visualHeaders...)}
	defer func() { b.result.Findings = append(b.result.Findings, check.Findings()...) }()
	for _, unit := range source.Filter(b.units, func(f *source.File) bool { return b.tree.Find(f.Path) != nil }) {
		text, err := b.product([]*source.File{unit}, "-E", "-dI")
		if text == nil {
			return false, err
		}
		check.Unit(strings.ReplaceAll(string(text), "\r\n", "\n"))
	}
	if source.Native() != source.Linux {
		return false, nil
	}
	// It never runs, and may lack what only an optimizer makes needless, such as the body of an `inline` in C.
	program, err := b.product(b.units, append(b.linkFlags(), "-O0", "-g", "-gdwarf-4", "-fno-lto", "-w", "-no-pie", "-Wl,--unresolved-symbols=ignore-all")...)
	return program != nil && check.Program(bytes.NewReader(program)) == nil, err
}

// product returns what the compiler writes with these flags, or nil if it fails.
func (b *cBuild) product(units []*source.File, flags ...string) ([]byte, error) {
	const largest = 256 << 20
	output := ours("check")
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
