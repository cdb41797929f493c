package source

import (
	"iter"
	"regexp"
	"strings"
)

// These match a language's comments and literals, each closed or not.
const (
	slashComments = `//[^\n]*|/\*(?s:.*?)(?:\*/|\z)`
	quoted        = `"(?:\\(?s:.)|[^"\\\n])*"?`
	character     = `'(?:\\.[^'\n]{0,8}|[^'\\\n])'`
	tripleQuoted  = `"""(?s:\\.|.)*?(?:"""|\z)`
)

var (
	// A number comes first, so that the marks in 1'000'000 start no character.
	cTokens      = regexp.MustCompile(`\b\d[\w']*|` + slashComments + `|\b(?:u8|[uUL])?R"([^\s()\\]{0,16})\(|` + quoted + `|` + character)
	javaTokens   = regexp.MustCompile(slashComments + `|` + tripleQuoted + `|` + quoted + `|` + character)
	rustTokens   = regexp.MustCompile(slashComments + `|\br#+"(?s:.*?)"#+|\br"[^"]*"|"(?s:\\.|[^"\\])*"?|` + character)
	pythonTokens = regexp.MustCompile(`#[^\n]*|` + tripleQuoted + `|'''(?s:\\.|.)*?(?:'''|\z)|` + quoted + `|'(?:\\(?s:.)|[^'\\\n])*'?`)
)

// Code is the text with spaces in place of its comments and literals, so that
// every byte keeps its offset and its line.
func (f *File) Code() string {
	if f.code == "" {
		f.code = Blank(f.Text, f.Ext())
	}
	return f.code
}

// Blank is [File.Code] for the text of a file with this extension. Any that it
// does not know is read as C++.
func Blank(text, extension string) string {
	code := []byte(text)
	for start, end := range commentsAndLiterals(text, extension) {
		for i := start; i < end; i++ {
			if code[i] != '\n' {
				code[i] = ' '
			}
		}
	}
	return string(code)
}

// ValidComments returns the text with a question mark for what is not UTF-8 in its comments.
func (f *File) ValidComments() string {
	var valid strings.Builder
	done := 0
	for start, end := range commentsAndLiterals(f.Text, f.Ext()) {
		if first := f.Text[start]; first == '/' || first == '#' {
			valid.WriteString(f.Text[done:start] + strings.ToValidUTF8(f.Text[start:end], "?"))
			done = end
		}
	}
	return valid.String() + f.Text[done:]
}

// commentsAndLiterals yields the offsets at which each starts and ends.
func commentsAndLiterals(text, extension string) iter.Seq2[int, int] {
	pattern := cTokens
	switch extension {
	case ".java":
		pattern = javaTokens
	case ".rs":
		pattern = rustTokens
	case ".py", ".py3":
		pattern = pythonTokens
	}
	return func(yield func(start, end int) bool) {
		for at := 0; ; {
			span := pattern.FindStringSubmatchIndex(text[at:])
			if span == nil {
				return
			}
			start, end := at+span[0], at+span[1]
			if len(span) > 2 && span[2] >= 0 { // a raw string of C++ ends with the delimiter that opened it
				_, rest, _ := strings.Cut(text[end:], ")"+text[at+span[2]:at+span[3]]+`"`)
				end = len(text) - len(rest)
			}
			if number := text[start] >= '0' && text[start] <= '9'; !number && !yield(start, end) {
				return
			}
			at = end
		}
	}
}

// Mentions says whether the text holds the word, which need not be UTF-8.
func Mentions(text, word string) bool {
	return strings.Contains(text, word) &&
		regexp.MustCompile(`(^|\W)`+regexp.QuoteMeta(string([]rune(word)))+`($|[^\w+])`).MatchString(text)
}

// A Definition is a place where a function gets its body.
type Definition struct {
	// Offset is that of its name.
	Offset int
	// Blocks holds the offset of each brace that is open there, outermost first.
	Blocks []int
}

var bodyStart = regexp.MustCompile(`^\s*(?:(?:\w|->)[^{};]*(?:;\s*\w+\][^{};]*)*)?\{`)

// Definitions finds the functions of this name in a language with braces.
func (f *File) Definitions(name string) []Definition {
	code := f.Code()
	var found []Definition
	var blocks []int
	named, parentheses := -1, 0
	for _, span := range regexp.MustCompile(`[{}()]|\b`+regexp.QuoteMeta(name)+`\s*(?:<[^(){}]*>\s*)?\(`).FindAllStringIndex(code, -1) {
		switch code[span[0]] {
		case '{':
			blocks = append(blocks, span[0])
		case '}':
			blocks = blocks[:max(len(blocks)-1, 0)]
		case '(':
			parentheses++
		case ')':
			if parentheses--; parentheses == 0 && named >= 0 {
				if bodyStart.MatchString(code[span[1]:min(span[1]+200, len(code))]) {
					found = append(found, Definition{named, append([]int(nil), blocks...)})
				}
				named = -1
			}
		default:
			named, parentheses = span[0], 1
			if span[0] > 0 && strings.ContainsAny(code[span[0]-1:span[0]], ":.") {
				named = -1 // a member of something else
			}
		}
	}
	return found
}
