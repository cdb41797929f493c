package hashi

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// grid reads a puzzle from the rows of a .plain file.
func grid(t testing.TB, rows ...string) *Puzzle {
	t.Helper()
	puzzles, err := ReadPuzzles("test.plain", []byte(strings.Join(rows, "\n")))
	if err != nil {
		t.Fatal(err)
	}
	return puzzles[0]
}

// bridgesIn reads bridges that are separated by spaces.
func bridgesIn(t testing.TB, p *Puzzle, list string) []Bridge {
	t.Helper()
	answer, err := ReadAnswer(p, "test", []byte(strings.Join(append(strings.Fields(list), ""), "\n")))
	if err != nil {
		t.Fatal(err)
	}
	return answer.Solutions[0]
}

func TestCheck(t *testing.T) {
	square := grid(t, "2 2", "", "2 2")
	cross := grid(t, " 1", "1 1", " 1")
	row := grid(t, "1 2 1")
	for _, c := range []struct {
		name, bridges string
		puzzle        *Puzzle
		want          []string // the first faults, as rule, line and cells
	}{
		{"ends in either order", "2,0,0,0 0,0,0,2 2,2,0,2 2,0,2,2", square, nil},
		{"side by side", "0,0,1,0 1,0,0,0", grid(t, "22"), nil},
		{"start in the water", "1,0,2,0", square, []string{"off-island 1 [1,0]"}},
		{"end outside the grid", "0,0,0,2 0,0,-7,0", square, []string{"off-island 2 [-7,0]"}},
		{"diagonal", "0,0,2,2", square, []string{"not-straight 1 [0,0 2,2]"}},
		{"to itself", "0,0,0,0", square, []string{"not-straight 1 [0,0]"}},
		{"through an island", "4,0,0,0", row, []string{"through-island 1 [2,0]", "too-few-bridges 0 [0,0]"}},
		{"three in parallel", "0,0,2,0 2,0,0,0 0,0,2,0", grid(t, "3 3"), []string{"third-bridge 3 [0,0 2,0]"}},
		{"crossing", "1,0,1,2 0,1,2,1", cross, []string{"crossing 2 [1,1]"}},
		{"too many", "0,0,2,0 0,0,2,0 2,0,4,0", row, []string{"too-many-bridges 0 [0,0]", "too-many-bridges 0 [2,0]"}},
		{"two groups", "0,0,2,0 0,0,2,0 0,2,2,2 0,2,2,2", square, []string{"disconnected 0 [0,2 2,2]"}},
	} {
		var got []string
		for _, f := range Check(c.puzzle, bridgesIn(t, c.puzzle, c.bridges)) {
			got = append(got, fmt.Sprint(f.Rule, " ", f.Line(), " ", f.Cells))
		}
		if len(got) < len(c.want) || !slices.Equal(got[:len(c.want)], c.want) || c.want == nil && got != nil {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestCheckNamesEveryFault(t *testing.T) {
	p := grid(t, " 1    2", "2  5 1", "", "4  7  3", "  2", "   2", "3 3 2 3")
	handIn := `1,0,6,0 0,1,3,1 0,1,3,1 3,1,5,1 0,3,3,3 0,3,3,3 3,3,6,3 0,6,2,6 4,6,6,6 4,6,6,6
		1,6,3,6 3,1,3,5 3,1,3,5 0,3,0,6 0,3,0,6 2,4,2,6 2,4,2,6 3,3,3,5 6,3,6,6`
	var got []string
	for _, f := range Check(p, bridgesIn(t, p, handIn)) {
		got = append(got, fmt.Sprint(f.Rule, " ", f.Line()))
	}
	want := []string{"off-island 11", "through-island 12", "through-island 13", "too-few-bridges 0"}
	if got = slices.Compact(got); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCheckBridge(t *testing.T) {
	p := grid(t, " 1", "1 1", " 1")
	across, down := Bridge{From: Point{0, 1}, To: Point{2, 1}}, Bridge{From: Point{1, 0}, To: Point{1, 2}}
	if fault := CheckBridge(p, []Bridge{across}, across); fault != nil {
		t.Errorf("a second bridge is refused: %v", fault)
	}
	if fault := CheckBridge(p, []Bridge{across, across}, across); fault == nil || fault.Rule != ThirdBridge {
		t.Errorf("a third bridge: %v", fault)
	}
	for _, pair := range [][2]Bridge{{across, down}, {down, across}} {
		if fault := CheckBridge(p, pair[:1], pair[1]); fault == nil || fault.Rule != Crossing {
			t.Errorf("a crossing: %v", fault)
		}
	}
}

func TestNeighbours(t *testing.T) {
	got := grid(t, "  4", "1 23 5", "", "6").Neighbours(Point{2, 1})
	if want := []Island{{Point{3, 1}, 3}, {Point{0, 1}, 1}, {Point{2, 0}, 4}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// allocated returns the bytes that a call allocates, which unlike its time do not depend on the machine.
func allocated(call func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	call()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestCheckBridgeDoesNotGrowWithThePuzzle(t *testing.T) {
	p := grid(t, strings.Repeat(strings.Repeat("4", 100)+"\n", 100))
	bytes := allocated(func() {
		for x := range 99 {
			if fault := CheckBridge(p, nil, Bridge{From: Point{x, 7}, To: Point{x + 1, 7}}); fault != nil {
				t.Error(fault)
			}
		}
	})
	if bytes/99 > 2000 {
		t.Errorf("a call allocates %d bytes", bytes/99)
	}
}
