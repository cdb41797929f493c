package icpc

import (
	"bytes"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"

	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/reference/text"
)

// tokenFlags say how closely an output must match.
type tokenFlags struct {
	// repeated says that a tolerance was given twice. The later one holds.
	repeated bool

	caseSensitive, spaceSensitive bool
	absolute, relative            *float64
}

var flagNames = []string{"case_sensitive", "space_change_sensitive", "float_absolute_tolerance", "float_relative_tolerance", "float_tolerance"}

// parseTokenFlags reads the validator's arguments.
func parseTokenFlags(args []string) (tokenFlags, error) {
	var f tokenFlags
	tolerances := map[string][]**float64{
		"float_absolute_tolerance": {&f.absolute},
		"float_relative_tolerance": {&f.relative},
		"float_tolerance":          {&f.absolute, &f.relative},
	}
	for ; len(args) > 0; args = args[1:] {
		switch name := args[0]; {
		case name == "case_sensitive":
			f.caseSensitive = true
		case name == "space_change_sensitive":
			f.spaceSensitive = true
		case !slices.Contains(flagNames, name):
			return f, fmt.Errorf("the default validator has no flag %s; %s", text.Quote(name), human.Suggest(name, flagNames))
		default:
			value, ok := 0.0, false
			if args = args[1:]; len(args) > 0 {
				value, ok = parseNumber([]byte(args[0]))
			}
			if !ok || value < 0 {
				return f, fmt.Errorf("%s needs a number that is not negative, as in `%[1]s 1e-6`", name)
			}
			for _, tolerance := range tolerances[name] {
				f.repeated = f.repeated || *tolerance != nil
				*tolerance = &value
			}
		}
	}
	return f, nil
}

var decimal = regexp.MustCompile(`^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$`)

// parseNumber reads a finite decimal number. Hexadecimal, inf and nan are words.
func parseNumber(token []byte) (float64, bool) {
	value, err := strconv.ParseFloat(string(token), 64)
	return value, err == nil && decimal.Match(token)
}

// A tokenDifference is the first place at which an output is wrong.
type tokenDifference struct {
	// Line and AnswerLine count from 1.
	Line, AnswerLine int
	Cause            string
}

// Compare returns nil if the output is right.
func (f tokenFlags) Compare(output, answer []byte) *tokenDifference {
	got, want := scanner{data: output}, scanner{data: answer}
	for {
		gotSpace, gotToken := got.next()
		wantSpace, wantToken := want.next()
		var cause string
		switch {
		case len(gotToken) == 0 && len(wantToken) > 0:
			cause = "the output ends where " + quote(wantToken) + " must come"
		case len(wantToken) == 0 && len(gotToken) > 0:
			cause = "the output goes on with " + quote(gotToken) + " where it must end"
		case f.spaceSensitive && !bytes.Equal(gotSpace, wantSpace):
			got.start, want.start = got.start-len(gotSpace), want.start-len(wantSpace)
			cause = "it has the white space " + quote(gotSpace) + " where " + quote(wantSpace) + " must come"
		case len(gotToken) == 0:
			return nil
		case !f.matches(gotToken, wantToken):
			cause = "it has " + quote(gotToken) + " where " + quote(wantToken) + " must come"
		default:
			continue
		}
		return &tokenDifference{got.line(), want.line(), cause}
	}
}

func (f tokenFlags) matches(got, want []byte) bool {
	if bytes.Equal(got, want) {
		return true
	}
	if f.absolute != nil || f.relative != nil {
		if expected, isNumber := parseNumber(want); isNumber {
			value, ok := parseNumber(got)
			off := math.Abs(value - expected)
			return ok && (f.absolute != nil && off <= *f.absolute || f.relative != nil && off <= *f.relative*math.Abs(expected))
		}
	}
	return !f.caseSensitive && slices.EqualFunc(got, want, func(a, b byte) bool { return lower(a) == lower(b) })
}

// lower knows ASCII only, as the format demands.
func lower(b byte) byte {
	if 'A' <= b && b <= 'Z' {
		return b + 'a' - 'A'
	}
	return b
}

// longestQuote is more bytes than a quote shows.
const longestQuote = 200

func quote(token []byte) string {
	return text.Quote(string(token[:min(len(token), longestQuote)]))
}

// A scanner's last token is data[start:end].
type scanner struct {
	data       []byte
	start, end int
}

// next returns a token and the white space before it. The token is empty at the end.
func (s *scanner) next() (space, token []byte) {
	from := s.end
	s.start = s.skip(from, true)
	s.end = s.skip(s.start, false)
	return s.data[from:s.start], s.data[s.start:s.end]
}

func (s *scanner) skip(at int, space bool) int {
	for at < len(s.data) && (s.data[at] == ' ' || '\t' <= s.data[at] && s.data[at] <= '\r') == space {
		at++
	}
	return at
}

func (s *scanner) line() int { return 1 + bytes.Count(s.data[:s.start], []byte("\n")) }
