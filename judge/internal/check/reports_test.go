package check

import (
	"fmt"
	"strings"
	"testing"

	"github.com/podium/podium/judge/internal/source"
)

var known = knownFiles{root: "/work", paths: []string{"src/main/java/Twice.java", "src/test/java/TwiceTest.java", "twice_test.go", "a.cpp", "vector"}}

const surefireReport = `<?xml version="1.0" encoding="ISO-8859-1"?>
<testsuite name="TwiceTest" tests="4"><properties><property name="a" value="b"/></properties>
<testcase name="small" classname="TwiceTest"><system-out>` + "\x1b[0m" + `</system-out></testcase>
<testcase name="large" classname="TwiceTest"><failure message="expected: &lt;100&gt;"><![CDATA[AssertionFailedError
	at org.junit.jupiter.api.AssertEquals.failNotEqual(AssertEquals.java:197)
	at TwiceTest.large(TwiceTest.java:12)]]></failure></testcase>
<testcase name="zero" classname="TwiceTest"><error message="/ by zero">at Twice.of(Twice.java:3)</error></testcase>
<testcase name="negative" classname="TwiceTest"><skipped/></testcase></testsuite>`

const goReport = `go: building
{"Action":"run","Package":"p","Test":"TestA"}
{"Action":"run","Package":"p","Test":"TestA/one"}
{"Action":"pass","Package":"p","Test":"TestA/one"}
{"Action":"run","Package":"p","Test":"TestA/two"}
{"Action":"output","Package":"p","Test":"TestA/two","Output":"    twice_test.go:9: got 3\n"}
{"Action":"fail","Package":"p","Test":"TestA/two"}
{"Action":"fail","Package":"p","Test":"TestA"}
{"Action":"run","Package":"q","Test":"TestA"}
{"Action":"pass","Package":"q","Test":"TestA"}
{"Action":"run","Package":"q","Test":"TestExits"}
{"Action":"fail","Package":"q"}
`

func TestReportsAreCounted(t *testing.T) {
	for report, want := range map[string]string{
		surefireReport: "1/4 [src/test/java/TwiceTest.java:12: TwiceTest.large failed: expected: <100> src/main/java/Twice.java:3: TwiceTest.zero failed: / by zero TwiceTest.negative was skipped]",
		goReport:       "2/4 [twice_test.go:9: TestA/two failed: twice_test.go:9: got 3 TestExits failed: ]",
		`<testsuite><testcase name="a"/><testcase name="b"><fail`: "1/2 []",
	} {
		found := known.readReports([]string{report})
		if got := fmt.Sprintf("%d/%d %v", found.passed, found.tests, found.findings); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestGoTestsThatAPanicKeptFromStartingCount(t *testing.T) {
	declared := []*source.File{{Path: "twice_test.go", Text: "func TestA(t *testing.T) {}\nfunc TestLater(t *testing.T) {}\nfunc TestMain(m *testing.M) {}\n"}}
	for output, want := range map[string]int{goReport: 4, goReport + `{"Action":"output","Package":"q","Output":"panic: 0\n"}`: 5} {
		found := known.readReports([]string{output})
		if found.addUnstartedGoTests(output, declared); found.tests != want {
			t.Errorf("got %d tests, want %d", found.tests, want)
		}
	}
}

func TestFindingsLieInKnownFiles(t *testing.T) {
	output := "./a.cpp:3:9: warning: unused\n./a.cpp:3:9: warning: unused\na.cpp:1:1: note: here\n/usr/include/vector:9: warning: long\n" +
		"[WARN] /work/src/main/java/Twice.java:7:2: Missing Javadoc\nmake: *** [Makefile:2: all] Error 1\nat 12:30: done\n"
	if got := fmt.Sprint(known.lineFindings(output)); got != "[a.cpp:3: warning: unused src/main/java/Twice.java:7: Missing Javadoc]" {
		t.Error(got)
	}
}

func TestCommandsThatMustRunTests(t *testing.T) {
	for command, want := range map[string]int{
		"make test": 1, "go test -json ./...": 1, "python3 -m pytest": 1, "./run_tests.sh": 1, "ctest --output-junit r.xml": 1,
		"cpplint --recursive .": 0, "flake8 src tests": 0, "make all": 0,
		"test -f README.md": 0, "make && test -d tests": 0, "make latest": 0, "test -f Makefile && make test": 1, "java AllTests": 1,
	} {
		if got := (Spec{Name: "a", Run: command}).leastTests(); got != want {
			t.Errorf("%s needs %d tests, want %d", command, got, want)
		}
	}
}

func TestASecretCheckShowsEntrantsOnlyItsSummary(t *testing.T) {
	var said strings.Builder
	Result{Name: "tests", Secret: true, Summary: "1 of 2 tests passed", Log: "answer", Findings: []Finding{{Text: "answer"}}}.ForEntrant().Write(&said)
	if said.String() != "\nCheck tests: fail: 1 of 2 tests passed\n" {
		t.Error(said.String())
	}
}

func FuzzReports(f *testing.F) {
	f.Add(surefireReport)
	f.Add(goReport)
	f.Add("===\nERROR: setUpClass (a.B)\n---\nE\n\n---\nRan 2 tests in 0.1s\n\nFAILED (errors=1, skipped=3)\n")
	f.Add("[==========] Running 2 tests from 1\n[ RUN      ] A.B\n[       OK ] A.B\n")
	f.Add("a.cpp:1: x\n<valgrindoutput><error><kind>InvalidRead</kind><stack><frame><file>a.cpp</file></frame></stack></error>")
	f.Fuzz(func(t *testing.T, output string) {
		found := known.readReports([]string{output})
		known.readUnittest(output, []*source.File{{Path: "a.py", Text: "import unittest\n" + output}}, &found)
		found.addUnfinishedGTests(output)
		result := Spec{}.judge(execution{output: output}, found, known).trimmed()
		var said strings.Builder
		result.Write(&said)
		if !(result.Share >= 0 && result.Share <= 1) || result.Passed != (result.Share == 1) || strings.Contains(said.String(), "\x1b") {
			t.Errorf("%+v", result)
		}
	})
}
