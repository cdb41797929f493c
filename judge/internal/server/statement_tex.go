package server

import (
	"bytes"
	"html"
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	marktext "github.com/yuin/goldmark/text"
)

// Statements write bounds like $1 \le n \le 10^5$, and many are LaTeX throughout. This file
// turns the common commands into text. Any other stays as it was written, so that none is lost.

var texSymbols = map[string]string{
	"le": "≤", "leq": "≤", "ge": "≥", "geq": "≥", "ne": "≠", "neq": "≠", "lt": "&lt;", "gt": "&gt;", "approx": "≈", "pm": "±",
	"cdot": "·", "times": "×", "ldots": "…", "dots": "…", "cdots": "⋯", "to": "→", "rightarrow": "→", "in": "∈", "infty": "∞",
	"sum": "∑", "pi": "π", "lfloor": "⌊", "rfloor": "⌋", "lceil": "⌈", "rceil": "⌉", "min": "min", "max": "max", "log": "log", "bmod": "mod",
	"left": "", "right": "", ",": "\u202f", " ": " ", "%": "%", "{": "{", "}": "}",
}

var (
	texCommand = regexp.MustCompile(`\\([a-zA-Z]+|.)`)
	texUpright = regexp.MustCompile(`\\(?:text|texttt|mathrm|mathtt|operatorname)\{([^{}]*)\}`)
	texRaised  = regexp.MustCompile(`\^(?:\{([^{}]*)\}|([\pL\d]))`)
	texLowered = regexp.MustCompile(`_(?:\{([^{}]*)\}|([\pL\d]))`)
)

func formulaHTML(formula string) string {
	formula = texUpright.ReplaceAllString(html.EscapeString(formula), "$1")
	formula = texCommand.ReplaceAllStringFunc(formula, func(command string) string {
		if symbol, known := texSymbols[command[1:]]; known {
			return symbol
		}
		return command
	})
	formula = texLowered.ReplaceAllString(texRaised.ReplaceAllString(formula, "<sup>$1$2</sup>"), "<sub>$1$2</sub>")
	return `<span class="formula">` + formula + "</span>"
}

// formulaParser reads $...$ and $$...$$ in Markdown. As in Pandoc, a space inside either mark leaves the dollars as they are.
type formulaParser struct{}

func (formulaParser) Trigger() []byte { return []byte{'$'} }

func (formulaParser) Parse(_ ast.Node, block marktext.Reader, _ parser.Context) ast.Node {
	line, _ := block.PeekLine()
	mark := []byte("$")
	if bytes.HasPrefix(line, []byte("$$")) {
		mark = []byte("$$")
	}
	formula, _, closed := bytes.Cut(line[len(mark):], mark)
	if !closed || len(formula) == 0 || bytes.ContainsRune(formula, '`') || len(mark) == 1 && len(bytes.TrimSpace(formula)) != len(formula) {
		return nil
	}
	block.Advance(len(formula) + 2*len(mark))
	node := ast.NewString([]byte(formulaHTML(string(formula))))
	node.SetCode(true) // it is HTML already
	return node
}

// texRules are patterns, each with its Markdown.
var texRules = [][2]string{
	{`(?m)(^|[^\\])%.*$`, "$1"}, {`(?m)^[ \t]+`, ""}, {`\\(noindent|centering)\b|\\(begin|end)\{(itemize|enumerate|center|figure)\}(\[.*\])?`, ""},
	{`\\(?:emph|textit)\{([^{}]*)\}`, "*$1*"}, {`\\textbf\{([^{}]*)\}`, "**$1**"}, {"``|''", `"`}, {`\\texttt\{([^{}]*)\}`, "`$1`"},
	{`\\problemname\{(.*)\}`, "# $1\n"}, {`\\(?:sub)*section\*?\{(.*)\}`, "\n## $1\n"}, {`\\item\b`, "-"},
	{`\\includegraphics(?:\[.*\])?\{([^{}]*)\}`, "![]($1)"}, {`\\illustration\{[^{}]*\}\{([^{}]*)\}\{(.*)\}`, "![]($1) $2\n"}, {`~`, "\u00a0"},
}

func texToMarkdown(source string) []byte {
	source = strings.ReplaceAll(source, "\r\n", "\n")
	for _, rule := range texRules {
		source = regexp.MustCompile(rule[0]).ReplaceAllString(source, rule[1])
	}
	return []byte(source)
}
