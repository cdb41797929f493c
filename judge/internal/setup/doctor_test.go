package setup

import (
	"bytes"
	"context"
	"io"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/podium/podium/judge/internal/build"
	"github.com/podium/podium/judge/internal/sandbox"
)

func TestGuardsOfThisMachineHold(t *testing.T) {
	t.Parallel()
	box, err := sandbox.Open(sandbox.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = box.Close() })
	findings, err := tryGuards(t.Context(), box)
	if err != nil || len(findings) != len(guards) || (Report{Guards: findings}).Failures() != 0 {
		t.Errorf("got %v, %v", findings, err)
	}
}

// A fakeBox claims a level and guards nothing. It only cuts the longest actions short.
type fakeBox struct {
	level sandbox.Isolation
	dir   string
}

func (s fakeBox) Isolation() sandbox.Isolation { return s.level }

func (fakeBox) Warnings() []string { return nil }

func (s fakeBox) Start(ctx context.Context, spec sandbox.Spec) (sandbox.Process, error) {
	if spec.Limits.CPU != 0 || spec.Limits.Wall != 0 && spec.Limits.Wall < time.Second {
		return ended{output: strings.NewReader(triedMark)}, nil
	}
	command := exec.CommandContext(ctx, spec.Command[0], spec.Command[1:]...)
	command.Dir = s.dir
	output, err := command.Output()
	return ended{output: bytes.NewReader(output)}, err
}

type ended struct {
	sandbox.Process
	output io.Reader
}

func (e ended) Read(buffer []byte) (int, error) { return e.output.Read(buffer) }
func (ended) CloseInput()                       {}
func (ended) Wait() (sandbox.Usage, error)      { return sandbox.Usage{}, nil }

func TestEveryGuardCanFail(t *testing.T) {
	for _, level := range []sandbox.Isolation{sandbox.Full, sandbox.None} {
		findings, err := tryGuards(t.Context(), fakeBox{level, t.TempDir()})
		if err != nil {
			t.Fatal(err)
		}
		for i, finding := range findings {
			want := Failed
			if level == sandbox.None && guards[i].from != sandbox.None {
				want = Open
			}
			if finding.Status != want {
				t.Errorf("%s: %v, want %s", level, finding, want)
			}
		}
	}
}

func TestReportSaysWhatToImprove(t *testing.T) {
	var out strings.Builder
	err := Report{
		Level: sandbox.Landlock, Warnings: []string{"allow namespaces"}, Slots: 2,
		Guards:     []Finding{{"cannot fly", Held}, {"cannot swim", Failed}},
		Toolchains: []build.Toolchain{{Language: "go", Found: true, Version: "go1.26"}, {Language: "rust", Install: "install rustc"}},
	}.Write(&out)
	const want = `Sandbox: landlock (Landlock and a seccomp filter)
Runs at once: 2 (with 1GiB each)

An entry
  ok      cannot fly
  FAILED  cannot swim

Toolchains
  go    go1.26
  rust  not found

To improve
  - allow namespaces
  - for entries in rust: install rustc
`
	if err != nil || out.String() != want {
		t.Errorf("got %v:\n%s", err, &out)
	}
}
