package check

import (
	"strings"
	"testing"

	"github.com/podium/podium/judge/internal/source"
)

// FuzzRules gives any text to each reader. The findings in real builds are tested in package build.
func FuzzRules(f *testing.F) {
	f.Add("# 1 \"a.c\"\n#include <\x1b>\nasm(\"\");\nint podium_own_main() { {")
	f.Add("package a\nimport \"entry\"\nvar a, b = f()\nvar c = T{1}\ntype T struct{ n int }\nfunc (t *T) m() { c.m(); for c.n = range 3 {} }")
	f.Add("\x7fELF\x02\x01\x01")
	f.Fuzz(func(t *testing.T, text string) {
		c := cCheck{tree: &source.Tree{Files: []*source.File{{Path: "a.c", Text: text}}}}
		c.readUnit(text)
		_ = c.readProgram(strings.NewReader(text)) // most text is no program
		inGo := SourceRules{}.Go(map[string][]*source.File{"entry": {{Path: "a.go", Text: text}}}, "entry", true)
		for _, finding := range append(c.findings, inGo...) {
			if !findingPlace.MatchString(finding) || strings.ContainsAny(finding, "\n\x1b") {
				t.Errorf("%q is not a plain line with a place", finding)
			}
		}
	})
}
