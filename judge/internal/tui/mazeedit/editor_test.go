package mazeedit

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gdamore/tcell/v2"

	"github.com/podium/podium/judge/internal/tui"
	"github.com/podium/podium/judge/internal/tui/tuitest"
	"github.com/podium/podium/reference/hamster"
)

const twoFloors = `# the cellar
maze 1
floor -1 -1
+---+---+---+
|           |
+   +---+   +
|       |   |
+---+---+---+
# the attic
floor 5 5
+---+---+
|       |
+---+---+
home 0 -1 -1 E
corn 0 0 -1 3 8
# winter store
corn 1 6 5 7 2
beamer 0 1 0 1 5 5
`

// open edits a.maze in a new folder. Without content there is no such file.
func open(t *testing.T, content string) (*Editor, *tuitest.User) {
	t.Helper()
	t.Chdir(t.TempDir())
	if content != "" {
		write(t, "a.maze", content)
	}
	e, err := Open("a.maze")
	if err != nil {
		t.Fatal(err)
	}
	return e, tuitest.Start(t, e)
}

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}

func wantFile(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Fatalf("%s holds (%v)\n%swant\n%s", path, err, got, want)
	}
}

func ask(u *tuitest.User, key, answer string) {
	u.Press(key)
	u.Answer(answer)
}

func TestAMazeIsMadeFromNothing(t *testing.T) {
	_, u := open(t, "")
	u.Sees("a.maze (new)")
	ask(u, "r", "3x2")
	ask(u, "o", "-1, -1")
	u.Press("Right s 3 Down d")
	ask(u, "g", "0 0 -1")
	ask(u, "c", "3 8")
	ask(u, "n", "2 1")
	ask(u, "o", "5 5")
	u.Press("Right 7 7 Left b [ b Ctrl+S")
	u.Sees("Saved as a.maze", "│⌂►    3    │", "│   ╶───┐   │", "│       │a  │")
	wantFile(t, "a.maze", strings.NewReplacer("# the cellar\n", "", "# the attic\n", "", "# winter store\n", "").Replace(twoFloors))
}

func TestCommentsFollowTheirStatements(t *testing.T) {
	_, u := open(t, twoFloors)
	u.Press("X y")
	u.Sees("the home would be lost")
	u.Press("] h h [ X y")
	ask(u, "o", "0 0")
	u.Press("Ctrl+S")
	wantFile(t, "a.maze", "# the cellar\nmaze 1\n# the attic\nfloor 0 0\n+---+---+\n|       |\n+---+---+\nhome 0 0 0 S\n# winter store\ncorn 0 1 0 7 2\n")
}

func TestCornOutOfReachShows(t *testing.T) {
	_, u := open(t, twoFloors)
	u.Misses("out of reach")
	u.Press("Right Right Down x")
	u.Sees("corn 38, 14 out of reach")
	u.Press("!")
	u.Sees("│ ░   !7│", "x 6, y 5 · out of reach · corn: 2 of size 7")
	u.Press("u")
	u.Sees("beamer to x 5, y 5 on floor 1")
	u.Misses("out of reach", "(changed)")
	u.Press("U")
	u.Sees("14 out of reach", "(changed)")
}

func TestResizing(t *testing.T) {
	_, u := open(t, twoFloors)
	ask(u, "r", "4 2")
	u.Sees("│⌂►    3        │", "│       │a      │")
	ask(u, "r", "1 1")
	u.Sees("Piles of corn removed: 1. Beamer pairs removed: 1.")
}

func TestRefusedEditsChangeNothing(t *testing.T) {
	e, u := open(t, twoFloors)
	for _, c := range []struct{ key, answer, want string }{
		{"r", "0 5", "1 to 10000 fields"}, {"n", "10000 10000", "at most 4000000 fields"}, {"r", "wide", "2 whole numbers"},
		{"o", "2000000 0", "must be from"}, {"c", "8 1", "size is 1 to 7"}, {"c", "1 -1", "count 0 to"},
	} {
		ask(u, c.key, c.answer)
		u.Sees(c.want)
		u.Press("Esc")
	}
	u.Press("w")
	u.Sees("the wall around a floor always stands")
	u.Press("b b")
	u.Sees("has a beamer already")
	if e.changed() {
		t.Errorf("the maze has changed:\n%s", e.draft.maze().Format())
	}
}

func TestTheMouseDrawsWalls(t *testing.T) {
	_, u := open(t, "")
	below := u.Find("⌂").Add(tui.Point{Y: 1})
	for x := range 10 {
		u.Mouse(below.Add(tui.Point{X: x}), tcell.Button1)
	}
	u.Mouse(below, tcell.ButtonNone)
	u.Sees("├───────────╴   ·")
	u.Click(below.Add(tui.Point{X: 4}))
	u.Sees("├───╴   ╶───╴   ·")
	u.Click(below.Add(tui.Point{X: 8, Y: 3}))
	u.Sees("x 2, y 2 ")
}

func TestQuittingAsksBeforeItDropsChanges(t *testing.T) {
	e, u := open(t, twoFloors)
	u.Press("1 q Esc Ctrl+C")
	u.Sees("Save the changes to a.maze?")
	if path, err := e.Rescue(); err != nil || e.Done() {
		t.Fatal(err, e.Done())
	} else {
		wantFile(t, path, string(e.draft.maze().Format()))
	}
	u.Press("n")
	wantFile(t, "a.maze", twoFloors)
	if path, err := e.Rescue(); path != "" || err != nil || !e.Done() {
		t.Errorf("dropped changes are rescued as %q (%v); done: %v", path, err, e.Done())
	}
}

func TestSavingNeitherFailsNorOverwritesSilently(t *testing.T) {
	e, u := open(t, twoFloors)
	write(t, "a.maze", "someone's work")
	u.Press("1 q y")
	u.Sees("Another program has changed a.maze")
	u.Press("n")
	ask(u, "S", filepath.Join("a.maze", "b.maze"))
	u.Sees("Not saved", "(changed)")
	ask(u, "S", "b.maze")
	u.Press("2 q y")
	wantFile(t, "a.maze", "someone's work")
	wantFile(t, "b.maze", string(e.draft.maze().Format()))
	if !e.Done() {
		t.Error("the editor has not quit")
	}
}

func TestTheHistoryIsBounded(t *testing.T) {
	d := newDraft(&hamster.Maze{Floors: []*hamster.Floor{hamster.NewFloor(0, 0, 2000, 2000)}})
	for range 40 {
		if err := d.apply(setHome); err != nil {
			t.Fatal(err)
		}
	}
	if kept := len(d.versions); kept != historyBudget/sizeOf(d.maze()) || d.undo() != nil {
		t.Errorf("%d versions are kept", kept)
	}
}

func TestRandomInputKeepsTheMazeValidAndCanBeUndone(t *testing.T) {
	for seed := range uint64(3) {
		e, u := open(t, twoFloors)
		u.Monkey(seed, tui.Arrows+" w a s d 1 7 h b b x [ ] j ! n r o X y u U ? Enter Enter Esc", func() {
			m := e.draft.maze()
			if again, err := hamster.Parse("a.maze", m.Format()); err != nil || !bytes.Equal(again.Format(), m.Format()) ||
				len(again.Comments) != 3 || !m.Contains(e.draft.cursor) {
				t.Fatalf("seed %d: %v, with the cursor at %v in\n%s", seed, err, e.draft.cursor, m.Format())
			}
		})
		for e.draft.undo() == nil {
			continue
		}
		if got := string(e.draft.maze().Format()); got != twoFloors {
			t.Fatalf("seed %d: undoing all gives\n%s", seed, got)
		}
	}
}

func TestABurstOfEditsIsSurveyedOnlyWhenItIsDrawn(t *testing.T) {
	e, u := open(t, twoFloors)
	for _, letter := range "dsdd" {
		if err := u.Session.Handle(tcell.NewEventKey(tcell.KeyRune, letter, 0)); err != nil {
			t.Fatal(err)
		}
		if u.Session.Tick(0); e.draft.analyzed != nil {
			t.Fatal("the maze is searched for a page that nobody sees")
		}
	}
	u.Session.Draw()
	u.Sees("38 out of reach")
}
