package icpc

import (
	"bytes"
	"testing"
)

func TestATranscriptMarksWhoSpoke(t *testing.T) {
	var record transcript
	record.add('<', []byte("10\nrea"))
	record.add('<', []byte("dy\n"))
	record.add('>', []byte("5"))
	record.add('<', []byte("higher\n"))
	if got, want := string(record.bytes()), "<10\n<ready\n>5\n<higher\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestALongTranscriptKeepsItsHeadAndItsTail(t *testing.T) {
	var record transcript
	record.add('<', []byte("first\n"))
	for range 1000 {
		record.add('>', bytes.Repeat([]byte("again\n"), 1000))
	}
	record.add('<', []byte("last\n"))
	held, got := cap(record.text), record.bytes()
	if !bytes.HasPrefix(got, []byte("<first\n")) || !bytes.HasSuffix(got, []byte("<last\n")) || !bytes.Contains(got, []byte("bytes left out")) {
		t.Errorf("got %q ... %q", got[:20], got[len(got)-20:])
	}
	if held > 20*transcriptPart || len(got) > 3*transcriptPart {
		t.Errorf("it held %d bytes, and kept %d", held, len(got))
	}
}
