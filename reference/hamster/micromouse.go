package hamster

import (
	"strings"

	"github.com/podium/podium/reference/text"
)

// Import turns a micromouse maze into a maze of one floor, with corn drawn from
// the seed and a pile on each goal G. Home is the start S, or else the bottom left
// field. Text above and below the drawing is passed over. An error is a [*text.Error].
func Import(file string, data []byte, seed uint64) (*Maze, error) {
	d, err := micromouseDrawing(file, data)
	if err != nil {
		return nil, err
	}
	floor, err := d.floor(0, 0)
	if err != nil {
		return nil, err
	}
	m := newMaze()
	m.Floors, m.Home = []*Floor{floor}, Place{Y: floor.height - 1}
	starts := d.marked("Ss")
	if len(starts) > 1 {
		return nil, d.rows[2*starts[1].Y+1].Errorf("this is a second start S; keep one")
	}
	if len(starts) == 1 {
		m.Home = starts[0]
	}
	for m.Heading < West && m.Wall(m.Home, m.Heading) {
		m.Heading++
	}
	g := newGenerator(m, seed)
	g.scatterCorn(defaultCorn)
	for _, goal := range d.marked("Gg") {
		g.addPile(goal)
	}
	return m, nil
}

func micromouseDrawing(file string, data []byte) (*drawing, error) {
	d := &drawing{marks: "SsGg"}
	var gap text.Line // the first line after the drawing's top that is no part of it
	for line := range text.Lines(file, data) {
		switch begun := len(d.rows) > 0; {
		case isDrawn(line.Text) && gap.Number != 0:
			return nil, gap.Errorf("%s stands between the rows of the drawing; a micromouse file holds one drawing", text.Quote(gap.Text))
		case isDrawn(line.Text) && (begun || strings.Contains(line.Text, "---")):
			if err := d.add(line, MaxFields); err != nil {
				return nil, err
			}
		case begun && line.Text != "" && gap.Number == 0:
			gap = line
		}
	}
	if len(d.rows) == 0 {
		return nil, text.Errorf(file, 0, "there is no drawing in this file; a micromouse maze starts with a row like o---o---o")
	}
	return d, nil
}

// marked returns the fields that hold one of the letters.
func (d *drawing) marked(letters string) []Place {
	var places []Place
	width, height := d.size()
	for y := range height {
		for x := range width {
			if strings.ContainsAny(d.rows[2*y+1].Text[fieldWidth*x:][:fieldWidth], letters) {
				places = append(places, Place{X: x, Y: y})
			}
		}
	}
	return places
}
