package tui

import (
	"cmp"
	"strings"
)

// Below this height the message and the bar of keys get one row each, not two.
const roomyHeight = 14

// A button is a key in the bar, which can be clicked.
type button struct {
	place Rect
	key   Key
}

// Draw shows the program's page.
func (s *Session) Draw() {
	page := s.program.Page()
	if page.Describe != nil {
		page.Status, page.Note = page.Describe()
	}
	s.screen.Clear()
	s.screen.HideCursor()
	width, height := s.screen.Size()
	whole := Canvas{screen: s.screen, clip: Rect{Max: Point{X: width, Y: height}}, colorless: s.screen.Colors() == 0}
	rows := 1
	if height >= roomyHeight {
		rows = 2
	}
	body := whole.Part(0, 1, width, height-1-2*rows)
	s.body = body.clip
	if s.helping {
		s.drawHelp(body, page)
	} else if !s.body.Empty() {
		page.Draw(body)
	}
	drawTitle(whole, page)
	s.drawBar(whole.Part(1, height-rows, width-1, rows), s.keys(page))
	// A message is never cut short where the body can spare the room.
	message := s.message(page)
	lines := Wrap(message.Text, width-2)
	needed := len(lines)
	if s.dialog.prompt != nil {
		needed++
	}
	needed = min(max(needed, rows), max(height/2, 1))
	s.drawMessage(whole.Part(0, height-rows-needed, width, needed), message, lines)
	s.screen.Show()
}

func drawTitle(c Canvas, page Page) {
	style, width := Normal.Reverse(true), c.Size().X
	c.Text(0, 0, style, strings.Repeat(" ", width))
	c.Text(1, 0, style.Bold(true), page.Title)
	// A long title gives way to the status, but keeps a third of the line.
	status := "  " + page.Status + " "
	c.Text(max(width-Width(status), min(Width(page.Title)+1, width/3)), 0, style, status)
}

func (s *Session) message(page Page) Message {
	switch {
	case s.helping:
		return Message{}
	case s.dialog.message.Text != "" || s.dialog.asking():
		return s.dialog.message
	}
	return page.Note
}

func (s *Session) drawMessage(c Canvas, message Message, lines []string) {
	size := c.Size()
	for y := range size.Y {
		c.Text(0, y, Normal, strings.Repeat(" ", size.X))
		if y < len(lines) {
			c.Text(1, y, message.Style, lines[y])
		}
	}
	if p := s.dialog.prompt; p != nil {
		typed, y := string(p.typed), size.Y-1
		x := c.Text(min(1, size.X-1-Width(p.label+typed)), y, Notice, p.label)
		x = c.Text(x, y, Normal.Underline(p.fresh), typed)
		s.screen.ShowCursor(x, c.origin.Y+y)
	}
}

// drawBar lists as many keys as fit, in their order.
func (s *Session) drawBar(c Canvas, keys []Key) {
	s.buttons = s.buttons[:0]
	x, y := 0, 0
	for _, key := range keys {
		if key.Brief == "" {
			continue
		}
		if x > 0 && x+Width(key.label()+" "+key.Brief) > c.Size().X {
			x, y = 0, y+1
		}
		end := c.Text(c.Text(x, y, Accent, key.label())+1, y, Normal, key.Brief)
		if key.Do != nil {
			s.buttons = append(s.buttons, button{c.Part(x, y, end-x, 1).clip, key})
		}
		x = end + 2
	}
}

func (s *Session) drawHelp(c Canvas, page Page) {
	type row struct{ label, text string }
	var rows []row
	indent := 0
	for _, key := range page.Keys {
		indent = max(indent, Width(key.label())+3)
	}
	for _, key := range page.Keys {
		label := key.label()
		for _, line := range Wrap(cmp.Or(key.Help, key.Brief), c.Size().X-indent-1) {
			rows, label = append(rows, row{label, strings.Repeat(" ", indent) + line}), ""
		}
	}
	rows = append(rows, row{})
	for _, paragraph := range page.Legend {
		for _, line := range Wrap(paragraph, c.Size().X-2) {
			rows = append(rows, row{text: " " + line})
		}
	}
	height := c.Size().Y
	s.helpTop = max(min(s.helpTop, len(rows)-height), 0)
	for y, r := range rows[s.helpTop:] {
		c.Text(0, y, Normal, r.text)
		c.Text(1, y, Accent, r.label)
	}
	if s.helpTop+height < len(rows) {
		c.Text(c.Size().X-1, height-1, Normal.Reverse(true), "↓")
	}
}
