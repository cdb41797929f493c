package build_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/podium/podium/judge/internal/build"
	"github.com/podium/podium/judge/internal/games/sokoslide"
)

// wantFindings checks that there is a finding for each line that ends in
// "// finds WORDS", with those words, and no other.
func wantFindings(t *testing.T, entry files, policy build.Policy, tools ...string) {
	t.Helper()
	t.Parallel()
	result := newRig(t, tools...).build(entry, build.Request{Policy: policy}, sokoslide.Interface)
	if result.Failure != "" || result.Unchecked {
		t.Fatalf("%+v", result)
	}
	left := result.Findings
	for name, text := range entry {
		for i, line := range strings.Split(text, "\n") {
			if _, words, marked := strings.Cut(line, "// finds "); marked {
				at, before := fmt.Sprintf("%s:%d: ", name, i+1), len(left)
				left = slices.DeleteFunc(left, func(f string) bool { return strings.HasPrefix(f, at) && strings.Contains(f, words) })
				if len(left) == before {
					t.Errorf("no finding %s%s", at, words)
				}
			}
		}
	}
	for _, finding := range left {
		t.Errorf("false alarm: %s", finding)
	}
}

func TestRulesInCPlusPlus(t *testing.T) {
	entry := files{
		"my lib/größe.h": `inline int bump() {
	static int calls; // finds static variable calls
	return ++calls;
}`,
		"a.cpp": `#include "stdafx.h"
#include <iostream>
#include <thread>
#include <vector>
#include <unistd.h> // finds not part of the standard library
#include "my lib/größe.h"
// static int cache; asm("nop"); #include <omp.h>
#define UNUSED asm("nop")
#define WAIT __asm__ volatile("")
#if 0
#include <windows.h>
#endif
static const int steps[4] = {-1, 1, -16, 16};
const char* names[] = {"asm(", "_mm_add("};
constexpr const int* first = steps;
struct Shape { virtual int area() { return 0; } static const int sides = 4; static int made; }; int Shape::made; // finds global variable made
namespace { char table[1 << 20]; } // finds global variable table
thread_local int depth = 1; // finds global variable depth
const std::vector<int> computed = {1, 2}; // finds before ` + "`ready`" + `
template <class T> T once() { static T kept = T(); return kept++; } // finds static variable kept
__attribute__((constructor)) void early() {} // finds constructor
struct Bound { static const int most = 9; }; int capped(int n) { return std::min(n, Bound::most); }
static int brk(long) { return 0; }
int numMovesToSolve(const Level& level) {
	static const char letters[] = "rgb";
	static const int cell = level[1][2]; // finds static constant cell
	WAIT; // finds inline assembler
#pragma omp parallel for // finds OpenMP
	for (int i = 0; i < 2; i++) {}
	std::thread([] {}).join(); // finds threads
	if (fork() == 0) return 0; // finds fork
	return Shape().area() + bump() + once<int>() + table[depth] + letters[cell] + *first + *names[0] + __builtin_popcount(cell) + brk(0L);
}
int main() { static Level sample; asm("nop"); return numMovesToSolve(sample); }
`}
	for _, compiler := range []string{"g++", "clang++"} {
		t.Run(compiler, func(t *testing.T) {
			wantFindings(t, entry, build.Policy{Compilers: []build.Compiler{{Command: compiler}}}, compiler)
		})
	}
}

func TestRulesExemptOnlyAMainThatNeverRuns(t *testing.T) {
	for name, entry := range map[string]string{
		"members": `namespace inner {
int main() {
	static int calls; // finds static variable calls
	asm("nop"); // finds inline assembler
	return ++calls;
}
}
struct Solver { int main(); static int main(int n) { asm("nop"); return n; } }; // finds inline assembler
int Solver :: main() {
	static int kept; // finds static variable kept
	asm("nop"); // finds inline assembler
	return ++kept;
}
int numMovesToSolve(const Level&) { Solver s; return inner::main() + s.main() + (&s)->main() + Solver::main(1); }
int main() { static Level sample; asm("nop"); return numMovesToSolve(sample); }
`,
		"called": `int main() {
	static int calls; // finds static variable calls
	asm("nop"); // finds inline assembler
	return ++calls;
}
int numMovesToSolve(const Level&) { return main(); }
`,
	} {
		for _, compiler := range []string{"g++", "clang++"} {
			t.Run(name+" "+compiler, func(t *testing.T) {
				wantFindings(t, files{"a.cpp": entry}, build.Policy{Compilers: []build.Compiler{{Command: compiler}}}, compiler)
			})
		}
	}
	t.Run("go", func(t *testing.T) {
		wantFindings(t, files{"a.go": `package main

func main() {
	go func() {}() // finds threads
}

func NumMovesToSolve(level [16][16]byte) int { main(); return 0 }
`}, build.Policy{}, "go")
	})
}

func TestRulesInC(t *testing.T) {
	wantFindings(t, files{"a.c": `#include <assert.h>
#include <errno.h>
#include <stdio.h>
#include <pthread.h> // finds threads
static const char *const names[] = {"a"};
const char *last; // finds global variable last
inline int twice(int n) { return 2 * n; }
int four(void) { return twice(2); }
int main(void) {
	static int seen[256]; // finds static variable seen
	int thread = errno;
	assert(thread == 0);
	return fprintf(stdout, "%s%d", names[0], seen[0]) < 0;
}
#line 1 "/usr/include/stdio.h" // finds #line
`}, build.Policy{}, "gcc")
}

func TestRulesInGo(t *testing.T) {
	wantFindings(t, files{
		"tables/t.go": "package tables\n\nvar Shared = []int{1} // finds a.go:41 may change it\n",
		"unused/u.go": "package unused\n\nvar state int\n",
		"a_test.go":   "package main\n\nvar state int\n",
		"a.go": `package main

import (
	_ "embed"
	"entry/tables"
	"errors"
	"slices"
	"sync"
	_ "syscall" // finds goes beyond
)

type counter struct{ n int }

func (c *counter) add()     { c.n++ }
func (c counter) read() int { return c.n }

//go:embed a.go
var self string

var (
	steps   = []int{-1, 1, -16, 16} // go func() {}
	letters = []byte("rgb")
	errNone = errors.New("none")
	fixed   = counter{1}
	twice   = func(n int) int { return build() * n }
	seen    [1 << 20]bool       // finds keeps state
	cache   = map[int]int{}     // finds keeps state
	room    = make([]int, 9)    // finds keeps state
	ready   = build()           // finds before
	best    = 255               // finds may change it
	count   = counter{1}        // finds may change it
	pool    = sync.Pool{New: nil} // finds may change it
)

func build() int { return 1 }
func init()      {} // finds init runs

func NumMovesToSolve(level [16][16]byte) int {
	best--
	count.add()
	tables.Shared[0] = 2
	pool.Get()
	go build() // finds threads
	letters := slices.Clone(letters)
	letters[0] = 1
	return fixed.read() + slices.Index(steps, 1)
}

func main() { steps[0] = 1; go build() }
`}, build.Policy{})
}

func TestRulesInGoFollowPointersAndSlices(t *testing.T) {
	wantFindings(t, files{"a.go": `package main

type step struct{ x, y int }

var (
	element = []step{{1, 0}} // finds a.go:31 may change it
	sliced  = [4]int{1}      // finds may change it
	passed  = []int{1}       // finds a.go:20 may change it
	rows    = [][]int{{1}}   // finds may change it
	whole   = [4]int{1}      // finds may change it
	stored  = [4]int{1}      // finds may change it
	steps   = [2]step{{1, 0}, {0, 1}}
	order   = []int{1, 0}
)

func fill(list []int) {
	if len(list) > 1 {
		fill(list[1:])
	}
	list[0] = 0
}

func first(list *[2]step) int { return list[0].length() }

func sorted(list []int) {
	list = append([]int(nil), list...)
	list[0], list[1] = list[1], list[0]
}

func NumMovesToSolve(level [16][16]byte) int {
	p := &element[0]; p.x++
	var part = sliced[:2]; again := part; again[0] = 2
	fill(passed)
	for _, row := range rows { clear(row) }
	all := &whole; all[1] = 2
	kept := struct{ p *[4]int }{&stored}; kept.p[0] = 2

	for _, s := range &steps { s.x++ }
	one := steps[0]; one.y--
	own := order; own = []int{1}; own[0] = 2
	sorted(order)
	return first(&steps) + steps[1].length()
}

func (s *step) length() int { return s.x + s.y }
`}, build.Policy{})
}

func TestOtherLanguagesAreMarkedUnchecked(t *testing.T) {
	t.Parallel()
	if result := newRig(t, "python3").build(files{"a.py": "print(1)\n"}, build.Request{}, sokoslide.Interface); !result.Unchecked {
		t.Errorf("%+v", result)
	}
}
