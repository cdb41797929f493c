package tui

import (
	"fmt"
	"strings"
	"time"

	"github.com/gdamore/tcell/v2"
)

// A Session is a program on a screen.
type Session struct {
	screen  tcell.Screen
	program Program
	dialog  *Dialog

	helping bool // the list of all keys takes the place of the body
	helpTop int  // its first row that shows
	held    bool // the left button is down

	// Of the last frame:
	body    Rect
	buttons []button
}

// NewSession puts a program on a screen that is initialized.
func NewSession(screen tcell.Screen, program Program) *Session {
	screen.EnableMouse()
	for ascii, letters := range asciiFallbacks {
		for _, letter := range letters {
			screen.RegisterRuneFallback(letter, ascii)
		}
	}
	return &Session{screen: screen, program: program, dialog: program.OwnDialog()}
}

// Done reports whether the program has quit.
func (s *Session) Done() bool { return s.dialog.done }

// Tick lets time pass, unless the user is reading the keys or answering a question.
func (s *Session) Tick(elapsed time.Duration) {
	if tick := s.program.Page().Tick; tick != nil && !s.helping && !s.dialog.asking() {
		tick(elapsed)
	}
}

// Handle acts on an event. An error ends the session.
func (s *Session) Handle(event tcell.Event) error {
	switch event := event.(type) {
	case *tcell.EventError:
		return fmt.Errorf("the terminal is gone: %w", event)
	case *tcell.EventResize:
		s.screen.Sync()
	case *tcell.EventMouse:
		s.mouse(event)
	case *tcell.EventKey:
		if event.Key() == tcell.KeyCtrlC {
			return s.interrupt()
		}
		s.key(keyName(event))
	}
	return nil
}

func (s *Session) interrupt() error {
	interrupt := s.program.Page().Interrupt
	if interrupt == nil || s.dialog.choices != nil {
		return ErrInterrupted
	}
	s.helping, s.dialog.prompt = false, nil
	interrupt()
	return nil
}

func (s *Session) key(name string) {
	switch {
	case name == "Ctrl+L":
		s.screen.Sync()
	case s.dialog.asking():
		s.dialog.answer(name)
	default:
		s.dialog.message = Message{}
		press(s.keys(s.program.Page()), name)
	}
}

// keys returns those that act now.
func (s *Session) keys(page Page) []Key {
	switch {
	case s.dialog.asking():
		return s.dialog.keys()
	case s.helping:
		return []Key{
			{Names: "Esc ? F1 q Enter Space", Brief: "back", Do: func() { s.helping = false }},
			{Names: "Up Down", Label: "Up Down", Brief: "scroll", DoNamed: func(name string) { s.helpTop += Direction(name).Y }},
		}
	}
	return append([]Key{{Names: "? F1", Brief: "all keys", Do: func() { s.helping, s.helpTop = true, 0 }}}, page.Keys...)
}

func (s *Session) mouse(event *tcell.EventMouse) {
	m := s.readMouse(event)
	if m.Action == Press {
		for _, b := range s.buttons {
			if m.At.In(b.place) {
				s.key(strings.Fields(b.key.Names)[0])
				return
			}
		}
	}
	switch handle := s.program.Page().Mouse; {
	case s.helping:
		s.helpTop += m.Turn.Y
	case handle != nil && !s.dialog.asking() && m.At.In(s.body):
		if m.Action == Press {
			s.dialog.message = Message{}
		}
		m.At = m.At.Sub(s.body.Min)
		handle(m)
	}
}

var wheelTurns = map[tcell.ButtonMask]Point{
	tcell.WheelUp: {Y: -1}, tcell.WheelDown: {Y: 1}, tcell.WheelLeft: {X: -1}, tcell.WheelRight: {X: 1},
}

// readMouse tells what happened from an event, which says only what is down.
func (s *Session) readMouse(event *tcell.EventMouse) (m Mouse) {
	m.At.X, m.At.Y = event.Position()
	if turn, ok := wheelTurns[event.Buttons()]; ok {
		if m.Action, m.Turn = Wheel, turn; event.Modifiers() != 0 {
			m.Turn = Point{X: turn.Y, Y: turn.X}
		}
		return m
	}
	down := event.Buttons()&tcell.Button1 != 0
	switch {
	case down && s.held:
		m.Action = Drag
	case down:
		m.Action = Press
	case s.held:
		m.Action = Release
	}
	s.held = down
	return m
}
