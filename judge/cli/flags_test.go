package cli

import (
	"bytes"
	"flag"
	"io"
	"strings"
	"testing"

	"github.com/urfave/cli/v2"
)

func TestEveryNumberInAFlagIsDecimal(t *testing.T) {
	numbers := 0
	var visit func(commands []*cli.Command)
	visit = func(commands []*cli.Command) {
		for _, command := range commands {
			for _, f := range command.Flags {
				set := flag.NewFlagSet("", flag.ContinueOnError)
				if err := f.Apply(set); err != nil {
					t.Fatal(err)
				}
				// A flag takes a whole number if it takes 7, but no word.
				value := set.Lookup(f.Names()[0]).Value
				if value.Set("seven") == nil || value.Set("7") != nil {
					continue
				}
				numbers++
				if err := value.Set("010"); err != nil || !strings.Contains(value.String(), "10") {
					t.Errorf("%s --%s reads 010 as %v (%v); make it with intFlag", command.Name, f.Names()[0], value, err)
				}
			}
			visit(command.Subcommands)
		}
	}
	if visit(newApp(io.Discard, io.Discard).Commands); numbers == 0 {
		t.Error("no flag takes a number")
	}
}

func TestLeadingZerosChangeNothing(t *testing.T) {
	if mustPrint(t, "hashi generate --seed 010 --islands 09 --size 012x010") != mustPrint(t, "hashi generate --seed 10 --islands 9 --size 12x10") {
		t.Error("the puzzles differ")
	}
}

func TestABadNumberIsExplained(t *testing.T) {
	for flags, want := range map[string]string{
		"--seed 0x10":                 "expected a whole number from 0",
		"--seed -1":                   "expected a whole number from 0",
		"--count 1_0":                 "expected a whole number;",
		"--seed 18446744073709551616": "too large",
	} {
		var messages bytes.Buffer
		status := Main(strings.Fields("sokoslide generate "+flags), io.Discard, &messages)
		if status != exitBadInput || !strings.Contains(messages.String(), want) {
			t.Errorf("%s: status %d, %s", flags, status, &messages)
		}
	}
}
