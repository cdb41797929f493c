package build_test

import (
	"cmp"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/podium/podium/judge/internal/build"
	"github.com/podium/podium/judge/internal/games/sokoslide"
	"github.com/podium/podium/judge/internal/sandbox"
)

// files maps the paths of an entry to their content.
type files map[string]string

// level has an r in row 1, column 2, so that an entry can show that it got it.
var level = "################\n#.r............#\n" + strings.Repeat("#..............#\n", 13) + "################\n"

// A rig builds and runs entries with a cache of its own.
type rig struct {
	testing.TB
	*build.Builder
	box   *sandbox.Sandbox
	cache string
}

func newRig(t testing.TB, tools ...string) rig {
	t.Helper()
	for _, tool := range tools {
		if _, err := exec.LookPath(tool); err != nil {
			t.Skipf("needs %s: it builds the entry", tool)
		}
	}
	cache := filepath.Join(t.TempDir(), "größer cache")
	box, err := sandbox.Open(sandbox.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := box.Close(); err != nil {
			t.Error(err)
		}
	})
	builder := build.New(build.Options{Cache: cache, Sandbox: box})
	builder.ShareGoCache()
	return rig{t, builder, box, cache}
}

// write saves an entry as mail does, without exec bits.
func (r rig) write(entry files) string {
	r.Helper()
	dir := r.TempDir()
	for name, content := range entry {
		path := filepath.Join(dir, name)
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644)); err != nil {
			r.Fatal(err)
		}
	}
	return dir
}

func (r rig) build(entry files, req build.Request, iface build.Interface) build.Result {
	r.Helper()
	req.Stack, req.Memory = cmp.Or(req.Stack, 2<<20), 256<<20
	result, err := r.Build(r.Context(), r.write(entry), req, iface)
	if err != nil {
		r.Fatal(err)
	}
	return result
}

func (r rig) run(program build.Program, input string) (string, sandbox.Usage) {
	r.Helper()
	spec := program.Spec
	spec.Limits = sandbox.Limits{Wall: time.Minute, Memory: 256 << 20, Stack: 2 << 20}
	process, err := r.box.Start(r.Context(), spec)
	if err != nil {
		r.Fatal(err)
	}
	process.Send([]byte(input))
	process.CloseInput()
	output, readErr := io.ReadAll(process)
	usage, err := process.Wait()
	if err = cmp.Or(err, readErr); err != nil {
		r.Fatal(err)
	}
	return strings.ReplaceAll(string(output), "\r\n", "\n"), usage
}

// An example is an entry, with what must come of it. It is one for Sokoslide
// unless it says otherwise.
type example struct {
	name     string
	needs    string
	files    files
	settings build.Settings
	policy   build.Policy
	iface    *build.Interface
	input    string

	// is holds the language and the kind.
	is string
	// prints is all of its standard output, and logs a part of its standard error.
	prints, logs string
	// fails is a pattern for the failure and the log, with a line break between them.
	fails string
}

func try(t *testing.T, examples []example) {
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t, strings.Fields(e.needs)...)
			iface := *cmp.Or(e.iface, &sokoslide.Interface)
			iface.SourceRules = nil
			result := r.build(e.files, build.Request{Settings: e.settings, Policy: e.policy}, iface)
			said := result.Failure + "\n" + result.Log
			if e.fails != "" {
				if result.Failure == "" || len(result.Programs) > 0 || !regexp.MustCompile("(?s)"+e.fails).MatchString(said) {
					t.Fatalf("got %d programs and %q, want a failure like %q", len(result.Programs), said, e.fails)
				}
				return
			}
			if len(result.Programs) == 0 {
				t.Fatal(said)
			}
			if is := result.Language + " " + string(result.Kind); is != e.is {
				t.Errorf("detected %q, want %q", is, e.is)
			}
			for _, program := range result.Programs {
				output, usage := r.run(program, cmp.Or(e.input, level))
				if output != e.prints || usage.Exit != 0 || !strings.Contains(string(usage.Log), e.logs) {
					t.Errorf("printed %q, logged %q and ended with %d; want %q, %q and 0", output, usage.Log, usage.Exit, e.prints, e.logs)
				}
				if program.Ready != strings.HasPrefix(output, "ready\n") {
					t.Errorf("Ready is %v for a program that prints %q", program.Ready, output)
				}
			}
		})
	}
}
