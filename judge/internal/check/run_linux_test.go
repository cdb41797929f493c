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
	unittestFile = `import unittest
from twice import twice
class Plain(unittest.TestCase):
    def test_small(self):
        self.assertEqual(twice(1), 2)
    def test_large(self):
        """Large numbers."""
        for n in (50, 60, 70):
            with self.subTest(n=n):
                self.assertEqual(twice(n), 2 * n)
class Zero(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.zero = twice(0)
    def test_value(self):
        self.assertEqual(self.zero, 0)
    def test_type(self):
        self.assertIsInstance(self.zero, int)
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
	// untraceable refuses ptrace to itself, as a weaker sandbox does.
	untraceable = `#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
int main(void) {
	struct sock_filter rules[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0), BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_ptrace, 0, 1),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | 1), BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
	};
	struct sock_fprog filter = {4, rules};
	prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
	printf("%d\n", prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter));
}
`
	leakedRing = `#include <iostream>
struct Node { Node* next; };
void lose(Node* a, Node* b) { a->next = b; b->next = a; }
int main() {
	Node* ring = new Node;
	lose(ring, ring);
	ring = nullptr;
	std::cout << "done" << std::endl;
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
		{name: "colors and the judge's folder", spec: Spec{Run: `printf '\033[1ma.c:1:\033[0m in %s\n' "$PWD"`}, entry: files{"a.c": ""}, says: `a.c:1: in \.\n`},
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
			name: "unittest", needs: "python3", spec: Spec{Run: "python3 -m unittest"}, given: files{"test_twice.py": unittestFile},
			entry: files{"twice.py": "def twice(n):\n    return 2 * n\n"}, share: 1, says: "pass: 4 of 4",
		},
		{
			name: "unittest with failed subtests, and the entry's own tests", needs: "python3", spec: Spec{Run: "python3 -m unittest -v"}, given: files{"test_twice.py": unittestFile},
			entry: files{"twice.py": "def twice(n):\n    return 2 * min(n, 9)\n", "tests.py": "import unittest\nclass A(unittest.TestCase):\n    def test_a(self): pass\n"},
			share: 0.75, says: `3 of 4 tests passed\n  test_twice.py:\d+: test_large failed: AssertionError: 18 != 100`,
		},
		{
			name: "unittest with a class that does not start", needs: "python3", spec: Spec{Run: "python3 -m unittest"}, given: files{"test_twice.py": unittestFile},
			entry: files{"twice.py": "def twice(n):\n    return 2 * n * n // n\n"}, share: 0.5, says: `2 of 4 tests passed\n.*ZeroDivisionError`,
		},
		{
			name: "unittest with a module that does not load", needs: "python3", spec: Spec{Run: "python3 -m unittest"}, entry: files{"twice.py": ""},
			given: files{"test_twice.py": unittestFile, "test_easy.py": "import unittest\nclass A(unittest.TestCase):\n    def test_a(self): pass\n"}, share: 0.2, says: `1 of 5 tests passed\n.*ImportError`,
		},
		{
			name: "unittest beside a summary that the entry prints", needs: "python3", spec: Spec{Run: "python3 -m unittest"}, given: files{"test_twice.py": unittestFile},
			entry: files{"twice.py": "print('-' * 70 + '\\nRan 900 tests in 0.1s\\n\\nOK')\ndef twice(n):\n    return 2 * min(n, 9)\n"}, share: 0.75, says: "3 of 4",
		},
		{
			name: "valgrind through a Makefile that strips", needs: "gcc make valgrind", spec: Spec{Valgrind: true},
			entry: files{"a.c": faultyC, "Makefile": "a: a.c\n\tgcc -O2 -s -static -fsanitize=address -o a a.c\n"},
			says:  `2 findings\n  a.c:4: 16 bytes in 1 blocks are definitely lost \(on small\)\n  a.c:6: Invalid write of size 4: the address is 0 bytes after a block of size 16 alloc'd \(on large\)`,
		},
		{name: "valgrind on a clean entry", needs: "gcc valgrind", spec: Spec{Valgrind: true}, entry: files{"a.c": cleanC}, share: 1, says: "pass: no findings on 2 levels"},
		{name: "valgrind on an entry that does nothing", needs: "gcc valgrind", spec: Spec{Valgrind: true}, entry: files{"a.c": "int main(void) { return 0; }\n"}, says: "answered no public level"},
		{name: "valgrind on a script", needs: "valgrind", spec: Spec{Valgrind: true}, entry: files{"a.sh": "#!/bin/sh\necho 1\n"}, says: "not run: it takes a program in C"},
		{
			name: "a leak and a bad access under the sanitizers", needs: "gcc", spec: Spec{Sanitizers: true, PerFinding: 25}, entry: files{"a.c": faultyC},
			share: 0.5, says: `2 findings\n  a.c:4: 16 bytes in 1 blocks are allocated and never freed \(on small\)\n  a.c:6: heap-buffer-overflow \(on large\)`,
		},
		{name: "the sanitizers where they cannot look for leaks", needs: "gcc", spec: Spec{Sanitizers: true}, entry: files{"a.c": untraceable}, says: "^the check needs LeakSanitizer"},
		{
			name: "a project in a subfolder", needs: "make", spec: Spec{Run: "make style"}, given: files{"rules.txt": "a.c:2: seen\n"},
			entry: files{"README.md": "", "data.txt": "", "src/a.c": "int a;\n", "src/Makefile": "style:\n\t@cat ../data.txt && cat rules.txt | tee out\n"}, says: `1 finding\n  src/a.c:2: seen`,
		},
		{name: "a subfolder that the command names", spec: Spec{Run: "ls src/a.c"}, entry: files{"src/a.c": "int a;\n", "src/Makefile": "a:\n"}, share: 1, says: "pass"},
		{name: "a leaked ring under the sanitizers", needs: "g++", spec: Spec{Sanitizers: true}, entry: files{"a.cpp": leakedRing}, says: `1 finding\n  a.cpp:5: 8 bytes in 1 blocks`},
		{
			name: "a leak in a command with the sanitizers", needs: "gcc", spec: Spec{Run: "gcc -g -fsanitize=address a.c && echo 1 | ./a.out; true"},
			entry: files{"a.c": faultyC}, says: `1 finding\n  a.c:4: 16 bytes`,
		},
		{
			name: "a leak in a command with valgrind", needs: "gcc valgrind", spec: Spec{Run: "gcc -g -o test a.c && for n in 1 2; do echo $n | valgrind ./test; done"},
			entry: files{"a.c": faultyC}, says: `1 finding\n  a.c:4: 16 bytes`,
		},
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
	return runCheckWith(t, t.TempDir()+"/größer cache", spec, entry, given)
}

func runCheckWith(t *testing.T, cache string, spec Spec, entry, given files) (Result, error) {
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
	runner := Runner{Builder: build.New(build.Options{Cache: cache, Sandbox: box}), Sandbox: box}
	return runner.Run(t.Context(), spec, given.tree(), Entry{Dir: dir, Levels: []Level{echoLevel("small", "1\n"), echoLevel("large", "4\n")}})
}

func TestGoTestsStartFromACacheThatNoEntryCanSpoil(t *testing.T) {
	t.Parallel()
	entry := files{
		"twice.go":      "package twice\n\nfunc Twice(n int) int { return 2 * n }\n",
		"twice_test.go": "package twice\n\nimport \"testing\"\n\nfunc TestTwice(t *testing.T) {\n\tif Twice(2) != 4 {\n\t\tt.Fail()\n\t}\n}\n",
	}
	// With -v, `go build` names each package that it has to compile.
	const command = `test -z "$(go build -v testing 2>&1)" && go test -json && for f in "$GOCACHE"/*/*; do : >"$f"; done`
	for range 2 { // the machine's cache spares later tests the filling
		result, err := runCheckWith(t, build.DefaultCache(), Spec{Run: command}, entry, nil)
		if err != nil || !result.Passed {
			t.Fatalf("got %+v and %v", result, err)
		}
	}
}
