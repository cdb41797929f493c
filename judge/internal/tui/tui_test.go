package tui_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gdamore/tcell/v2"
	"pgregory.net/rapid"

	"github.com/podium/podium/judge/internal/tui"
	"github.com/podium/podium/judge/internal/tui/tuitest"
)

type sketch struct {
	tui.Dialog
	page tui.Page
}

func (s *sketch) Page() tui.Page { return s.page }

func blank(keys ...tui.Key) *sketch {
	return &sketch{page: tui.Page{Keys: keys, Draw: func(tui.Canvas) {}}}
}

func TestKeysAreListedAndCanBeClicked(t *testing.T) {
	presses := 0
	u := tuitest.Start(t, blank(
		tui.Key{Names: "a Ctrl+A", Brief: "add", Help: "add one more", Do: func() { presses++ }},
		tui.Key{Names: "z", Help: "rarely needed", Do: func() {}},
	))
	u.Press("a Ctrl+A")
	u.Click(u.Find("a add"))
	u.Misses("rarely needed")
	u.Press("? a")
	u.Sees("add one more", "rarely needed")
	if presses != 3 {
		t.Errorf("the key acted %d times, want 3", presses)
	}
}

func TestAPromptAsksAgainAfterAnError(t *testing.T) {
	s, answers := blank(), []string{}
	s.Ask("Name", "old", func(answer string) error {
		if answers = append(answers, answer); answer == "bad" {
			return errors.New("not that one")
		}
		return nil
	})
	u := tuitest.Start(t, s)
	u.Sees("Name: old")
	u.Answer("bad")
	u.Sees("not that one", "Name: bad")
	u.Press("Backspace")
	u.Answer("ß q?")
	u.Misses("Name:", "not that one")
	if want := []string{"bad", "baß q?"}; !slices.Equal(answers, want) {
		t.Errorf("answers %q, want %q", answers, want)
	}
}

func TestCtrlCAsksOnceAndThenEnds(t *testing.T) {
	s := blank()
	s.page.Interrupt = func() { s.Confirm("Really?", s.Quit) }
	u := tuitest.Start(t, s)
	u.Press("Ctrl+C x")
	u.Sees("Really?")
	if err := u.Session.Handle(tcell.NewEventKey(tcell.KeyCtrlC, 0, tcell.ModCtrl)); !errors.Is(err, tui.ErrInterrupted) {
		t.Errorf("a second Ctrl-C gives %v", err)
	}
}

func TestTextStaysTextAndInsideItsCanvas(t *testing.T) {
	s := blank()
	s.page.Draw = func(c tui.Canvas) {
		c.Text(0, 0, tui.Normal, "\x1b[2J\a\u202e!")
		c.Text(0, 1, tui.Normal, "..........")
		c.Part(2, 1, 4, 1).Text(-1, 0, tui.Normal, "abcd日")
	}
	tuitest.Start(t, s).Sees(`\x1b[2J\a\u202e!`, "..bcd.....")
}

type colorless struct{ tcell.Screen }

func (colorless) Colors() int { return 0 }

func TestWithoutColoursOnlyAttributesRemain(t *testing.T) {
	s := blank()
	s.page.Draw = func(c tui.Canvas) { c.Part(1, 1, 9, 1).Text(0, 0, tui.Accent.Reverse(true), "cursor") }
	u := tuitest.Start(t, s)
	tui.NewSession(colorless{u.Screen}, s).Draw()
	if got := u.Style("cursor"); got != tui.Strong.Reverse(true) {
		t.Errorf("the style is %v", got)
	}
}

func TestWrapLosesNothingAndFits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOf(rapid.RuneFrom([]rune("ab  日é\u0301"))).Draw(t, "text")
		width := rapid.IntRange(2, 12).Draw(t, "width")
		rows := tui.Wrap(text, width)
		for _, row := range rows {
			if tui.Width(row) > width {
				t.Fatalf("the row %q is too wide", row)
			}
		}
		if got, want := strings.ReplaceAll(strings.Join(rows, ""), " ", ""), strings.ReplaceAll(text, " ", ""); got != want {
			t.Fatalf("the rows %q differ from the text", rows)
		}
	})
}

func TestAViewFollowsItsFocusUntilScrolled(t *testing.T) {
	s, view, size, at := blank(), tui.View{}, tui.Point{X: 500, Y: 500}, tui.Point{}
	s.page.Mouse = func(m tui.Mouse) { view.Scroll(m.Turn) }
	s.page.Draw = func(c tui.Canvas) {
		view.Frame(c, size, tui.Rect{Min: at, Max: at.Add(tui.Point{X: 1, Y: 1})}).Text(at.X, at.Y, tui.Normal, "@")
		view.MarkEdges(c, size)
	}
	u := tuitest.Start(t, s)
	u.Sees("@", "→", "↓")
	u.Misses("←", "↑")
	at = tui.Point{X: 300, Y: 499}
	u.Wait(0)
	u.Sees("@", "←", "↑")
	u.Mouse(tui.Point{X: 5, Y: 5}, tcell.WheelUp)
	u.Misses("@")
	u.Resize(20, 8)
	u.Sees("@")
}

func TestPace(t *testing.T) {
	var pace tui.Pace
	steps := 0
	for range 100 {
		steps += pace.Steps(30 * time.Millisecond)
	}
	pace.SpeedKey().DoNamed("+")
	pace.Paused = true
	if got := fmt.Sprint(steps, pace.Steps(time.Hour), &pace); got != "15 0 paused, 10/s" {
		t.Errorf("got %s", got)
	}
}
