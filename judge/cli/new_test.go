package cli

import (
	"bytes"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/podium/podium/judge/internal/build"
)

func TestEveryStarterPassesItsSelfTest(t *testing.T) {
	t.Parallel()
	needs := map[string][]string{"c": {"gcc"}, "cpp": {"g++"}, "java": {"javac"}, "python": {"python3"}, "rust": {"rustc", "gcc"}}
	for _, game := range []string{"sokoslide", "hashi", "hamster"} {
		for _, language := range build.LanguageNames() {
			t.Run(game+"/"+language, func(t *testing.T) {
				t.Parallel()
				for _, tool := range needs[language] {
					if _, err := exec.LookPath(tool); err != nil {
						t.Skipf("needs %s: it builds the starter", tool)
					}
				}
				dir := filepath.Join(t.TempDir(), "größer entry")
				var said bytes.Buffer
				for _, args := range [][]string{{"new", game, dir, "--lang", language}, {"test", game, dir, "--format", "json"}} {
					var progress bytes.Buffer
					command := podium(t.TempDir(), args...)
					command.Stdout, command.Stderr = &said, &progress
					if err := command.Run(); err != nil {
						t.Fatalf("podium %s: %v\n%s%s", args[0], err, &said, &progress)
					}
				}
				if !strings.Contains(said.String(), `"status": "ranked"`) || strings.Contains(said.String(), "solver."+language+":") {
					t.Errorf("no pass, or one with a broken source rule:\n%s", &said)
				}
			})
		}
	}
}
