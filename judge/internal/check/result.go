package check

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/build"
	"github.com/podium/podium/judge/internal/human"
)

// The bounds of what a result keeps.
const (
	mostFindings   = 50
	longestFinding = 400
	longestLog     = 8 << 10
)

// A Result is what came of one check of one entry.
type Result struct {
	Name   string `json:"name"`
	Passed bool   `json:"passed"`
	// Share is the part of the check's points that the entry earned, from 0 to 1.
	Share float64 `json:"share"`
	// Summary is one line in the judge's own words, as in "7 of 9 tests passed".
	Summary string `json:"summary"`
	// Findings and Log may hold anything that the entry's code printed.
	Findings []Finding `json:"findings,omitempty"`
	Log      string    `json:"log,omitempty"`
	Secret   bool      `json:"secret,omitempty"`
	// Error is the cause of the judge's failure. Nothing else then counts.
	Error string `json:"error,omitempty"`
	// Unchecked says that the judge has no means to do the check on such an entry. It neither passes nor fails.
	Unchecked bool `json:"unchecked,omitempty"`
	// NoTest says that the check wants tests, and that none ran.
	NoTest bool `json:"no_test,omitempty"`
	// Tools has what the result depends on beside its job. Only the journal keeps it.
	Tools []build.ToolUse `json:"-"`
}

// A Finding is one fault. File is empty and Line is 0 where they are not known.
type Finding struct {
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
	Text string `json:"text"`
}

func (f Finding) String() string {
	switch {
	case f.File == "":
		return f.Text
	case f.Line == 0:
		return f.File + ": " + f.Text
	}
	return fmt.Sprintf("%s:%d: %s", f.File, f.Line, f.Text)
}

// Failed is the result of a check that the judge could not do.
func (s Spec) Failed(cause string) Result {
	return Result{Name: s.Name, Secret: s.Secret, Summary: "the judge could not run it", Error: cause}
}

// NotRun is the result of a check of an entry that gives it nothing to work on.
func (s Spec) NotRun(why string) Result {
	return Result{Name: s.Name, Secret: s.Secret, Summary: notRun + why}
}

const notRun = "not run: "

// Skipped says that the entry gave the check nothing to work on.
func (r Result) Skipped() bool { return strings.HasPrefix(r.Summary, notRun) }

// Verdict is pass, fail, unchecked or judge-error.
func (r Result) Verdict() string {
	switch {
	case r.Error != "":
		return "judge-error"
	case r.Unchecked:
		return "unchecked"
	case r.Passed:
		return "pass"
	}
	return "fail"
}

// ForEntrant returns what the entry's owner may see. The entry's code can read a
// secret check's files and print them, so only the summary is left of such a check.
func (r Result) ForEntrant() Result {
	if r.Secret {
		r.Findings, r.Log = nil, ""
	}
	if r.Error != "" {
		r.Error = r.Summary // the cause may name the judge's paths
	}
	return r
}

// Safe spells out the control characters in all that the entry may have written.
func (r Result) Safe() Result {
	r.Log, r.Error, r.Findings = human.SafeText(r.Log), human.SafeLine(r.Error), slices.Clone(r.Findings)
	for i, f := range r.Findings {
		r.Findings[i] = Finding{human.SafeLine(f.File), f.Line, human.SafeLine(f.Text)}
	}
	return r
}

// Write prints the result for a person.
func (r Result) Write(w io.Writer) {
	r = r.Safe()
	fmt.Fprintf(w, "\nCheck %s: %s: %s\n", human.SafeLine(r.Name), r.Verdict(), r.Summary)
	if r.Error != "" && r.Error != r.Summary {
		fmt.Fprintf(w, "  %s\n", r.Error)
	}
	for _, finding := range r.Findings {
		fmt.Fprintf(w, "  %s\n", finding)
	}
	if strings.TrimSpace(r.Log) == "" {
		return
	}
	fmt.Fprintln(w, "  It printed:")
	for line := range strings.Lines(strings.Trim(r.Log, "\n")) {
		fmt.Fprintln(w, strings.TrimRight("    "+line, " \n"))
	}
}

// trimmed bounds what is stored of a result.
func (r Result) trimmed() Result {
	if more := len(r.Findings) - mostFindings; more > 0 {
		r.Findings = append(r.Findings[:mostFindings:mostFindings], Finding{Text: fmt.Sprintf("and %d more", more)})
	}
	for i, finding := range r.Findings {
		r.Findings[i].Text = shorten(strings.Join(strings.Fields(finding.Text), " "), longestFinding)
	}
	r.Log = shorten(r.Log, longestLog)
	return r
}

// shorten keeps the head and the tail of a text.
func shorten(text string, longest int) string {
	if len(text) > longest {
		text = text[:longest/2] + " [...] " + text[len(text)-longest/2:]
	}
	return strings.ToValidUTF8(text, "\uFFFD")
}
