package check

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/build"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/sandbox"
	"github.com/podium/podium/judge/internal/source"
	"github.com/podium/podium/judge/internal/store"
)

// longestOutput bounds what a command may print, and all of its reports together.
const longestOutput = 16 << 20

// An execution is how a check's command went.
type execution struct {
	sandbox.Usage
	output  string
	flooded bool
}

func (r Runner) runCommand(ctx context.Context, spec Spec, files store.Tree, entry Entry) (result Result, err error) {
	workspace, err := r.Builder.Workspace(ctx, entry.Dir, entry.Request.Policy)
	if err != nil {
		return Result{}, err
	}
	defer func() { err = errors.Join(err, workspace.Close()) }()
	tree := workspace.Tree
	if spec.leastTests() == 0 {
		if lintsNothing(spec.Run, tree) {
			return spec.NotRun("the entry has no source that the linter reads"), nil
		}
		if err := dropSuppressions(tree); err != nil {
			return Result{}, err
		}
	}
	if err := layOver(tree, files); err != nil {
		return Result{}, err
	}
	command, err := workspace.Command(spec.Run)
	if err != nil {
		return Result{}, toolError(err)
	}
	if len(command.Command) == 0 {
		return spec.NotRun("the command names a file that the entry lacks"), nil
	}
	run, err := r.execute(ctx, spec, command)
	if err != nil {
		return Result{}, err
	}
	known := knownFiles{root: tree.Dir}
	for _, file := range tree.Files {
		known.paths = append(known.paths, file.Path)
	}
	reports := known.readReports(reportFiles(tree.Dir))
	// The code under test prints too, so tests in the output count only if the runner has no other report.
	hasGoTests := slices.ContainsFunc(known.paths, func(name string) bool { return strings.HasSuffix(name, "_test.go") })
	hasOther := (reports.hasTests || gtestLine.MatchString(run.output)) && (!hasGoTests || !goEvent.MatchString(run.output))
	if printed := known.readReports([]string{run.output}); !printed.hasTests || !hasOther {
		reports.hasTests = reports.hasTests || printed.hasTests
		reports.tests, reports.passed = reports.tests+printed.tests, reports.passed+printed.passed
		reports.findings = append(reports.findings, printed.findings...)
	}
	reports.addUnfinishedGTests(run.output)
	reports.addUnstartedGoTests(run.output, tree.Files)
	if run.Exit != 0 || reports.tests == 0 { // a pipe hides the status of a checker that is missing
		err = r.missingTool(ctx, spec, tree, run.output)
	}
	return spec.judge(run, reports, known), err
}

func (r Runner) execute(ctx context.Context, spec Spec, command sandbox.Spec) (execution, error) {
	reports := filepath.Join(command.Dir, source.Reserved)
	if err := os.MkdirAll(reports, 0o755); err != nil {
		return execution{}, err
	}
	command.Env = append(command.Env,
		"GTEST_OUTPUT=xml:"+reports+string(filepath.Separator),
		"PYTEST_ADDOPTS="+human.ShellCommand("--junitxml", filepath.Join(reports, "pytest.xml")),
		"MAKEFLAGS=-B", // a hand-in keeps no times, so nothing in it is up to date
		"ASAN_OPTIONS=detect_leaks=0",
	)
	if runtime.GOOS != "windows" { // the sandbox keeps only the ends of standard error
		command.Command = append([]string{"/bin/sh", "-c", `exec "$@" 2>&1`, "sh"}, command.Command...)
	}
	command.Limits = sandbox.Limits{CPU: spec.timeLimit(), Wall: 3 * spec.timeLimit(), Memory: MemoryLimit}
	process, err := r.Sandbox.Start(ctx, command)
	if err != nil {
		return execution{}, err
	}
	process.CloseInput()
	output, readErr := io.ReadAll(io.LimitReader(process, longestOutput+1))
	flooded := len(output) > longestOutput
	if flooded || readErr != nil {
		process.Stop()
	}
	usage, err := process.Wait()
	printed := strings.ReplaceAll(string(output)+string(usage.Log), command.Dir+string(filepath.Separator), "")
	return execution{usage, printed, flooded}, errors.Join(err, readErr, machineFault(usage))
}

// machineFault is an error if the machine, and not the entry, may have made a program fail.
func machineFault(usage sandbox.Usage) error {
	if usage.Starved {
		return errors.New("the machine is too busy, and kept the check waiting for a CPU; judge again when it is quieter")
	}
	if usage.Shortfall != "" && usage.Exit != 0 {
		return errors.New(usage.Shortfall)
	}
	return nil
}

var (
	missingProgram = regexp.MustCompile(`(?m)(?:^make.*: ([\w+.-]+): No such file or directory|: ([\w+.-]+): (?:[cC]ommand )?not found)$`)
	missingModule  = regexp.MustCompile(`(?m)python[\d.]*: No module named ([\w.]+)$`)
	missingGTest   = regexp.MustCompile(`(gtest|gmock)/\w+\.h(: No such file|' file not found)`)
)

// missingTool returns the judge's error if the command failed for lack of a tool. The
// output is the entry's word, so it counts only for what the commands really call.
func (r Runner) missingTool(ctx context.Context, spec Spec, tree *source.Tree, output string) error {
	called := func(name string) bool {
		return source.Mentions(spec.Run+" cc g++", name) || slices.ContainsFunc(tree.Files, func(f *source.File) bool {
			return (f.IsMakefile() || f.Form == source.Script || f.Ext() == ".sh") && source.Mentions(f.Text, name)
		})
	}
	for _, match := range missingProgram.FindAllStringSubmatch(output, mostFindings) {
		if name := match[1] + match[2]; called(name) && tree.Find(name) == nil && !strings.Contains(output, "No rule to make target '"+name) {
			if _, err := r.Builder.FindTool(ctx, name, ""); err != nil {
				return toolError(err)
			}
		}
	}
	if match := missingModule.FindStringSubmatch(output); match != nil && called("-m "+match[1]) && slices.Contains(pythonTools, match[1]) {
		return fmt.Errorf("the check needs the Python module %s on this machine; install it", match[1])
	}
	if match := missingGTest.FindStringSubmatch(output); match != nil {
		installed := func(prefix string) bool {
			_, err := os.Stat(filepath.Join(prefix, "include", match[1]))
			return err == nil
		}
		if !slices.ContainsFunc([]string{"/usr", "/usr/local"}, installed) {
			return fmt.Errorf("the check needs GoogleTest on this machine; install it, as with `apt install lib%s-dev`", match[1])
		}
	}
	return nil
}

// pythonTools are modules that no entrant is asked to write.
var pythonTools = []string{"pytest", "flake8", "pylint", "mypy", "ruff", "pycodestyle", "cpplint", "coverage"}

// A MissingTool is the error for a check that needs a program which the machine lacks.
type MissingTool struct{ Command, Install string }

func (m *MissingTool) Error() string {
	return fmt.Sprintf("the check needs %s on this machine; %s", m.Command, m.Install)
}

// toolError words a missing program as the check's need, and not the entry's.
func toolError(err error) error {
	if missing, ok := errors.AsType[*build.MissingToolchain](err); ok {
		return &MissingTool{missing.Command, missing.Install}
	}
	return err
}

func mayBeReport(name string) bool {
	return slices.Contains([]string{".xml", ".json", ".jsonl"}, strings.ToLower(path.Ext(name)))
}

// reportFiles reads the reports that a command left. What it made unreadable earns nothing.
func reportFiles(dir string) (reports []string) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil
	}
	defer func() { _ = root.Close() }()
	left := int64(longestOutput)
	_ = fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && mayBeReport(name) {
			if content := readSmall(root.FS(), name, left); isReport(content) {
				reports, left = append(reports, content), left-int64(len(content))
			}
		}
		return nil
	})
	return reports
}

// readSmall returns a file's content, or nothing if it is too large or cannot be read.
func readSmall(files fs.FS, name string, largest int64) string {
	if info, err := fs.Stat(files, name); err != nil || info.Size() > largest {
		return ""
	}
	data, _ := fs.ReadFile(files, name)
	return string(data)
}

// failure says in the judge's words how the command failed, or is empty.
func (e execution) failure(spec Spec) string {
	switch {
	case e.flooded:
		return fmt.Sprintf("the command printed more than %d MiB", longestOutput>>20)
	case e.Exceeded == sandbox.CPULimit || e.Exceeded == sandbox.WallLimit:
		return fmt.Sprintf("the command exceeded its time limit of %v", spec.timeLimit())
	case e.Exceeded != "":
		return fmt.Sprintf("the command exceeded its %s limit", e.Exceeded)
	case e.Exit != 0:
		return "the command failed"
	}
	return ""
}

// judge turns what a command did into a result.
func (s Spec) judge(run execution, found report, known knownFiles) Result {
	failure := run.failure(s)
	if s.leastTests() > 0 || found.hasTests && s.Tests == nil {
		result := s.byTests(found, failure)
		if !result.Passed {
			result.Log = plainOutput(run.output)
		}
		if found.tests == 0 { // the compiler's errors are the best hint
			result.Findings = append(result.Findings, known.lineFindings(run.output)...)
		}
		return result
	}
	findings := append(found.findings, known.lineFindings(run.output)...)
	// A checker that finds something fails too, but one that was cut short has not found all.
	if failure != "" && (len(findings) == 0 || run.flooded || run.Exit < 0 || run.Exceeded != "") {
		return Result{Summary: failure, Findings: findings, Log: run.output}
	}
	return s.byFindings(findings)
}

func (s Spec) byTests(found report, failure string) Result {
	total := max(found.tests, s.leastTests())
	if stated := s.leastTests(); s.Tests != nil && stated > 0 { // further tests that pass make up for no failure
		total, found.passed = stated, max(stated-(total-found.passed), 0)
	}
	result := Result{Findings: found.findings, Summary: fmt.Sprintf("%d of %s passed", found.passed, count(total, "test"))}
	switch {
	case found.tests == 0 && failure != "":
		result.Summary = "no test ran to its end: " + failure
	case found.tests == 0:
		result.Summary = "no test ran"
	case found.passed < total:
		result.Share = float64(found.passed) / float64(total)
	case failure == "" && len(found.findings) == 0:
		result.Passed, result.Share = true, 1
	case failure != "" && s.Tests == nil:
		// Any number of further tests may never have started.
		result.Summary += ", but then " + failure
	default:
		result.Summary += ", and a further failure counts as one more test"
		result.Share = float64(found.passed) / float64(total+1)
	}
	return result
}
