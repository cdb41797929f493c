package hamster

import "fmt"

// formatVersion is the number in the first statement of a maze file.
const formatVersion = 1

// Format returns the maze as a file. Each comment stands above the statement
// that it was read with.
func (m *Maze) Format() []byte {
	w := writer{comments: map[string][]string{}}
	for _, c := range m.Comments {
		w.comments[c.anchor] = append(w.comments[c.anchor], c.Text)
	}
	w.statement("", "maze %d", formatVersion)
	for i, floor := range m.Floors {
		w.statement(floorAnchor(i), "floor %d %d", floor.X, floor.Y)
		w.out = floor.appendDrawing(w.out)
	}
	w.statement(homeAnchor, "home %v %v", m.Home, m.Heading)
	for _, p := range sortedPlaces(m.Corn) {
		for i, count := range m.Corn[p] {
			if count != 0 {
				w.statement(cornAnchor(p, i+1), "corn %v %d %d", p, i+1, count)
			}
		}
	}
	for _, p := range sortedPlaces(m.Beamers) {
		if partner := m.Beamers[p]; p.compare(partner) <= 0 {
			w.statement(beamerAnchor(p, partner), "beamer %v %v", p, partner)
		}
	}
	for _, c := range m.Comments {
		w.commentsAt(c.anchor)
	}
	return w.out
}

type writer struct {
	out      []byte
	comments map[string][]string // by anchor, until they are written
}

func (w *writer) statement(anchor, format string, args ...any) {
	w.commentsAt(anchor)
	w.out = append(fmt.Appendf(w.out, format, args...), '\n')
}

func (w *writer) commentsAt(anchor string) {
	for _, comment := range w.comments[anchor] {
		w.out = append(append(w.out, comment...), '\n')
	}
	delete(w.comments, anchor)
}

const (
	homeAnchor = "home"
	endAnchor  = "end"
)

func floorAnchor(floor int) string { return fmt.Sprint("floor ", floor) }

func cornAnchor(p Place, size int) string { return fmt.Sprint("corn ", p, size) }

func beamerAnchor(p, partner Place) string {
	if partner.compare(p) < 0 {
		p = partner
	}
	return fmt.Sprint("beamer ", p)
}
