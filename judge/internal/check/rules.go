package check

import (
	"cmp"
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
