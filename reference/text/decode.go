package text

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

const bom = "\uFEFF"

// Decode returns data as UTF-8 without a byte order mark. It recognizes UTF-16
// with or without a mark, and takes each byte that is not valid UTF-8 as
// Windows-1252, which includes Latin-1. Line ends stay as they are.
func Decode(data []byte) string {
	if order, ok := utf16Order(data); ok {
		// This decoder replaces what is malformed, and so has no error to return.
		data, _ = unicode.UTF16(order, unicode.IgnoreBOM).NewDecoder().Bytes(data)
	}
	data = bytes.TrimPrefix(data, []byte(bom))
	if utf8.Valid(data) {
		return string(data)
	}
	var decoded strings.Builder
	for len(data) > 0 {
		r, size := utf8.DecodeRune(data)
		if r == utf8.RuneError && size == 1 {
			r = charmap.Windows1252.DecodeByte(data[0])
		}
		decoded.WriteRune(r)
		data = data[size:]
	}
	return decoded.String()
}

// utf16Order tells UTF-16 by its mark, or by the zero half of each ASCII character.
func utf16Order(data []byte) (unicode.Endianness, bool) {
	if bytes.HasPrefix(data, []byte{0xFF, 0xFE}) {
		return unicode.LittleEndian, true
	}
	if bytes.HasPrefix(data, []byte{0xFE, 0xFF}) {
		return unicode.BigEndian, true
	}
	head := data[:min(len(data), 512)]
	var zeros [2]int
	for i, b := range head {
		if b == 0 {
			zeros[i%2]++
		}
	}
	most := len(head) / 4
	switch {
	case len(data)%2 != 0:
	case zeros[1] > most && zeros[0] == 0:
		return unicode.LittleEndian, true
	case zeros[0] > most && zeros[1] == 0:
		return unicode.BigEndian, true
	}
	return unicode.LittleEndian, false
}
