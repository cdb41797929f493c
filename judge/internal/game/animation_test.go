package game

import (
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestFramesHoldOnlyDifferences(t *testing.T) {
	film := NewAnimation(Scene{Gauges: []Gauge{{Value: 10}}, Sprites: []Sprite{{Shape: Shape{X: 3}}}})
	film.Gauges(7)
	film.Move(0, 0, 4, 0)
	film.Frame()
	film.Turn(0, 2)
	film.Turn(0, 0)
	film.Frame()
	film.Fill(0, 5)
	if got, want := film.Scene().Frames, []int{2, 0, -3, 2, 1, 1, 5, 5}; !slices.Equal(got, want) {
		t.Errorf("frames %v, want %v", got, want)
	}
}

func TestTheLastFrameShowsWhatWasSetLast(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		blank := func() Scene { return Scene{Gauges: make([]Gauge, 2), Sprites: make([]Sprite, 3)} }
		film, want := NewAnimation(blank()), blank()
		for range rapid.IntRange(0, 40).Draw(t, "changes") {
			i, v := rapid.IntRange(0, 2).Draw(t, "sprite"), rapid.SliceOfN(rapid.IntRange(-3, 3), 7, 7).Draw(t, "values")
			film.Move(i, v[0], v[1], v[2])
			film.Turn(i, v[3])
			film.Fill(i, v[4])
			film.Gauges(v[5], v[6])
			want.Sprites[i] = Sprite{Layer: v[0], Shape: Shape{X: v[1], Y: v[2]}, Turn: v[3], Amount: v[4]}
			want.Gauges = []Gauge{{Value: v[5]}, {Value: v[6]}}
			if rapid.Bool().Draw(t, "frame") {
				film.Frame()
			}
		}
		if got := film.Scene().Last(); !reflect.DeepEqual(got, want) {
			t.Fatalf("got %+v, want %+v", got, want)
		}
	})
}

func TestAnEndlessRunIsBoundedAndKeepsItsEnd(t *testing.T) {
	const numbersPerFrame = 3
	film := NewAnimation(Scene{Gauges: make([]Gauge, 1)})
	for i := range 2 * MaxFrames {
		film.Gauges(i + 1)
		film.Frame()
	}
	shown := film.Scene()
	if frames, last := len(shown.Frames)/numbersPerFrame, shown.Last().Gauges[0].Value; frames != MaxFrames || last != 2*MaxFrames || len(shown.Notes) != 1 {
		t.Errorf("%d frames that end on %d, with notes %v", frames, last, shown.Notes)
	}
}
