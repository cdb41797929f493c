package cli

import (
	"bytes"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/urfave/cli/v2"
)

func TestEveryCommandHasHelpWithAnExample(t *testing.T) {
	var visit func(path []string, commands []*cli.Command)
	visit = func(path []string, commands []*cli.Command) {
		for _, command := range commands {
			own := append(slices.Clone(path), command.Name)
			var out bytes.Buffer
			status := Main(append(slices.Clone(own), "--help"), &out, io.Discard)
			_, example, _ := strings.Cut(out.String(), "Example:")
			if call := "podium " + strings.Join(own, " "); status != exitDone || !strings.Contains(example, call) {
				t.Errorf("%s --help: status %d, and no example of it in:\n%s", call, status, &out)
			}
			visit(own, command.Subcommands)
		}
	}
	visit(nil, newApp(io.Discard, io.Discard).Commands)
}

func TestFlagsWorkAnywhere(t *testing.T) {
	for line, want := range map[string]string{
		"test hashi a --format json":        "test --format json -- hashi a",
		"--config run show --round=1 hashi": "show --config run --round=1 -- hashi",
		"hashi solve a --count b":           "hashi solve --count -- a b",
		"run --fresh -- --odd":              "run --fresh -- --odd",
		"test hashi a --format":             "test --format",
		"test hashi -h":                     "test --help",
	} {
		if got := strings.Join(flagsFirst(newApp(io.Discard, io.Discard), strings.Fields(line)), " "); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}
