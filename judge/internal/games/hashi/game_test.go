package hashi

import (
	"slices"
	"strings"
	"testing"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/results"
	"github.com/podium/podium/reference/hashi"
)

// levelOf returns a grid as a level with its reference answer.
func levelOf(t testing.TB, grid string) game.Level {
	t.Helper()
	levels, err := New().Read("level.plain", []byte(grid))
	if err != nil {
		t.Fatal(err)
	}
	return answered(t, levels[0])
}

func answered(t testing.TB, level game.Level) game.Level {
	t.Helper()
	var err error
	if level.Answer, err = New().Solve(t.Context(), level); err != nil {
		t.Fatal(err)
	}
	return level
}

func TestSamples(t *testing.T) {
	levels, err := New().Samples()
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, level := range levels {
		got = append(got, answered(t, level).Answer.Text)
	}
	if want := append(slices.Repeat([]string{solvable}, 5), hashi.Unsolvable, hashi.Unsolvable); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestGeneratedSetsAreMixed(t *testing.T) {
	heads, unsolvable := map[string]bool{}, 0
	for index := range 10 {
		level, err := new(Generator).Generate(t.Context(), uint64(index), index)
		if err != nil {
			t.Fatal(err)
		}
		head, _, _ := strings.Cut(string(level.Data), "\n")
		heads[head] = true
		if answered(t, level).Answer.Text == hashi.Unsolvable {
			unsolvable++
		}
	}
	if len(heads) != len(mixedSides) || unsolvable != 2 {
		t.Errorf("%d sizes and %d unsolvable puzzles", len(heads), unsolvable)
	}
}

func TestBadKeys(t *testing.T) {
	for want, keys := range map[string]interface{ Validate() error }{
		"lists xy twice":            &Game{Inputs: []Format{XY, Plain, XY}},
		"not a file in the entry's": &EntryKeys{Answer: []string{"../out"}},
		"other than 0":              &Claim{Exit: new(0)},
		"exits with 255":            &Claim{Exit: new(-1)},
		"write it as 25x20":         &Generator{Size: "big"},
	} {
		if err := keys.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAWrongReferenceIsTheJudgesFault(t *testing.T) {
	level := levelOf(t, "1 1")
	level.Answer.Text = hashi.Unsolvable
	if o, err := New().Recheck(level, game.RunResult{Verdict: results.WrongAnswer, Transcript: []byte("1-1")}); err == nil {
		t.Errorf("got %s, want an error", o.Verdict)
	}
}

func TestExplain(t *testing.T) {
	outcome := game.RunResult{Verdict: results.WrongAnswer, Transcript: []byte("0,0,0,1\n0,0,2,0\n2,0,2,1\n2,1,4,1\n")}
	got := New().Explain(t.Context(), levelOf(t, "2 3 1\n1 1"), outcome)
	want := `The answer, with ! at each broken rule:
     0  1  2  3  4
  0  2-----3!    1!
     |     |
  1  1     1-----!

- line 4: the bridge 2,1,4,1 does not end on an island: there is none at 4,1
- the 3 at 2,0 is short of bridges: it has 2
- the 1 at 4,0 is short of bridges: it has 0

A solution:
     0  1  2  3  4
  0  2-----3-----1
     |     |
  1  1     1
`
	if got != want {
		t.Errorf("got\n%s", got)
	}
	if got := New().Explain(t.Context(), levelOf(t, "1 2"), game.RunResult{}); !strings.Contains(got, `"unsolvable": the numbers add up to 3`) {
		t.Errorf("got\n%s", got)
	}
}

func TestExplainShowsTheFaultOfALargePuzzle(t *testing.T) {
	level := levelOf(t, "1"+strings.Repeat(" ", 299)+"2"+strings.Repeat("\n", 200)+strings.Repeat(" ", 300)+"1")
	got := New().Explain(t.Context(), level, game.RunResult{Transcript: []byte("0,0,300,0")})
	if !strings.Contains(got, "25x25 of its 301x201 cells") || !strings.Contains(got, "---2!") || strings.Count(got, "\n") > 70 {
		t.Errorf("got\n%s", got)
	}
}

// FuzzReferee feeds any output to the part of the referee that follows the run.
func FuzzReferee(f *testing.F) {
	for _, seed := range []string{"3=3\n| |\n3=3", "0,0,2,0\n0,0,2,0\n0,2,2,2\n0,2,2,2\n0,0,0,2\n2,0,2,2", "unsolvable", "", "-2147483648,0,2147483647,0"} {
		f.Add([]byte(seed))
	}
	possible, impossible := levelOf(f, "3 3\n\n3 3"), levelOf(f, "1 1\n\n1 1")
	f.Fuzz(func(t *testing.T, output []byte) {
		right := 0
		for _, level := range []game.Level{possible, impossible} {
			o, err := New().Recheck(level, game.RunResult{Verdict: results.OK, Transcript: output})
			if err != nil || (o.Verdict == results.OK) != (o.Message == "") {
				t.Fatalf("%s (%s), %v", o.Verdict, o.Message, err)
			}
			if shown := New().Explain(t.Context(), level, o); len(shown) > 4096 || strings.Contains(shown+o.Message, "\x1b") {
				t.Fatalf("explained as %q", shown)
			}
			right += int(o.Score)
		}
		if right > 1 {
			t.Fatal("one answer is right for a solvable and an unsolvable puzzle")
		}
	})
}
