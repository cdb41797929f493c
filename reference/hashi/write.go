package hashi

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
)

// ErrUndrawable is the refusal of [PlainSolution].
var ErrUndrawable = errors.New("a .plain.solution cannot show these bridges")

// XY returns the puzzle as a .xy file.
func (p *Puzzle) XY() []byte {
	out := fmt.Appendf(nil, "# %d:%d (xy)\n", p.width, p.height)
	for _, island := range p.islands {
		out = fmt.Appendf(out, "%d,%d,%d\n", island.X, island.Y, island.Count)
	}
	return out
}

// Plain returns the puzzle as a .plain file, with all rows padded to its width.
func (p *Puzzle) Plain() []byte {
	return p.drawing().appendTo(fmt.Appendf(nil, "# %d:%d (plain)\n", p.width, p.height))
}

// XYSolution returns bridges as a .xy.solution file.
func XYSolution(bridges []Bridge) []byte {
	const heading, usualLine = "# (xy.solution)\n", "10,10,10,10\n"
	out := append(make([]byte, 0, len(heading)+len(bridges)*len(usualLine)), heading...)
	for _, b := range bridges {
		out = append(b.From.appendTo(out), ',')
		out = append(b.To.appendTo(out), '\n')
	}
	return out
}

// appendTo avoids package fmt, which takes a quarter as long to write a solution as the search takes to find it.
func (p Point) appendTo(out []byte) []byte {
	return appendCoordinate(append(appendCoordinate(out, p.X), ','), p.Y)
}

func appendCoordinate(out []byte, n int) []byte {
	switch {
	case n < 0 || n >= 100:
		return strconv.AppendInt(out, int64(n), 10)
	case n >= 10:
		return append(out, '0'+byte(n)/10, '0'+byte(n)%10)
	}
	return append(out, '0'+byte(n))
}

// PlainSolution returns bridges as a .plain.solution file. It refuses those that
// the grid cannot show: illegal ones, and any between islands side by side.
func PlainSolution(p *Puzzle, bridges []Bridge) ([]byte, error) {
	c := build(p, bridges)
	if c.checkCrossings(); len(c.faults) > 0 {
		return nil, fmt.Errorf("%w: %s; use .xy.solution", ErrUndrawable, c.faults[0].Message)
	}
	d := p.drawing()
	for _, bridge := range bridges {
		from, to := bridge.ends()
		step, signs := from.toward(to), acrossSigns
		if step.Y != 0 {
			signs = downSigns
		}
		first := from.plus(step)
		if first == to {
			return nil, fmt.Errorf("%w: it has no cell for the bridge %v, whose islands are side by side; use .xy.solution", ErrUndrawable, bridge)
		}
		sign := signs[0]
		if d.at(first) == sign {
			sign = signs[1]
		}
		for cell := first; cell != to; cell = cell.plus(step) {
			d[cell.Y][cell.X] = sign
		}
	}
	return d.appendTo([]byte("# (plain.solution)\n")), nil
}

func (p *Puzzle) drawing() drawing {
	d := make(drawing, p.height)
	for y := range d {
		d[y] = bytes.Repeat([]byte{water}, p.width)
	}
	for _, island := range p.islands {
		d[island.Y][island.X] = byte('0' + island.Count)
	}
	return d
}

func (d drawing) appendTo(out []byte) []byte {
	for _, row := range d {
		out = append(append(out, row...), '\n')
	}
	return out
}
