package source

import (
	"bytes"
	"encoding/binary"
	"runtime"
	"strings"

	"github.com/podium/podium/reference/text"
)

// A Form is what a file's first bytes say that it is. The binary forms are
// named after the system that runs them.
type Form string

// The forms of a file.
const (
	Data    Form = ""
	Script  Form = "script"
	Linux   Form = "Linux"
	MacOS   Form = "macOS"
	Windows Form = "Windows"
)

// FormOf tells the form by the head of a file.
func FormOf(head []byte) Form {
	const mostArchitectures = 20 // a Java class has the same mark as a fat binary, and a larger number behind it
	switch {
	case bytes.HasPrefix(head, []byte("\x7fELF")):
		return Linux
	case bytes.HasPrefix(head, []byte("\xcf\xfa\xed\xfe")),
		bytes.HasPrefix(head, []byte("\xca\xfe\xba\xbe")) && len(head) >= 8 && binary.BigEndian.Uint32(head[4:]) < mostArchitectures:
		return MacOS
	case bytes.HasPrefix(head, []byte("MZ")) && bytes.Contains(head, []byte("PE\x00\x00")):
		return Windows
	case Shebang(head) != nil:
		return Script
	}
	return Data
}

// Binary says whether the form holds machine code.
func (f Form) Binary() bool { return f != Data && f != Script }

// Native is the binary form that this system runs.
func Native() Form {
	switch runtime.GOOS {
	case "windows":
		return Windows
	case "darwin":
		return MacOS
	}
	return Linux
}

// Shebang returns the words of a script's #! line, or nil.
func Shebang(head []byte) []string {
	line, _, _ := strings.Cut(text.Decode(head), "\n")
	command, ok := strings.CutPrefix(line, "#!")
	// A Rust source may begin with #![attribute].
	if words := strings.Fields(command); ok && len(words) > 0 && !strings.HasPrefix(words[0], "[") {
		return words
	}
	return nil
}
