package icpc

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/results"
)

func loaded(t *testing.T, files content) *task {
	t.Helper()
	loaded := &task{Path: folder(t, files), ShareValidator: new(true)}
	if _, err := loaded.Load("", nil); err != nil {
		t.Fatal(err)
	}
	return loaded
}

func TestOnlyWhatAStatementNamesIsHandedOut(t *testing.T) {
	files := content{
		problemFile:                "",
		"statement/problem.en.md":  "Solve this tutorial. ![](solution-shape.png) ![](my%20map.png) <!-- SPOILER editorial.md -->",
		"statement/problem.sv.tex": "\\emph{losning} \\input{part} % SPOILER \\input{tutorial}\n",
		"statement/part.tex":       `\illustration{0.3}{img/tree}{A tree}`,
	}
	for _, name := range []string{"solution-shape.png", "my map.png", "img/tree.pdf"} {
		files["statement/"+name] = ""
	}
	hidden := []string{"editorial.md", "losning.tex", "problem.cpp", "problem.solution.tex", "shape.png", "sol.cpp", "slides/tree.pdf", "tutorial.tex"}
	for _, name := range hidden {
		files["statement/"+name] = "SPOILER"
	}
	task := loaded(t, with(files, "sample/1", "secret/1"))
	statement, err := task.Statement()
	want := []string{"img/tree.pdf", "my map.png", "part.tex", "problem.en.md", "problem.sv.tex", "solution-shape.png"}
	if got := slices.Sorted(maps.Keys(statement.Files)); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
	handout, err := task.Handout()
	if err != nil || strings.Contains(fmt.Sprintf("%s", handout.Files), "SPOILER") || handout.Untestable != "" {
		t.Errorf("got %s, %v", handout.Files, err)
	}
	for _, name := range hidden {
		if !strings.Contains(strings.Join(handout.Warnings, "\n"), name) {
			t.Errorf("%s is not in %q", name, handout.Warnings)
		}
	}
}

func TestWhatOnlyLooksLikeACommentStays(t *testing.T) {
	p := open(t, folder(t, with(content{problemFile: ""}, "secret/1")))
	for _, c := range []struct{ name, written, want string }{
		{"a.tex", "5\\% a\\\\% cut\nb\\begin{comment}\ncut\\end{comment}", "5\\% a\\\\%\nb"},
		{"a.tex", "\\verb|a%b| \\url{a%20b} \\begin{verbatim}\na % b\n\\end{verbatim}%cut", "\\verb|a%b| \\url{a%20b} \\begin{verbatim}\na % b\n\\end{verbatim}%"},
		{"a.md", "5% `<!-- a -->`<!--\ncut -->\n```\n<!-- b -->\n```", "5% `<!-- a -->`\n```\n<!-- b -->\n```"},
	} {
		if got := string(p.forContestants(c.name, []byte(c.written))); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestAKitWithoutSamplesPromisesNone(t *testing.T) {
	handout, err := loaded(t, with(content{problemFile: ""}, "secret/1")).Handout()
	if rules := string(handout.Files["rules.md"]); err != nil || !strings.Contains(handout.Untestable, "no samples") || strings.Contains(rules, "data/sample") {
		t.Errorf("got %q, %q, %v", handout.Untestable, rules, err)
	}
}

func TestFeedbackOnADialogueHidesTheValidatorsInput(t *testing.T) {
	data, _ := testCase{Input: []byte("SPOILER")}.Encode()
	for _, level := range []game.Level{{Name: "sample/1"}, {Name: "sample/1", FullFeedback: true}, {Name: "secret/1", FullFeedback: true}} {
		level.Data = data
		got := (&task{Interactive: true}).Explain(t.Context(), level, game.RunResult{Verdict: results.WrongAnswer, Transcript: []byte(">guess\n")})
		if !strings.Contains(got, ">guess") || strings.Contains(got, "SPOILER") != (level.Name == "secret/1") {
			t.Errorf("%s: got %q", level.Name, got)
		}
	}
}
