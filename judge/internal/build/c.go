package build

import (
	"cmp"
	"fmt"
	"path"
	"runtime"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/sandbox"
	"github.com/podium/podium/judge/internal/source"
)

// A cBuild is the build of a C or C++ entry with one compiler.
type cBuild struct {
	*job
	plan
	// name is empty unless the contest lists its compilers.
	name  string
	tool  Tool
	flags []string
	// units are compiled, in this order.
	units []*source.File
	// standard is the flag that picks the version of the language, if one does.
	standard string
}

func (j *job) buildC(p plan) error {
	builds, err := j.findCompilers(p)
	if err != nil {
		return err
	}
	units, err := j.prepareC(p)
	if err != nil {
		return err
	}
	j.usage.add(units...)
	var refusal error
	var accepted []CCompiler
	for i, b := range builds {
		b.units = units
		output := binary(fmt.Sprint("entry", i))
		if err := b.link(output); isFault(err) {
			j.noCache = j.noCache || lacksSomething.MatchString(j.result.Log)
			refusal = cmp.Or(refusal, err)
			j.result.Notes = append(j.result.Notes, b.name+" did not accept it")
			continue
		} else if err != nil {
			return err
		}
		j.add(Program{Compiler: b.name, Toolchain: b.tool.Version, Spec: sandbox.Spec{Command: []string{output}, Dir: j.tree.Dir, Read: b.tool.Read}})
		accepted = append(accepted, &b)
	}
	if len(j.result.Programs) == 0 {
		return refusal
	}
	return j.checkCRules(accepted)
}

// findCompilers wants every compiler of the contest, since the better result counts.
func (j *job) findCompilers(p plan) ([]cBuild, error) {
	var builds []cBuild
	for _, compiler := range j.req.Policy.Compilers {
		if argv := compiler.argv(); compiler.language() == p.language.name && len(argv) > 0 {
			tool, err := j.find(need{ToolQuery{Commands: argv[:1], Family: C}, "install it, or take it out of the contest's `compilers`"})
			if err != nil {
				return nil, err
			}
			builds = append(builds, cBuild{job: j, plan: p, name: compiler.title(), tool: tool, flags: slices.Concat(p.language.flags, argv[1:])})
		}
	}
	if len(builds) > 0 {
		return builds, nil
	}
	tool, err := j.find(p.language.tool)
	return []cBuild{{job: j, plan: p, tool: tool, flags: p.language.flags}}, err
}

// link builds the program. C++ that the current standard refuses gets a second
// chance under C++14, the last with `register` and exception lists.
func (b *cBuild) link(output string) error {
	standards := []string{"-std=gnu17"}
	if b.language.name == "cpp" {
		standards = []string{"-std=gnu++2a", "-std=gnu++14"}
		// A C++ entry may bring C files, which clang refuses under any C++ standard.
		if slices.ContainsFunc(b.units, func(unit *source.File) bool { return b.dialect(unit) == "c" }) {
			standards = slices.Insert(standards, 0, "")
		}
	}
	var first ending
	for i, standard := range standards {
		b.standard = standard
		end, err := b.attempt(b.command(b.units, append(b.linkFlags(), "-o", output)...))
		if err != nil {
			return err
		}
		if i == 0 || end.ok() {
			first = end
		}
		if end.Exit != 1 || end.Exceeded != "" || slices.ContainsFunc(b.flags, func(flag string) bool { return strings.HasPrefix(flag, "-std=") }) {
			break
		}
	}
	if first.log != "" && b.name != "" {
		b.result.Log += b.name + ":\n"
	}
	b.result.Log += first.log
	refusal := b.blame(cmp.Or(b.name, strings.Fields(b.tool.Version)[0]), first)
	return b.vouch(refusal, b.language.name, slices.Concat([]string{b.tool.Path}, b.flags), b.tool)
}

// command calls the compiler on units, with the last flags overruling all others.
func (b *cBuild) command(units []*source.File, last ...string) sandbox.Spec {
	command := []string{b.tool.Path, "-O2", "-pthread", "-include", ours("visualc.h")}
	if b.driven() {
		command = append(command, "-include", ours("podium.h"), "-Dmain="+OwnMain)
	}
	for _, folder := range includeFolders(b.tree) {
		if command = append(command, "-iquote", "./"+folder); path.Base(folder) == "include" {
			command = append(command, "-I", "./"+folder)
		}
	}
	command = append(command, "-I", source.Reserved)
	if b.standard != "" {
		command = append(command, b.standard)
	}
	for _, unit := range units {
		command = append(command, "-x", b.dialect(unit), unit.Arg())
	}
	return b.spec(slices.Concat(command, []string{"-x", "none"}, b.flags, b.req.DebugFlags, last), b.tool)
}

// dialect is the language of a unit. Headers and the drivers take the entry's.
func (b *cBuild) dialect(unit *source.File) string {
	if b.language.name == "c" || unit.Ext() == ".c" && path.Dir(unit.Path) != source.Reserved {
		return "c"
	}
	return "c++"
}

func (b *cBuild) linkFlags() []string {
	flags := []string{"-lm"}
	if runtime.GOOS == "windows" { // the compiler's own DLLs are not in a run's PATH
		flags = append(flags, "-static")
	}
	if runtime.GOOS == "linux" && b.driven() { // binding a library's functions is then over before `ready`
		flags = append(flags, "-Wl,-z,now")
	}
	return append(flags, stackFlags(runtime.GOOS, "", b.req.Stack)...)
}

// stackFlags set the main thread's stack on the systems where the linker does that.
func stackFlags(system, target string, size int64) []string {
	const macPage, macLargest = 16 << 10, 512 << 20
	switch {
	case size == 0:
	case system == "windows" && strings.HasSuffix(target, "msvc"):
		return []string{fmt.Sprintf("/STACK:%d", size)}
	case system == "windows":
		return []string{fmt.Sprintf("-Wl,--stack,%d", size)}
	case system == "darwin":
		return []string{fmt.Sprintf("-Wl,-stack_size,%#x", min((size+macPage-1)/macPage*macPage, macLargest))}
	}
	return nil
}
