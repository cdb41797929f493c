package text_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/podium/podium/reference/text"
)

func texts(data []byte) []string {
	var all []string
	for line := range text.Lines("f", data) {
		all = append(all, line.Text)
	}
	return all
}

func TestEveryWayToSaveGivesTheSameLines(t *testing.T) {
	want := []string{"# Größe €", "", " 1  2", "last"}
	encodings := map[string]encoding.Encoding{
		"UTF-8":            unicode.UTF8,
		"UTF-8 with a BOM": unicode.UTF8BOM,
		"UTF-16LE":         unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE":         unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	}
	for name, e := range encodings {
		for _, end := range []string{"\n", "\r\n", "\r", "\r\r\n", " \t\n"} {
			for _, last := range []string{"", end} {
				data, err := e.NewEncoder().Bytes([]byte(strings.Join(want, end) + last))
				if got := texts(data); err != nil || !slices.Equal(got, want) {
					t.Errorf("%s with %q: got %q, %v", name, end, got, err)
				}
			}
		}
	}
}

func TestInts(t *testing.T) {
	line := text.Line{File: "a.xy", Number: 7, Text: "\"1\";-2,\t010  4"}
	if got, err := line.Ints(line.Fields()); err != nil || !slices.Equal(got, []int{1, -2, 10, 4}) {
		t.Errorf("got %v, %v", got, err)
	}
	for field, want := range map[string]string{
		"1.5":         `a.xy:7: "1.5" is not a whole number`,
		"\x1b[2J":     `a.xy:7: "\x1b[2J" is not a whole number`,
		"99999999999": `a.xy:7: the number "99999999999" is too large`,
	} {
		if _, err := line.Ints([]string{field}); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestReadFileRefuses(t *testing.T) {
	dir := t.TempDir()
	huge := filepath.Join(dir, "huge")
	if err := errors.Join(os.WriteFile(huge, nil, 0o600), os.Truncate(huge, text.MaxFileSize+1)); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{huge: "limit of 64 MiB", dir: "is a folder", huge + "x": "no such file"} {
		_, err := text.ReadFile(path)
		if fault, ok := errors.AsType[*text.Error](err); !ok || fault.File != path || !strings.Contains(fault.Cause, want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzLines(f *testing.F) {
	for _, seed := range []string{"a\r\nb", "\xff\xfea\x00\n\x00", "\xfe\xff\xd8", "\xef\xbb\xbf\xe4\r\r\n"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		number := 0
		for line := range text.Lines("f", data) {
			if number++; line.Number != number || !utf8.ValidString(line.Text) || strings.ContainsAny(line.Text, "\r\n") {
				t.Fatalf("line %d is %+v", number, line)
			}
		}
	})
}
