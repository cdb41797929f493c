package check

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/build"
	"github.com/podium/podium/judge/internal/sandbox"
)

const valgrindReport = "podium-valgrind.xml"

// valgrindReports has a valgrind that a command calls write its XML, without which its findings would pass unseen.
const valgrindReports = "VALGRIND_OPTS=--vgdb=no --memcheck:xml=yes --memcheck:xml-file=%q{PODIUM_REPORTS}/valgrind-%p.xml"

// ownValgrindOutput matches a call that reads valgrind's text itself, which XML would replace, or that wants no leaks.
var ownValgrindOutput = regexp.MustCompile(`(?i)valgrind.*(2>|&>|\|&|--log-|--xml|--leak-check=no)`)

type valgrind struct{ build.Tool }

func (r Runner) runValgrind(ctx context.Context, spec Spec, entry Entry) (Result, error) {
	tool, err := r.Builder.FindTool(ctx, "valgrind", "install it, as with `apt install valgrind`")
	if err != nil {
		return Result{}, toolError(err)
	}
	result, err := r.runLevels(ctx, spec, entry, valgrind{tool})
	result.Tools = r.Builder.Uses(ctx, "valgrind")
	return result, err
}

func (valgrind) flags() []string { return nil }

func (v valgrind) wrap(spec sandbox.Spec) sandbox.Spec {
	command := []string{
		v.Path, "--command-line-only=yes", "--quiet", "--vgdb=no", "--xml=yes", "--xml-file=" + valgrindReport, "--child-silent-after-fork=yes",
		"--leak-check=full", "--show-leak-kinds=definite", "--num-callers=30",
	}
	if stack := spec.Limits.Stack; stack > 0 { // frames are larger without the optimizer
		command = append(command, fmt.Sprint("--main-stacksize=", 2*stack), fmt.Sprint("--max-stackframe=", 2*stack))
	}
	spec.Command, spec.Read = append(command, spec.Command...), slices.Concat(spec.Read, v.Read)
	spec.Collect = append(slices.Clone(spec.Collect), valgrindReport)
	return spec
}

func (valgrind) read(usage sandbox.Usage, known knownFiles) ([]Finding, error) {
	written := string(usage.Files[valgrindReport])
	if usage.Exceeded == "" && !usage.Stopped && !strings.Contains(written, "</valgrindoutput>") {
		return nil, fmt.Errorf("valgrind did not finish its report: %s", shorten(strings.TrimSpace(string(usage.Log)), longestFinding))
	}
	return known.readReports([]string{written}).findings, nil
}

// A valgrindError is an element error or fatal_signal of valgrind's XML.
type valgrindError struct {
	Kind   string   `xml:"kind"`
	What   string   `xml:"what"`
	Leak   string   `xml:"xwhat>text"`
	Where  []string `xml:"auxwhat"`
	Signal string   `xml:"signame"`
	Stacks []struct {
		Frames []struct {
			Dir  string `xml:"dir"`
			File string `xml:"file"`
			Line int    `xml:"line"`
		} `xml:"frame"`
	} `xml:"stack"`
}

// counts leaves out memory that is still reachable at the exit, or only possibly lost.
func (e valgrindError) counts() bool {
	return !strings.HasPrefix(e.Kind, "Leak_") || e.Kind == "Leak_DefinitelyLost"
}

var (
	lossRecord = regexp.MustCompile(` in loss record .*`)
	address    = regexp.MustCompile(`^Address 0x[[:xdigit:]]+`)
)

// valgrindFinding places an error at the innermost frame in a known file.
func (k knownFiles) valgrindFinding(e valgrindError) Finding {
	finding := Finding{Text: cmp.Or(e.What, lossRecord.ReplaceAllString(e.Leak, ""), "ended by "+e.Signal)}
	if len(e.Where) > 0 && address.MatchString(e.Where[0]) {
		finding.Text += ": " + address.ReplaceAllString(e.Where[0], "the address")
	}
	for _, stack := range e.Stacks {
		for _, frame := range stack.Frames {
			if file := k.locate(path.Join(frame.Dir, frame.File)); file != "" {
				finding.File, finding.Line = file, frame.Line
				return finding
			}
		}
	}
	return finding
}
