package check

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/podium/podium/judge/internal/human"
)

// SourceRules checks sources for what a speed contest forbids: state that is kept
// outside the call, code that runs before `ready`, threads, assembler and
// intrinsics, and libraries that are not standard. It reads what the compiler
// made of a source, so that comments, unused macros and constant tables raise no alarm.
type SourceRules struct{}

// MarshalJSON brings [Revision] into the key of a build, which keeps what the rules found.
func (SourceRules) MarshalJSON() ([]byte, error) { return strconv.AppendInt(nil, Revision, 10), nil }

// RulesName is the name of the check that a game's source rules are.
const RulesName = "rules"

// Rules is that check.
var Rules = Spec{Name: RulesName, Rules: true}

// runRules asks the builder, which shows the sources to [SourceRules] while it has the compiler's products.
func (r Runner) runRules(ctx context.Context, entry Entry) (Result, error) {
	built, err := r.Builder.Build(ctx, entry.Dir, entry.Request, entry.Interface)
	if err != nil {
		return Result{}, err
	}
	if len(built.Programs) == 0 {
		return Result{}, fmt.Errorf("the entry built once, but not on this machine: %s", built.Failure)
	}
	return OfRules(built.Findings, built.Unchecked), nil
}

// OfRules turns the findings of [SourceRules] into a result.
func OfRules(lines []string, unchecked bool) Result {
	if len(lines) == 0 && unchecked {
		return Result{Name: RulesName, Unchecked: true, Summary: "the source rules cannot be checked in full in this kind of entry"}
	}
	var findings []Finding
	for _, line := range lines {
		finding := Finding{Text: line}
		if match := findingPlace.FindStringSubmatch(line); match != nil {
			finding.Line, _ = strconv.Atoi(match[2])
			finding.File, finding.Text = match[1], line[len(match[0]):]
		}
		findings = append(findings, finding)
	}
	result := Rules.byFindings(findings)
	result.Name = RulesName
	return result
}

// A place is a line in one of the entry's files.
type place struct {
	file string
	line int
}

func (p place) finding(format string, args ...any) string {
	return human.SafeLine(fmt.Sprintf("%s:%d: %s", p.file, p.line, fmt.Sprintf(format, args...)))
}

var findingPlace = regexp.MustCompile(`^(.*?):(\d+): `)

// tidy sorts findings by file and line, and drops repeats and all past the fiftieth.
func tidy(findings []string) []string {
	places := map[string]place{}
	for _, finding := range findings {
		if match := findingPlace.FindStringSubmatch(finding); match != nil {
			line, _ := strconv.Atoi(match[2])
			places[finding] = place{match[1], line}
		}
	}
	slices.SortFunc(findings, func(a, b string) int {
		return cmp.Or(cmp.Compare(places[a].file, places[b].file), cmp.Compare(places[a].line, places[b].line), cmp.Compare(a, b))
	})
	findings = slices.Compact(findings)
	return findings[:min(len(findings), mostFindings)]
}
