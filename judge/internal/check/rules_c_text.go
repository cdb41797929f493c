package check

import (
	"bytes"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/podium/podium/judge/internal/build"
	"github.com/podium/podium/judge/internal/source"
)

// C checks an entry in C or C++: each unit, and then the linked program.
func (SourceRules) C(tree *source.Tree, tolerated []string, compilers []build.CCompiler) (findings []string, complete bool, err error) {
	complete = true
	for _, compiler := range compilers {
		c := cCheck{tree: tree, tolerated: tolerated}
		done, err := c.read(compiler)
		if c.callsMain && err == nil {
			c = cCheck{tree: tree, tolerated: tolerated, mainRuns: true}
			done, err = c.read(compiler)
		}
		if err != nil {
			return nil, false, err
		}
		findings, complete = append(findings, c.findings...), complete && done
	}
	return tidy(findings), complete, nil
}

// A cCheck checks what one compiler makes of an entry.
type cCheck struct {
	// tree is the entry. Nothing outside its files is a finding.
	tree *source.Tree
	// tolerated lists the headers that count as standard, beside those that are.
	tolerated []string
	// mainRuns holds the entry's own main to the rules too.
	mainRuns bool

	findings []string
	// callsMain says that code outside of that main refers to it.
	callsMain bool
	// suspects holds where each name stands that may be a call of the system's.
	suspects map[string][]place
}

func (c *cCheck) read(compiler build.CCompiler) (complete bool, err error) {
	for _, unit := range compiler.Units() {
		text, err := compiler.Preprocess(unit)
		if text == nil {
			return false, err
		}
		c.readUnit(strings.ReplaceAll(string(text), "\r\n", "\n"))
	}
	if source.Native() != source.Linux {
		return false, nil
	}
	program, err := compiler.LinkUnoptimized()
	return program != nil && c.readProgram(bytes.NewReader(program)) == nil, err
}

func (c *cCheck) report(at place, format string, args ...any) {
	c.findings = append(c.findings, at.finding(format, args...))
}

// own returns the entry's file that a compiler calls by this name, or nil.
func (c *cCheck) own(name string) *source.File {
	name = path.Clean(strings.ReplaceAll(name, `\`, "/"))
	if inside, ok := strings.CutPrefix(name, strings.ReplaceAll(c.tree.Dir, `\`, "/")+"/"); ok {
		name = inside
	}
	return c.tree.Find(name)
}

var (
	lineMarker    = regexp.MustCompile(`^# (\d+) ("(?:\\.|[^"\\])*")`)
	lineDirective = regexp.MustCompile(`(?m)^[ \t]*(?:#|%:)[ \t]*(?:line\b|\d)`)
	include       = regexp.MustCompile(`^#\s*(?:include|include_next|import)\s*["<]([^">]+)[">]`)
	openMP        = regexp.MustCompile(`^\s*#\s*pragma\s+(omp|acc)\b`)
	assembler     = regexp.MustCompile(`\b(?:asm|__asm|__asm__)\b(?:\s*(?:[({]|$)|\s+(?:volatile|__volatile__|__volatile|inline|goto)\b)`)
	intrinsic     = regexp.MustCompile(`\b(?:__builtin_(?:ia32|neon|arm|aarch64|sve|altivec|riscv)_\w+|_mm(?:256|512)?_\w+\s*\()`)
	attribute     = regexp.MustCompile(`(?:__attribute(?:__)?\s*\(\(|\[\[\s*(?:using\s+)?_*gnu).*\b_*(constructor|ifunc|section)_*\b`)
	identifier    = regexp.MustCompile(`\b[a-z_]\w*`)
)

// readUnit reads what the preprocessor printed for one unit, with its includes shown (-dI).
func (c *cCheck) readUnit(preprocessed string) {
	texts, places := map[*source.File]*strings.Builder{}, map[*source.File][]int{}
	var file *source.File
	var name string
	number := 0
	for line := range strings.Lines(preprocessed) {
		if marker := lineMarker.FindStringSubmatch(line); marker != nil {
			if number, _ = strconv.Atoi(marker[1]); marker[2] != name {
				unquoted, _ := strconv.Unquote(marker[2])
				name, file = marker[2], c.own(unquoted)
			}
			continue
		}
		if file != nil {
			if texts[file] == nil {
				texts[file] = new(strings.Builder)
			}
			texts[file].WriteString(line)
			places[file] = append(places[file], number)
		}
		number++
	}
	for file, text := range texts {
		c.checkText(file, text.String(), places[file])
	}
	for _, file := range slices.Concat(slices.Collect(maps.Keys(texts)), c.firstFile(preprocessed)) {
		// After such a line the compiler no longer says truly where code stands.
		if span := lineDirective.FindStringIndex(file.Code()); span != nil {
			c.report(place{file.Path, 1 + strings.Count(file.Code()[:span[0]], "\n")}, "a #line directive, which hides code from this check")
		}
	}
}

// firstFile returns the unit itself, which the first line names.
func (c *cCheck) firstFile(preprocessed string) []*source.File {
	if marker := lineMarker.FindStringSubmatch(preprocessed); marker != nil {
		if name, _ := strconv.Unquote(marker[2]); c.own(name) != nil {
			return []*source.File{c.own(name)}
		}
	}
	return nil
}

// checkText reads the preprocessed lines of one file, which have these numbers.
func (c *cCheck) checkText(file *source.File, text string, numbers []int) {
	expanded := &source.File{Path: file.Path, Text: text}
	checked := expanded.Code()
	if !c.mainRuns {
		checked = withoutOwnMain(expanded)
		c.callsMain = c.callsMain || useOfMain.MatchString(checked)
	}
	code := strings.Split(checked, "\n")
	for i, line := range strings.Split(text, "\n")[:len(numbers)] {
		at := place{file.Path, numbers[i]}
		if named := include.FindStringSubmatch(line); named != nil && strings.HasPrefix(code[i], "#") {
			c.checkInclude(at, named[1])
		} else {
			c.checkLine(at, code[i])
		}
	}
}

// useOfMain matches a call of the entry's own main, or its address, but no declaration and no member of that name.
var useOfMain = regexp.MustCompile(`(?:[^\w\s.>:]|[^-]>|[^:]:|\b(?:return|else|do)\s)\s*(?:::\s*)?` + build.OwnMain + `\b`)

// withoutOwnMain blanks the main that would start a program, which one in a namespace or a class does not.
func withoutOwnMain(file *source.File) string {
	before := func(offset int) string { return strings.TrimSpace(file.Code()[:offset]) }
	isScope := func(brace int) bool { return !strings.HasSuffix(before(brace), "extern") }
	code := []byte(file.Code())
	for _, definition := range file.Definitions(build.OwnMain) {
		if slices.ContainsFunc(definition.Blocks, isScope) || strings.HasSuffix(before(definition.Offset), "::") {
			continue
		}
		for i, depth, ended := definition.Offset, 0, false; i < len(code) && !ended; i++ {
			switch code[i] {
			case '\n':
				continue
			case '{':
				depth++
			case '}':
				depth--
				ended = depth == 0
			}
			code[i] = ' '
		}
	}
	return string(code)
}

func (c *cCheck) checkLine(at place, code string) {
	if openMP.MatchString(code) {
		c.report(at, "OpenMP")
	}
	if assembler.MatchString(code) {
		c.report(at, "inline assembler")
	}
	if name := intrinsic.FindString(code); name != "" {
		c.report(at, "the intrinsic %s", strings.TrimRight(name, " \t("))
	}
	if match := attribute.FindStringSubmatch(code); match != nil {
		c.report(at, "the attribute %s, by which code runs before `ready`", match[1])
	}
	for _, name := range identifier.FindAllString(code, -1) {
		if slices.Contains(threadNames, name) || slices.Contains(systemCalls, name) {
			if c.suspects == nil {
				c.suspects = map[string][]place{}
			}
			c.suspects[name] = append(c.suspects[name], at)
		}
	}
}

func (c *cCheck) checkInclude(at place, header string) {
	brought := func(f *source.File) bool {
		return f.Path == path.Join(path.Dir(at.file), header) || strings.HasSuffix("/"+f.Path, "/"+path.Clean(header))
	}
	switch {
	case slices.Contains(standardHeaders, header) || slices.Contains(c.tolerated, header) || slices.ContainsFunc(c.tree.Files, brought):
	case strings.HasSuffix(header, "intrin.h") || strings.HasPrefix(header, "arm_"):
		c.report(at, "intrinsics from <%s>", header)
	case header == "omp.h":
		c.report(at, "OpenMP from <%s>", header)
	case header == "pthread.h":
		c.report(at, "threads from <%s>", header)
	default:
		c.report(at, "<%s> is not part of the standard library", header)
	}
}
