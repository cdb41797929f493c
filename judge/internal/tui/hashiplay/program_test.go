package hashiplay

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gdamore/tcell/v2"

	"github.com/podium/podium/judge/internal/tui"
	"github.com/podium/podium/judge/internal/tui/tuitest"
	"github.com/podium/podium/reference/hashi"
)

const (
	corner = "3 2\n\n1\n"
	square = "2 2\n\n2 2\n"
	cross  = "  1\n\n2   3\n\n  4\n"
)

func level(t *testing.T, name, grid string) Level {
	t.Helper()
	puzzles, err := hashi.ReadPuzzles("a.plain", []byte(grid))
	if err != nil {
		t.Fatal(err)
	}
	return Level{Name: name, Puzzle: puzzles[0]}
}

func play(t *testing.T, grid string) *tuitest.User {
	t.Helper()
	return tuitest.Start(t, New(t.Context(), Options{Levels: []Level{level(t, "test", grid)}, Undo: 2}))
}

// islands finds islands by their numbers, before a move changes their looks.
func islands(u *tuitest.User, numbers string) map[rune]tui.Point {
	found := map[rune]tui.Point{}
	for _, number := range numbers {
		for _, side := range []string{"│", "┃"} {
			if text := side + " " + string(number) + " " + side; strings.Contains(u.Text(), text) {
				found[number] = u.Find(text).Add(tui.Point{X: 2})
			}
		}
	}
	return found
}

func click(u *tuitest.User, at map[rune]tui.Point, numbers string) {
	for _, number := range numbers {
		u.Click(at[number])
	}
}

func TestClicksAddABridgeThenASecondThenRemoveBoth(t *testing.T) {
	u := play(t, corner)
	at := islands(u, "123")
	// The corners of its 3 by 3 cells belong to an island.
	u.Click(at['3'].Sub(tui.Point{X: 1, Y: 1}))
	u.Click(at['2'].Add(tui.Point{X: 1, Y: 1}))
	u.Sees("│─────┃ 2 ┃")
	click(u, at, "23")
	u.Sees("┃═════│ 2✓│")
	u.Mouse(at['3'], tcell.Button1)
	u.Mouse(at['2'], tcell.Button1)
	u.Mouse(at['2'], tcell.ButtonNone)
	u.Sees("│  ·  ┃ 2 ┃", "3 moves")
}

func TestIllegalBridgesAreRefusedWithTheirReason(t *testing.T) {
	u := play(t, cross)
	at := islands(u, "1234")
	click(u, at, "12")
	u.Sees("Refused", "does not run along a row or a column", "0 moves")
	click(u, at, "2314")
	u.Sees("Refused", "crosses the bridge 0,2,4,2", "1 move ")
	u.Press("Shift+Left")
	u.Sees("no island that way")
}

func TestIslandsShowHowTheyStand(t *testing.T) {
	colors, err := ParseColors("complete=blue")
	if err != nil {
		t.Fatal(err)
	}
	u := tuitest.Start(t, New(t.Context(), Options{Levels: []Level{level(t, "test", corner)}, Colors: colors}))
	u.Press("Shift+Right Shift+Right Shift+Down Shift+Down")
	for mark, want := range map[string]tcell.Color{"2✓": tcell.ColorBlue, "1!": tcell.ColorRed, "3!": tcell.ColorRed} {
		if got, _, _ := u.Style(mark).Decompose(); got != want {
			t.Errorf("%s is %v, want %v", mark, got, want)
		}
	}
	u.Misses("solved")
}

func TestNumbersThatFitAreNotYetASolution(t *testing.T) {
	u := play(t, square)
	u.Press("Shift+Right Shift+Right Down Shift+Right Shift+Right")
	u.Sees("The numbers fit, but the islands are not connected.", "2~")
	u.Press("t")
	u.Sees("a bridge must be wrong")
	u.Press("r y Space Right Space Space Down Enter Space Left Space Shift+Up")
	u.Sees("solved in 4 moves, which is minimal")
}

func TestUndoGoesBackAtMostItsLimit(t *testing.T) {
	u := play(t, corner)
	u.Press("Shift+Down Shift+Right Shift+Right Shift+Right u")
	u.Sees("═════")
	u.Press("u u")
	u.Sees("─────", "2 moves", "at most 2 moves")
	u.Press("Shift+Right u u")
	u.Sees("─────", "at most 2 moves")
}

func TestNeighboursOfTheIslandUnderTheMouse(t *testing.T) {
	u := play(t, cross)
	at := islands(u, "1234")
	u.Mouse(at['2'], tcell.ButtonNone)
	u.Press("h")
	u.Sees("║ 3 ║", "1 possible neighbour")
	click(u, at, "14")
	u.Mouse(at['2'], tcell.ButtonNone)
	u.Press("h")
	u.Sees("0 possible neighbours")
	u.Misses("║ 3 ║")
}

func TestHints(t *testing.T) {
	u := play(t, corner)
	u.Press("t")
	u.Sees("Hint: the 3 at 0,0 lacks 3", "║ 2 ║")
	u = play(t, cross)
	u.Press("t")
	u.Sees("this puzzle has no solution")
}

func TestSavedMovesPlayBackAndAreJudgedMinimalOrNot(t *testing.T) {
	t.Chdir(t.TempDir())
	u := play(t, corner)
	u.Press("Shift+Down Shift+Down Shift+Down Shift+Down Shift+Right Shift+Right s Enter")
	u.Sees("Saved as test.xy.solution", "not minimal")
	u.Press("s Enter")
	u.Sees("exists. Replace it?")

	data, err := os.ReadFile("test.xy.solution")
	if err != nil {
		t.Fatal(err)
	}
	saved := level(t, "test", corner)
	answer, err := hashi.ReadAnswer(saved.Puzzle, "test.xy.solution", data)
	if err != nil {
		t.Fatal(err)
	}
	saved.Bridges = answer.Solutions[0]
	if lines, valid := Report(saved); !valid || !slices.Equal(lines, []string{"test: solved in 6 moves, which is not minimal: 3 would do"}) {
		t.Errorf("the saved moves give %q, %v", lines, valid)
	}
}

func TestASolutionIsPlayedAsClicks(t *testing.T) {
	l := level(t, "test", corner)
	answer, err := hashi.ReadAnswer(l.Puzzle, "s", []byte("0,0,2,0\n2,0,0,2\n0,0,-2000000000,0\n2,0,0,0\n0,2,0,0\n"))
	if err != nil {
		t.Fatal(err)
	}
	l.Solution, l.Bridges = "s", answer.Solutions[0]
	u := tuitest.Start(t, New(t.Context(), Options{Levels: []Level{l}}))
	u.Wait(400 * time.Millisecond)
	u.Sees("move 1 of 5", "─────")
	u.Press("Space")
	u.Wait(time.Minute)
	u.Misses("invalid")
	u.Press("Right")
	u.Sees("1 invalid move", "line 2: the bridge 2,0,0,2 does not run along")
	u.Press("End")
	u.Wait(0)
	u.Sees("2 invalid moves", "line 3: the bridge 0,0,-2000000000,0 does not end on an island", "solved in 3 moves")
	if lines, valid := Report(l); valid || len(lines) != 3 || !strings.HasPrefix(lines[1], "s:3: ") {
		t.Errorf("the report is %q, %v", lines, valid)
	}
}

func TestSeveralPuzzlesArePlayedInTurn(t *testing.T) {
	u := tuitest.Start(t, New(t.Context(), Options{
		Levels: []Level{level(t, "first", "1 1\n"), level(t, "second", corner)},
		More:   func() (Level, error) { return level(t, "third", square), nil },
	}))
	u.Sees("► first", "second", "0 of 2 solved")
	u.Press("Enter Shift+Right")
	u.Sees("Press n for the next")
	u.Press("n Shift+Right n")
	u.Sees("third (3 of 3)")
	u.Press("m")
	u.Sees("✓ solved", "begun", "1 of 3 solved")
	u.Click(u.Find("second"))
	u.Sees("second (2 of 3)", "─────")
}

func TestIslandsSideBySideLeaveRoomForBridges(t *testing.T) {
	u := play(t, "32\n1\n")
	u.Press("Shift+Right Shift+Right Shift+Down")
	u.Sees("┃══│", "  │  ", "solved")
}

func TestABigPuzzleScrolls(t *testing.T) {
	u := play(t, "1"+strings.Repeat(" ", 200)+"3"+strings.Repeat("\n", 200)+strings.Repeat(" ", 201)+"2\n")
	u.Misses("│ 3 │")
	u.Press("Space Right Space Shift+Down Shift+Down Down")
	u.Sees("┃ 2✓┃", "║", "←", "↑", "solved")
}

func TestRandomInputBreaksNoRule(t *testing.T) {
	t.Chdir(t.TempDir())
	for seed := range uint64(2) {
		l := level(t, "test", "2 3 1\n\n33  2\n 1\n")
		replayed := l
		replayed.Solution, replayed.Bridges = "s", []hashi.Bridge{{To: hashi.Point{X: 2}}, {From: hashi.Point{X: -5, Y: 99}}}
		p := New(t.Context(), Options{Levels: []Level{l, replayed}, Undo: 3}).(*program)
		tuitest.Start(t, p).Monkey(seed, tui.Arrows+" "+tui.ShiftArrows+" Space Enter Tab Backtab Esc u h t r y n m s ? + - End", func() {
			for _, board := range p.boards {
				for _, fault := range hashi.Check(l.Puzzle, board.game.bridges()) {
					if len(fault.Bridges) > 0 {
						t.Fatalf("seed %d: %s", seed, fault.Message)
					}
				}
			}
		})
	}
}
