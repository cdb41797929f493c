package check

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/podium/podium/judge/internal/source"
)

// A test program that crashes or exits leaves no report, or one without the tests that it
// never came to. Those count too, and the tests that it had passed by then earn their share.

var gtestLine = regexp.MustCompile(`\[==========\] (?:Running (\d+) tests? from|\d+ tests? from .* (ran)\.)|\[ RUN      \] (\S+)|\[       OK \] (\S+)`)

// addUnfinishedGTests reads what GoogleTest printed in each program that did not come to its end.
func (r *report) addUnfinishedGTests(output string) {
	announced, passed, running := 0, 0, ""
	end := func() {
		if announced > 0 {
			r.hasTests, r.tests, r.passed = true, r.tests+announced, r.passed+min(passed, announced-1)
			r.findings = append(r.findings, Finding{Text: strings.TrimSuffix("the test program crashed or exited in "+running, " in ")})
		}
	}
	for _, match := range gtestLine.FindAllStringSubmatch(output, -1) {
		switch {
		case match[1] != "":
			end()
			announced, _ = strconv.Atoi(match[1][:min(len(match[1]), 6)])
			passed, running = 0, ""
		case match[2] != "":
			announced = 0
		case match[3] != "":
			running = match[3]
		case match[4] == running:
			passed, running = passed+1, ""
		}
	}
	end()
}

var (
	goTestFunction = regexp.MustCompile(`(?m)^func (Test\w*)\(\w+ \*testing\.T\)`)
	goCutShort     = regexp.MustCompile(`"Output":"(panic: |fatal error: |exit status |signal: )|\[(build|setup) failed\]`)
	goTestStart    = regexp.MustCompile(`"Action":"run",.*"Test":"(Test\w*)"`)
)

// addUnstartedGoTests counts the declared tests that never began, if a test ended its program or a package did not build.
func (r *report) addUnstartedGoTests(output string, files []*source.File) {
	started := map[string]bool{}
	for _, match := range goTestStart.FindAllStringSubmatch(output, -1) {
		started[match[1]] = true
	}
	if len(started) == 0 || !goCutShort.MatchString(output) {
		return
	}
	for _, file := range source.Filter(files, func(f *source.File) bool { return strings.HasSuffix(f.Path, "_test.go") }) {
		for _, match := range goTestFunction.FindAllStringSubmatch(file.Text, -1) {
			if !started[match[1]] {
				r.tests, r.findings = r.tests+1, append(r.findings, Finding{File: file.Path, Text: match[1] + " never began"})
			}
		}
	}
}
