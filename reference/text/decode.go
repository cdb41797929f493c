package text

import (
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const bom = "\uFEFF"

// Decode returns data as UTF-8 without a byte order mark. The data is UTF-8, or
// UTF-16 that starts with its mark. What is malformed becomes U+FFFD, and line
// ends stay as they are.
func Decode(data []byte) string {
	decoded, _, _ := transform.Bytes(transform.Chain(unicode.BOMOverride(transform.Nop), unicode.UTF8.NewDecoder()), data) // these decoders never fail
	return string(decoded)
}
