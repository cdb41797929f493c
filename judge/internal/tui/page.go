// Package tui is the frame that the terminal programs share. A program keeps its
// own state and describes it as a [Page]; a [Session] draws the page and routes
// input to it. One table of keys both acts and is listed, so the two cannot differ.
//
// All programs work with NO_COLOR, in ASCII and in less than 80x24. Without a terminal they
// exit with status 2, and after Ctrl-C, SIGTERM or SIGHUP with 130.
package tui

import (
	"slices"
	"strings"
	"time"

	"github.com/gdamore/tcell/v2"
)

// A Program is a full-screen application. It embeds a [Dialog].
type Program interface {
	// Page is called anew for each event and each frame.
	Page() Page
	OwnDialog() *Dialog
}

// A Page is what a program shows and does at one moment. Only Draw is required.
type Page struct {
	// Title and Status stand at the two ends of the top line.
	Title, Status string
	// Note stands below the body while the dialog has nothing to say.
	Note Message
	Keys []Key
	// Legend explains the body's marks, below the list of all keys.
	Legend []string

	// Describe, if set, gives Status and Note where they are costly. It is called
	// once for a burst of input.
	Describe func() (status string, note Message)

	Draw  func(body Canvas)
	Mouse func(Mouse)
	// Tick is called for each frame, with the time since the last.
	Tick func(elapsed time.Duration)
	// Interrupt takes a first Ctrl-C, which otherwise ends the program.
	Interrupt func()
}

// A Key binds keys to an action.
type Key struct {
	// Names are separated by spaces, as in "u Ctrl+Z Space Shift+Left".
	Names string
	// Label is how they are listed; by default, as the first name.
	Label string
	// Brief is for the bar at the bottom. Without it, only the full list has the key.
	Brief string
	// Help is for the full list; by default, Brief.
	Help string
	// Do is the action. Keys that differ in what they do have DoNamed instead.
	Do      func()
	DoNamed func(name string)
}

func (k Key) label() string {
	if k.Label != "" {
		return k.Label
	}
	return strings.Fields(k.Names)[0]
}

// press does the action of a key's name, and reports whether it has one.
func press(keys []Key, name string) bool {
	at := slices.IndexFunc(keys, func(k Key) bool { return slices.Contains(strings.Fields(k.Names), name) })
	switch {
	case at < 0:
		return false
	case keys[at].Do != nil:
		keys[at].Do()
	default:
		keys[at].DoNamed(name)
	}
	return true
}

func keyName(event *tcell.EventKey) string {
	if event.Key() != tcell.KeyRune || event.Modifiers()&(tcell.ModAlt|tcell.ModCtrl) != 0 {
		return event.Name()
	}
	if event.Rune() == ' ' {
		return "Space"
	}
	return string(event.Rune())
}

// The names of the arrow keys, for [Key.Names].
const (
	Arrows      = "Up Right Down Left"
	ShiftArrows = "Shift+Up Shift+Right Shift+Down Shift+Left"
)

// Direction returns the way in which an arrow key points.
func Direction(name string) Point {
	return map[string]Point{"Up": {Y: -1}, "Right": {X: 1}, "Down": {Y: 1}, "Left": {X: -1}}[strings.TrimPrefix(name, "Shift+")]
}

// A Mouse is one thing that the mouse did.
type Mouse struct {
	Action Action
	// At counts from the body's top left corner.
	At Point
	// Turn is the direction of a [Wheel].
	Turn Point
}

// An Action is a kind of [Mouse].
type Action int

// The actions. Press, Drag and Release are of the left button.
const (
	Hover Action = iota
	Press
	Drag
	Release
	Wheel
)
