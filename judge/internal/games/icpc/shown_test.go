package icpc

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/results"
)

// Every set of stand-ins is tried, also those that the format forbids.
func TestWhatHasAStandInIsNeverShown(t *testing.T) {
	for set := range 1 << len(standInEndings) {
		files := content{problemFile: current, "data/secret/1.yaml": "full_feedback: true"}
		var endings []string
		for _, base := range []string{"data/sample/1", "data/secret/1"} {
			files[base+".in"], files[base+".ans"] = "REAL-INPUT", "REAL-ANSWER"
			for i, ending := range standInEndings {
				if set>>i&1 == 1 {
					files[base+ending], endings = "shown", append(endings, ending)
				}
			}
		}
		task := loaded(t, files)
		task.ShareValidator = new(false)
		hidden, _ := task.Levels(true)
		level := hidden[0]
		level.Data, _ = level.Fetch()
		statement, _ := task.Statement()
		handout, _ := task.Handout()
		downloads, _ := task.Downloads(level)
		for place, seen := range map[string]string{
			"statement": fmt.Sprint(statement.Samples), "kit": fmt.Sprintf("%s", handout.Files), "downloads": fmt.Sprintf("%s", downloads),
			"explanation": task.Explain(t.Context(), level, game.RunResult{Verdict: results.WrongAnswer}),
		} {
			for own, standIns := range map[string][]string{"REAL-INPUT": shownInputs, "REAL-ANSWER": shownAnswers} {
				replaced := slices.ContainsFunc(endings, func(ending string) bool { return slices.Contains(standIns, ending) })
				if strings.Contains(seen, own) == replaced || replaced && !strings.Contains(seen, "shown") {
					t.Errorf("with %s the %s has %s", endings, place, seen)
				}
			}
		}
	}
}

func TestAKitHoldsASampleWithAStandInOnlyByChoice(t *testing.T) {
	task := loaded(t, with(content{problemFile: current, "data/sample/1.out": ""}, "sample/1", "secret/1"))
	task.ShareValidator = nil
	if _, err := task.Handout(); err == nil || !strings.Contains(err.Error(), "1.ans: a kit can test entries only if") {
		t.Errorf("got %v", err)
	}
}

func TestADialogueWithoutACaseIsASample(t *testing.T) {
	files := content{problemFile: "validation: custom interactive", "output_validators/v.py": "", "data/sample/2.interaction": "<1\n", "data/sample/1.in": "SPOILER"}
	statement, err := loaded(t, with(files, "sample/1", "secret/1")).Statement()
	if want := []game.Sample{{Name: "Sample 2", Dialogue: "<1\n"}}; err != nil || !slices.Equal(statement.Samples, want) {
		t.Errorf("got %+v, %v", statement.Samples, err)
	}
}

func TestFullFeedbackWithholdsTheValidatorsArguments(t *testing.T) {
	task := loaded(t, with(content{
		problemFile: current, "output_validator/v.py": "",
		"data/secret/test_group.yaml": "{full_feedback: true, output_validator_args: [SEED-OF-ALL]}",
	}, "secret/1"))
	hidden, _ := task.Levels(true)
	hidden[0].Data, _ = hidden[0].Fetch()
	if files, err := task.Downloads(hidden[0]); err != nil || files["case.in"] == nil || strings.Contains(fmt.Sprintf("%s", files), "SEED-OF-ALL") {
		t.Errorf("got %s, %v", files, err)
	}
}
