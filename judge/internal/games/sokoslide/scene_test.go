package sokoslide

import (
	"slices"
	"strconv"
	"testing"

	"github.com/podium/podium/judge/internal/game"
)

func TestDrawBringsEachPieceToItsTargetInTheFewestMoves(t *testing.T) {
	// A move changes one coordinate: a count, a slot and a difference.
	const numbersPerMove = 3
	samples, err := New().Samples()
	if err != nil || len(samples) == 0 {
		t.Fatalf("%d samples, %v", len(samples), err)
	}
	for _, level := range samples {
		shown, err := New().(game.Drawer).Draw(t.Context(), level, game.RunResult{})
		if err != nil {
			t.Fatal(err)
		}
		if moves := strconv.Itoa(len(shown.Frames) / numbersPerMove); moves != level.Answer.Text || len(shown.Sprites) != 3 {
			t.Errorf("%s: %d pieces and %s moves, want %s", level.Name, len(shown.Sprites), moves, level.Answer.Text)
		}
		for _, piece := range shown.Last().Sprites {
			target := piece.Shape
			target.Kind = game.Ring
			if !slices.Contains(shown.Layers[0].Shapes, target) {
				t.Errorf("%s: %+v does not end on its target", level.Name, piece)
			}
		}
	}
}
