package game

import (
	"fmt"
	"slices"
)

// MaxFrames bounds a film. The last frame of a longer run jumps to its end.
const MaxFrames = 1_000_000

// A sprite's slots, in order. The page has the same list.
const (
	slotLayer = iota
	slotX
	slotY
	slotTurn
	slotAmount
	slotsPerSprite
)

// A Animation records the frames of a scene.
type Animation struct {
	scene Scene
	// shown holds the slots as of the last frame, and next as they are now.
	shown, next []int
	// touched lists the slots that were set since the last frame, each once.
	touched   []int
	isTouched []bool
	frames    int
	cut       bool
}

// NewAnimation starts a film from a scene that has all its gauges and sprites.
func NewAnimation(start Scene) *Animation {
	slots := start.slots()
	return &Animation{scene: start, shown: slots, next: slices.Clone(slots), isTouched: make([]bool, len(slots))}
}

func (s Scene) slots() []int {
	var slots []int
	for _, gauge := range s.Gauges {
		slots = append(slots, gauge.Value)
	}
	for _, sprite := range s.Sprites {
		slots = append(slots, sprite.Layer, sprite.X, sprite.Y, sprite.Turn, sprite.Amount)
	}
	return slots
}

func (s Scene) slot(sprite, field int) int {
	return len(s.Gauges) + sprite*slotsPerSprite + field
}

func (f *Animation) set(slot, value int) {
	if f.next[slot] != value && !f.isTouched[slot] {
		f.isTouched[slot] = true
		f.touched = append(f.touched, slot)
	}
	f.next[slot] = value
}

// Gauges sets the values of the gauges, in their order.
func (f *Animation) Gauges(values ...int) {
	for gauge, value := range values {
		f.set(gauge, value)
	}
}

// Move puts a sprite on a cell.
func (f *Animation) Move(sprite, layer, x, y int) {
	f.set(f.scene.slot(sprite, slotLayer), layer)
	f.set(f.scene.slot(sprite, slotX), x)
	f.set(f.scene.slot(sprite, slotY), y)
}

// Turn sets [Sprite.Turn].
func (f *Animation) Turn(sprite, turn int) {
	f.set(f.scene.slot(sprite, slotTurn), turn)
}

// Fill sets [Sprite.Amount].
func (f *Animation) Fill(sprite, amount int) {
	f.set(f.scene.slot(sprite, slotAmount), amount)
}

// Frame makes a frame of all changes since the last one, if there are any.
func (f *Animation) Frame() {
	if f.frames < MaxFrames-1 {
		f.write()
	} else {
		f.cut = true
	}
}

func (f *Animation) write() {
	frames := append(f.scene.Frames, 0)
	count := len(frames) - 1
	for _, slot := range f.touched {
		if difference := f.next[slot] - f.shown[slot]; difference != 0 {
			frames = append(frames, slot, difference)
			frames[count]++
		}
		f.shown[slot], f.isTouched[slot] = f.next[slot], false
	}
	f.touched = f.touched[:0]
	if frames[count] > 0 {
		f.scene.Frames = frames
		f.frames++
	}
}

// Scene ends the film, with a last frame for the changes that have none yet.
func (f *Animation) Scene() Scene {
	f.write()
	if f.cut {
		f.scene.Notes = append(f.scene.Notes, Note{Text: fmt.Sprintf("The run is longer than a replay's %d frames; the last one jumps to its end.", MaxFrames)})
	}
	return f.scene
}

// Last returns the picture that a scene ends on, without frames.
func (s Scene) Last() Scene {
	slots := s.slots()
	for rest := s.Frames; len(rest) > 0; rest = rest[1+2*rest[0]:] {
		for i := range rest[0] {
			slots[rest[1+2*i]] += rest[2+2*i]
		}
	}
	s.Gauges, s.Sprites, s.Frames = slices.Clone(s.Gauges), slices.Clone(s.Sprites), nil
	for i := range s.Gauges {
		s.Gauges[i].Value = slots[i]
	}
	for i := range s.Sprites {
		sprite, own := &s.Sprites[i], slots[s.slot(i, 0):]
		sprite.Layer, sprite.X, sprite.Y, sprite.Turn, sprite.Amount = own[slotLayer], own[slotX], own[slotY], own[slotTurn], own[slotAmount]
	}
	return s
}
