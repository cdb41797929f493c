package game

import (
	"fmt"
	"slices"
)

// MaxFrames bounds an animation. The last frame of a longer run jumps to its end.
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

// An Animation records the frames of a scene.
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

// NewAnimation starts an animation from a scene that has all its gauges and sprites.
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

func (a *Animation) set(slot, value int) {
	if a.next[slot] != value && !a.isTouched[slot] {
		a.isTouched[slot] = true
		a.touched = append(a.touched, slot)
	}
	a.next[slot] = value
}

// Gauges sets the values of the gauges, in their order.
func (a *Animation) Gauges(values ...int) {
	for gauge, value := range values {
		a.set(gauge, value)
	}
}

// Move puts a sprite on a cell.
func (a *Animation) Move(sprite, layer, x, y int) {
	a.set(a.scene.slot(sprite, slotLayer), layer)
	a.set(a.scene.slot(sprite, slotX), x)
	a.set(a.scene.slot(sprite, slotY), y)
}

// Turn sets [Sprite.Turn].
func (a *Animation) Turn(sprite, turn int) {
	a.set(a.scene.slot(sprite, slotTurn), turn)
}

// SetAmount sets [Sprite.Amount].
func (a *Animation) SetAmount(sprite, amount int) {
	a.set(a.scene.slot(sprite, slotAmount), amount)
}

// Frame makes a frame of all changes since the last one, if there are any.
func (a *Animation) Frame() {
	if a.frames < MaxFrames-1 {
		a.write()
	} else {
		a.cut = true
	}
}

func (a *Animation) write() {
	frames := append(a.scene.Frames, 0)
	count := len(frames) - 1
	for _, slot := range a.touched {
		if difference := a.next[slot] - a.shown[slot]; difference != 0 {
			frames = append(frames, slot, difference)
			frames[count]++
		}
		a.shown[slot], a.isTouched[slot] = a.next[slot], false
	}
	a.touched = a.touched[:0]
	if frames[count] > 0 {
		a.scene.Frames = frames
		a.frames++
	}
}

// Scene ends the animation, with a last frame for the changes that have none yet.
func (a *Animation) Scene() Scene {
	a.write()
	if a.cut {
		a.scene.Notes = append(a.scene.Notes, Note{Text: fmt.Sprintf("The run is longer than a replay's %d frames; the last one jumps to its end.", MaxFrames)})
	}
	return a.scene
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
