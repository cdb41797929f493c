//go:build unix

package human

import (
	"os/exec"
	"testing"
)

func TestControlCharactersAreSpelled(t *testing.T) {
	const hostile = "grün\x1b[2J\r\n\t\u009b\u202e\rend\xff"
	if got, want := SafeText(hostile), "grün\\x1b[2J\n\t\\u009b\\u202e\\rend\uFFFD"; got != want {
		t.Errorf("Text: got %q, want %q", got, want)
	}
	if got, want := SafeLine("a\n\tb"), `a\n\tb`; got != want {
		t.Errorf("Line: got %q, want %q", got, want)
	}
}

func TestAShellTakesACommandAsItIs(t *testing.T) {
	const word = `it's $(echo a) "b" *; ü`
	out, err := exec.Command("/bin/sh", "-c", ShellCommand("printf", "%s|", word, "")).Output()
	if err != nil || string(out) != word+"||" {
		t.Errorf("got %q, %v", out, err)
	}
}
