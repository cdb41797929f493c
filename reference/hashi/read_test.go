package hashi

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/podium/podium/reference/text"
)

// One puzzle in each format. Its first and last rows are empty.
const (
	cleanXY    = "# 4:5 (xy)\n1,1,3\n1,3,2\n3,1,1\n"
	cleanPlain = "# 4:5 (plain)\n    \n 3 1\n    \n 2  \n    \n"
	cleanHas   = "5 4 3\n0 0 0 0\n0 3 0 1\n0 0 0 0\n0 2 0 0\n0 0 0 0\n"
	cleanID    = "4x5m2:e3a1e2f\n"

	cleanBridges = "# (xy.solution)\n1,1,1,3\n1,1,1,3\n1,1,3,1\n"
	cleanDrawing = "# (plain.solution)\n    \n 3-1\n H  \n 2  \n    \n"
)

// resaved returns a file as editors and people change it, without a change of meaning.
func resaved(clean string) map[string]string {
	wide := []byte{0xFF, 0xFE}
	for _, unit := range utf16.Encode([]rune(clean)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	stripped := clean
	for strings.Contains(stripped, " \n") {
		stripped = strings.ReplaceAll(stripped, " \n", "\n")
	}
	return map[string]string{
		"clean":            clean,
		"CRLF":             strings.ReplaceAll(clean, "\n", "\r\n"),
		"BOM":              "\uFEFF" + clean,
		"UTF-16":           string(wide),
		"Latin-1 comment":  "# Br\xfccken\n" + clean,
		"no final newline": strings.TrimRight(clean, " \n"),
		"spaces added":     strings.ReplaceAll(clean, "\n", "  \t\n"),
		"spaces stripped":  stripped,
		"empty lines":      "\n\n" + clean + "\n\n",
		"title":            "Puzzle 12 of week 3\n\n" + clean,
		"numbered title":   "7x7 easy ones\n" + clean,
		"underlined title": "Monday\n======\n" + clean,
		"column names":     "x1,y1,x2,y2\n" + clean,
		"DOS end of file":  clean + "\x1a",
		"upper case":       strings.ToUpper(clean),
		"semicolons":       strings.ReplaceAll(clean, ",", ";"),
		"tabs":             strings.ReplaceAll(clean, ",", "\t"),
		"spaces":           strings.ReplaceAll(clean, ",", " "),
	}
}

func TestPuzzlesAsPeopleSaveThem(t *testing.T) {
	for path, clean := range map[string]string{"p.xy": cleanXY, "P.PLAIN": cleanPlain, "p.Has": cleanHas, "p.txt": cleanID, "misnamed.xy": cleanPlain} {
		for variant, data := range resaved(clean) {
			puzzles, err := ReadPuzzles(path, []byte(data))
			if err != nil {
				t.Errorf("%s: %v", variant, err)
			} else if p := puzzles[0]; string(p.XY()) != cleanXY || string(p.Plain()) != cleanPlain {
				t.Errorf("%s, %s: read as\n%s", path, variant, p.XY())
			}
		}
	}
}

func TestAnswersAsPeopleSaveThem(t *testing.T) {
	p := grid(t, cleanPlain)
	_, headless, _ := strings.Cut(cleanDrawing, "\n")
	for _, clean := range []string{cleanBridges, cleanDrawing, headless, "1,1,3,1\n1,3,1,1\n1,1,1,3\n", cleanDrawing + cleanBridges} {
		for variant, data := range resaved(clean) {
			answer, err := ReadAnswer(p, "out", []byte(data))
			if err != nil || len(answer.Solutions) != max(strings.Count(clean, "#"), 1) {
				t.Errorf("%s of %q: %v, %v", variant, clean, answer, err)
			}
			for _, bridges := range answer.Solutions {
				if drawn, err := PlainSolution(p, bridges); string(drawn) != cleanDrawing {
					t.Errorf("%s of %q: read as\n%s%v", variant, clean, drawn, err)
				}
			}
		}
	}
	for variant, data := range resaved("unsolvable\n") {
		if answer, err := ReadAnswer(p, "out", []byte(data)); err != nil || !answer.Unsolvable {
			t.Errorf("%s: %v, %v", variant, answer, err)
		}
	}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if !errors.As(err, new(*text.Error)) || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

func TestBadPuzzles(t *testing.T) {
	for _, c := range [][3]string{
		{"p.xy", "# only a comment\n", "p.xy: the file holds no puzzle"},
		{"p.xy", "O,0,2\n2,0,2", `p.xy:1: "O" is not a whole number`},
		{"p.xy", "NaN,0,2\n2,0,2", `p.xy:1: "NaN" is not a whole number`},
		{"p.xy", "0 one 2\n2,0,2", `p.xy:1: "one" is not a whole number`},
		{"p.xy", "0,0,2 first\n2,0,2", "p.xy:1: expected the 3 numbers"},
		{"p.xy", strings.Repeat("abc 1 ", 20_000), "p.xy:1: expected the 3 numbers"},
		{"p.txt", "9x9m2:" + strings.Repeat("1", maxIDLength), "p.txt:1: the line is too long"},
		{"p.txt", "3x1m2:1a 1", "p.txt:1: expected a game ID"},
		{"p.txt", strings.Repeat("100x1000m2:"+strings.Repeat("1", 100_000)+"\n", 21), "p.txt:21: the file's puzzles together have more than"},
		{"p.xy", "#DIV/0!,0,2\n2,0,2", "p.xy:1: expected the 3 numbers"},
		{"p.xy", "0,0,1\n2,0", "p.xy:2: expected the 3 numbers x,y,count"},
		{"p.xy", "0,0,1\n\n0,0,2", "p.xy:3: there is already an island at 0,0, on line 1"},
		{"p.xy", "0,0,10", "p.xy:1: the island at 0,0 has the number 10"},
		{"p.xy", "# 2:5 (xy)\n4,0,1", "p.xy:2: the island at 4,0 is outside the grid (x 0..1, y 0..4); line 1 gives the size, width first"},
		{"p.xy", "2000000000,0,1", "p.xy:1: the island at 2000000000,0 is outside"},
		{"p.xy", "# 99999:99999 (xy)\n0,0,1", "p.xy:1: a grid of 99999x99999 is not possible"},
		{"p.xy", cleanXY + "# 4:5 (xy)\n0,0,1\n", "p.xy:5: a second puzzle starts here"},
		{"p.plain", cleanPlain + cleanPlain, "p.plain:7: a second puzzle starts here"},
		{"p.plain", "1\t1", "p.plain:1: the tab at x=1"},
		{"p.plain", "# 3:1 (plain)\n\n1 1", "each empty line below it is a row"},
		{"p.plain", "1-1", `p.plain:1: "-" at x=1 has no meaning`},
		{"p.plain", "Monday\n\n1 1", "p.plain:2: cannot tell whether the empty lines below the title are rows"},
		{"p.plain", strings.Repeat(strings.Repeat("1", MaxSide)+"\n", 101), "p.plain:101: the puzzle has more than the limit of 100000 islands"},
		{"p.has", "2 2 2\n1 1\n", "p.has:1: this line states 2 rows and 2 islands, but the grid has 1 and 2"},
		{"p.has", "2 2 2\n1 1 0\n0", "p.has:2: these 3 numbers do not fit"},
		{"p.has", "1 2 2\n1 12", "p.has:2: the island at 1,0 has the number 12"},
		{"p.txt", "3x1m2:1a1\n3x1m2:1c", "p.txt:2: the ID describes 4 cells"},
		{"p.txt", "3x1m3:3a3", `p.txt:1: the parameters "m3" ask for other rules`},
		{"p.txt", "1 1", "p.txt:1: cannot tell the format"},
		{"p.xy.solution", cleanBridges, "this is a solution"},
	} {
		_, err := ReadPuzzles(c[0], []byte(c[1]))
		wantError(t, err, c[2])
	}
}

func TestBadAnswers(t *testing.T) {
	for data, want := range map[string]string{
		"":                          "out: it is empty",
		"No solution\n":             `out:1: expected bridges or the word "unsolvable", found "No solution"`,
		"unsolvable\n1,1,3,1":       `out:1: the answer says "unsolvable" and gives bridges too`,
		"1,1,3,1\ndone":             "out:2: expected the 4 numbers",
		"l,1,3,1\n1,1,1,3":          `out:1: "l" is not a whole number`,
		"1,1,3,1.0":                 `out:1: "1.0" is not a whole number`,
		"\n 4-1":                    "out:2: the grid shows a 4 at 1,1",
		cleanDrawing + " 3-1\n H\n": "out:7: this line is below the puzzle's 5 rows",
	} {
		_, err := ReadAnswer(grid(t, cleanPlain), "out", []byte(data))
		wantError(t, err, want)
	}
}

func TestAnswerLimits(t *testing.T) {
	p, signs := grid(t, "# 1000:1000", "1 1"), strings.Repeat("-=", MaxSide/2)+"\n"
	_, err := ReadAnswer(p, "out", []byte(strings.Repeat(signs, 300)))
	wantError(t, err, "limit of 400000 bridges")
	_, err = ReadAnswer(p, "out", []byte(strings.Repeat("# (plain.solution)\n"+signs, 1400)))
	wantError(t, err, "limit of 2000000 bridges")
}

func TestBrokenDrawingIsWrong(t *testing.T) {
	p := grid(t, "1   1")
	for _, drawn := range []string{"1-- 1", "1-=-1", "1-|-1", "1----", "1===1"} {
		answer, err := ReadAnswer(p, "out", []byte(drawn))
		if err != nil || len(Check(p, answer.Solutions[0])) == 0 {
			t.Errorf("%s: %v, %v", drawn, answer, err)
		}
	}
}

func TestSideBySideCannotBeDrawn(t *testing.T) {
	p := grid(t, "11")
	if _, err := PlainSolution(p, bridgesIn(t, p, "0,0,1,0")); !errors.Is(err, ErrUndrawable) || !strings.Contains(err.Error(), ".xy.solution") {
		t.Errorf("got %v", err)
	}
}

func FuzzReadPuzzles(f *testing.F) {
	for i, clean := range []string{cleanXY, cleanPlain, cleanHas, cleanID} {
		for _, data := range resaved(clean) {
			f.Add(uint8(i), []byte(data))
		}
	}
	f.Fuzz(func(t *testing.T, kind uint8, data []byte) {
		puzzles, err := ReadPuzzles("p"+Extensions()[kind%4], data)
		if err != nil {
			wantError(t, err, "p.")
		}
		for _, p := range puzzles {
			for _, written := range [][]byte{p.XY(), p.Plain()} {
				if again, err := ReadPuzzles("again", written); err != nil || !slices.Equal(again[0].islands, p.islands) {
					t.Fatalf("%q is not read back: %v", written, err)
				}
			}
			if bridges, solvable, _ := Solve(t.Context(), p); solvable && len(Check(p, bridges)) > 0 {
				t.Fatalf("a wrong solution of\n%s", p.XY())
			}
		}
	})
}

func FuzzReadAnswer(f *testing.F) {
	for _, clean := range []string{cleanBridges, cleanDrawing, cleanBridges + cleanDrawing, "unsolvable"} {
		for _, data := range resaved(clean) {
			f.Add([]byte(data))
		}
	}
	p := grid(f, cleanPlain)
	f.Fuzz(func(t *testing.T, data []byte) {
		answer, err := ReadAnswer(p, "out", data)
		if err != nil {
			wantError(t, err, "out")
		} else if answer.Unsolvable == (len(answer.Solutions) > 0) {
			t.Fatalf("neither a claim nor solutions, or both: %v", answer)
		}
		for _, bridges := range answer.Solutions {
			drawn, _ := PlainSolution(p, bridges)
			if valid := len(Check(p, bridges)) == 0; valid != (string(drawn) == cleanDrawing) {
				t.Fatalf("%v: valid is %v", bridges, valid)
			}
		}
	})
}
