package cli

import (
	"archive/zip"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/podium/podium/docs"
	"github.com/podium/podium/judge/internal/sandbox"
)

func TestTheTutorialAndTheGuidesThatContinueItRun(t *testing.T) {
	t.Parallel()
	needTools(t, "the tutorial's task is written in it", "python3")
	dir, said := runGuide(t, "tutorial.md", "rejudging.md", "publishing.md")
	wantMatches(t, said, `1 +careful .* 9/9`, `2 +hasty .* [78]/9`, `secret/3-below-zero: wrong-answer`, `runs: 2 in`,
		`match the commitment that you kept`, `The round verifies.\n$`)
	page, err := os.ReadFile(filepath.Join(dir, "spring", "README.md"))
	if err != nil {
		t.Fatal(err)
	}
	wantMatches(t, string(page), `hasty`, `the statement gave no bounds`)
}

func TestTheOrganizersGuideRuns(t *testing.T) {
	t.Parallel()
	dir, said := runGuide(t, "organizing.md", "similarity.md")
	wantMatches(t, said, `twin +2026-03-03 22:40`, `private/similar/hamster.html`)
	final, err := os.ReadFile(filepath.Join(dir, "winter", "results", "final", "README.md"))
	if err != nil {
		t.Fatal(err)
	}
	wantMatches(t, string(final), `fetcher`, `twin`)

	// The contestants' page starts in the kit that this guide has packed.
	kit, err := zip.OpenReader(filepath.Join(dir, "winter", "hamster-kit.zip"))
	if err != nil {
		t.Fatal(err)
	}
	if err := cmp.Or(os.CopyFS(dir, kit), kit.Close()); err != nil {
		t.Fatal(err)
	}
	runShell(t, filepath.Join(dir, "hamster-kit"), guideScript(t, "contestants.md")+"test -f report/index.html")
}

func TestTheSpeedGuideRuns(t *testing.T) {
	t.Parallel()
	box, err := sandbox.Open(sandbox.Options{})
	if err != nil {
		t.Fatal(err)
	}
	small := strings.NewReplacer("count: 40", "count: 2", "10 min", "1s", "sandbox: full", "sandbox: "+string(box.Isolation()))
	if err := box.Close(); err != nil {
		t.Fatal(err)
	}
	wantMatches(t, runShell(t, t.TempDir(), small.Replace(guideScript(t, "speed.md"))), `[12] +starter .* \d.*s`, `[12] +twin .* \d.*s`)
}

func wantMatches(t *testing.T, said string, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(said) {
			t.Fatalf("nothing matches %s in:\n%s", pattern, said)
		}
	}
}

// runGuide runs the commands of some pages of the manual in one shell, and returns their folder and what they printed.
func runGuide(t *testing.T, names ...string) (dir, said string) {
	t.Helper()
	script := ""
	for _, name := range names {
		script += guideScript(t, name)
	}
	dir = filepath.Join(t.TempDir(), "Prüfung 2027")
	if err := os.Mkdir(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	return dir, runShell(t, dir, script)
}

var (
	codeBlock = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```")
	fileLine  = regexp.MustCompile(`^(?:#|<!--) (\S+\.\w+)(?: -->)?\n`)
)

// guideScript joins a page's sh blocks. Another block whose first line is a comment with a path is saved there.
func guideScript(t *testing.T, name string) (script string) {
	t.Helper()
	page, err := docs.Page(name)
	if err != nil {
		t.Fatal(err)
	}
	for _, block := range codeBlock.FindAllStringSubmatch(string(page), -1) {
		if block[1] == "sh" {
			script += block[2]
		} else if file := fileLine.FindStringSubmatch(block[2]); file != nil {
			script += fmt.Sprintf("cat > %s <<'END'\n%sEND\n", file[1], block[2])
		}
	}
	return script
}

// guideBlock returns the first code block of a page that holds some words.
func guideBlock(t *testing.T, name, words string) string {
	t.Helper()
	page, err := docs.Page(name)
	if err != nil {
		t.Fatal(err)
	}
	for _, block := range codeBlock.FindAllStringSubmatch(string(page), -1) {
		if strings.Contains(block[2], words) {
			return block[2]
		}
	}
	t.Fatalf("no block of %s holds %q", name, words)
	return ""
}

func needTools(t *testing.T, why string, tools ...string) {
	t.Helper()
	for _, tool := range tools {
		if _, err := exec.LookPath(tool); err != nil {
			t.Skipf("needs %s: %s", tool, why)
		}
	}
}

func runShell(t *testing.T, dir, script string) string {
	t.Helper()
	needTools(t, "the guide's commands are a shell's", "sh")
	shell := exec.Command("sh", "-exc", script)
	shell.Dir, shell.Env = dir, append(os.Environ(), "PODIUM_LOCKS="+t.TempDir())
	out, err := shell.CombinedOutput()
	if err != nil {
		t.Fatalf("%v:\n%s", err, out)
	}
	return string(out)
}
