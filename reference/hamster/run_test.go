package hamster

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func exampleFile(t testing.TB) string {
	t.Helper()
	data, err := os.ReadFile("testdata/example.maze")
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func mustParse(t testing.TB, file string) *Maze {
	t.Helper()
	m, err := Parse("a.maze", []byte(file))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// corridor returns a maze of one row, with home at its west end.
func corridor(t testing.TB, length int, statements string) *Maze {
	t.Helper()
	return mustParse(t, fmt.Sprintf("maze 1\nfloor 0 0\n%shome 0 0 0 E\n%s", NewFloor(0, 0, length, 1).appendDrawing(nil), statements))
}

// play carries out commands that are separated by commas.
func play(t testing.TB, m *Maze, commands string) *Run {
	t.Helper()
	run := NewRun(m)
	for line := range strings.FieldsFuncSeq(commands, func(r rune) bool { return r == ',' }) {
		c, err := ParseCommand([]byte(line))
		if err != nil {
			t.Fatal(err)
		}
		run.Do(c)
	}
	return run
}

func lineOf(run *Run) string {
	state := run.State()
	return strings.TrimSuffix(string(state.AppendLine(nil)), "\n")
}

func TestWorkedExamples(t *testing.T) {
	const nearCorn = "forward,take 3 8,left,left,forward,drop 3 6"
	for _, test := range []struct {
		commands string
		crashed  bool
		want     int
	}{
		{"", false, 0},
		{"forward", false, -101},
		{"left,forward", false, -20},
		{nearCorn, false, 538},
		{nearCorn, true, -4462},
		{"forward,forward,right,forward,beam,left,forward,take 7 2,left,left,forward,beam,right,forward,left,forward,forward,drop 7 2", false, 410},
		{strings.Repeat("beam,", 999), false, 0},
		{strings.Repeat("beam,", 1000), false, -200},
		{strings.Repeat("beam,", 1000), true, -200},
		{"forward", true, -5001},
	} {
		if got := play(t, mustParse(t, exampleFile(t)), test.commands).Score(test.crashed).Points(); got != test.want {
			t.Errorf("%.60s (crashed: %v): score %d, want %d", test.commands, test.crashed, got, test.want)
		}
	}
}

func TestStateLines(t *testing.T) {
	const none = " 0 0 0 0 0 0 0"
	for commands, want := range map[string]string{
		"":                                   "ok 0 -1 -1 E 4000 1 8" + none + none,
		"left,forward":                       "bump 0 -1 -1 W 3979 2 8" + none + none,
		"beam":                               "no 0 -1 -1 E 3996 1 8" + none + none,
		"forward,left,left":                  "ok 0 0 -1 W 3994 0 1 0 0 8 0 0 0 0" + none,
		"forward,take 3 8":                   "no 0 0 -1 E 3996 0 1 0 0 2 0 0 0 0 0 0 6 0 0 0 0",
		"forward,take 3 2,eat 3 1":           "ok 0 0 -1 E 4596 0 1 0 0 6 0 0 0 0 0 0 1 0 0 0 0",
		"forward,eat 3 1":                    "no 0 0 -1 E 3996 0 1 0 0 8 0 0 0 0" + none,
		"take 1 0":                           "ok 0 -1 -1 E 4000 1 8" + none + none,
		"forward,forward,right":              "ok 0 1 -1 S 3991 4 0" + none + none,
		"forward,forward,right,forward,beam": "ok 1 5 5 S 3983 2 4" + none + none,
	} {
		if got := lineOf(play(t, mustParse(t, exampleFile(t)), commands)); got != want {
			t.Errorf("%s:\n got %s\nwant %s", commands, got, want)
		}
	}
}

func TestDroppingFillsAFieldButNotHome(t *testing.T) {
	m := corridor(t, 3, "corn 0 0 0 7 100\ncorn 0 0 0 2 10\ncorn 0 1 0 5 99\ncorn 0 2 0 1 600")
	for commands, wantCarried := range map[string]int{
		"take 2 10,drop 2 10":                 0,
		"take 2 10,forward,drop 2 10":         8,
		"take 2 10,forward,forward,drop 2 10": 10,
	} {
		if got := play(t, m, commands).State().Cheeks[1]; got != wantCarried {
			t.Errorf("%s: %d grains stay in the cheeks, want %d", commands, got, wantCarried)
		}
	}
}

func TestCornAtHomeScoresHoweverItGotThere(t *testing.T) {
	m := corridor(t, 2, "corn 0 0 0 5 2")
	for commands, want := range map[string]int{"": 300, "take 5 1": 150} {
		if got := play(t, m, commands).Score(false).Points(); got != want {
			t.Errorf("%q: score %d, want %d", commands, got, want)
		}
	}
}

func TestEnergyAboveTheMostIsLost(t *testing.T) {
	run := play(t, corridor(t, 1, "corn 0 0 0 5 20"), strings.Repeat("take 5 4,eat 5 4,", 5))
	if s := run.State(); s.Energy != MaxEnergy || s.Result != OK || s.Field.Total() != 0 {
		t.Errorf("state %+v, want all corn eaten and the most energy", s)
	}
}

func TestTheLastActionCountsAndNothingAfterIt(t *testing.T) {
	m := corridor(t, 3, "corn 0 0 0 1 1")
	run := play(t, m, "take 1 1,"+strings.Repeat("beam,", 999)+"forward,eat 1 1,forward")
	if s := run.State(); s.Result != Dead || s.Place.X != 1 || run.Score(true) != (Score{Steps: 1, Penalty: 200}) {
		t.Errorf("state %+v and score %+v, want it starved after one step", s, run.Score(true))
	}
}

func TestParseCommand(t *testing.T) {
	for line, want := range map[string]string{
		" forward \r":                      "forward",
		"take\t7  007":                     "take 7 7",
		"eat 1 99999999999999999999999999": "eat 1 2147483647",
		"Forward":                          "this is not a command",
		"forward 2":                        "`forward` stands alone",
		"drop 1":                           "the command is `drop SIZE COUNT`",
		"drop 1 2 3":                       "the command is `drop SIZE COUNT`",
		"take 0 1":                         "SIZE must be 1 to 7",
		"take 8 1":                         "SIZE must be 1 to 7",
		"take 1 -1":                        "COUNT must be",
		"take 1 1.5":                       "COUNT must be",
	} {
		c, err := ParseCommand([]byte(line))
		got := c.String()
		if err != nil {
			got = err.Error()
		}
		if !strings.HasPrefix(got, want) {
			t.Errorf("%q gives %q, want %q", line, got, want)
		}
	}
}

func TestNoCommandMakesCornOrChangesTheMaze(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		m := mustGenerate(t, rapid.Uint64().Draw(rt, "seed"), Options{Width: 3, Height: 2, Corn: 80})
		before, run := string(m.Format()), NewRun(m)
		start := run.Clone()
		total := func(r *Run) int {
			sum := r.cheeks.Total()
			for _, pile := range r.corn {
				sum += pile.Total()
			}
			return sum
		}
		want := total(run)
		all := want
		for range 200 {
			c := Command{Action(rapid.IntRange(1, int(Eat)).Draw(rt, "action")), rapid.IntRange(1, 7).Draw(rt, "size"), rapid.IntRange(0, 9).Draw(rt, "count")}
			carried := run.cheeks.Total()
			if run.Do(c); c.Action == Eat {
				want -= carried - run.cheeks.Total()
			}
			if total(run) != want || run.cheeks.Total() > CheekCapacity || !m.Contains(run.place) {
				rt.Fatalf("after %v: %d corn, want %d; state %+v", c, total(run), want, run.State())
			}
		}
		if string(m.Format()) != before || total(start) != all || lineOf(start) != lineOf(NewRun(m)) {
			rt.Fatal("the run changed its maze or its clone")
		}
	})
}
