package build

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/source"
)

const linkerCauses = `undefined (?:reference to|symbol)|multiple definition of|duplicate symbol|cannot find -l|unable to find library|` + staticDataCauses

// staticDataCauses are a linker's words for variables that lie too far apart.
const staticDataCauses = `relocation truncated to fit|relocation \w+ out of range|failed to convert GOTPCREL relocation`

var (
	// diagnostic matches an error's line, but not the source that a compiler quotes below it.
	diagnostic = regexp.MustCompile(`(?m)^(?:.*(?:` + linkerCauses + `)|(?:[^\s].*)?(?:\berror(?:\[\w+\])?:|Error:|\.go:\d+(?::\d+)?: )|\S.*: \*\*\* (?:missing separator|No rule to make)).*$`)
	// linkerSummary is what a compiler adds to the linker's own message.
	linkerSummary = regexp.MustCompile("(?m)error: (ld returned|linker command failed|linking with `)")
	// harmless matches lines that look like errors: warnings, and numbered lines of source.
	harmless    = regexp.MustCompile(`^\s*\d+ +\||^(\S+: )?(warning|note): `)
	linkerCause = regexp.MustCompile(`(?:` + linkerCauses + `).*`)
	staticData  = regexp.MustCompile(staticDataCauses)
	// Rust gives the position after the message, and Python before it.
	position = regexp.MustCompile(`--> (.+)|File "(.+)", line (\d+)`)
	// located matches a message that begins with a file and a line.
	located = regexp.MustCompile(`^([^:]+):(\d+):`)
	// temporaryObject is a name that differs in each build, and tells the entrant nothing.
	temporaryObject = regexp.MustCompile(`^(= note: )?(\S*[/-]ld(\.\w+)?: )?(\S+\.o: ?)?(\(\.\S+\): )?|; \S+\.o:.*first defined here`)
	// refusedArgument is a compiler's message about its command line, such as a flag that only another one has.
	refusedArgument = regexp.MustCompile(`^[\w+.-]+: (fatal )?error: (unrecognized command.line option|unknown argument|unsupported option|no such file or directory:|\S+: No such file)`)
)

// diagnostics returns the lines of a log that name the cause of an error.
func diagnostics(log string) []string {
	var lines []string
	for _, span := range diagnostic.FindAllStringIndex(log, -1) {
		line := strings.TrimPrefix(strings.TrimSpace(log[span[0]:span[1]]), "./")
		if harmless.MatchString(line) || linkerSummary.MatchString(line) {
			continue
		}
		switch {
		case staticData.MatchString(line):
			line = "the static data is too large to link (" + linkerCause.FindString(line) + ")"
		case linkerCause.MatchString(line):
			line = temporaryObject.ReplaceAllString(line, "")
		case len(lines) > 0:
		case strings.HasPrefix(line, "error"):
			if at := position.FindStringSubmatch(log[span[1]:]); at != nil && at[1] != "" {
				line = at[1] + ": " + line
			}
		default:
			if at := position.FindStringSubmatch(log[:span[0]]); at != nil && at[2] != "" {
				line = at[2] + ":" + at[3] + ": " + line
			}
		}
		lines = append(lines, line)
	}
	return lines
}

// firstDiagnostic returns the line of a log that best names the cause of a failure.
func firstDiagnostic(log string) string {
	if lines := diagnostics(log); len(lines) > 0 {
		return lines[0]
	}
	lines := slices.DeleteFunc(strings.Split(log, "\n"), func(line string) bool { return line == "" || line[0] == '#' })
	// A linker's last words come just before the compiler's summary.
	if at := slices.IndexFunc(lines, linkerSummary.MatchString); at > 0 {
		return lines[at-1]
	}
	return strings.Join(lines[:min(len(lines), 1)], "")
}

// causeIn returns the line of a failed step's log that may be published. The entry's own commands may
// print anything, so of theirs only a message of the linker or make counts, or one about an argument or a file of the entry.
func (j *job) causeIn(log string) string {
	if !j.own {
		return firstDiagnostic(log)
	}
	for _, line := range diagnostics(log) {
		at := located.FindStringSubmatch(line)
		if linkerCause.MatchString(line) || refusedArgument.MatchString(line) || strings.Contains(line, ": *** No rule to make") ||
			at != nil && slices.ContainsFunc(j.tree.Files, func(f *source.File) bool { return path.Base(f.Path) == path.Base(at[1]) }) {
			return strings.TrimPrefix(line, "make: ")
		}
	}
	return ""
}

var recipeError = regexp.MustCompile(`(?m)^\S*make\S*: \*\*\* \[([^:\n]+):(\d{1,6}): ([\w./-]+)\] Error (\d{1,3})$`)

// failedRecipe names the line of the entry's Makefile at which make first failed.
func (j *job) failedRecipe(log string) string {
	at := recipeError.FindStringSubmatch(log)
	if at == nil || !slices.ContainsFunc(j.tree.Files, func(f *source.File) bool { return path.Base(f.Path) == at[1] && source.Mentions(f.Text, at[3]) }) {
		return ""
	}
	return at[1] + ":" + at[2] + ": the command for `" + at[3] + "` failed with exit status " + at[4]
}
