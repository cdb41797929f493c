package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/podium/podium/docs"
)

var shellBlock = regexp.MustCompile("(?s)```sh\n(.*?)```")

func TestTheOrganizersGuideRuns(t *testing.T) {
	t.Parallel()
	if _, said := runGuide(t, "organizing.md"); !strings.HasSuffix(said, "The round verifies.\n") || !strings.Contains(said, "No verdict, score or rank would change") {
		t.Fatal(said)
	}
}

// runGuide runs the commands of a page of the manual, and returns their folder and what they printed.
func runGuide(t *testing.T, name string) (dir, said string) {
	t.Helper()
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("needs sh: the guide's commands are a shell's")
	}
	page, err := docs.Page(name)
	if err != nil {
		t.Fatal(err)
	}
	script := ""
	for _, block := range shellBlock.FindAllSubmatch(page, -1) {
		script += string(block[1])
	}
	shell := exec.Command("sh", "-exc", script)
	shell.Dir = filepath.Join(t.TempDir(), "Prüfung 2027")
	if err := os.Mkdir(shell.Dir, 0o700); err != nil {
		t.Fatal(err)
	}
	out, err := shell.CombinedOutput()
	if err != nil {
		t.Fatalf("%v:\n%s", err, out)
	}
	return shell.Dir, string(out)
}
