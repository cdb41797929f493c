package server

import (
	"strings"
	"testing"
)

func TestStatementsShowTheirFormulas(t *testing.T) {
	for source, want := range map[string]string{
		`$1 \le a_i, a_{i+1} < 10^9$`: `<span class="formula">1 ≤ a<sub>i</sub>, a<sub>i+1</sub> &lt; 10<sup>9</sup></span>`,
		`$\frac{a}{b}$`:               `\frac{a}{b}`,
		"costs $5 or $6, `$a$`":       "costs $5 or $6, <code>$a$</code>",
		"[rules](entries.md#c)":       `href="/manual/entries.md#c"`,
		string(texToMarkdown("\\problemname{Sum} % a note\n\\section*{Input}\n  One \\emph{odd} $n$.")): "<h1 id=\"sum\">Sum</h1>\n<h2 id=\"input\">Input</h2>\n<p>One <em>odd</em> <span",
	} {
		if got, err := renderMarkdown([]byte(source), func(string) string { return "" }); err != nil || !strings.Contains(string(got), want) {
			t.Errorf("%s: got %s (%v), want %s", source, got, err, want)
		}
	}
}

func FuzzStatement(f *testing.F) {
	f.Add(`$<script>^{<script>}\text{<script>}$ <script> [a](javascript:a) \emph{<script>}`)
	f.Fuzz(func(t *testing.T, source string) {
		got, err := renderMarkdown(texToMarkdown(source), func(string) string { return "" })
		if err != nil || strings.Contains(string(got), "<script") || strings.Contains(string(got), `href="javascript`) {
			t.Errorf("got %s (%v)", got, err)
		}
	})
}
