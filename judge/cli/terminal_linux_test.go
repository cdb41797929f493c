package cli

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestInATerminal runs the scenarios in testdata/terminal, each with a shell in a
// tmux of its own. They have these further commands:
//
//	tmux ARG...      a command to that tmux
//	enter LINE       types a line
//	click X Y        clicks a cell, counted from 1
//	sees TEXT...     waits until the screen has all the texts
func TestInATerminal(t *testing.T) {
	if _, err := exec.LookPath("tmux"); err != nil {
		t.Skip("needs tmux: it is the terminal")
	}
	params := scriptParams(t, "testdata/terminal")
	setup := params.Setup
	params.Setup = func(env *testscript.Env) error {
		// A socket's path must be short, and that of the work folder may not be.
		dir, err := os.MkdirTemp("", "tmux") //nolint:usetesting // see above
		socket := filepath.Join(dir, "socket")
		env.Setenv("SOCKET", socket)
		env.Setenv("LANG", "C.UTF-8")
		env.Defer(func() {
			_ = exec.Command("tmux", "-S", socket, "kill-server").Run() // it may never have started
			_ = os.RemoveAll(dir)
		})
		if err != nil {
			return err
		}
		return setup(env)
	}
	for name, command := range map[string]func(*testscript.TestScript, ...string){
		"tmux": tmux, "sees": sees,
		"enter": func(ts *testscript.TestScript, line ...string) {
			tmux(ts, "send-keys", "-l", strings.Join(line, " ")+"\r")
		},
		"click": func(ts *testscript.TestScript, at ...string) {
			tmux(ts, "send-keys", "-l", fmt.Sprintf("\x1b[<0;%[1]sM\x1b[<0;%[1]sm", strings.Join(at, ";")))
		},
	} {
		params.Cmds[name] = func(ts *testscript.TestScript, _ bool, args []string) { command(ts, args...) }
	}
	testscript.Run(t, params)
}

func tmux(ts *testscript.TestScript, args ...string) {
	ts.Check(ts.Exec("tmux", append([]string{"-u", "-f", os.DevNull, "-S", ts.Getenv("SOCKET")}, args...)...))
}

func sees(ts *testscript.TestScript, texts ...string) {
	deadline := time.Now().Add(30 * time.Second)
	for _, text := range texts {
		for {
			screen, err := exec.Command("tmux", "-u", "-S", ts.Getenv("SOCKET"), "capture-pane", "-p", "-J").Output()
			if strings.Contains(string(screen), text) {
				break
			}
			if err != nil || time.Now().After(deadline) {
				ts.Fatalf("the screen lacks %q (%v):\n%s", text, err, screen)
			}
			time.Sleep(20 * time.Millisecond)
		}
	}
}
