package build

import (
	"regexp"
	"strings"

	"github.com/podium/podium/judge/internal/source"
)

// An edit replaces a range of a source's bytes.
type edit struct {
	start, end int
	text       string
}

// A scope is what the code between two braces belongs to.
type scope struct {
	outer *scope
	// global says that a main here starts the program, and inVoidMain that a return here ends a `void main`.
	global, inVoidMain bool
	// returning is the offset after a return whose semicolon is yet to come, or 0.
	returning int
}

var (
	mainToken = regexp.MustCompile(`(?m)^[ \t]*#[ \t]*(?:if|el|endif|define)|[{};]|\breturn\b|(\bvoid\s+(?:__cdecl\s+)?)?\b(?:main|_tmain)\s*\(`)
	// oldParameters is the rest of a head in the style of K&R, as in `main(argc) int argc; {`.
	oldParameters    = regexp.MustCompile(`^[\w\s,]+\)\s*(?:\w[^{};()]*;\s*){1,4}\{`)
	lambdaSpecifiers = regexp.MustCompile(`(?:\s|\b(?:mutable|noexcept|constexpr)\b|->[^()]*)*$`)
	classHead        = regexp.MustCompile(`\b(?:struct|class|union)\b[^()]*$`)
)

// A cMain says whether code defines the main that starts a program.
type cMain int

const (
	mainAbsent cMain = iota
	// mainUnderIf is often a module's own test, which the preprocessor leaves out.
	mainUnderIf
	mainPresent
)

func mainOf(file *source.File) cMain {
	defined, _ := scanMain(file.Code())
	return defined
}

func definesMain(file *source.File) bool { return mainOf(file) != mainAbsent }

// scanMain says whether C or C++ code defines the main that starts a program, which one
// in a namespace or a class does not. The edits make a `void main` return 0.
func scanMain(code string) (defined cMain, edits []edit) {
	current := &scope{global: true}
	var atIf []*scope
	var named, void, nested bool // the first two hold from a main's name to its body
	var statement, headEnd, macroEnd int
	for _, span := range mainToken.FindAllStringSubmatchIndex(code, -1) {
		start, end := span[0], span[1]
		switch token := strings.TrimLeft(code[start:end], "# \t"); token {
		case "if":
			atIf = append(atIf, current)
		case "el": // each branch may open the same block
			if len(atIf) > 0 {
				current = atIf[len(atIf)-1]
			}
		case "endif":
			atIf = atIf[:max(len(atIf)-1, 0)]
		case "define":
			macroEnd = max(macroEnd, end)
			for macroEnd < len(code) && (code[macroEnd] != '\n' || code[macroEnd-1] == '\\') {
				macroEnd++
			}
		case "{":
			head := strings.TrimSpace(code[statement:start])
			current = &scope{
				outer: current, global: current.global && strings.HasSuffix(head, "extern"),
				inVoidMain: void || current.inVoidMain && !opensOtherFunctions(head),
			}
			if named && len(atIf) == 0 {
				defined = mainPresent
			} else if named {
				defined = max(defined, mainUnderIf)
			}
			named, void, statement = false, false, end
		case "}":
			if statement = end; current.outer != nil {
				current = current.outer
			}
		case "return":
			if current.inVoidMain && start >= macroEnd {
				current.returning = end
			}
		case ";":
			if from := current.returning; from > 0 && strings.TrimSpace(code[from:start]) == "" {
				edits = append(edits, edit{start, start, " 0"})
			} else if from > 0 { // `return solve();`
				edits = append(edits, edit{start, start, ", 0"})
			}
			if current.returning, statement = 0, end; start >= headEnd {
				named, void = false, false
			}
		default:
			before, isVoid := strings.TrimRight(code[:start], " \t\r\n"), span[2] >= 0
			if isVoid && (current.global || strings.HasSuffix(before, "friend")) {
				edits = append(edits, edit{start, start + len("void"), "signed"}) // a macro may have taken `int`
			}
			if !current.global {
				nested = true
			} else if isVoid || strings.TrimRight(before[max(len(before)-1, 0):], ":.,=(") != "" || before == "" {
				const longestHead = 400
				named, void = true, isVoid && start >= macroEnd
				headEnd = end + len(oldParameters.FindString(code[end:min(end+longestHead, len(code))]))
			}
		}
	}
	if nested && current.outer != nil { // where a brace is missing, only the compiler can tell
		defined = mainPresent
	}
	return defined, edits
}

// opensOtherFunctions says that a brace after this text, inside a function, opens a lambda or a class.
func opensOtherFunctions(head string) bool {
	if classHead.MatchString(head) {
		return true
	}
	end := lambdaSpecifiers.FindStringIndex(head)[0]
	for depth := 0; end > 0 && (depth > 0 || head[end-1] == ')'); {
		switch end--; head[end] {
		case ')':
			depth++
		case '(':
			depth--
		}
	}
	head = strings.TrimSpace(head[:end])
	return strings.HasSuffix(head, ">") || strings.HasSuffix(head, "]") && !strings.HasSuffix(head, "]]")
}
