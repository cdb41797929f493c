package tui

import (
	"image"
	"strings"

	"github.com/gdamore/tcell/v2"
	"github.com/mattn/go-runewidth"

	"github.com/podium/podium/judge/internal/human"
)

type (
	// A Point counts character cells, rightwards and downwards.
	Point = image.Point
	// A Rect is a block of cells, without its Max.
	Rect = image.Rectangle
)

// The styles that all programs share. They leave the background alone, and so
// suit light and dark terminals.
var (
	Normal = tcell.StyleDefault
	Strong = Normal.Bold(true)
	Faint  = Normal.Foreground(tcell.ColorGray)
	Good   = Strong.Foreground(tcell.ColorGreen)
	Bad    = Strong.Foreground(tcell.ColorRed)
	Notice = Strong.Foreground(tcell.ColorOlive)
	Accent = Strong.Foreground(tcell.ColorTeal)
)

// A Canvas is a part of the screen, with coordinates of its own. What is drawn
// outside it is dropped.
type Canvas struct {
	screen tcell.Screen
	clip   Rect  // on the screen
	origin Point // on the screen
	// colorless drops all colours. The library would reverse the dark ones, and so hide a cursor.
	colorless bool
}

// Bounds returns the cells that show.
func (c Canvas) Bounds() Rect { return c.clip.Sub(c.origin) }

// Size returns the number of columns and rows that show.
func (c Canvas) Size() Point { return c.clip.Size() }

// Part returns a canvas for a block of this one, which counts from that block's corner.
func (c Canvas) Part(x, y, width, height int) Canvas {
	c.origin = c.origin.Add(Point{X: x, Y: y})
	c.clip = c.clip.Intersect(Rect{Min: c.origin, Max: c.origin.Add(Point{X: width, Y: height})})
	return c
}

// Text draws one line, and returns the column after it. Control characters are
// escaped, so that nothing drawn can act on the terminal.
func (c Canvas) Text(x, y int, style tcell.Style, text string) int {
	at := c.origin.Add(Point{X: x, Y: y})
	if at.Y < c.clip.Min.Y || at.Y >= c.clip.Max.Y {
		return x
	}
	if c.colorless {
		style = style.Foreground(tcell.ColorDefault)
	}
	for text = human.SafeLine(text); text != "" && at.X < c.clip.Max.X; {
		letter, width := firstLetter(text)
		if width > 0 && at.X >= c.clip.Min.X && at.X+width <= c.clip.Max.X {
			_, drawn := c.screen.Put(at.X, at.Y, letter, style)
			width = max(width, drawn)
		}
		text, at.X = text[len(letter):], at.X+width
	}
	return at.X - c.origin.X
}

// firstLetter returns a text's first letter, with any marks that take no room of their own.
func firstLetter(text string) (letter string, width int) {
	for i, r := range text {
		w := runewidth.RuneWidth(r)
		if width > 0 && w > 0 {
			return text[:i], width
		}
		width += w
	}
	return text, width
}

// Rule draws a line across the canvas, with a title in it.
func (c Canvas) Rule(y int, title string) {
	c.Text(0, y, Faint, strings.Repeat("─", c.Size().X))
	c.Text(1, y, Strong, " "+title+" ")
}

// Width returns the number of columns that [Canvas.Text] takes for a text.
func Width(text string) int { return runewidth.StringWidth(human.SafeLine(text)) }

// Wrap breaks a line into rows of at most a width, at spaces where it can.
func Wrap(text string, width int) []string {
	var rows []string
	text = human.SafeLine(text)
	for end, used := 0, 0; end < len(text); {
		letter, w := firstLetter(text[end:])
		if used += w; used <= width || end == 0 {
			end += len(letter)
			continue
		}
		if space := strings.LastIndexByte(text[:end+1], ' '); space > 0 {
			end = space
		}
		rows, text = append(rows, text[:end]), strings.TrimPrefix(text[end:], " ")
		end, used = 0, 0
	}
	return append(rows, text)
}

// asciiFallbacks maps an ASCII character to those that it stands for in a terminal
// that lacks them.
var asciiFallbacks = map[string]string{
	"+": "╭╮╰╯┌┐└┘├┤┬┴┼╔╗╚╝", "-": "─╴╶┄", "|": "│╵╷┆", "=": "═", "H": "║⌂", "#": "┏┓┗┛━┃█",
	"^": "▲", ">": "►", "v": "▼", "<": "◄", "*": "✓•", ".": "·░",
}
