package game

import (
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestFramesHoldOnlyDifferences(t *testing.T) {
	animation := NewAnimation(Scene{Gauges: []Gauge{{Value: 10}}, Sprites: []Sprite{{Shape: Shape{X: 3}}}})
	animation.Gauges(7)
	animation.Move(0, 0, 4, 0)
	animation.Frame()
	animation.Turn(0, 2)
	animation.Turn(0, 0)
	animation.Frame()
	animation.SetAmount(0, 5)
	if got, want := animation.Scene().Frames, []int{2, 0, -3, 2, 1, 1, 5, 5}; !slices.Equal(got, want) {
		t.Errorf("frames %v, want %v", got, want)
	}
}

func TestTheLastFrameShowsWhatWasSetLast(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		blank := func() Scene { return Scene{Gauges: make([]Gauge, 2), Sprites: make([]Sprite, 3)} }
		animation, want := NewAnimation(blank()), blank()
		for range rapid.IntRange(0, 40).Draw(t, "changes") {
			i, v := rapid.IntRange(0, 2).Draw(t, "sprite"), rapid.SliceOfN(rapid.IntRange(-3, 3), 7, 7).Draw(t, "values")
			animation.Move(i, v[0], v[1], v[2])
			animation.Turn(i, v[3])
			animation.SetAmount(i, v[4])
			animation.Gauges(v[5], v[6])
			want.Sprites[i] = Sprite{Layer: v[0], Shape: Shape{X: v[1], Y: v[2]}, Turn: v[3], Amount: v[4]}
			want.Gauges = []Gauge{{Value: v[5]}, {Value: v[6]}}
			if rapid.Bool().Draw(t, "frame") {
				animation.Frame()
			}
		}
		if got := animation.Scene().Last(); !reflect.DeepEqual(got, want) {
			t.Fatalf("got %+v, want %+v", got, want)
		}
	})
}

func TestAnEndlessRunIsBoundedAndKeepsItsEnd(t *testing.T) {
	const numbersPerFrame = 3
	animation := NewAnimation(Scene{Gauges: make([]Gauge, 1)})
	for i := range 2 * MaxFrames {
		animation.Gauges(i + 1)
		animation.Frame()
	}
	shown := animation.Scene()
	if frames, last := len(shown.Frames)/numbersPerFrame, shown.Last().Gauges[0].Value; frames != MaxFrames || last != 2*MaxFrames || len(shown.Notes) != 1 {
		t.Errorf("%d frames that end on %d, with notes %v", frames, last, shown.Notes)
	}
}
