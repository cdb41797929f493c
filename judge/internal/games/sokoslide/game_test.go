package sokoslide

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/reference/text"
)

// sample returns the first sample, whose answer is 9.
func sample(tb testing.TB) game.Level {
	tb.Helper()
	levels, err := New().Samples()
	if err != nil {
		tb.Fatal(err)
	}
	return levels[0]
}

func TestSamplesStateTheirAnswers(t *testing.T) {
	levels, err := New().Samples()
	if err != nil || len(levels) != 5 {
		t.Fatalf("%d samples, error %v", len(levels), err)
	}
	for i, level := range levels {
		answer, err := New().Solve(t.Context(), level)
		if err != nil || answer != level.Answer || level.Name != fmt.Sprint("sample-", i+1) {
			t.Errorf("%s states %v; the reference says %v, %v", level.Name, level.Answer, answer, err)
		}
	}
}

func TestSolveRefusesLevelsUnfitForAContest(t *testing.T) {
	good := string(sample(t).Data)
	solid := strings.Repeat("#", 16) + "\n"
	// In a corridor, no piece can pass another.
	corridor := solid + "#rgb........BGR#\n" + strings.Repeat(solid, 14)
	for second, want := range map[string]string{
		strings.Replace(good, "\n9\n", "\n8\n", 1): "own.txt:18: the file states the answer 8, but this level takes 9 moves",
		corridor: "own.txt:18: this level is unsolvable",
	} {
		levels, err := New().Read("own.txt", []byte(good+second))
		if err != nil {
			t.Fatal(err)
		}
		_, err = New().Solve(t.Context(), levels[1])
		if !errors.As(err, new(*text.Error)) || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestGeneratorKeepsToItsKeys(t *testing.T) {
	level, err := (&Generator{MinMoves: 7, MaxMoves: 7}).Generate(t.Context(), 1, 0)
	if err != nil {
		t.Fatal(err)
	}
	if answer, err := New().Solve(t.Context(), level); err != nil || answer.Text != "7" {
		t.Errorf("the answer is %v, error %v", answer, err)
	}
	if (&Generator{MinMoves: 8, MaxMoves: 7}).Validate() == nil {
		t.Error("an empty range is valid")
	}
}

func TestExplainShowsLevelAndSolution(t *testing.T) {
	level := sample(t)
	got := New().Explain(t.Context(), level, game.RunResult{})
	rows := strings.TrimSuffix(string(level.Data), "9\n")
	if !strings.HasPrefix(got, rows) || !strings.Contains(got, "has 9 moves") || strings.Count(got, "-") != 9 {
		t.Error(got)
	}
}
