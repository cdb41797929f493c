package human

import (
	"strings"
	"unicode/utf8"

	"github.com/podium/podium/reference/text"
)

// CheckEncoding refuses a file whose letters would be lost in reading it, since it
// was saved in a legacy encoding. Lines that start with # do not matter.
func CheckEncoding(file string, data []byte) error {
	for line := range text.Lines(file, data) {
		if strings.ContainsAny(line.Text, "\x00"+string(utf8.RuneError)) && !strings.HasPrefix(strings.TrimSpace(line.Text), "#") {
			return line.Errorf("this line is not in UTF-8; save the file again, and choose UTF-8 as its encoding")
		}
	}
	return nil
}
