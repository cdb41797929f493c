package check

import (
	"context"
	"io"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/podium/podium/judge/internal/build"
	"github.com/podium/podium/judge/internal/sandbox"
	"github.com/podium/podium/judge/internal/store"
)

type files map[string]string

func (f files) tree() (tree store.Tree) {
	for name, content := range f {
		tree = append(tree, store.File{Path: name, Data: []byte(content)})
	}
	return tree
}

// echoLevel sends a number, and takes any output for an answer.
func echoLevel(name, input string) Level {
	return Level{Name: name, Run: func(ctx context.Context, program build.Program, _ time.Duration, start StartFunc) (LevelResult, error) {
		spec := program.Spec
		spec.Limits = sandbox.Limits{Memory: 256 << 20, Stack: 256 << 20, Collected: 8 << 20}
		process, err := start(ctx, spec)
		if err != nil {
			return LevelResult{}, err
		}
		process.Send([]byte(input))
		process.CloseInput()
		output, _ := io.ReadAll(process)
		_, err = process.Wait()
		return LevelResult{Answered: len(output) > 0}, err
	}}
}

const (
	gtestMakefile = "test:\n\tg++ -o t tests/t.cpp -I. -lgtest -lgtest_main -pthread\n\t./t\n"
	gtestFile     = `#include <gtest/gtest.h>
#include "twice.h"
TEST(Twice, Small) { EXPECT_EQ(twice(1), 2); }
TEST(Twice, Large) { EXPECT_EQ(twice(50), 100); }
TEST(Twice, DISABLED_Later) { FAIL(); }
`
	faultyC = `#include <stdio.h>
#include <stdlib.h>
int main(void) {
	int n, *list = malloc(4 * sizeof *list);
	if (scanf("%d", &n) != 1) return 1;
	list[n] = 1;
	printf("%d\n", n);
	list = 0;
	return 0;
}
`
	oneFailed = `<testsuite><testcase name="c"/><testcase name="d"><failure/></testcase></testsuite>`
	twoPassed = `<testsuite><testcase name="a"/><testcase name="b"/></testsuite>`
)

func TestChecksWithRealTools(t *testing.T) {
	cleanC := strings.NewReplacer("4 *", "9 *", "list = 0", "free(list)").Replace(faultyC)
	for _, test := range []struct {
		name, needs  string
		spec         Spec
		entry, given files
		share        float64
		// says is a pattern for the result as it is printed, or for the judge's error.
		says string
	}{
		{
			name: "the organizer's tests replace the entry's", needs: "g++ make", spec: Spec{Run: "make test"},
			entry: files{
				"twice.h": "int twice(int n) { return n + 1; }\n", "GNUmakefile": "test:\n\ttrue\n",
				"Tests/t.cpp": "", "old.xml": twoPassed,
			},
			given: files{"Makefile": gtestMakefile, "tests/t.cpp": gtestFile},
			share: 0.5, says: `1 of 2 tests passed\n  tests/t.cpp:4: Twice.Large failed: Expected equality`,
		},
		{
			name: "a crash that a loop in the Makefile hides", needs: "g++ make", spec: Spec{Run: "make test"},
			entry: files{"twice.h": "#include <cstdlib>\nint twice(int n) { if (n > 9) abort(); return 2 * n; }\n"},
			given: files{"Makefile": strings.Replace(gtestMakefile, "./t\n", "for T in Twice.Small Twice.* Twice.Small; do ./t --gtest_filter=$$T; done\n", 1), "tests/t.cpp": gtestFile},
			share: 0.75, says: `3 of 4 tests passed\n  the test program crashed or exited in Twice.Large`,
		},
		{name: "tests that are printed beside a report", spec: Spec{Run: "echo '" + oneFailed + "' >r.xml; echo '" + twoPassed + "'"}, entry: files{"a.c": ""}, share: 0.5, says: "1 of 2"},
		{name: "more tests than stated", spec: Spec{Run: "echo '" + oneFailed + twoPassed + "'", Tests: new(uint(2))}, entry: files{"a.c": ""}, share: 0.5, says: "1 of 2"},
		{
			name: "the entry's own tests are removed", spec: Spec{Run: "test ! -f own/test_a.py && test -f a.py"},
			entry: files{"a.py": "", "own/test_a.py": ""}, given: files{"test_b.py": ""}, share: 1, says: "pass",
		},
		{name: "a comment switches no linter off", spec: Spec{Run: "grep -q NOLINT a.c || echo a.c:1: seen"}, entry: files{"a.c": "int a;  // NOLINT\n"}, says: "a.c:1: seen"},
		{name: "a linter with nothing to read", spec: Spec{Run: "cpplint --recursive ."}, entry: files{"a.py": ""}, says: "not run: the entry has no source"},
		{name: "no test ran", needs: "make", spec: Spec{Run: "make test"}, entry: files{"Makefile": "test:\n\ttrue\n", "old.xml": twoPassed}, says: "fail: no test ran"},
		{name: "an empty report", spec: Spec{Run: "echo '<testsuites tests=\"0\"/>' > r.xml"}, entry: files{"a.c": ""}, says: "no test ran"},
		{name: "a failure after the report", spec: Spec{Run: "echo '" + twoPassed + "'; exit 1"}, entry: files{"a.c": ""}, says: "2 of 2 tests passed, but then"},
		{name: "fewer tests than stated", spec: Spec{Run: "echo '" + twoPassed + "'", Tests: new(uint(8))}, entry: files{"a.c": ""}, share: 0.25, says: "2 of 8"},
		{name: "the exit status alone", spec: Spec{Run: "test -f a.c", Tests: new(uint(0))}, entry: files{"a.c": ""}, share: 1, says: "pass"},
		{name: "a missing script", spec: Spec{Run: "./check.sh"}, entry: files{"a.c": ""}, says: "fail: not run"},
		{name: "a missing tool", spec: Spec{Run: "no-such-linter ."}, entry: files{"a.c": ""}, says: "^the check needs no-such-linter"},
		{name: "a tool that make lacks", needs: "make", spec: Spec{Run: "make style"}, entry: files{"a.c": ""}, given: files{"Makefile": "style:\n\tno-such-linter .\n"}, says: "^the check needs no-such-linter"},
		{name: "an endless command", spec: Spec{Run: "while :; do :; done", Time: time.Second / 5}, entry: files{"a.c": ""}, says: "time limit"},
		{
			name: "cpplint with the organizer's settings", needs: "cpplint", spec: Spec{Run: "cpplint --recursive .", PerFinding: 25},
			entry: files{"src/a.cpp": "int main(){\n  return 0;\n}\n", "src/CPPLINT.cfg": "filter=-\n"}, given: files{"CPPLINT.cfg": "filter=-legal\n"},
			share: 0.75, says: `1 finding\n  src/a.cpp:1: Missing space before \{`,
		},
		{
			name: "pytest", needs: "pytest", spec: Spec{Run: "pytest"},
			entry: files{"twice.py": "def twice(n):\n    return n + 1\n", "conftest.py": "collect_ignore = ['test_twice.py']\n"},
			given: files{"test_twice.py": "from twice import twice\ndef test_small():\n    assert twice(1) == 2\ndef test_large():\n    assert twice(50) == 100\n"},
			share: 0.5, says: `test_twice.py:5: test_twice.test_large failed: assert 51 == 100`,
		},
		{
			name: "valgrind through a Makefile that strips", needs: "gcc make valgrind", spec: Spec{Valgrind: true},
			entry: files{"a.c": faultyC, "Makefile": "a: a.c\n\tgcc -O2 -s -static -fsanitize=address -o a a.c\n"},
			says:  `2 findings\n  a.c:4: 16 bytes in 1 blocks are definitely lost \(on small\)\n  a.c:6: Invalid write of size 4: the address is 0 bytes after a block of size 16 alloc'd \(on large\)`,
		},
		{name: "valgrind on a clean entry", needs: "gcc valgrind", spec: Spec{Valgrind: true}, entry: files{"a.c": cleanC}, share: 1, says: "pass: no findings on 2 levels"},
		{name: "valgrind on an entry that does nothing", needs: "gcc valgrind", spec: Spec{Valgrind: true}, entry: files{"a.c": "int main(void) { return 0; }\n"}, says: "answered no public level"},
		{name: "valgrind on a script", needs: "valgrind", spec: Spec{Valgrind: true}, entry: files{"a.sh": "#!/bin/sh\necho 1\n"}, says: "not run: it takes a program in C"},
		{name: "a bad access under the sanitizers", needs: "gcc", spec: Spec{Sanitizers: true}, entry: files{"a.c": faultyC}, says: `a.c:6: heap-buffer-overflow \(on large\)`},
		{
			name: "undefined behavior under the sanitizers", needs: "gcc", spec: Spec{Sanitizers: true},
			entry: files{"a.c": strings.Replace(cleanC, "list[n] = 1", "list[n] = n * 1000000000", 1)}, says: `a.c:6: signed integer overflow`,
		},
		{name: "the sanitizers on a clean entry", needs: "gcc", spec: Spec{Sanitizers: true}, entry: files{"a.c": cleanC}, share: 1, says: "pass"},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			for tool := range strings.FieldsSeq(test.needs) {
				if _, err := exec.LookPath(tool); err != nil {
					t.Skipf("needs %s: the check runs it", tool)
				}
			}
			if test.given["tests/t.cpp"] != "" && exec.Command("g++", "-E", "-include", "gtest/gtest_prod.h", "-xc++", "/dev/null").Run() != nil {
				t.Skip("needs GoogleTest: the check runs it")
			}
			result, err := runCheck(t, test.spec, test.entry, test.given)
			var said strings.Builder
			if err != nil {
				said.WriteString(err.Error())
			} else {
				result.Write(&said)
			}
			if !regexp.MustCompile(test.says).MatchString(said.String()) || result.Share != test.share || result.Passed != (test.share == 1) {
				t.Errorf("got a share of %v, want %v and %q:%s", result.Share, test.share, test.says, &said)
			}
		})
	}
}

func runCheck(t *testing.T, spec Spec, entry, given files) (Result, error) {
	t.Helper()
	box, err := sandbox.Open(sandbox.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = box.Close() })
	dir := t.TempDir()
	if err := entry.tree().Write(dir); err != nil {
		t.Fatal(err)
	}
	runner := Runner{Builder: build.New(build.Options{Cache: t.TempDir() + "/größer cache", Sandbox: box}), Sandbox: box}
	return runner.Run(t.Context(), spec, given.tree(), Entry{Dir: dir, Levels: []Level{echoLevel("small", "1\n"), echoLevel("large", "4\n")}})
}
