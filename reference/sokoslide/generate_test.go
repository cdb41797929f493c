package sokoslide

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite testdata/seeds.txt")

func TestSeedsGiveTheSameLevelsEverywhere(t *testing.T) {
	const golden = "testdata/seeds.txt"
	var got strings.Builder
	for _, c := range []struct {
		seed  uint64
		moves Range
	}{{0, Range{}}, {1, Range{}}, {1<<64 - 1, Range{3, 3}}, {7, Range{50, 60}}, {2, Range{100, 150}}} {
		record, err := Generate(t.Context(), c.seed, c.moves)
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprintf(&got, "Seed %d, range %v\n%v\n", c.seed, c.moves, record)
	}
	if *update {
		if err := os.WriteFile(golden, []byte(got.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if want, err := os.ReadFile(golden); err != nil || got.String() != string(want) {
		t.Errorf("the levels differ from %s (%v):\n%s", golden, err, &got)
	}
}

func TestGeneratedAnswersAreExactAndInRange(t *testing.T) {
	for asked, want := range map[Range]Range{
		{}: {10, 30}, {3, 3}: {3, 3}, {0, 5}: {3, 5}, {25, 0}: {25, 30}, {40, 0}: {40, 60}, {70, 70}: {70, 70},
	} {
		for _, record := range generated(t, 4, asked) {
			moves, err := Solve(t.Context(), record.Level)
			if err != nil || len(moves) != record.Answer || len(moves) < want.Min || len(moves) > want.Max {
				t.Errorf("%v: %d moves, error %v, for\n%v", asked, len(moves), err, record)
			}
		}
	}
}

func TestSomeTargetsStandFreeOfWalls(t *testing.T) {
	const count = 30
	free := 0
	for _, record := range generated(t, count, Range{10, 16}) {
		var table slides
		table.measure(&record.Level)
		_, goal := record.Level.ends()
		for _, target := range goal {
			if table.walls[target]&firstSteps == firstSteps {
				free++
			}
		}
	}
	if free < count/5 {
		t.Errorf("only %d of %d targets touch no wall", free, count*pieces)
	}
}

func TestLayoutsStayConnected(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for i := range 40 {
		plan := []func(*rand.Rand) layout{openLayout, crowdedLayout}[i%2](random)
		for range 20 {
			walls := plan.walls()
			if _, split := walls.cutOff(); split || len(walls.ice()) < leastIce {
				t.Fatalf("a layout is split or too full:\n%v", walls)
			}
			plan = plan.varied(random)
		}
	}
}

func TestGeneratorSaysWhenItCannot(t *testing.T) {
	_, err := generate(t.Context(), 1, Range{255, 255}, 3)
	if !errors.Is(err, ErrOutOfReach) || !strings.Contains(err.Error(), "not 255") {
		t.Error(err)
	}
	for _, moves := range []Range{{2, 5}, {-1, 0}, {0, 256}, {9, 8}} {
		if _, err := Generate(t.Context(), 1, moves); err == nil || errors.Is(err, ErrOutOfReach) {
			t.Errorf("%v: %v", moves, err)
		}
	}
}

func BenchmarkGenerate(b *testing.B) {
	for _, moves := range []Range{{10, 30}, {60, 60}, {100, 100}} {
		b.Run(fmt.Sprintf("%d-%d", moves.Min, moves.Max), func(b *testing.B) {
			for seed := uint64(0); b.Loop(); seed++ {
				if _, err := Generate(b.Context(), seed, moves); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
