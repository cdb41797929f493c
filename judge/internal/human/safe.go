package human

import (
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"unicode"
)

// SafeText spells out every control character but newline and tab, and drops the
// CR of a CRLF.
func SafeText(s string) string {
	return escape(strings.ReplaceAll(s, "\r\n", "\n"), "\n\t")
}

// SafeLine is [SafeText] for a place that holds one line: newlines and tabs are spelled out too.
func SafeLine(s string) string {
	return escape(s, "")
}

func escape(s, keep string) string {
	var out strings.Builder
	for _, r := range s {
		if acts(r) && !strings.ContainsRune(keep, r) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

func acts(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// ShellCommand spells a command line for a person to paste, with each word quoted so
// that a shell takes it as it is.
func ShellCommand(words ...string) string {
	special := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_./:+,@", r) && r != filepath.Separator
	}
	quoted := make([]string, len(words))
	for i, word := range words {
		switch word = SafeLine(word); {
		case word != "" && !strings.ContainsFunc(word, special):
			quoted[i] = word
		case runtime.GOOS == "windows": // where no path holds a quote
			quoted[i] = `"` + word + `"`
		default:
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
