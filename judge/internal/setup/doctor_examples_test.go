package setup

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/results"
)

func TestManyGroupsShareAColumnAndJudgeErrorsAreCounted(t *testing.T) {
	example := game.Finding{Subject: "partial.py", Status: game.Kept}
	for i := range 12 {
		example.Groups = append(example.Groups, game.GroupResult{Name: fmt.Sprint("secret/g", i+1), Verdict: results.OK})
	}
	example.Groups[2].Verdict, example.Groups[11].Verdict = results.WrongAnswer, results.TimeLimit
	var out strings.Builder
	_, err := WriteExamples(&out, game.Limits{Time: time.Second}, []game.Finding{example, {Subject: "other.py", Status: game.Unjudged, Detail: "one\n\ntwo"}})
	for _, want := range []string{"g1 to g12", " one\n     ", " two\n", " ..W........T ", "0 skipped, 1 not judged\n"} {
		if err != nil || !strings.Contains(out.String(), want) {
			t.Errorf("%v; no %q in:\n%s", err, want, &out)
		}
	}
}
