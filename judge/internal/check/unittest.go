package check

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/podium/podium/judge/internal/source"
)

// Python's unittest writes no report. It prints each failure, and then a summary.

var (
	unittestSummary = regexp.MustCompile(`(?m)^-{3,}\r?\nRan (\d{1,6}) tests? in \S+\s+(?:OK|FAILED|NO TESTS RAN)(.*)`)
	unittestCount   = regexp.MustCompile(`(?:\(|, )(failures|errors|skipped|unexpected successes)=(\d{1,6})`)
	// unittestFault matches the heading of a failure, with the test's name and its class.
	unittestFault = regexp.MustCompile(`(?m)^={3,}\r?\n(?:FAIL|ERROR): (\S+) \(([\w.]+)\)`)
	pythonError   = regexp.MustCompile(`(?m)^[\w.]+(?:Error|Exception|Exit)\b.*`)
	pythonTest    = regexp.MustCompile(`(?m)^[ \t]+(?:async )?def test`)
	pythonClass   = regexp.MustCompile(`(?m)^class `)
)

// readUnittest counts the tests of each run of unittest in a command's output.
func (k knownFiles) readUnittest(output string, files []*source.File, found *report) {
	files = source.Filter(files, func(f *source.File) bool { return f.Ext() == ".py" })
	if !slices.ContainsFunc(files, func(f *source.File) bool {
		return strings.Contains(f.Text, "TestCase") || strings.Contains(f.Text, "unittest")
	}) {
		return
	}
	summaries := unittestSummary.FindAllStringSubmatchIndex(output, -1)
	tests, failed, start := 0, 0, 0
	for _, at := range summaries {
		ran, _ := strconv.Atoi(output[at[2]:at[3]])
		faults := k.unittestFaults(output[start:at[0]], files, found)
		stated := 0
		for _, count := range unittestCount.FindAllStringSubmatch(output[at[4]:at[5]], -1) {
			n, _ := strconv.Atoi(count[2])
			if stated += n; count[1] == "skipped" {
				found.findings = append(found.findings, Finding{Text: "skipped: " + count[2]})
			}
		}
		// Each subtest that fails has a heading, and a test that is skipped has none.
		ran += faults.unstarted
		tests, failed, start = tests+ran, failed+min(faults.tests+faults.unstarted+max(stated-faults.headings, 0), ran), at[1]
	}
	if len(summaries) > 1 { // the code under test may have printed one
		declared := 0
		for _, file := range files {
			declared += declaredTests(file.Text)
		}
		tests = min(tests, max(declared, failed, 1))
	}
	found.hasTests, found.tests, found.passed = len(summaries) > 0, tests, tests-failed
}

// unittestFaults is what the failures of one run come to.
type unittestFaults struct {
	// tests are among those that the summary counts, and unstarted are not.
	headings, tests, unstarted int
}

func (k knownFiles) unittestFaults(output string, files []*source.File, found *report) (faults unittestFaults) {
	headings, seen := unittestFault.FindAllStringSubmatchIndex(output, -1), map[string]bool{}
	for i, at := range headings {
		name, owner, trace := output[at[2]:at[3]], output[at[4]:at[5]], output[at[1]:]
		if i+1 < len(headings) {
			trace = output[at[1]:headings[i+1][0]]
		}
		if faults.headings++; seen[name+" "+owner] {
			continue
		}
		seen[name+" "+owner] = true
		text := name + " failed"
		if causes := pythonError.FindAllString(trace, -1); len(causes) > 0 {
			text += ": " + causes[len(causes)-1]
		}
		found.findings = append(found.findings, k.placed(text, trace))
		switch {
		case len(seen) > mostFindings: // a flood of them would make the searches slow
			faults.tests++
		case name == "setUpClass" || name == "setUpModule":
			faults.unstarted += max(testsOf(owner, files), 1)
		case strings.Contains(owner, "._FailedTest"): // it stands for all tests of a module that did not load
			faults.tests, faults.unstarted = faults.tests+1, faults.unstarted+max(testsOf(name, files)-1, 0)
		default:
			faults.tests++
		}
	}
	return faults
}

// testsOf counts the tests of the module or class at the end of a dotted name.
func testsOf(dotted string, files []*source.File) int {
	name, tests := dotted[strings.LastIndex(dotted, ".")+1:], 0
	for _, file := range files {
		if path.Base(file.Path) == name+".py" {
			return declaredTests(file.Text)
		}
		for _, class := range pythonClass.Split(file.Text, -1) {
			if strings.HasPrefix(class, name+"(") {
				tests = max(tests, declaredTests(class))
			}
		}
	}
	return tests
}

func declaredTests(text string) int { return len(pythonTest.FindAllStringIndex(text, -1)) }
