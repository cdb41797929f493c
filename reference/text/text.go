// Package text is the line reader beneath every file format. It undoes what
// editors and operating systems do to a file (encodings, line ends, trailing
// spaces), so that each format's reader sees clean, numbered lines.
package text

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"strconv"
	"strings"
	"unicode"
)

// MaxFileSize is the size in bytes of the largest file that is read.
const MaxFileSize = 64 << 20

// An Error is a fault at a place in a file.
type Error struct {
	File  string
	Line  int // from 1; 0 when the fault is the whole file's
	Cause string
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.File + ": " + e.Cause
	}
	return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Cause)
}

// Errorf returns an [*Error] at a line of a file.
func Errorf(file string, line int, format string, args ...any) error {
	return &Error{File: file, Line: line, Cause: fmt.Sprintf(format, args...)}
}

// ReadFile returns a file's bytes. It refuses a file past [MaxFileSize]
// without reading it.
func ReadFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, openError(path, err)
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return nil, openError(path, err)
	}
	if info.IsDir() {
		return nil, Errorf(path, 0, "this is a folder; name a file in it")
	}
	if info.Size() > MaxFileSize {
		return nil, tooLarge(path)
	}
	// A pipe or a device states no size.
	data := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	if _, err := data.ReadFrom(io.LimitReader(file, MaxFileSize+1)); err != nil {
		return nil, openError(path, err)
	}
	if data.Len() > MaxFileSize {
		return nil, tooLarge(path)
	}
	return data.Bytes(), nil
}

func tooLarge(path string) error {
	return Errorf(path, 0, "the file is larger than the limit of %d MiB; split it", MaxFileSize>>20)
}

func openError(path string, err error) error {
	switch {
	case os.IsNotExist(err):
		return Errorf(path, 0, "no such file; check the path")
	case os.IsPermission(err):
		return Errorf(path, 0, "permission denied; make the file readable")
	}
	return Errorf(path, 0, "cannot be read: %v", err)
}

// A Line is one line of a file, without its line end and trailing white space.
type Line struct {
	File   string
	Number int // from 1
	Text   string
}

// Lines decodes data and yields its lines, empty ones too. LF, CRLF and CR
// all end a line, and the last line needs no end.
func Lines(file string, data []byte) iter.Seq[Line] {
	// `copy a+b` on Windows ends its file with Ctrl-Z.
	content := strings.TrimSuffix(Decode(data), "\x1a")
	return func(yield func(Line) bool) {
		for number, rest := 1, content; rest != ""; number++ {
			var line string
			line, rest = cutLine(rest)
			// Files that were joined with cat keep a BOM at each seam.
			line = strings.TrimRightFunc(strings.TrimPrefix(line, bom), unicode.IsSpace)
			if !yield(Line{File: file, Number: number, Text: line}) {
				return
			}
		}
	}
}

func cutLine(s string) (line, rest string) {
	end := strings.IndexAny(s, "\r\n")
	if end < 0 {
		return s, ""
	}
	// A CRLF file that was converted once more ends its lines in CR CR LF.
	for _, ending := range []string{"\r\n", "\r\r\n"} {
		if strings.HasPrefix(s[end:], ending) {
			return s[:end], s[end+len(ending):]
		}
	}
	return s[:end], s[end+1:]
}

// Errorf returns an [*Error] at this line.
func (l Line) Errorf(format string, args ...any) error {
	return Errorf(l.File, l.Number, format, args...)
}

// Fields splits the line at commas, semicolons and white space, and drops the
// quotes that a spreadsheet puts around a field.
func (l Line) Fields() []string {
	return strings.FieldsFunc(l.Text, func(r rune) bool {
		return r == ',' || r == ';' || r == '"' || unicode.IsSpace(r)
	})
}

// Ints reads fields of this line as decimal whole numbers of at most 32 bits.
func (l Line) Ints(fields []string) ([]int, error) {
	numbers := make([]int, len(fields))
	for i, field := range fields {
		n, err := strconv.ParseInt(field, 10, 32)
		if errors.Is(err, strconv.ErrRange) {
			return nil, l.Errorf("the number %s is too large", Quote(field))
		}
		if err != nil {
			return nil, l.Errorf("%s is not a whole number", Quote(field))
		}
		numbers[i] = int(n)
	}
	return numbers, nil
}

// Quote returns s for use in a message: quoted, shortened, and with control
// characters escaped.
func Quote(s string) string {
	const most = 40
	count := 0
	for i := range s {
		if count++; count > most {
			return strconv.Quote(s[:i]) + "..."
		}
	}
	return strconv.Quote(s)
}
