package icpc

import (
	"bytes"
	"slices"
	"strings"
	"testing"
)

func TestCompare(t *testing.T) {
	for _, c := range []struct {
		flags, output, answer string
		// cause is empty if the output is right.
		cause string
		line  int
	}{
		{"", " YES\r\n\t1\v2\f", "yes 1 2\n", "", 0},
		{"", "", "\n", "", 0},
		{"", "É", "é", "where", 1},
		{"", "1\n2\n4", "1 2 3", `"4" where "3"`, 3},
		{"", "1", "1 2", `ends where "2"`, 1},
		{"", "1\n2", "1", `goes on with "2"`, 2},
		{"", "1.0", "1", "where", 1},
		{"", "a\u00a0b", "a b", "where", 1},
		{"case_sensitive", "YES", "yes", "where", 1},
		{"space_change_sensitive", "A b\n", "a b\n", "", 0},
		{"space_change_sensitive", "a b", "a b\n", "white space", 1},
		{"space_change_sensitive", " a\n", "a\n", "white space", 1},
		{"space_change_sensitive", "a\tb\n", "a b\n", "white space", 1},
		{"float_absolute_tolerance 0.5", "100.5 +.4 1. 1E2", "100 0 1 100", "", 0},
		{"float_absolute_tolerance 0.5", "101", "100", "where", 1},
		{"float_relative_tolerance 0.01", "-101", "-100", "", 0},
		{"float_relative_tolerance 0.01", "0.001", "0", "where", 1},
		{"float_tolerance 0.01", "0.001 101 Word", "0 100 word", "", 0},
		{"float_relative_tolerance 0 float_absolute_tolerance 1", "2", "1", "", 0},
		{"float_tolerance 5 float_tolerance 0.1", "2", "1", "where", 1},
		{"float_tolerance 1e300", "nan", "1", "where", 1},
		{"float_tolerance 1e300", "inf", "1", "where", 1},
		{"float_tolerance 1e300", "1e999", "1e300", "where", 1},
		{"float_tolerance 1", "0x1p0", "1", "where", 1},
		{"float_tolerance 1", "1_0", "10", "where", 1},
	} {
		flags, err := parseTokenFlags(strings.Fields(c.flags))
		if err != nil {
			t.Fatal(err)
		}
		got := flags.Compare([]byte(c.output), []byte(c.answer))
		if (got == nil) != (c.cause == "") || got != nil && (!strings.Contains(got.Cause, c.cause) || got.Line != c.line) {
			t.Errorf("%q against %q with %q: got %+v, want %q on line %d", c.output, c.answer, c.flags, got, c.cause, c.line)
		}
	}
}

func TestBadFlagsAreRefused(t *testing.T) {
	for flags, want := range map[string]string{
		"case_sensitiv":       `did you mean "case_sensitive"`,
		"float_tolerance":     "needs a number",
		"float_tolerance -1":  "needs a number",
		"float_tolerance nan": "needs a number",
	} {
		if _, err := parseTokenFlags(strings.Fields(flags)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", flags, err, want)
		}
	}
}

func FuzzCompare(f *testing.F) {
	f.Add([]byte("1 2\r\n"), []byte("1\n2"))
	f.Add([]byte("a\x85b"), []byte("a b"))
	f.Add([]byte("1e5 .5"), []byte(" "))
	f.Fuzz(func(t *testing.T, output, answer []byte) {
		split := func(data []byte) [][]byte {
			return bytes.FieldsFunc(data, func(r rune) bool { return strings.ContainsRune(" \t\n\v\f\r", r) })
		}
		sameTokens := tokenFlags{caseSensitive: true}.Compare(output, answer) == nil
		if sameTokens != slices.EqualFunc(split(output), split(answer), bytes.Equal) {
			t.Errorf("the tokens are the same: %t", sameTokens)
		}
		if same := (tokenFlags{caseSensitive: true, spaceSensitive: true}).Compare(output, answer) == nil; same != bytes.Equal(output, answer) {
			t.Errorf("the bytes are the same: %t", same)
		}
		if (tokenFlags{absolute: new(0.1), relative: new(0.1)}).Compare(output, answer) != nil && sameTokens {
			t.Error("a tolerance rejects what is the same")
		}
	})
}
