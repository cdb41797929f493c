package hashi

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/podium/podium/reference/text"
)

// corpus returns the files of the public puzzle sets that match a pattern.
func corpus(t testing.TB, pattern string) []string {
	t.Helper()
	root := os.Getenv("PODIUM_CORPORA")
	if root == "" {
		t.Skip("needs PODIUM_CORPORA: the folder with the public puzzle sets")
	}
	paths, err := filepath.Glob(filepath.Join(root, pattern))
	if err != nil || len(paths) == 0 {
		t.Fatalf("nothing matches %s in %s (%v)", pattern, root, err)
	}
	return paths
}

func readFile(t testing.TB, path string) []*Puzzle {
	t.Helper()
	data, err := text.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	puzzles, err := ReadPuzzles(path, data)
	if err != nil {
		t.Fatal(err)
	}
	return puzzles
}

// allSolutions checks that each solution is valid and new, and returns how many there are.
func allSolutions(t testing.TB, p *Puzzle) int {
	t.Helper()
	seen := map[string]bool{}
	for bridges, err := range Solutions(t.Context(), p) {
		key := string(XYSolution(bridges))
		if faults := Check(p, bridges); err != nil || len(faults) > 0 || seen[key] {
			t.Fatalf("error %v, faults %v, seen before: %v\n%s%s", err, faults, seen[key], p.Plain(), key)
		}
		seen[key] = true
	}
	return len(seen)
}

func TestCourseCounts(t *testing.T) {
	path := corpus(t, "data/hashi/course-solution-counts.txt")[0]
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	unsolvable, deduced := 0, 0
	for line := range strings.Lines(string(data)) {
		name, want, _ := strings.Cut(strings.TrimSpace(line), " ")
		base := filepath.Join(filepath.Dir(path), "course", name)
		p := readFile(t, base+".xy")[0]
		if other := readFile(t, base+".plain")[0]; string(other.XY()) != string(p.XY()) {
			t.Errorf("%s: the two formats are read differently", name)
		}
		if got := strconv.Itoa(allSolutions(t, p)); got != want {
			t.Errorf("%s: %s solutions, want %s", name, got, want)
		}
		if want == "0" {
			unsolvable++
			if gradeOf(p) != Hard {
				deduced++
			}
		}
	}
	t.Logf("%d of %d unsolvable puzzles are proved without search", deduced, unsolvable)
	if 2*deduced <= unsolvable {
		t.Error("most should be")
	}
}

func TestTathamPuzzlesAreUnique(t *testing.T) {
	for _, p := range readFile(t, corpus(t, "data/hashi/tatham-ids.txt")[0]) {
		if got := allSolutions(t, p); got != 1 {
			t.Errorf("line %d: %d solutions", p.Line(), got)
		}
	}
}

func TestCLLVIsSolved(t *testing.T) {
	for _, path := range corpus(t, "data/hashi/cllv/*.has") {
		p := readFile(t, path)[0]
		bridges, solvable, err := Solve(t.Context(), p)
		if err != nil || !solvable || len(Check(p, bridges)) > 0 {
			t.Errorf("%s: solvable %v, error %v", path, solvable, err)
		}
	}
}
