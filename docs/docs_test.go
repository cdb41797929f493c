package docs

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var link = regexp.MustCompile(`\]\(([^)#:]+)(#[^)]*)?\)`)

func TestEveryLinkLeadsToAFileAndTheReadmeListsEveryPage(t *testing.T) {
	names, err := filepath.Glob("*.md")
	if err != nil {
		t.Fatal(err)
	}
	readme, err := os.ReadFile("../README.md")
	if err != nil {
		t.Fatal(err)
	}
	check := func(page, dir string, content []byte) {
		for _, match := range link.FindAllSubmatch(content, -1) {
			if _, err := os.Stat(filepath.Join(dir, string(match[1]))); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
	}
	check("README.md", "..", readme)
	for _, name := range names {
		page, err := Page(name)
		if err != nil || !strings.Contains(string(readme), "(docs/"+name+")") {
			t.Errorf("the README does not list %s (%v)", name, err)
		}
		check(name, ".", page)
	}
}
