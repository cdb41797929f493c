package sokoslide

import (
	"strings"
	"testing"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/results"
)

func TestRecheckGoesByTheTranscript(t *testing.T) {
	for _, c := range []struct {
		claimed    results.Verdict
		transcript string
		want       results.Verdict
		score      float64
	}{
		{results.OK, "9", results.OK, 1},
		{results.OK, "8", results.WrongAnswer, 0},
		{results.OK, "", results.ProtocolError, 0},
		{results.WrongAnswer, "9", results.OK, 1},
		{results.Crash, "9", results.Crash, 0},
	} {
		got, err := New().Recheck(sample(t), game.RunResult{Verdict: c.claimed, Score: 5, Transcript: []byte(c.transcript)})
		if err != nil || got.Verdict != c.want || got.Score != c.score {
			t.Errorf("%v: got %s with score %v, error %v", c, got.Verdict, got.Score, err)
		}
	}
}

func TestMissingAnswerIsTheJudgesFault(t *testing.T) {
	if _, err := New().Recheck(game.Level{}, game.RunResult{Verdict: results.OK}); err == nil {
		t.Error("an outcome was judged without an answer")
	}
}

// Whatever an entry prints, it passes only with the answer and nothing else.
func FuzzReferee(f *testing.F) {
	for _, output := range []string{"9\n", " +09\r\n", "-9", "9 9", "ready\n9", "\x1b[2J", "9" + strings.Repeat(" ", 2000) + "x"} {
		f.Add([]byte(output))
	}
	level := sample(f)
	f.Fuzz(func(t *testing.T, output []byte) {
		got, err := compare(level, game.RunResult{Transcript: transcriptOf(output)})
		if err != nil || len(got.Message) > 1000 || strings.ContainsAny(got.Message, "\x1b\n") {
			t.Fatalf("message %q, error %v", got.Message, err)
		}
		digits := strings.TrimPrefix(strings.TrimSpace(string(output)), "+")
		right := strings.TrimLeft(digits, "0") == "9" && len(digits) <= 30
		if right != (got.Verdict == results.OK) || right != (got.Score == 1) {
			t.Fatalf("%q gets %s with score %v", output, got.Verdict, got.Score)
		}
	})
}
