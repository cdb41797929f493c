package hamster

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/results"
	"github.com/podium/podium/reference/hamster"
)

func TestTheExampleMapperIsTheReference(t *testing.T) {
	read := func(path string) string {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	want := strings.NewReplacer("// Package mapper", "// The mapper", "package mapper", "package main").Replace(read("mapper/mapper.go"))
	if read(submissions+"/mapper/mapper.go") != want {
		t.Error("submissions/hamster/mapper/mapper.go must equal mapper/mapper.go, but for the package's name")
	}
}

// hamsters lists the sound example entries, the strongest first.
var hamsters = []string{"expert", "mapper", "wall-follower"}

// A tally sums the scores of the hamsters over a set of levels.
type tally struct {
	bound  float64
	scores map[string]float64
	// worst is the expert's least share of one level's bound.
	worst float64
}

// playAll fails if a hamster collides, starves, ends away from home or beats the bound.
func playAll(t testing.TB, levels []game.Level) tally {
	t.Helper()
	sum := tally{scores: map[string]float64{}, worst: 1}
	for _, level := range levels {
		answer, err := New().Solve(t.Context(), level)
		if err != nil {
			t.Fatal(err)
		}
		sum.bound += answer.Bound
		for _, name := range hamsters {
			got := playOne(t, level, name)
			if got.Verdict != results.OK || got.Details[collisionsKey] != 0 || got.Score > answer.Bound {
				t.Errorf("%s on %s: %s with %v and %v points, of at most %v\n%s%s", name, level.Name, got.Verdict, got.Details, got.Score, answer.Bound, got.Message, got.Log)
			}
			mustRecheck(t, level, got)
			if sum.scores[name] += got.Score; name == "expert" && answer.Bound > 0 {
				sum.worst = min(sum.worst, got.Score/answer.Bound)
			}
		}
	}
	return sum
}

func playOne(t testing.TB, level game.Level, name string) game.RunResult {
	t.Helper()
	if name != "mapper" {
		return referee(t, runOf(level, name))
	}
	outcome, err := New().Rules().Reference(t.Context(), level)
	if err != nil {
		t.Fatal(err)
	}
	return outcome
}

func generatedSet(t testing.TB, count int, options hamster.Options) (levels []game.Level) {
	for seed := range uint64(count) {
		levels = append(levels, generated(t, seed, options))
	}
	return levels
}

func micromouseSet(t testing.TB) (levels []game.Level) {
	corpora := os.Getenv("PODIUM_CORPORA")
	if corpora == "" {
		t.Skip("needs PODIUM_CORPORA: it holds the micromouse mazes")
	}
	files, err := filepath.Glob(filepath.Join(corpora, "data", "micromouse", "*.txt"))
	if err != nil || len(files) == 0 {
		t.Fatalf("no micromouse mazes in %s (%v)", corpora, err)
	}
	for i, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		maze, err := hamster.Import(file, data, uint64(i))
		if err != nil {
			t.Fatal(err)
		}
		levels = append(levels, game.Level{Name: filepath.Base(file), Data: maze.Format()})
	}
	return levels
}

func checkShares(t *testing.T, sum tally) {
	t.Helper()
	expert, mapper, follower := sum.scores["expert"], sum.scores["mapper"], sum.scores["wall-follower"]
	if expert < 0.9*sum.bound || mapper > 0.9*expert || follower >= mapper || follower <= 0 {
		t.Errorf("the scores are %v, of at most %v", sum.scores, sum.bound)
	}
}

func TestHamstersOnSamplesAndGeneratedMazes(t *testing.T) {
	t.Parallel()
	levels, err := New().Samples()
	if err != nil {
		t.Fatal(err)
	}
	checkShares(t, playAll(t, append(levels, generatedSet(t, 12, hamster.Options{})...)))
}

func TestHamstersOnMicromouseMazes(t *testing.T) {
	t.Parallel()
	checkShares(t, playAll(t, micromouseSet(t)[:10]))
}

func TestHamstersSurviveOddMazes(t *testing.T) {
	t.Parallel()
	row := func(length int, statements string) game.Level {
		maze := hamster.Maze{Floors: []*hamster.Floor{hamster.NewFloor(0, 0, length, 1)}}
		return game.Level{Name: fmt.Sprintf("a row of %d with %q", length, statements), Data: append(maze.Format(), statements...)}
	}
	desert := hamster.Maze{Floors: []*hamster.Floor{hamster.NewFloor(-50, -50, 100, 100)}}
	levels := []game.Level{
		row(1, ""),
		row(1, "corn 0 0 0 7 1000000"),
		row(2000, "corn 0 1999 0 7 100"),
		row(300, "corn 0 120 0 1 1\ncorn 0 200 0 7 9"),
		row(400, "beamer 0 0 0 0 399 0\ncorn 0 398 0 6 50"),
		row(9, "corn 0 6 0 5 110\ncorn 0 7 0 5 110\ncorn 0 8 0 7 100"),
		{Name: "no corn", Data: desert.Format()},
	}
	levels = append(levels, generatedSet(t, 5, hamster.Options{Width: 3, Height: 150, Corn: 1})...)
	levels = append(levels, generatedSet(t, 10, hamster.Options{Width: 3, Height: 2, Floors: 5, Corn: 50})...)
	playAll(t, levels)
}

func BenchmarkHamsters(b *testing.B) {
	set := func(count int, options hamster.Options) func(testing.TB) []game.Level {
		return func(t testing.TB) []game.Level { return generatedSet(t, count, options) }
	}
	for _, set := range []struct {
		name   string
		levels func(testing.TB) []game.Level
	}{
		{"generated", set(1000, hamster.Options{})},
		{"micromouse", micromouseSet},
		{"sparse", set(100, hamster.Options{Corn: 2})},
		{"rich", set(30, hamster.Options{Corn: 30})},
		{"1000x20", set(6, hamster.Options{Width: 1000, Height: 20, Floors: 1})},
	} {
		b.Run(set.name, func(b *testing.B) {
			levels := set.levels(b)
			for b.Loop() {
				sum := playAll(b, levels)
				for _, name := range hamsters {
					b.ReportMetric(100*sum.scores[name]/sum.bound, name+"-%")
				}
				b.ReportMetric(100*sum.worst, "expert-worst-%")
			}
		})
	}
}

// BenchmarkExpert times whole judged runs in mazes of 1000x20, one of each style.
func BenchmarkExpert(b *testing.B) {
	for _, style := range []hamster.Style{hamster.Corridors, hamster.Loops, hamster.Rooms} {
		b.Run(string(style), func(b *testing.B) {
			level := generated(b, 1, hamster.Options{Width: 1000, Height: 20, Floors: 1, Corn: 12, Style: style})
			for b.Loop() {
				b.ReportMetric(playOne(b, level, "expert").Details[stepsKey], "steps")
			}
		})
	}
}
