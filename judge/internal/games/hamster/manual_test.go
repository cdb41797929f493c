package hamster

import (
	"os"
	"strings"
	"testing"
	"testing/iotest"
)

func TestTheManualsRunIsReal(t *testing.T) {
	manual, err := os.ReadFile("../../../../docs/hamster.md")
	if err != nil {
		t.Fatal(err)
	}
	block := func(start string) string {
		_, rest, _ := strings.Cut(string(manual), "```\n"+start)
		rest, _, _ = strings.Cut(rest, "```")
		return start + rest
	}
	said := map[string]string{}
	for line := range strings.Lines(block("< ok")) {
		said[line[:2]] += line[2:]
	}
	levels, err := New().Read("manual", []byte(block("maze 1")))
	if err != nil {
		t.Fatal(err)
	}
	s := &script{Reader: iotest.OneByteReader(strings.NewReader(said["> "]))}
	got := referee(t, s.entryRun(levels[0]))
	if string(s.received) != said["< "] || got.Score != 518 || string(got.Transcript) != block(transcriptHeader) {
		t.Errorf("the judge says\n%sand gives %v points, with\n%s", s.received, got.Score, got.Transcript)
	}
}
