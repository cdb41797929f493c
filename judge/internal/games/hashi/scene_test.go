package hashi

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/results"
)

func TestDrawShowsTheAnswerAndMarksItsFaults(t *testing.T) {
	level := game.Level{Name: "corner", Data: []byte("# 3:3 (xy)\n0,0,3\n2,0,2\n0,2,1\n")}
	islands := []string{"badge plain 0,0+0,0", "badge plain 0,2+0,0", "badge plain 2,0+0,0"}
	for _, test := range []struct {
		name, answer string
		verdict      results.Verdict
		shapes       []string
		note         string
	}{
		{"right", "0,0,2,0\n2,0,0,0\n0,0,0,2\n", results.OK, append([]string{"double-link blue 0,0+2,0", "link blue 0,0+0,2"}, islands...), "break no rule"},
		{"into the water", "0,0,2,0\n0,0,2,0\n0,0,0,1\n", results.WrongAnswer, []string{
			"double-link blue 0,0+2,0", "link fault 0,0+0,1", "ring fault 0,1+0,0", "badge fault 0,0+0,0", "badge fault 0,2+0,0", "badge plain 2,0+0,0",
		}, "does not end on an island"},
		{"gives up", "unsolvable\n", results.WrongAnswer, islands, "but it has a solution"},
		{"unreadable", "secret words\n", results.ProtocolError, islands, "no answer"},
	} {
		t.Run(test.name, func(t *testing.T) {
			shown, err := New().(game.Drawer).Draw(t.Context(), level, game.RunResult{Verdict: test.verdict, Transcript: []byte(test.answer)})
			if err != nil {
				t.Fatal(err)
			}
			var shapes []string
			for _, s := range shown.Layers[0].Shapes {
				shapes = append(shapes, fmt.Sprintf("%s %s %d,%d+%d,%d", s.Kind, s.Color, s.X, s.Y, s.DX, s.DY))
			}
			if !slices.Equal(shapes, test.shapes) {
				t.Errorf("shapes %q, want %q", shapes, test.shapes)
			}
			if note := shown.Notes[0]; !strings.Contains(note.Text, test.note) || note.Fault != (test.verdict != results.OK) {
				t.Errorf("note %+v, want one with %q", note, test.note)
			}
			if strings.Contains(fmt.Sprint(shown), "secret") {
				t.Error("the scene quotes the entry")
			}
		})
	}
}
