package icpc

import (
	"bytes"
	"fmt"
	"slices"
	"sync"
)

// transcriptPart is the size in bytes of a transcript's head, and of its tail.
const transcriptPart = 64 << 10

// A transcript keeps the head and the tail of a dialogue, as the format writes
// one: the validator's lines start with <, and the entry's with >.
type transcript struct {
	mu   sync.Mutex
	text []byte
	// open is the mark of a line that has not ended, or 0.
	open    byte
	dropped int
}

func (t *transcript) add(mark byte, data []byte) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.open != 0 && t.open != mark {
		t.text, t.open = append(t.text, '\n'), 0
	}
	for line := range bytes.Lines(data) {
		if t.open == 0 {
			t.text = append(t.text, mark)
		}
		if t.text, t.open = append(t.text, line...), mark; line[len(line)-1] == '\n' {
			t.open = 0
		}
	}
	if len(t.text) > 8*transcriptPart {
		t.trim()
	}
}

// addPass adds a pass of a multi-pass problem, whose output is a transcript already if it is interactive.
func (t *transcript) addPass(input, output []byte, interactive bool) {
	if len(t.text) > 0 {
		t.text, t.open = append(bytes.TrimSuffix(t.text, []byte("\n")), "\n---\n"...), 0
	}
	if interactive {
		t.text = append(t.text, output...)
		t.trim()
		return
	}
	t.add('<', input)
	t.add('>', output)
}

func (t *transcript) trim() {
	if excess := len(t.text) - 2*transcriptPart; excess > 0 {
		t.text, t.dropped = slices.Delete(t.text, transcriptPart, transcriptPart+excess), t.dropped+excess
	}
}

// bytes is called once, when both sides have ended.
func (t *transcript) bytes() []byte {
	if t.trim(); t.dropped == 0 {
		return t.text
	}
	return slices.Insert(t.text, transcriptPart, fmt.Appendf(nil, "\n[%d bytes left out]\n", t.dropped)...)
}
