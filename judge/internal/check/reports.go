package check

import (
	"cmp"
	"encoding/json"
	"encoding/xml"
	"io"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A report is what test runners and valgrind said.
type report struct {
	// hasTests says that there was a report of tests, even of none.
	hasTests      bool
	tests, passed int
	findings      []Finding
}

// addFault adds a memory checker's finding, unless the report has it with other amounts or addresses.
func (r *report) addFault(fault Finding) {
	// No result keeps more, and a search through all would make a flood of them slow.
	known := r.findings[:min(len(r.findings), mostFindings)]
	if !slices.ContainsFunc(known, func(f Finding) bool { return f.File == fault.File && f.Line == fault.Line && f.kind() == fault.kind() }) {
		r.findings = append(r.findings, fault)
	}
}

// knownFiles are the files that a finding can lie in.
type knownFiles struct {
	root  string
	paths []string
}

// locate returns the known file that a tool calls by this name, or "". Tools that
// work in a subfolder, and stack traces of Java, give only the end of a path.
func (k knownFiles) locate(name string) string {
	name = path.Clean(filepath.ToSlash(name))
	if inside, ok := strings.CutPrefix(name, filepath.ToSlash(k.root)+"/"); ok {
		name = inside
	}
	for strings.HasPrefix(name, "../") {
		name = name[len("../"):]
	}
	if slices.Contains(k.paths, name) {
		return name
	}
	if at := slices.IndexFunc(k.paths, func(known string) bool { return strings.HasSuffix(known, "/"+name) }); at >= 0 {
		return k.paths[at]
	}
	return ""
}

var (
	findingLine = regexp.MustCompile(`^\s*(?:\[\w+\] )?((?:[A-Za-z]:)?[^:]+):(\d+):(?:\d+:)?\s+(\S.*)`)
	// placeInText matches `a.cpp:12`, `(A.java:12)` and Python's `File "a.py", line 12`.
	placeInText = regexp.MustCompile(`([^\s:("]+\.\w+)(?::|", line )(\d+)`)
)

// lineFindings reads the lines "file:line: text" that are about known files.
func (k knownFiles) lineFindings(output string) (findings []Finding) {
	seen := map[Finding]bool{}
	for line := range strings.Lines(output) {
		match := findingLine.FindStringSubmatch(line)
		if match == nil || strings.HasPrefix(match[3], "note:") || strings.HasPrefix(match[3], "required ") {
			continue
		}
		finding := Finding{File: k.locate(match[1]), Text: strings.TrimSpace(match[3])}
		if finding.Line, _ = strconv.Atoi(match[2]); finding.File != "" && !seen[finding] {
			findings, seen[finding] = append(findings, finding), true
		}
	}
	return findings
}

// placed returns a finding at the first place in a text that lies in a known file.
func (k knownFiles) placed(text, within string) Finding {
	for _, match := range placeInText.FindAllStringSubmatch(within, mostFindings) {
		if file := k.locate(match[1]); file != "" {
			line, _ := strconv.Atoi(match[2])
			return Finding{file, line, text}
		}
	}
	return Finding{Text: text}
}

var (
	xmlReport = regexp.MustCompile(`<(testsuites?|valgrindoutput)[\s>/]`)
	goEvent   = regexp.MustCompile(`(?m)^\{.*"Action":`)
)

func isReport(content string) bool {
	return xmlReport.MatchString(content) || goEvent.MatchString(content)
}

// readReports reads texts that may hold JUnit XML, valgrind's XML or the events of `go test -json`.
func (k knownFiles) readReports(texts []string) (found report) {
	for _, text := range texts {
		if goEvent.MatchString(text) {
			k.readGoTest(text, &found)
		} else if span := xmlReport.FindStringIndex(text); span != nil {
			k.readXML(text[span[0]:], &found)
		}
	}
	return found
}

// readXML keeps what came before any damage, since a program that is killed leaves its report open.
func (k knownFiles) readXML(text string, found *report) {
	decoder := xml.NewDecoder(strings.NewReader(strings.Map(xmlCharacter, text)))
	decoder.Strict = false
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	inValgrind := false
	for {
		token, err := decoder.Token()
		if err != nil {
			return
		}
		start, ok := token.(xml.StartElement)
		switch name := start.Name.Local; {
		case !ok:
		case name == "testsuites" || name == "testsuite":
			found.hasTests, inValgrind = true, false
		case name == "valgrindoutput":
			inValgrind = true
		case name == "testcase":
			var test junitCase
			if decoder.DecodeElement(&test, &start) != nil {
				found.tests++
				return
			}
			k.countTest(test, found)
		case inValgrind && (name == "error" || name == "fatal_signal"):
			var fault valgrindError
			if decoder.DecodeElement(&fault, &start) == nil && fault.counts() {
				found.addFault(k.valgrindFinding(fault))
			}
		}
	}
}

// xmlCharacter drops the control characters that a test's output brings into a report.
func xmlCharacter(r rune) rune {
	if r < ' ' && r != '\t' && r != '\n' {
		return -1
	}
	return r
}

type junitCase struct {
	Name     string       `xml:"name,attr"`
	Class    string       `xml:"classname,attr"`
	File     string       `xml:"file,attr"`
	Line     string       `xml:"line,attr"`
	Status   string       `xml:"status,attr"`
	Result   string       `xml:"result,attr"`
	Failures []junitFault `xml:"failure"`
	Errors   []junitFault `xml:"error"`
	Skipped  []junitFault `xml:"skipped"`
}

type junitFault struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// countTest leaves out a test that its author disabled. One that is skipped while it
// runs earns nothing, since the code under test can bring that about.
func (k knownFiles) countTest(test junitCase, found *report) {
	faults := slices.Concat(test.Failures, test.Errors)
	skipped := len(test.Skipped) > 0 || test.Result == "skipped"
	if test.Status == "notrun" && !skipped && len(faults) == 0 {
		return
	}
	found.tests++
	name := strings.TrimPrefix(test.Class+"."+test.Name, ".")
	switch declared := test.File + ":" + test.Line; {
	case len(faults) > 0:
		message := strings.TrimSpace(cmp.Or(faults[0].Message, faults[0].Text))
		if first, rest, _ := strings.Cut(message, "\n"); placeInText.FindString(first) == first {
			message = rest // GoogleTest begins with the place
		}
		found.findings = append(found.findings, k.placed(name+" failed: "+message, faults[0].Text+"\n"+faults[0].Message+"\n"+declared))
	case skipped:
		found.findings = append(found.findings, k.placed(name+" was skipped", declared))
	default:
		found.passed++
	}
}

type goTestEvent struct{ Action, Package, Test, Output string }

// readGoTest counts the tests that have no subtests. One that began and never ended has failed.
func (k knownFiles) readGoTest(text string, found *report) {
	type id struct{ pkg, test string }
	var order []id
	ends, said, parents := map[id]string{}, map[id][]string{}, map[id]bool{}
	for line := range strings.Lines(text) {
		var event goTestEvent
		if json.Unmarshal([]byte(line), &event) != nil || event.Action == "" {
			continue
		}
		found.hasTests = true
		switch test := (id{event.Package, event.Test}); {
		case event.Test == "":
		case event.Action == "output":
			if trimmed := strings.TrimSpace(event.Output); !strings.HasPrefix(trimmed, "=== ") && !strings.HasPrefix(trimmed, "--- ") {
				said[test] = append(said[test], trimmed)
			}
		case slices.Contains([]string{"run", "pass", "fail", "skip"}, event.Action):
			if ends[test] == "" {
				order = append(order, test)
			}
			ends[test], parents[id{test.pkg, path.Dir(test.test)}] = event.Action, true
		}
	}
	// A parent counts by itself only if it failed although all of its subtests passed.
	explained := map[id]bool{}
	for _, test := range order {
		if ends[test] != "pass" {
			explained[id{test.pkg, path.Dir(test.test)}] = true
		}
	}
	for _, test := range order {
		if parents[test] && (ends[test] == "pass" || explained[test]) {
			continue
		}
		found.tests++
		switch output := strings.Join(said[test], "\n"); ends[test] {
		case "pass":
			found.passed++
		case "skip":
			found.findings = append(found.findings, k.placed(test.test+" was skipped", output))
		default:
			found.findings = append(found.findings, k.placed(test.test+" failed: "+output, output))
		}
	}
}

// plainOutput turns the events of `go test -json` back into what a person would have seen.
func plainOutput(output string) string {
	var plain strings.Builder
	for line := range strings.Lines(output) {
		if event := (goTestEvent{}); json.Unmarshal([]byte(line), &event) == nil && event.Action != "" {
			line = event.Output
		}
		plain.WriteString(line)
	}
	return plain.String()
}
