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
	folder := projectFolder(workspace.Tree, spec.Run, files)
	if folder != "" {
		workspace.Enter(folder)
	}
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
	command.Read = append(command.Read, toolSettings()...)
	if !ownValgrindOutput.MatchString(workspace.Scripts(spec.Run)) {
		command.Env = append(command.Env, valgrindReports)
	}
	run, err := r.execute(ctx, spec, command)
	if err != nil {
		return Result{}, err
	}
	result, err = r.conclude(ctx, spec, tree, run)
	for i, finding := range result.Findings {
		if finding.File != "" {
			result.Findings[i].File = path.Join(folder, finding.File)
		}
	}
	result.Tools = append(workspace.Tools, r.libraries(ctx, spec, workspace)...)
	return result, err
}

// conclude reads what a command printed and left in the tree.
func (r Runner) conclude(ctx context.Context, spec Spec, tree *source.Tree, run execution) (Result, error) {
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
	if !reports.hasTests {
		known.readUnittest(run.output, tree.Files, &reports)
	}
	reports.addUnfinishedGTests(run.output)
	reports.addUnstartedGoTests(run.output, tree.Files)
	faults, err := known.sanitizerFindings(run.output)
	if err == nil && (run.Exit != 0 || reports.tests == 0) { // a pipe hides the status of a checker that is missing
		err = r.missingTool(ctx, spec, tree, run.output)
	}
	for _, fault := range faults {
		reports.addFault(fault)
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
		"PODIUM_REPORTS="+reports,
	)
	if runtime.GOOS == "linux" { // where it is the sanitizers' default
		command.Env = append(command.Env, findLeaks)
	}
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
	relative := strings.NewReplacer(command.Dir+string(filepath.Separator), "", command.Dir, ".")
	printed := relative.Replace(color.ReplaceAllString(string(output)+string(usage.Log), ""))
	usage.Shortfall = usage.ShortfallIn(output)
	return execution{usage, printed, flooded}, errors.Join(err, readErr, machineFault(usage))
}

// color matches what tools that take every output for a terminal color it with.
var color = regexp.MustCompile(`\x1b\[[\d;]*[mK]`)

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
		if result.NoTest = found.tests == 0; result.NoTest { // the compiler's errors are the best hint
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
		result.Summary = failure + " before any test had ended"
	case found.tests == 0:
		result.Summary = "no test ran, or none wrote a report"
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
