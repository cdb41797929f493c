package similarity

import (
	"strings"
	"unicode/utf8"
)

type tokenKind uint8

const (
	ignored tokenKind = iota // white space and comments
	symbol                   // a keyword, or one character of punctuation
	name
	number
	quoted
)

type token struct {
	// hash is that of its text.
	hash uint64
	// start is its offset in the file.
	start int32
	kind  tokenKind
}

// scan splits a source into tokens, less comments, imports and optional tokens.
// It takes any text, since an entry need not compile. A general library of
// lexers would add some 20 ms to the start of every process of the judge.
func (l *language) scan(text string) []token {
	var tokens []token
	previous := ";"
	for at, size := 0, 0; at < len(text); at += size {
		var kind tokenKind
		kind, size = l.next(text[at:])
		word := text[at : at+size]
		switch {
		case kind == ignored:
			continue
		case l.imports[word] && previous != "yield" && previous != ".":
			size = importSize(text[at:])
			continue
		case word == "#" && strings.HasPrefix(strings.TrimLeft(text[at+1:], " \t"), "include"):
			size = through(text[at:], 0, "\n")
			continue
		case l.keywords[word]:
			kind = symbol
		}
		previous = word
		if !optional[word] {
			tokens = append(tokens, token{hash: hashText(word), start: int32(at), kind: kind})
		}
	}
	return tokens
}

// next returns the kind and the size of the token that text starts with. The size is at least 1.
func (l *language) next(text string) (tokenKind, int) {
	switch c := text[0]; {
	case c <= ' ' || c == '\\':
		return ignored, 1
	case strings.HasPrefix(text, l.comment):
		return ignored, through(text, 0, "\n")
	case l != pythonLanguage && strings.HasPrefix(text, "/*"):
		return ignored, through(text, 2, "*/")
	case c == '"' || c == '\'' || c == '`':
		return l.literal(text)
	case isDigit(c):
		size := 1
		for size < len(text) && (isWordByte(text[size]) || size+1 < len(text) && isDigit(text[size+1]) && (text[size] == '.' || text[size] == '\'')) {
			size++
		}
		return number, size
	case isWordByte(c):
		size := 1
		for size < len(text) && isWordByte(text[size]) {
			size++
		}
		if raw := l.rawStringSize(text, size); raw > 0 {
			return quoted, raw
		}
		return name, size
	}
	return symbol, 1
}

func (l *language) literal(text string) (tokenKind, int) {
	quote := text[:1]
	switch triple := strings.Repeat(quote, 3); {
	case quote == "`" && l == goLanguage:
		return quoted, through(text, 1, quote)
	case quote == "`":
		return symbol, 1
	case l == pythonLanguage && strings.HasPrefix(text, triple):
		return ignored, through(text, 3, triple) // nearly always a docstring
	case l == javaLanguage && strings.HasPrefix(text, triple):
		return quoted, through(text, 3, triple)
	case l == rustLanguage && quote == "'":
		if first, size := utf8.DecodeRuneInString(text[1:]); first != '\\' && !strings.HasPrefix(text[1+size:], quote) {
			return symbol, 1 // a lifetime or a label
		}
	}
	for at := 1; at < len(text); at++ {
		switch c := text[at]; {
		case c == '\\':
			at++
		case c == quote[0], c == '\n' && l != rustLanguage:
			return quoted, at + 1
		}
	}
	return quoted, len(text)
}

// rawStringSize is 0 unless the word text[:prefix] opens a raw string of C++ or Rust.
func (l *language) rawStringSize(text string, prefix int) int {
	const longestDelimiter = 16
	word, rest := text[:prefix], text[prefix:min(len(text), prefix+longestDelimiter+2)]
	switch {
	case l == cLanguage && strings.HasSuffix(word, "R") && strings.HasPrefix(rest, `"`):
		if delimiter, _, found := strings.Cut(rest[1:], "("); found && !strings.Contains(delimiter, `"`) {
			return through(text, prefix, ")"+delimiter+`"`)
		}
	case l == rustLanguage && (word == "r" || word == "br"):
		if marks, _, found := strings.Cut(rest, `"`); found && strings.Trim(marks, "#") == "" {
			return through(text, prefix+len(marks)+1, `"`+marks)
		}
	}
	return 0
}

// importSize measures a statement that ends with a semicolon or its line, outside brackets.
func importSize(text string) int {
	depth := 0
	for at := range len(text) {
		switch text[at] {
		case '(', '{':
			depth++
		case ')', '}':
			depth--
		case ';':
			return at + 1
		case '\n':
			if depth <= 0 {
				return at + 1
			}
		}
	}
	return len(text)
}

// through returns the offset behind the first end in text[from:], or the size of text.
func through(text string, from int, end string) int {
	if at := strings.Index(text[from:], end); at >= 0 {
		return from + at + len(end)
	}
	return len(text)
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isWordByte(c byte) bool {
	return isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_' || c == '$' || c >= utf8.RuneSelf
}

func hashText(text string) uint64 {
	var hash uint64
	for i := range len(text) {
		hash = mix(hash, uint64(text[i]))
	}
	return hash
}

// mix adds a value to a hash. It has no seed, so that scores are the same in every run.
func mix(hash, value uint64) uint64 {
	hash = (hash + value + 1) * 0x9e3779b97f4a7c15
	return hash ^ hash>>29
}
