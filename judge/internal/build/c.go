package build

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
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
	// standard has the flags that pick the version of the language, if any do.
	standard string
	// searchAll lets an include in angle brackets find a header in any of the entry's folders.
	searchAll bool
	// mergeVariables adds [commonFlag].
	mergeVariables bool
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
		if err := b.linkProject(output); isFault(err) {
			j.noCache = j.noCache || lacksSomething.MatchString(j.result.Log)
			refusal = cmp.Or(refusal, err)
			j.result.Notes = append(j.result.Notes, b.name+" did not accept it")
			continue
		} else if err != nil {
			return err
		}
		j.add(Program{Compiler: b.name, Toolchain: b.tool.Version, Spec: j.nativeSpec([]string{output}, b.tool)})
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
			tool, err := j.find(compiler.requirement())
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

// standards lists the versions of each language in the order in which they are tried: the
// newest finished one, the draft, and then older ones, such as the last with `register`.
var standards = map[string][]string{
	"c":   {"-std=gnu2x", "-std=gnu17 " + oldC},
	"cpp": {"-std=gnu++2b", "-std=gnu++2c", "-std=gnu++2a", "-std=gnu++17", "-std=gnu++14"},
}

// oldC lets pass what compilers only warned of before gcc 14 and clang 16.
const oldC = "-Wno-error=implicit-int -Wno-error=implicit-function-declaration -Wno-error=int-conversion -Wno-error=incompatible-pointer-types"

// unknownStandard is how gcc and clang refuse one that is too new for them.
var unknownStandard = regexp.MustCompile(`\A\S+: error: (unrecognized|invalid value).*-std=`)

// link builds the program under the first standard that accepts it. If none does,
// the message is that of the one that came furthest, or else of the first.
func (b *cBuild) link(output string) error {
	tried := standards[b.language.name]
	switch {
	case slices.ContainsFunc(b.flags, func(flag string) bool { return strings.HasPrefix(flag, "-std=") }):
		tried = []string{""}
	case slices.ContainsFunc(b.units, func(unit *source.File) bool { return b.dialect(unit) == "c" }) && b.language.name == "cpp":
		tried = append([]string{""}, tried...) // clang refuses a C file under any C++ standard
	}
	var shown stepResult
	for i, standard := range tried {
		b.standard = standard
		end, err := b.attempt(b.command(b.units, append(b.linkFlags(), "-o", output)...))
		if err != nil {
			return err
		}
		compiled := end.ok() || linkerSummary.MatchString(end.log)
		if i == 0 || compiled || unknownStandard.MatchString(shown.log) {
			shown = end
		}
		if end.Exit != 1 || end.Exceeded != "" || compiled {
			break
		}
	}
	if shown.log != "" && b.name != "" {
		b.result.Log += b.name + ":\n"
	}
	b.result.Log += shown.log
	return b.faultOf(cmp.Or(b.name, strings.Fields(b.tool.Version)[0]), shown)
}

// command calls the compiler on units, with the last flags overruling all others.
func (b *cBuild) command(units []*source.File, last ...string) sandbox.Spec {
	command := []string{b.tool.Path, "-O2", "-pthread", "-include", reservedPath("visualc.h")}
	command = append(command, b.define("-D"+onlineJudge)...)
	if b.driven() {
		command = append(command, "-include", reservedPath("podium.h"), "-Dmain="+OwnMain)
	}
	for _, folder := range includeFolders(b.tree) {
		if command = append(command, "-iquote", "./"+folder); b.searchAll || path.Base(folder) == "include" {
			command = append(command, "-I", "./"+folder)
		}
	}
	command = append(command, "-I", source.Reserved)
	command = append(command, strings.Fields(b.standard)...)
	if b.mergeVariables {
		command = append(command, commonFlag)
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
