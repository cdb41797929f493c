// Package check judges an entry by other means than levels: an organizer's command,
// such as unit tests or a style checker, valgrind, the sanitizers, and a game's
// source rules. Each gives a [Result]: pass or fail, a share of its points, and
// findings with file and line. An error is the judge's own, and is never scored.
//
// For the source rules, C and C++ are read from the preprocessor's output and, on Linux,
// from the symbols of an unoptimized build. Go is read from its typed syntax trees. A write
// to a Go table is followed through the pointers and slices that variables and parameters
// start with, but not through results, fields or the standard library.
package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"time"

	"github.com/podium/podium/judge/internal/build"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/sandbox"
	"github.com/podium/podium/judge/internal/store"
)

// Revision changes whenever a check could get another result, so that recorded checks are redone.
const Revision = 4

const (
	// commandTime and levelTime are the defaults of the key `time`.
	commandTime = 2 * time.Minute
	levelTime   = 30 * time.Second
	// MemoryLimit bounds a check's command, and is what valgrind may use beyond the entry's own limit.
	MemoryLimit = 2 << 30
)

// A Spec says what a check does. Exactly one of Run, Valgrind, Sanitizers and Rules is set.
type Spec struct {
	Name       string `json:"name"`
	Run        string `yaml:"run" json:"run,omitempty"`
	Valgrind   bool   `yaml:"valgrind" json:"valgrind,omitempty"`
	Sanitizers bool   `yaml:"sanitizers" json:"sanitizers,omitempty"`
	// Rules marks the check that a game with source rules brings by itself.
	Rules bool `yaml:"-" json:"rules,omitempty"`
	// Tests is the number of tests that the command must run. With 0 it need not
	// run any, and without a value that follows from the name and the command.
	Tests *uint `yaml:"tests" json:"tests,omitempty"`
	// PerFinding is what each finding costs. With 0, one finding costs all.
	PerFinding human.Percent `yaml:"per-finding" json:"per_finding,omitempty"`
	// Time bounds the CPU time of the command, or of each level.
	Time time.Duration `yaml:"time" json:"time,omitempty"`
	// Secret keeps the check's files, and all that could quote them, from entrants.
	Secret bool `yaml:"secret" json:"secret,omitempty"`
}

// Validate refuses a check that does nothing, or several things.
func (s Spec) Validate() error {
	switch {
	case s.Run == "" && s.Valgrind == s.Sanitizers, s.Run != "" && s.UsesLevels():
		return errors.New("a check needs exactly one of `run: COMMAND`, `valgrind: true` and `sanitizers: true`")
	case s.UsesLevels() && s.Tests != nil:
		return errors.New("`tests` goes only with `run`")
	}
	return nil
}

// UsesLevels says that the check runs the entry on the public levels.
func (s Spec) UsesLevels() bool { return s.Valgrind || s.Sanitizers }

var (
	testCommand = regexp.MustCompile(`(^|[\s/])(\w*Tests?|(?i:([\w-]+[_-])?(py|c|g|go|unit|nose|doc|run|all|nex|vi)?tests?|junit\S*))(\.\w\w?)?($|[\s;&|])`)
	// shellTest matches the shell's own `test`, with its arguments.
	shellTest = regexp.MustCompile(`(^|[;&|(!\n]|\b(if|then|do)\s)\s*test\s[^;&|\n]*`)
)

// leastTests is the number of tests without which the check does not pass.
func (s Spec) leastTests() int {
	switch {
	case s.Tests != nil:
		return int(*s.Tests)
	case testCommand.MatchString(s.Name) || testCommand.MatchString(shellTest.ReplaceAllString(s.Run, " ")) && !linterCommand.MatchString(s.Run):
		return 1
	}
	return 0
}

// linterCommand keeps `flake8 src tests` and `valgrind ./test` from being taken for tests.
var linterCommand = regexp.MustCompile(`lint|tidy|style|format|flake8|ruff|mypy|cppcheck|valgrind|\bvet\b`)

func (s Spec) timeLimit() time.Duration {
	if s.UsesLevels() {
		return cmp.Or(s.Time, levelTime)
	}
	return cmp.Or(s.Time, commandTime)
}

// An Entry is what a check works on.
type Entry struct {
	// Dir holds its files.
	Dir       string
	Request   build.Request
	Interface build.Interface
	// Levels has the public levels, for a check that uses them.
	Levels []Level
}

// A Level runs a program under the game's referee.
type Level struct {
	Name string
	Run  RunFunc
}

// A RunFunc has the referee run a program, which it starts with start.
type RunFunc func(ctx context.Context, program build.Program, timeLimit time.Duration, start StartFunc) (LevelResult, error)

// A StartFunc starts a program in the sandbox.
type StartFunc = func(context.Context, sandbox.Spec) (sandbox.Process, error)

// A LevelResult is what a check needs of a referee's verdict.
type LevelResult struct {
	// Answered says that the entry gave an answer, right or wrong.
	Answered bool
	// Crash is the referee's message if the entry crashed.
	Crash string
}

// A Runner does checks on this machine. Many goroutines may use it at once.
type Runner struct {
	Builder *build.Builder
	Sandbox *sandbox.Sandbox
}

// Run checks an entry, with the organizer's files laid over it.
func (r Runner) Run(ctx context.Context, spec Spec, files store.Tree, entry Entry) (result Result, err error) {
	switch {
	case spec.Rules:
		result, err = r.runRules(ctx, entry)
	case spec.Valgrind:
		result, err = r.runValgrind(ctx, spec, entry)
	case spec.Sanitizers:
		result, err = r.runLevels(ctx, spec, entry, sanitizers{})
	default:
		result, err = r.runCommand(ctx, spec, files, entry)
	}
	if err != nil {
		return Result{}, err
	}
	result.Name, result.Secret = spec.Name, spec.Secret
	return result.trimmed(), nil
}

// byFindings is the result of a check that ran to its end, and whose findings alone decide.
func (s Spec) byFindings(findings []Finding) Result {
	if len(findings) == 0 {
		return Result{Passed: true, Share: 1, Summary: "no findings"}
	}
	cost := cmp.Or(s.PerFinding.Share(), 1) * float64(len(findings))
	return Result{Share: max(1-cost, 0), Summary: count(len(findings), "finding"), Findings: findings}
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
