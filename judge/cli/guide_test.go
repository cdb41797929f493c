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
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("needs sh: the guide's commands are a shell's")
	}
	page, err := docs.Page("organizing.md")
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
	if err != nil || !strings.HasSuffix(string(out), "The round verifies.\n") || !strings.Contains(string(out), "No verdict, score or rank would change") {
		t.Fatalf("%v:\n%s", err, out)
	}
}
