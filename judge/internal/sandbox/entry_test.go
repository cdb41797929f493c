package sandbox

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"
)

// The test binary is its own entry: `BINARY -act NAME ARG...` does one of these.
// Each bounds itself, in case a guard fails.
var acts = map[string]func(args []string){
	"echo":  func([]string) { _, _ = io.Copy(os.Stdout, os.Stdin) },
	"say":   func(args []string) { fmt.Println(strings.Join(args, " ")) },
	"exit":  func(args []string) { fmt.Print("last words"); os.Exit(number(args[0])) },
	"sleep": func([]string) { fmt.Println("asleep"); time.Sleep(actTimeout) },
	"env":   func([]string) { fmt.Println(strings.Join(os.Environ(), "\n")) },
	"spin": func([]string) {
		for start := time.Now(); time.Since(start) < actTimeout; {
			continue
		}
	},
	"flood": func([]string) {
		fmt.Fprint(os.Stderr, "head")
		for range 320 {
			_, _ = os.Stderr.Write(bytes.Repeat([]byte("x"), 64<<10))
		}
		fmt.Fprint(os.Stderr, "tail")
	},
	// hog holds MIB, and stays if a second argument says so.
	"hog": func(args []string) {
		held := touched(number(args[0]))
		if len(args) > 1 {
			time.Sleep(actTimeout)
		}
		runtime.KeepAlive(held)
	},
	"read": func(args []string) {
		for _, path := range args {
			data, err := os.ReadFile(path)
			tell(string(data), err)
		}
	},
	"write": func(args []string) {
		for _, path := range args {
			tell("written", os.WriteFile(path, []byte("note"), 0o644))
		}
	},
	// children starts COUNT copies that do the act which follows, and waits for them.
	"children": func(args []string) {
		var started []*exec.Cmd
		for range number(args[0]) {
			child := actCommand(args[1:]...)
			child.Stdout = os.Stdout
			must(child.Start())
			started = append(started, child)
		}
		for _, child := range started {
			_ = child.Wait()
		}
	},
}

const (
	// actTimeout is how long an entry goes on that ought to be killed.
	actTimeout = 40 * time.Second
	mib        = 1 << 20
	refused    = "refused"
)

func TestMain(m *testing.M) {
	if len(os.Args) > 2 && os.Args[1] == "-act" {
		acts[os.Args[2]](os.Args[3:])
		os.Exit(0)
	}
	os.Exit(m.Run())
}

func tell(result string, err error) {
	if err != nil {
		result = refused
	}
	fmt.Println(result)
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

func number(text string) int {
	n, err := strconv.Atoi(text)
	must(err)
	return n
}

// touched is hidden from the race detector, whose own memory would be measured too.
//
//go:norace
func touched(mebibytes int) []byte {
	held := make([]byte, mebibytes*mib)
	for i := 0; i < len(held); i += 4096 {
		held[i] = 1
	}
	return held
}

func self() string {
	path, err := os.Executable()
	must(err)
	return path
}

func actCommand(args ...string) *exec.Cmd {
	return exec.Command(self(), append([]string{"-act"}, args...)...)
}

func act(args ...string) Spec {
	return Spec{Command: append([]string{self(), "-act"}, args...), Read: []string{self()}, Limits: Limits{Wall: actTimeout / 2}}
}

func open(t testing.TB, hide ...string) *Sandbox {
	t.Helper()
	s, err := Open(Options{Hide: hide})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := s.Close(); err != nil {
			t.Error(err)
		}
	})
	return s
}

func start(t testing.TB, s *Sandbox, spec Spec) Process {
	t.Helper()
	p, err := s.Start(t.Context(), spec)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// finish reads a program's output to its end and waits for it.
func finish(t testing.TB, p Process) (string, Usage) {
	t.Helper()
	p.CloseInput()
	output, err := io.ReadAll(p)
	if err != nil {
		t.Fatal(err)
	}
	usage, err := p.Wait()
	if err != nil {
		t.Fatal(err)
	}
	return string(output), usage
}

func judge(t testing.TB, s *Sandbox, spec Spec) (string, Usage) {
	t.Helper()
	return finish(t, start(t, s, spec))
}

// expect runs a program that must end well and print these words.
func expect(t *testing.T, s *Sandbox, spec Spec, words ...string) Usage {
	t.Helper()
	output, usage := judge(t, s, spec)
	got, want := strings.Join(strings.Fields(output), " "), strings.Join(words, " ")
	if got != want || usage.Exit != 0 || usage.Exceeded != "" {
		t.Errorf("%q printed %q, want %q; exit %d %s %s, log %s", spec.Command[1:], got, want, usage.Exit, usage.Signal, usage.Exceeded, usage.Log)
	}
	return usage
}

func awaitLine(t testing.TB, r io.Reader) {
	t.Helper()
	line, err := bufio.NewReader(r).ReadString('\n')
	if err != nil {
		t.Fatalf("after %q: %v", line, err)
	}
}
