package check

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/podium/podium/judge/internal/build"
	"github.com/podium/podium/judge/internal/sandbox"
	"github.com/podium/podium/judge/internal/source"
)

// debugFlags keep every allocation and access in the program, each with its line.
var debugFlags = []string{"-O0", "-g", "-gdwarf-4", "-fno-lto", "-fno-omit-frame-pointer", "-fno-sanitize=all"}

// A memoryTool watches an entry while it runs.
type memoryTool interface {
	// flags are what it needs of the compiler.
	flags() []string
	wrap(spec sandbox.Spec) sandbox.Spec
	// read returns the findings of one run. An error says that the tool itself failed.
	read(usage sandbox.Usage, known knownFiles) ([]Finding, error)
}

// runLevels builds the entry for a tool, and runs it on the public levels. Wrong
// answers are not this check's concern, but an entry that gives none has shown nothing.
func (r Runner) runLevels(ctx context.Context, spec Spec, entry Entry, tool memoryTool) (Result, error) {
	program, refusal, err := r.debugBuild(ctx, spec, entry, tool)
	if err != nil || refusal.Summary != "" {
		return refusal, err
	}
	known := knownFiles{root: program.Spec.Dir, paths: ownFiles(program.Spec.Dir)}
	var findings []Finding
	seen, answered, faults := map[string]bool{}, 0, 0
	for _, level := range entry.Levels {
		usage, ending, err := r.runLevel(ctx, spec, level, program, tool)
		if err != nil {
			return Result{}, err
		}
		found, err := tool.read(usage, known)
		if err != nil {
			return Result{}, err
		}
		if faults += len(found); len(found) == 0 && ending.Crash != "" {
			found = []Finding{{Text: "the run failed: " + ending.Crash}}
		}
		for _, finding := range found {
			if key := finding.kind(); !seen[key] {
				finding.Text += " (on " + level.Name + ")"
				findings, seen[key] = append(findings, finding), true
			}
		}
		if usage.Exceeded != "" || usage.Stopped {
			break // leaks are found only at the exit, and later levels would take as long
		}
		if ending.Answered {
			answered++
		}
	}
	result := spec.byFindings(findings)
	if answered == 0 && (result.Share > 0 || faults == 0) {
		return Result{Summary: "the entry answered no public level within the limits", Findings: findings}, nil
	}
	if result.Passed {
		result.Summary += " on " + count(answered, "level")
	}
	return result, nil
}

var amounts = regexp.MustCompile(`\(\d.*indirect\) |0x[[:xdigit:]]+|\d[\d,]*`)

// kind is the same for one fault on several levels.
func (f Finding) kind() string {
	return Finding{f.File, f.Line, amounts.ReplaceAllString(f.Text, "")}.String()
}

// debugBuild returns the program, or else the result of an entry that the tool cannot watch.
func (r Runner) debugBuild(ctx context.Context, spec Spec, entry Entry, tool memoryTool) (build.Program, Result, error) {
	entry.Request.DebugFlags, entry.Interface.SourceRules = slices.Concat(debugFlags, tool.flags()), nil
	built, err := r.Builder.Build(ctx, entry.Dir, entry.Request, entry.Interface)
	switch {
	case err != nil:
		return build.Program{}, Result{}, err
	case len(built.Programs) == 0 && missingSanitizer.MatchString(built.Log):
		return build.Program{}, Result{}, fmt.Errorf("the check needs the compiler's sanitizer libraries on this machine (%s); install them", missingSanitizer.FindString(built.Log))
	case len(built.Programs) == 0:
		refusal := spec.NotRun("the entry does not build with debug information")
		refusal.Log = cmp.Or(built.Log, built.Failure)
		return build.Program{}, refusal, nil
	}
	program := built.Programs[0]
	// A script that starts the program would be watched in its place.
	binary := readSmall(os.DirFS(program.Spec.Dir), filepath.ToSlash(filepath.Clean(program.Spec.Command[0])), 1<<30)
	if built.Language != "c" && built.Language != "cpp" || !source.FormOf([]byte(binary[:min(len(binary), source.HeadSize)])).Binary() {
		return build.Program{}, spec.NotRun("it takes a program in C or C++ that is started directly"), nil
	}
	if spec.Sanitizers && !strings.Contains(binary, "__asan_") {
		return build.Program{}, spec.NotRun("the entry's own build does not call the compiler by its usual name"), nil
	}
	return program, Result{}, nil
}

var missingSanitizer = regexp.MustCompile(`cannot find \S*(asan|ubsan)\S*`)

func ownFiles(dir string) (paths []string) {
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.HasPrefix(name, source.Reserved+"/") {
			paths = append(paths, name)
		}
		return nil // a file that is not listed only leaves a finding without its line
	})
	return paths
}

func (r Runner) runLevel(ctx context.Context, spec Spec, level Level, program build.Program, tool memoryTool) (sandbox.Usage, LevelResult, error) {
	var usage sandbox.Usage
	start := func(ctx context.Context, run sandbox.Spec) (sandbox.Process, error) {
		own := program.Spec.Command
		if run.Dir != program.Spec.Dir || !slices.Equal(run.Command[:min(len(own), len(run.Command))], own) { // the task's validator
			return r.Sandbox.Start(ctx, run)
		}
		if run = tool.wrap(run); run.Limits.Memory > 0 {
			run.Limits.Memory += MemoryLimit
		}
		run.Limits.CPU, run.ReadOnly, run.CountWritten = spec.timeLimit(), false, false // the tool writes its report
		process, err := r.Sandbox.Start(ctx, run)
		return watched{process, &usage}, err
	}
	ending, err := level.Run(ctx, program, spec.timeLimit(), start)
	return usage, ending, cmp.Or(err, machineFault(usage))
}

// A watched process keeps its usage for the check, and gets time to write its report.
type watched struct {
	sandbox.Process
	usage *sandbox.Usage
}

func (w watched) Stop() {
	const timeToReport = 10 * time.Second
	w.CloseInput()
	time.AfterFunc(timeToReport, w.Process.Stop)
}

func (w watched) Wait() (sandbox.Usage, error) {
	usage, err := w.Process.Wait()
	*w.usage = usage
	return usage, err
}
