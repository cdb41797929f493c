package hashiplay

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/podium/podium/reference/hashi"
)

// The game looks only at the bridges near a move. It must agree with the checker that sees all.
func TestMovesAgreeWithTheCheckerAndCanBeUndone(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		cell := rapid.Custom(func(t *rapid.T) hashi.Point {
			return hashi.Point{X: rapid.IntRange(0, 3).Draw(t, "x"), Y: rapid.IntRange(0, 3).Draw(t, "y")}
		})
		var islands []hashi.Island
		for _, at := range rapid.SliceOfNDistinct(cell, 4, 10, rapid.ID).Draw(t, "islands") {
			islands = append(islands, hashi.Island{Point: at, Count: 2})
		}
		p, err := hashi.NewPuzzle(4, 4, islands)
		if err != nil {
			t.Fatal(err)
		}
		g := newGame(p, 1000)
		var history [][]hashi.Bridge
		for range 150 {
			b, before := hashi.Bridge{From: cell.Draw(t, "from"), To: cell.Draw(t, "to")}, g.bridges()
			want := hashi.CheckBridge(p, before, b)
			switch got, growth := g.play(b), len(g.bridges())-len(before); {
			case got == nil && (want == nil && growth == 1 || want != nil && want.Rule == hashi.ThirdBridge && growth == -2):
				history = append(history, before)
			case got == nil || want == nil || got.Rule != want.Rule || growth != 0:
				t.Fatalf("%v gives %v and %+d bridges; the checker says %v", b, got, growth, want)
			}
		}
		for _, want := range slices.Backward(history) {
			if !g.undo() || !slices.Equal(sorted(g.bridges()), sorted(want)) {
				t.Fatalf("undo gives %v, want %v", g.bridges(), want)
			}
		}
	})
}

func sorted(bridges []hashi.Bridge) []string {
	return slices.Sorted(strings.Lines(string(hashi.XYSolution(bridges))))
}

func TestHintsLeadToASolution(t *testing.T) {
	for _, difficulty := range []hashi.Difficulty{hashi.Easy, hashi.Medium, hashi.Hard} {
		p, err := hashi.Generate(t.Context(), hashi.Options{Width: 10, Difficulty: difficulty}, 1)
		if err != nil {
			t.Fatal(err)
		}
		g, searched := newGame(p, 0), false
		for !g.solved() {
			hint := g.hint(t.Context())
			if len(hint.cells) < 2 || g.play(hashi.Bridge{From: hint.cells[0], To: hint.cells[1]}) != nil {
				t.Fatalf("%s: a hint cannot be followed: %s", difficulty, hint.text)
			}
			searched = searched || strings.Contains(hint.text, "no deduction is left")
		}
		if searched != (difficulty == hashi.Hard) || !strings.HasSuffix(g.summary(), "is minimal") {
			t.Errorf("%s: searched %v, and %s", difficulty, searched, g.summary())
		}
	}
}

func TestParseColors(t *testing.T) {
	for setting, want := range map[string]string{
		"":                                "",
		"Bridge = #C08040; water=default": "",
		"island=light blue,complete=cyan": "",
		"bridges=red":                     `"bridge"`,
		"bridge=rot":                      `no colour "rot"`,
		"red":                             "not PART=COLOR",
	} {
		if _, err := ParseColors(setting); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", setting, err, want)
		}
	}
}
