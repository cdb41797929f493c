// Package tuitest plays the user of a terminal program, on tcell's simulation
// screen. Time passes only when a test says so.
package tuitest

import (
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/gdamore/tcell/v2"

	"github.com/podium/podium/judge/internal/tui"
)

// A User sits before a program.
type User struct {
	Screen  tcell.SimulationScreen
	Session *tui.Session
	t       testing.TB
}

// Start shows a program on a screen of 80 by 24.
func Start(t testing.TB, program tui.Program) *User {
	t.Helper()
	screen := tcell.NewSimulationScreen("")
	if err := screen.Init(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(screen.Fini)
	u := &User{screen, tui.NewSession(screen, program), t}
	u.Resize(80, 24)
	return u
}

func (u *User) send(event tcell.Event) {
	u.t.Helper()
	if err := u.Session.Handle(event); err != nil {
		u.t.Fatal(err)
	}
	u.Session.Draw()
}

// Resize changes the window.
func (u *User) Resize(width, height int) {
	u.Screen.SetSize(width, height)
	u.send(tcell.NewEventResize(width, height))
}

// Press presses keys, named as in [tui.Key].
func (u *User) Press(names string) {
	u.t.Helper()
	for name := range strings.FieldsSeq(names) {
		u.send(u.event(name))
	}
}

func (u *User) event(name string) *tcell.EventKey {
	if name == "Space" {
		name = " "
	}
	if letter := []rune(name); len(letter) == 1 {
		return tcell.NewEventKey(tcell.KeyRune, letter[0], 0)
	}
	for key := range tcell.KeyNames {
		for _, modifier := range []tcell.ModMask{tcell.ModNone, tcell.ModShift, tcell.ModCtrl} {
			if event := tcell.NewEventKey(key, 0, modifier); event.Name() == name {
				return event
			}
		}
	}
	u.t.Fatalf("there is no key %s", name)
	return nil
}

// Answer types a line and presses Enter.
func (u *User) Answer(line string) {
	for _, letter := range line {
		u.send(tcell.NewEventKey(tcell.KeyRune, letter, 0))
	}
	u.Press("Enter")
}

// Mouse moves the mouse to a cell, with some buttons down.
func (u *User) Mouse(at tui.Point, buttons tcell.ButtonMask) {
	u.send(tcell.NewEventMouse(at.X, at.Y, buttons, 0))
}

// Click presses and releases the left button.
func (u *User) Click(at tui.Point) {
	u.Mouse(at, tcell.Button1)
	u.Mouse(at, tcell.ButtonNone)
}

// Wait lets some time pass, in one frame.
func (u *User) Wait(elapsed time.Duration) {
	u.Session.Tick(elapsed)
	u.Session.Draw()
}

// Await draws frames, in which no time passes, until another goroutine has brought a text to the screen.
func (u *User) Await(text string) {
	u.t.Helper()
	for deadline := time.Now().Add(time.Minute); !strings.Contains(u.Text(), text) && time.Now().Before(deadline); {
		time.Sleep(time.Millisecond)
		u.Wait(0)
	}
	u.Sees(text)
}

// Text returns the screen, with one character for each cell.
func (u *User) Text() string {
	cells, width, _ := u.Screen.GetContents()
	var text strings.Builder
	for i, cell := range cells {
		if len(cell.Runes) == 0 {
			cell.Runes = []rune{' '}
		}
		if text.WriteRune(cell.Runes[0]); (i+1)%width == 0 {
			text.WriteByte('\n')
		}
	}
	return text.String()
}

// Find returns the cell at which a text first starts.
func (u *User) Find(text string) tui.Point {
	u.t.Helper()
	u.Sees(text)
	before, _, _ := strings.Cut(u.Text(), text)
	return tui.Point{X: utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]), Y: strings.Count(before, "\n")}
}

// Style returns the style of the cell at which a text first starts.
func (u *User) Style(text string) tcell.Style {
	u.t.Helper()
	at := u.Find(text)
	_, style, _ := u.Screen.Get(at.X, at.Y)
	return style
}

// Sees fails unless the screen has all these texts.
func (u *User) Sees(texts ...string) {
	u.t.Helper()
	for _, text := range texts {
		if !strings.Contains(u.Text(), text) {
			u.t.Fatalf("the screen lacks %q:\n%s", text, u.Text())
		}
	}
}

// Misses fails if the screen has one of these texts.
func (u *User) Misses(texts ...string) {
	u.t.Helper()
	for _, text := range texts {
		if strings.Contains(u.Text(), text) {
			u.t.Fatalf("the screen has %q:\n%s", text, u.Text())
		}
	}
}
