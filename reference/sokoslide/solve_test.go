package sokoslide

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

var solvers = map[string]func(context.Context, Level) ([]Move, error){"fast": Solve, "bfs": SolveBFS}

// agree fails the test unless both solvers give one answer, with moves that
// solve the level. It returns that answer, or 0 for an unsolvable level.
func agree(t *testing.T, level Level) int {
	t.Helper()
	plain, plainErr := SolveBFS(t.Context(), level)
	fast, fastErr := Solve(t.Context(), level)
	if errors.Is(plainErr, ErrUnsolvable) && errors.Is(fastErr, ErrUnsolvable) {
		return 0
	}
	if plainErr != nil || fastErr != nil || len(plain) != len(fast) {
		t.Fatalf("bfs: %d moves, error %v; fast: %d moves, error %v; for\n%v", len(plain), plainErr, len(fast), fastErr, level)
	}
	play(t, level, plain)
	play(t, level, fast)
	return len(plain)
}

func TestPushStopsAtWallsAndPiecesOnly(t *testing.T) {
	got := parse(t, corners).Positions([]Move{{'r', Left}, {'r', Down}, {'g', Down}, {'g', Right}, {'x', Up}})
	want := [][3][2]int{
		{{1, 1}, {3, 1}, {14, 14}},
		{{1, 1}, {3, 1}, {14, 14}},
		{{2, 1}, {3, 1}, {14, 14}},
		{{2, 1}, {14, 1}, {14, 14}},
		{{2, 1}, {14, 13}, {14, 14}},
		{{2, 1}, {14, 13}, {14, 14}},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestMovesAreNamed(t *testing.T) {
	for name, solve := range solvers {
		moves, err := solve(t.Context(), parse(t, corners))
		words := strings.Fields(strings.Trim(fmt.Sprint(moves), "[]"))
		if slices.Sort(words); err != nil || !slices.Equal(words, []string{"b-left", "g-right", "r-right"}) {
			t.Errorf("%s: %v, %v", name, moves, err)
		}
	}
}

func TestSolversAgreeOnScatteredWalls(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	const count = 60
	unsolvable := 0
	for range count {
		if agree(t, scattered(random, between(random, 50, 100))) == 0 {
			unsolvable++
		}
	}
	if unsolvable < count/10 || unsolvable > count-count/10 {
		t.Errorf("%d of %d levels are unsolvable; the test needs both kinds", unsolvable, count)
	}
}

func TestSolversAgreeOnGeneratedLevels(t *testing.T) {
	for _, record := range generated(t, 40, Range{3, 14}) {
		if got := agree(t, record.Level); got != record.Answer {
			t.Errorf("the solvers take %d moves for\n%v", got, record)
		}
	}
}

// longLevel takes 100 moves or more.
func longLevel(t *testing.T) Record {
	t.Helper()
	records := readFile(t, "testdata/seeds.txt")
	return records[len(records)-1]
}

func TestSolversAgreeOnALongLevel(t *testing.T) {
	long := longLevel(t)
	if got := agree(t, long.Level); got != long.Answer || got < 100 {
		t.Errorf("the solvers take %d moves for\n%v", got, long)
	}
}

// One step of the fast search, in either direction, must give exactly the states that the rules give.
func TestBundlesMoveByTheRules(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	s := new(search)
	for i := range 300 {
		level := scattered(random, []int{0, 1, 10, 40}[i%4])
		start, _ := level.ends()
		s.measure(&level, start)
		s.reset(s.free)
		states, frontier := randomBundle(random, s, start)
		for _, way := range []struct {
			step  func([]bundle)
			rules func(state) iter.Seq[state]
		}{{s.forward, level.after}, {s.backward, level.before}} {
			want := map[state]bool{}
			for _, from := range states {
				for to := range way.rules(from) {
					want[to] = true
				}
			}
			s.reset(s.free)
			way.step(frontier)
			got := statesOf(s, s.nextLayer())
			// Whether a push that moves nothing yields its state makes no difference.
			for _, from := range states {
				delete(want, from)
				delete(got, from)
			}
			if !maps.Equal(got, want) {
				t.Fatalf("from %v: got %v, want %v, in\n%v", states, got, want, level)
			}
		}
	}
}

// randomBundle leaves red and green where they are, and puts blue on a quarter of the other cells.
func randomBundle(random *rand.Rand, s *search, start state) (states []state, frontier []bundle) {
	sets := map[key]uint64{}
	for _, blue := range s.cellOf[:s.free] {
		if blue != start[0] && blue != start[1] && random.IntN(4) == 0 {
			one := state{start[0], start[1], blue}
			states = append(states, one)
			sets[s.bundleOf(one).key] |= s.bundleOf(one).blue
		}
	}
	for k, blue := range sets {
		frontier = append(frontier, bundle{blue, k})
	}
	return states, frontier
}

func statesOf(s *search, layer []bundle) map[state]bool {
	states := map[state]bool{}
	for _, b := range layer {
		red, green, word := s.split(b.key)
		for set := b.blue; set != 0; set &= set - 1 {
			states[state{s.cellOf[red], s.cellOf[green], s.cellOf[firstRank(word, set)]}] = true
		}
	}
	return states
}

func TestCorpora(t *testing.T) {
	for _, record := range slices.Concat(corpus(t, "random-150.txt"), corpus(t, "contest-samples.txt")) {
		moves, err := Solve(t.Context(), record.Level)
		if err != nil || len(moves) != record.Answer {
			t.Fatalf("%d moves, error %v, for\n%v", len(moves), err, record)
		}
		play(t, record.Level, moves)
	}
}

func TestSolversRefuseInvalidLevels(t *testing.T) {
	for name, solve := range solvers {
		if _, err := solve(t.Context(), Level{}); err == nil || !strings.Contains(err.Error(), "border") {
			t.Errorf("%s: %v", name, err)
		}
	}
}

// A countdown is a context that is cancelled once it has been asked a number of times.
type countdown struct {
	context.Context
	left int
}

func (f *countdown) Err() error {
	if f.left--; f.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestWorkStopsMidwayWhenCancelled(t *testing.T) {
	long := longLevel(t)
	for name, solve := range solvers {
		if _, err := solve(&countdown{t.Context(), 10}, long.Level); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: %v", name, err)
		}
	}
	if _, err := Generate(&countdown{t.Context(), 10}, 1, Range{200, 255}); !errors.Is(err, context.Canceled) {
		t.Errorf("generator: %v", err)
	}
}

func TestCancelledSearchLeavesNoTrace(t *testing.T) {
	long := longLevel(t)
	s := new(search)
	if _, err := s.solve(&countdown{t.Context(), 30}, &long.Level); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	if moves, err := s.solve(t.Context(), &long.Level); err != nil || len(moves) != long.Answer {
		t.Errorf("%d moves, error %v; want %d", len(moves), err, long.Answer)
	}
}

func FuzzSolve(f *testing.F) {
	f.Add(uint64(1), uint8(30))
	f.Add(uint64(2), uint8(59))
	f.Fuzz(func(t *testing.T, seed uint64, walls uint8) {
		agree(t, scattered(rand.New(rand.NewPCG(seed, 0)), 40+int(walls)%60))
	})
}
