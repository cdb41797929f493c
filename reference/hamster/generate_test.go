package hamster

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func mustGenerate(t testing.TB, seed uint64, o Options) *Maze {
	t.Helper()
	m, err := Generate(t.Context(), seed, o)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func digest(m *Maze) string { return fmt.Sprintf("%.8x", sha256.Sum256(m.Format())) }

func TestASeedGivesTheSameMazeEverywhere(t *testing.T) {
	for _, test := range []struct {
		seed    uint64
		options Options
		want    string
	}{
		{1, Options{}, "246d38e113405de7"},
		{1<<64 - 1, Options{}, "0cde5ba297e149bd"},
		{2, Options{Style: Corridors, Floors: 5}, "8a5ba5849ddf7cd7"},
		{3, Options{Style: Rooms, Corn: 30}, "629da41067ce8e68"},
		{4, Options{Style: Loops, Width: 1000, Height: 20}, "9eee15162d24f008"},
	} {
		if got := digest(mustGenerate(t, test.seed, test.options)); got != test.want {
			t.Errorf("seed %d with %+v gives %s, want %s", test.seed, test.options, got, test.want)
		}
	}
}

func TestGeneratedMazesAreSound(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		o := Options{
			Width: rapid.IntRange(0, 30).Draw(rt, "width"), Height: rapid.IntRange(0, 30).Draw(rt, "height"),
			Floors: rapid.IntRange(0, 12).Draw(rt, "floors"), Corn: rapid.IntRange(0, 100).Draw(rt, "corn"),
			Style: Style(rapid.SampledFrom(Mixed.Choices()).Draw(rt, "style")),
		}
		if o.Validate() != nil {
			rt.Skip()
		}
		m := mustGenerate(t, rapid.Uint64().Draw(rt, "seed"), o)
		if !bytes.Equal(mustParse(t, string(m.Format())).Format(), m.Format()) {
			rt.Fatal("the maze is not read back as it was written")
		}
		distances, floors, piles := m.Distances(), map[int]bool{}, 0
		for _, field := range distances.order {
			p := distances.place(field)
			floors[p.Floor] = true
			piles += min(m.Corn[p].Total(), 1)
		}
		if len(floors) != len(m.Floors) || piles == 0 {
			rt.Fatalf("%d of %d floors and %d piles are in reach", len(floors), len(m.Floors), piles)
		}
	})
}

func TestGeneratedMazesHaveEveryFeature(t *testing.T) {
	found := map[string]bool{}
	note := func(feature string, present bool) { found[feature] = found[feature] || present }
	for seed := range uint64(20) {
		m := mustGenerate(t, seed, Options{})
		distances := m.Distances()
		for p, pile := range m.Corn {
			_, reachable := distances.To(p)
			note("corn out of reach", !reachable)
			note("negative coordinates", p.X < 0 && p.Y < 0)
			note("a pile above a field's capacity", pile.Total() > fieldCapacity)
			for i, count := range pile {
				note(fmt.Sprint("size ", i+1), count > 0)
			}
		}
		for p, partner := range m.Beamers {
			note("a beamer within a floor", p.Floor == partner.Floor)
			note("a beamer between floors", p.Floor != partner.Floor)
		}
	}
	for feature, present := range found {
		if !present {
			t.Errorf("no maze has %s", feature)
		}
	}
}

func TestGenerateRefusesWhatCannotBeRead(t *testing.T) {
	for want, o := range map[string]Options{
		"width must be from 1 to 10000": {Width: -1},
		"corn must be from 1 to 100":    {Corn: 101},
		`the style "caves"`:             {Style: "caves"},
		"a floor of 1x3":                {Width: 1, Height: 3},
		"5 floors of 1000000 fields":    {Width: 1000, Height: 1000, Floors: 5},
		"that could be more than":       {Width: 1000, Height: 1000, Floors: 1, Corn: 50},
	} {
		if _, err := Generate(t.Context(), 1, o); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%+v: got %v, want %s", o, err, want)
		}
	}
}

func TestLongWorkCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, generateErr := Generate(ctx, 1, Options{})
	_, boundErr := Bound(ctx, corridor(t, 2, ""))
	if !errors.Is(generateErr, context.Canceled) || !errors.Is(boundErr, context.Canceled) {
		t.Errorf("got %v and %v", generateErr, boundErr)
	}
}
