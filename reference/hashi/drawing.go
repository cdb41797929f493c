package hashi

import (
	"strings"

	"github.com/podium/podium/reference/text"
)

// The signs of a single and a double bridge in a .plain.solution.
const (
	acrossSigns = "-="
	downSigns   = "|H"
	bridgeSigns = acrossSigns + downSigns
)

// A drawing is a grid as it was read. Its rows may be short.
type drawing [][]byte

func (d drawing) at(cell Point) byte {
	if cell.Y < 0 || cell.Y >= len(d) || cell.X < 0 || cell.X >= len(d[cell.Y]) {
		return water
	}
	return d[cell.Y][cell.X]
}

// readDrawing reads the lines of a .plain.solution that are not empty; rows has
// the row of each. The first line is the puzzle's top row with an island, however
// many empty lines stand above it.
func readDrawing(p *Puzzle, lines []text.Line, rows []int) ([]Bridge, error) {
	var d drawing // from that row down
	for i, line := range lines {
		y := rows[i] - rows[0]
		if p.top+y >= p.height {
			return nil, line.Errorf("this line is below the puzzle's %d rows; another solution needs the line `# (plain.solution)` above it", p.height)
		}
		row, err := readRow(line, bridgeSigns)
		if err != nil {
			return nil, err
		}
		d = append(append(d, make(drawing, y-len(d))...), row)
	}
	var bridges []Bridge
	for i, line := range lines {
		y := rows[i] - rows[0]
		for x, sign := range d[y] {
			cell := Point{x, p.top + y}
			if sign < '1' || sign > '9' {
				bridges = d.trace(bridges, Point{x, y}, line.Number)
			} else if island, _ := p.At(cell); island.Count != int(sign-'0') {
				return nil, line.Errorf("the grid shows a %c at %v, which the puzzle does not have; is it another puzzle's solution?", sign, cell)
			}
		}
		if len(bridges) > maxBridges {
			return nil, at(line, errTooManyBridges)
		}
	}
	for i := range bridges {
		bridges[i].From.Y += p.top
		bridges[i].To.Y += p.top
	}
	return bridges, nil
}

// trace appends the bridges whose run of equal signs starts on a cell. They end
// on the cells beyond the run, island or not.
func (d drawing) trace(bridges []Bridge, cell Point, line int) []Bridge {
	sign := d.at(cell)
	kind := strings.IndexByte(bridgeSigns, sign)
	if kind < 0 {
		return bridges
	}
	step := Point{1, 0}
	if kind >= len(acrossSigns) {
		step = Point{0, 1}
	}
	from, to := Point{cell.X - step.X, cell.Y - step.Y}, cell
	if d.at(from) == sign {
		return bridges
	}
	for d.at(to) == sign {
		to = to.plus(step)
	}
	for range kind%maxParallel + 1 {
		bridges = append(bridges, Bridge{from, to, line})
	}
	return bridges
}
