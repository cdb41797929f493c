package tui

// A View is a window onto a picture that may be larger than the screen. A
// picture that fits is centred.
type View struct {
	corner Point // the picture's cell at the window's top left
	window Point // the size at the last frame
	focus  Rect  // at the last frame
}

// Frame returns a canvas in the picture's coordinates. It scrolls to the focus
// when that has moved or the window has changed, and otherwise stays where the
// user has scrolled.
func (v *View) Frame(c Canvas, picture Point, focus Rect) Canvas {
	window := c.Size()
	if focus != v.focus || window != v.window {
		v.corner.X = reveal(v.corner.X, window.X, focus.Min.X, focus.Max.X)
		v.corner.Y = reveal(v.corner.Y, window.Y, focus.Min.Y, focus.Max.Y)
	}
	v.corner = Point{X: confine(v.corner.X, window.X, picture.X), Y: confine(v.corner.Y, window.Y, picture.Y)}
	v.window, v.focus = window, focus
	c.origin = c.origin.Sub(v.corner)
	return c
}

// reveal moves a window as little as it takes to show a stretch with some room around it.
func reveal(start, window, from, to int) int {
	room := min(window/5, (window-(to-from))/2)
	return min(max(start, to+room-window), from-room)
}

func confine(start, window, picture int) int {
	if picture <= window {
		return (picture - window) / 2
	}
	return max(min(start, picture-window), 0)
}

// MarkEdges draws an arrow at each edge of the window beyond which the picture goes on.
func (v *View) MarkEdges(c Canvas, picture Point) {
	end, style := v.corner.Add(v.window), Normal.Reverse(true)
	if v.corner.X > 0 {
		c.Text(0, v.window.Y/2, style, "←")
	}
	if end.X < picture.X {
		c.Text(v.window.X-1, v.window.Y/2, style, "→")
	}
	if v.corner.Y > 0 {
		c.Text(v.window.X/2, 0, style, "↑")
	}
	if end.Y < picture.Y {
		c.Text(v.window.X/2, v.window.Y-1, style, "↓")
	}
}

// Hold keeps the picture still although the focus has moved, as it must under a mouse.
func (v *View) Hold(focus Rect) { v.focus = focus }

// Scroll moves the window by a notch of a mouse wheel.
func (v *View) Scroll(direction Point) {
	v.corner = v.corner.Add(Point{X: 8 * direction.X, Y: 3 * direction.Y})
}

// Locate returns the picture's cell under one of the window.
func (v *View) Locate(at Point) Point { return at.Add(v.corner) }
