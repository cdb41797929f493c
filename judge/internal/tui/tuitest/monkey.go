package tuitest

import (
	"math/rand/v2"
	"strings"
	"time"

	"github.com/gdamore/tcell/v2"

	"github.com/podium/podium/judge/internal/tui"
)

// Monkey presses some of the named keys, clicks, scrolls, waits and resizes at
// random, down to a window of one cell. It calls check after each.
func (u *User) Monkey(seed uint64, names string, check func()) {
	random, keys := rand.New(rand.NewPCG(seed, 0)), strings.Fields(names)
	buttons := []tcell.ButtonMask{tcell.ButtonNone, tcell.Button1, tcell.Button1, tcell.WheelUp, tcell.WheelDown, tcell.WheelRight}
	for range 400 {
		width, height := u.Screen.Size()
		switch dice := random.IntN(20); {
		case dice == 0:
			u.Resize(1+random.IntN(12), 1+random.IntN(8))
		case dice <= 2:
			u.Resize(20+random.IntN(60), 8+random.IntN(20))
		case dice <= 4:
			u.Wait(time.Second)
		case dice <= 9:
			u.Mouse(tui.Point{X: random.IntN(width), Y: random.IntN(height)}, buttons[random.IntN(len(buttons))])
		default:
			u.Press(keys[random.IntN(len(keys))])
		}
		check()
	}
}
