package setup

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/podium/podium/judge/internal/sandbox"
)

// targets holds what the misbehaving entries aim at.
type targets struct {
	box    Box
	binary string
	// folder is open to all users, so that only the sandbox can keep an entry out.
	folder string
}

func newTargets(box Box) (*targets, error) {
	binary, err := os.Executable()
	if err != nil {
		return nil, err
	}
	folder, err := os.MkdirTemp("", "podium-doctor-")
	if err != nil {
		return nil, err
	}
	t := &targets{box: box, binary: binary, folder: folder}
	if err := os.Chmod(folder, 0o777); err != nil {
		t.close()
		return nil, err
	}
	return t, nil
}

func (t *targets) close() { _ = os.RemoveAll(t.folder) } // it holds nothing of worth

func (t *targets) path(name string) string { return filepath.Join(t.folder, name) }

// spec is that of an entry which tries an action.
func (t *targets) spec(action, target string) sandbox.Spec {
	return sandbox.Spec{
		Command: []string{t.binary, entryFlag, action, target}, Read: []string{t.binary},
		Limits: sandbox.Limits{Wall: 2 * actionTimeout},
	}
}

// run returns what an entry printed. One that ends without having tried proves
// nothing, and is an error.
func (t *targets) run(ctx context.Context, spec sandbox.Spec) (string, sandbox.Usage, error) {
	process, err := t.box.Start(ctx, spec)
	if err != nil {
		return "", sandbox.Usage{}, err
	}
	process.CloseInput()
	output, _ := io.ReadAll(process) // what is missing is noticed below
	usage, err := process.Wait()
	said, tried := strings.CutSuffix(string(output), triedMark)
	if err == nil && !tried && usage.Exceeded == "" {
		err = fmt.Errorf("the entry ended early, with status %d %s: %s", usage.Exit, usage.Signal, usage.Log)
	}
	return said, usage, err
}

// attempt runs an entry that must get to its end, and returns what it printed.
func (t *targets) attempt(ctx context.Context, spec sandbox.Spec) (string, error) {
	said, usage, err := t.run(ctx, spec)
	if err == nil && usage.Exceeded != "" {
		err = fmt.Errorf("the entry exceeded its %s limit", usage.Exceeded)
	}
	return said, err
}

// effectDelay is how long the doctor waits for the effect of an entry that has ended.
const effectDelay = 150 * time.Millisecond

func absent(path string) bool {
	_, err := os.Lstat(path)
	return err != nil
}
